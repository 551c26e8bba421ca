/** Checking each thing that a claim needs, and saying what to change. */
@NullMarked
package org.condorcod.internal.doctor;

import org.jspecify.annotations.NullMarked;

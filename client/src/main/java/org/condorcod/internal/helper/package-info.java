/** Our own shell scripts, run as jobs on second claims, and the ways in which they answer. */
@NullMarked
package org.condorcod.internal.helper;

import org.jspecify.annotations.NullMarked;

/** Work that spans the startds of a target: choosing a slot, requesting it, and listing claims. */
@NullMarked
package org.condorcod.internal.pool;

import org.jspecify.annotations.NullMarked;

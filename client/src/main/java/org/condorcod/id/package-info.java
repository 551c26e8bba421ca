/** Claim ids and daemon addresses: immutable, validated, and safe to print. */
@NullMarked
package org.condorcod.id;

import org.jspecify.annotations.NullMarked;

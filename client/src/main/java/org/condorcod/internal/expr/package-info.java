/** The ClassAd expression language: its two syntaxes, and its evaluation. */
@NullMarked
package org.condorcod.internal.expr;

import org.jspecify.annotations.NullMarked;

/** Finding startds: by address file, by name, through collectors, and behind shared ports. */
@NullMarked
package org.condorcod.internal.locate;

import org.jspecify.annotations.NullMarked;

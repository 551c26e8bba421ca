/** Text at the library's edges: files coming in, logs and messages going out, and size limits. */
@NullMarked
package org.condorcod.internal.text;

import org.jspecify.annotations.NullMarked;

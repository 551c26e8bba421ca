/** HTCondor's configuration, read as its own tools read it. */
@NullMarked
package org.condorcod.internal.config;

import org.jspecify.annotations.NullMarked;

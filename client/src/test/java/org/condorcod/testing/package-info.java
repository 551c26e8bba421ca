/** What the tests of every module share: real HTCondor pools, and ways to watch processes. */
@NullMarked
package org.condorcod.testing;

import org.jspecify.annotations.NullMarked;

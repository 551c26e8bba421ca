/** Running a program on a claim, with its input, output, files and exit status. */
@NullMarked
package org.condorcod.internal.run;

import org.jspecify.annotations.NullMarked;

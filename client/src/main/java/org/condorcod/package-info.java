/** Claims on HTCondor's execute machines. Start at {@link org.condorcod.CodClient}. */
@NullMarked
package org.condorcod;

import org.jspecify.annotations.NullMarked;

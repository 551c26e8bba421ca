/** ClassAds, which describe slots and jobs, and the expressions that they hold. */
@NullMarked
package org.condorcod.classad;

import org.jspecify.annotations.NullMarked;

/** The library's one exception, and the stable reasons that it carries. */
package org.condorcod.error;

/** The stub as a JUnit 5 extension. Needs JUnit Jupiter on the class path. */
@NullMarked
package org.condorcod.stub.junit;

import org.jspecify.annotations.NullMarked;

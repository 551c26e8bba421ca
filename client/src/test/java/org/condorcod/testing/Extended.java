package org.condorcod.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/**
 * Leaves a test out of {@code mvn verify}. CI runs it in its second pass, on every version that it
 * names. For faults, load, several machines, packages and whatever needs HTCondor 23.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Tag("extended")
public @interface Extended {}

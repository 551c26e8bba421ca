package org.condorcod.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.AnnotationBasedArgumentsProvider;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/**
 * Gives a parameterised test or class each {@link Condor}: 25 in {@code mvn verify}, and 23 in CI's
 * second pass. An {@link Extended} test gets both there.
 *
 * <p>On a class, do not mark single methods {@link Extended}: they would never get 25.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Tag("versions")
@ArgumentsSource(Versions.Rows.class)
public @interface Versions {
  /** Rows of arguments that start with the version, as in "V25, token". Each version needs one. */
  String[] value() default {"V23", "V25"};

  /** The rows that belong to the running suite. */
  final class Rows extends AnnotationBasedArgumentsProvider<Versions> {
    @Override
    protected Stream<Arguments> provideArguments(
        ParameterDeclarations parameters, ExtensionContext context, Versions versions) {
      String only =
          switch (System.getProperty("suite", "all")) {
            case "basic" -> "V25";
            case "extended" -> context.getTags().contains("extended") ? "" : "V23";
            default -> "";
          };
      return Stream.of(versions.value())
          .filter(row -> row.startsWith(only))
          .map(row -> Arguments.of((Object[]) row.split(", *", -1)));
    }
  }
}

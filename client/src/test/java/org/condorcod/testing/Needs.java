package org.condorcod.testing;

import java.io.File;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** Skips a test where this machine lacks a program that is no part of a minimal Debian. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(Needs.OnPath.class)
public @interface Needs {
  /** The programs that must be on {@code PATH}. */
  String[] value();

  /** Looks for them. */
  final class OnPath implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      var needs = AnnotationSupport.findAnnotation(context.getElement(), Needs.class);
      for (String program : needs.map(Needs::value).orElse(new String[0])) {
        if (!has(program)) {
          String why = "It needs " + program + " on PATH";
          String method = context.getTestMethod().map(test -> "." + test.getName()).orElse("");
          Skip.announce(context.getRequiredTestClass().getName() + method, why);
          return ConditionEvaluationResult.disabled(why);
        }
      }
      return ConditionEvaluationResult.enabled("It has its programs");
    }

    static boolean has(String program) {
      return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
          .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
    }
  }
}

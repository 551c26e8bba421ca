package org.condorcod.stub;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.stub.junit.StubStartdExtension;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Slow;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles and runs the Java examples of the README and the manual, with the stub as the pool. */
@ExtendWith(StubStartdExtension.class)
@Slow
class JavaManualTest {
  private static final String CLASS =
      """
      import java.nio.file.*;
      import java.time.*;
      import java.util.concurrent.*;
      import java.util.*;
      import org.condorcod.*;
      import org.condorcod.classad.*;
      import org.condorcod.error.*;
      import org.condorcod.id.*;
      public class Example {
        public static void run(CodClient.Builder user, String idFromAnotherProcess) throws Exception {
          BODY }
      }
      """;

  static Stream<String> examples() throws IOException {
    String text =
        Files.readString(Checkout.resolve("README.md"))
            + Files.readString(Checkout.resolve("docs/java.md"))
            + Files.readString(Checkout.resolve("docs/slots.md"));
    return Pattern.compile("(?s)```java\n(.*?)```").matcher(text).results().map(m -> m.group(1));
  }

  @ParameterizedTest(name = "example {index}")
  @MethodSource("examples")
  void runsAndLeavesNoClaim(String example, StubStartd stub, CodClient cod, @TempDir Path folder)
      throws IOException, ReflectiveOperationException {
    String body =
        example
            .replace("CodClient.create()", "user.build()")
            .replace(
                "createTempDirectory(",
                "createTempDirectory(Path.of(java.net.URI.create(\"" + folder.toUri() + "\")), ");
    Path source = Files.writeString(folder.resolve("Example.java"), CLASS.replace("BODY", body));
    var messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, messages, "-proc:none", source.toString());
    assertThat(status).as(messages.toString(StandardCharsets.UTF_8)).isZero();

    String id =
        example.contains("idFromAnotherProcess")
            ? cod.request(ClaimRequest.on(Target.pool())).id().reveal()
            : "";
    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader.setDefaultAssertionStatus(true);
      loader
          .loadClass("Example")
          .getMethod("run", CodClient.Builder.class, String.class)
          .invoke(null, stub.client(), id);
    }
    boolean hasOwnStub = example.contains("StubStartd.builder()");
    assertThat(stub.requests().isEmpty()).isEqualTo(hasOwnStub);
    assertThat(stub.claims()).isEmpty();
  }
}

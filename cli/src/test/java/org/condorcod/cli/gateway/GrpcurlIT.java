package org.condorcod.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's example, on a free port in place of its own. */
class GrpcurlIT {
  @Test
  @Needs("grpcurl")
  void theExampleWorks(@TempDir Path dir) throws IOException {
    List<String> blocks =
        Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Checkout.resolve("docs/grpc.md")))
            .results()
            .map(block -> block.group(1))
            .toList();
    String[] start = blocks.get(0).strip().replace("50051", "0").split(" ", -1);

    try (var server = new ServerProcess(dir, Arrays.copyOfRange(start, 1, start.length))) {
      String address = server.lines().get(1);
      String example = blocks.get(1).replace("127.0.0.1:50051", address);
      String more =
          """
          echo "afterwards:$(echo '{}' | cod ListClaims)."
          printf '{"claim_id": %%s}' "$id" | cod ReleaseClaim 2>&1 || true
          grpcurl -plaintext -expand-headers -H 'authorization: Bearer ${COD_TOKEN}' %s list
          """;
      assertThat(shell(dir, example + more.formatted(address)).outOrFail())
          .containsSubsequence(
              "CLAIM_STATE_RUNNING",
              "\"released\": true",
              "afterwards:.",
              "Code: NotFound",
              "CLAIM_NOT_FOUND",
              "condorcod.cod.v1.CodService",
              "condorcod.stub.v1.",
              "grpc.health.v1.Health");
    }
  }

  private static Exit shell(Path dir, String script) {
    return Exit.of(new ProcessBuilder("sh", "-ec", script).directory(dir.toFile()));
  }
}

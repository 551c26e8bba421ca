package org.condorcod.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.condorcod.error.Reason;
import org.condorcod.testing.Checkout;
import org.junit.jupiter.api.Test;

class StatusMapperTest {
  @Test
  void eachReasonHasTheCodeThatTheManualGivesIt() throws IOException {
    List<String> manual = Files.readAllLines(Checkout.resolve("docs/grpc.md"));
    for (Reason reason : Reason.values()) {
      String cell = "| `" + StatusMapper.code(reason) + "` |";
      assertThat(manual)
          .filteredOn(row -> row.startsWith(cell))
          .singleElement()
          .satisfies(row -> assertThat(row.substring(cell.length())).contains("`" + reason + "`"));
    }
  }
}

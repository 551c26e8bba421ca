package org.condorcod.internal.wire;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.condorcod.internal.wire.ChannelTest.assertFails;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.condorcod.error.Reason;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.config.Config;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Look-ups at a name server that never answers. */
@Timeout(60)
class ResolverTest {
  private final CountDownLatch testOver = new CountDownLatch(1);
  private final Dialler dialler =
      new Dialler(new Routes(Config.load(Map.of("CONDOR_CONFIG", "ONLY_ENV"), Map.of())));

  @AfterEach
  void letTheLookUpEnd() {
    testOver.countDown();
  }

  @Test
  void endsAtTheDeadline() {
    assertThatThrownBy(() -> lookUp(Deadline.after(Duration.ofMillis(20))))
        .hasMessageContaining("did not answer for ep.example.org in time");
  }

  @Test
  void endsOnClose() {
    dialler.close();
    assertFails(Reason.CANCELLED, () -> lookUp(Deadline.never()));
  }

  private void lookUp(Deadline deadline) {
    try {
      Resolver.await("ep.example.org", this::neverAnswer, deadline, dialler);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private InetAddress[] neverAnswer() throws InterruptedException {
    testOver.await();
    return new InetAddress[0];
  }
}

package org.condorcod.cli.gateway;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;

/** A gateway in this process, on a free port of loopback, and a caller of it. */
final class TestGateway implements AutoCloseable {
  final List<String> toldOperator = new CopyOnWriteArrayList<>();
  final List<String> log = new CopyOnWriteArrayList<>();
  final String token = BearerToken.generate().strip();
  final Gateway server;
  final Rpc rpc;
  private final CodClient cod;

  TestGateway(StubStartd stub) {
    this(stub, ServerLimits.STANDARD);
  }

  TestGateway(StubStartd stub, ServerLimits limits) {
    this(stub.client(), Target.address(stub.address()), Await.PATIENCE, limits);
  }

  TestGateway(CodClient.Builder client, Target target, Duration timeout, ServerLimits limits) {
    cod = client.build();
    var backend = new Backend(cod, target, timeout, toldOperator::add);
    server =
        new Gateway(Endpoint.parse("0", null), bearer(token), limits, backend, List.of(), log::add);
    rpc = Rpc.plain(server.address(), token);
  }

  static BearerToken bearer(String token) {
    try {
      Path file = Files.writeString(Files.createTempFile("bearer", ""), token);
      try {
        return BearerToken.read(file);
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int port() {
    return Integer.parseInt(server.address().substring(server.address().indexOf(':') + 1));
  }

  @Override
  public void close() {
    rpc.close();
    server.close();
    cod.close();
  }
}

package org.condorcod.cli.internal.server;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.cli.gateway.Backend;
import org.condorcod.cli.gateway.Endpoint;
import org.condorcod.cli.gateway.Gateway;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.io.PrivateFile;
import org.condorcod.stub.StubStartd;
import org.jspecify.annotations.Nullable;

/** {@code stub}: the stub startd as a process of its own, with or without gRPC. */
public final class StubCommand implements Subcommand {
  private static final Duration COMMAND_TIMEOUT = Duration.ofSeconds(30);

  private static final Option TOKEN_FILE =
      Option.value(
          "token-file",
          "FILE",
          "Write an IDTOKEN for a client's --token. Its holder can run commands as you.");
  private static final Option TOKEN_USER =
      Option.value("token-user", "USER", "The user that the token is for. Default: you.");
  private static final Option GRPC =
      Option.value(
          "grpc",
          "PORT",
          "Also offer the COD and the control service over gRPC, on this port of 127.0.0.1; 0 picks a free port. The second line of output is their address.");

  @Override
  public Syntax syntax() {
    return new Syntax(
            "[options]",
            "It prints its address and runs until interrupted; its jobs end with it. It listens on"
                + " loopback, and serves only you and the holders of its tokens.")
        .with(StubOptions.ALL)
        .with(TOKEN_FILE, TOKEN_USER, GRPC, BearerTokenFile.OPTION)
        .example("condor_cod stub --slots 4 --port 9700")
        .example("condor_cod stub --grpc 50051 --bearer-token-file bearer");
  }

  @Override
  public int run(Invocation call) {
    call.refuseWithout(TOKEN_FILE, TOKEN_USER);
    call.refuseWithout(GRPC, BearerTokenFile.OPTION);
    Integer grpcPort = call.number(GRPC, 0, 65_535).orElse(null);
    try (StubStartd stub = StubOptions.start(call)) {
      call.path(TOKEN_FILE).ifPresent(path -> writeToken(call, stub, path));
      if (grpcPort == null) {
        announceAndWait(call, stub, null, null);
      } else {
        runWithGrpc(call, stub, Endpoint.parse(grpcPort.toString(), null));
      }
    }
    return 0;
  }

  private static void writeToken(Invocation call, StubStartd stub, Path path) {
    String token = stub.issueToken(call.text(TOKEN_USER).orElse(stub.user()));
    try (PrivateFile file = PrivateFile.prepare(path)) {
      file.commit(token + "\n");
    }
  }

  private static void runWithGrpc(Invocation call, StubStartd stub, Endpoint endpoint) {
    Target target = Target.address(stub.address());
    try (CodClient cod = stub.client().build();
        BearerTokenFile bearer = BearerTokenFile.open(call);
        Gateway gateway =
            Gateway.start(
                endpoint,
                bearer.token(),
                new Backend(cod, target, COMMAND_TIMEOUT, call.err()::remark),
                stub)) {
      call.err().remark("Serving gRPC. Bearer token: " + bearer.path());
      announceAndWait(call, stub, gateway.address(), bearer.path());
    }
  }

  private static void announceAndWait(
      Invocation call, StubStartd stub, @Nullable String grpc, @Nullable Path bearerTokenFile) {
    if (call.json()) {
      JsonObject json =
          JsonObject.ok(true).put("startd", stub.address()).put("collector", stub.collector());
      call.out().print(json.put("grpc", grpc).put("bearerTokenFile", bearerTokenFile).toString());
    } else {
      List<String> lines = new ArrayList<>(List.of(stub.address().toString()));
      if (grpc != null) {
        lines.add(grpc);
      }
      call.out().print(lines);
    }
    call.signals().awaitStop();
  }
}

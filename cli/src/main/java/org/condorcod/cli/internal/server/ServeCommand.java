package org.condorcod.cli.internal.server;

import java.time.Duration;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.classad.Expr;
import org.condorcod.cli.gateway.Backend;
import org.condorcod.cli.gateway.Endpoint;
import org.condorcod.cli.gateway.Gateway;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.options.ClientOptions;
import org.condorcod.cli.internal.options.TargetOptions;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;

/** {@code serve}: COD over gRPC, for programs in other languages. */
public final class ServeCommand implements Subcommand {
  private static final String DEFAULT_ADDRESS = "127.0.0.1:50051";

  private static final Option LISTEN =
      Option.value(
          "listen",
          "[HOST:]PORT",
          "Where to listen; port 0 picks a free port. TLS is required except on loopback. Default: "
              + DEFAULT_ADDRESS
              + ".");
  private static final Option TLS_CERT =
      Option.value("tls-cert", "FILE", "Serve TLS with this certificate chain, in PEM.");
  private static final Option TLS_KEY =
      Option.value("tls-key", "FILE", "The certificate's private key, in PEM (PKCS #8).");

  @Override
  public Syntax syntax() {
    return new Syntax(
            "[target] [options]",
            "It prints its address and runs until interrupted. Anyone with the bearer token acts with your HTCondor credentials, but only on the target (by default, the local startd). Claims remain when the server stops. It logs each call on stderr.")
        .with(TargetOptions.ALL)
        .with(LISTEN, BearerTokenFile.OPTION, TLS_CERT, TLS_KEY)
        .with(ClientOptions.ALL)
        .example("condor_cod serve -name node7 --bearer-token-file bearer")
        .example(
            "condor_cod serve -pool cm.example.org --listen 0.0.0.0:50051 --tls-cert host.pem"
                + " --tls-key host.key");
  }

  @Override
  public int run(Invocation call) {
    Endpoint endpoint = endpoint(call);
    Target target = TargetOptions.target(call).orElse(Target.local());
    try (CodClient cod = ClientOptions.builder(call).build();
        BearerTokenFile bearer = BearerTokenFile.open(call);
        Gateway gateway =
            Gateway.start(
                endpoint,
                bearer.token(),
                new Backend(cod, target, ClientOptions.timeoutInForce(call), call.err()::remark))) {
      if (target.equals(Target.local())) {
        warnIfNoLocalStartd(call, cod);
      }
      call.err().remark("Serving " + target + " over gRPC. Bearer token: " + bearer.path());
      call.out()
          .print(
              call.json()
                  ? JsonObject.ok(true)
                      .put("grpc", gateway.address())
                      .put("tls", endpoint.tls() != null)
                      .put("bearerTokenFile", bearer.path())
                      .toString()
                  : gateway.address());

      call.signals().awaitStop();
    }
    return 0;
  }

  /** It serves all the same, since the startd may be just starting. */
  private static void warnIfNoLocalStartd(Invocation call, CodClient cod) {
    try {
      cod.withTimeout(Duration.ofSeconds(5))
          .slots(ClaimRequest.on(Target.local()).requiring(Expr.of(false)));
    } catch (CodException e) {
      if (e.reason() == Reason.DAEMON_NOT_FOUND || e.reason() == Reason.UNREACHABLE) {
        call.err()
            .remark(
                "WARNING: No startd answers on this machine, so calls will fail. To serve a pool, add -pool "
                    + cod.configuredPool().orElse("HOST")
                    + "; to serve one machine, -name.");
      }
    }
  }

  private static Endpoint endpoint(Invocation call) {
    call.refuseWithout(TLS_CERT, TLS_KEY);
    call.refuseWithout(TLS_KEY, TLS_CERT);
    Endpoint.Tls tls =
        call.path(TLS_CERT)
            .map(chain -> new Endpoint.Tls(chain, call.path(TLS_KEY).orElseThrow()))
            .orElse(null);
    return Endpoint.parse(call.text(LISTEN).orElse(DEFAULT_ADDRESS), tls);
  }
}

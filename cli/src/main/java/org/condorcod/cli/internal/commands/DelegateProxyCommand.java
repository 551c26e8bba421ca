package org.condorcod.cli.internal.commands;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.condorcod.classad.ClassAd;
import org.condorcod.cli.internal.args.CommandFailure;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.id.ClaimId;

/** {@code delegate_proxy}. */
public final class DelegateProxyCommand implements Subcommand {
  private static final Option PROXY =
      LegacyOutput.PROXY.withHelp(
          "The proxy. The default is $X509_USER_PROXY, or /tmp/x509up_uUID.");

  @Override
  public Syntax syntax() {
    var syntax =
        new Syntax(
            "-id ID [OPTIONS]",
            "This exists for old scripts, and always fails. Startds from HTCondor 9.0 on refuse proxies, and this tool sends none to older startds. The message says which case applies.");
    return ClaimCommandRunner.withCommonOptions(syntax.with(PROXY))
        .example("condor_cod delegate_proxy --id-file claim.id -x509proxy proxy.pem");
  }

  @Override
  public int run(Invocation call) {
    List<ClaimId> ids = IdOptions.ids(call);
    Path proxy =
        call.path(PROXY)
            .or(
                () ->
                    call.shell().variable("X509_USER_PROXY").map(call.shell().directory()::resolve))
            .orElseGet(DelegateProxyCommand::usualProxy);
    return ClaimCommandRunner.run(
        call,
        LegacyCommand.DELEGATE_PROXY,
        ids,
        claim -> {
          claim.delegateProxy(proxy);
          return Optional.of(ClassAd.builder().build());
        });
  }

  private static Path usualProxy() {
    try {
      Path proxy =
          Path.of(
              "/tmp/x509up_u"
                  + Integer.toUnsignedString(
                      (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid")));
      if (Files.exists(proxy)) {
        return proxy;
      }
    } catch (IOException | UnsupportedOperationException notLinux) {
      // Then the user has to name it.
    }
    throw CommandFailure.headed(
        "\nERROR: can't determine proxy filename to delegate",
        new CodException(Reason.FILE_ERROR, "No proxy was found. Name one with -x509proxy FILE."));
  }
}

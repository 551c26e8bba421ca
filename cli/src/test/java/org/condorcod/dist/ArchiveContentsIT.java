package org.condorcod.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.condorcod.cli.Launcher;
import org.condorcod.proto.cod.v1.CodServiceGrpc;
import org.condorcod.proto.cod.v1.RequestClaimRequest;
import org.condorcod.stub.StubStartd;
import org.condorcod.testing.Await;
import org.condorcod.testing.Checkout;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Extended;
import org.condorcod.testing.Needs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What both archives hold beside the command. */
@EnabledOnOs(OS.LINUX)
@Extended
class ArchiveContentsIT {
  private static final String UNIT = "share/systemd/condor_cod@.service";

  @TempDir Path temp;

  @ParameterizedTest
  @EnumSource
  void holdsTheProtoFilesThePythonModuleAndDocsWithNoDeadLink(Archive archive) throws IOException {
    Path home = archive.unpackIn(temp);
    for (String file : new String[] {"cod/v1/cod.proto", "stub/v1/stub.proto"}) {
      assertThat(home.resolve("proto/condorcod/" + file))
          .hasSameBinaryContentAs(Checkout.resolve("proto/src/main/protobuf/condorcod/" + file));
    }
    for (String file : new String[] {"python/condor_cod.py", "python/pyproject.toml", "LICENSE"}) {
      assertThat(home.resolve(file)).hasSameBinaryContentAs(Checkout.resolve(file));
    }
    assertThat(home.resolve("LICENSE-bouncycastle.md")).content().contains("Bouncy Castle");
    assertThat(home.resolve("LICENSE-jsch.txt")).content().contains("JCraft");
    assertThat(home.resolve("NOTICE")).isNotEmptyFile();
    assertThat(home.resolve("README.md")).content().contains("## Manual").doesNotContain("mvn");
    assertThat(MarkdownLinks.deadIn(home)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  @Needs({"openssl", "systemd-analyze"})
  void theSystemdUnitsCommandServesOverTls(Archive archive) throws Exception {
    Path home = archive.unpackIn(temp);
    Path installed = Files.createSymbolicLink(temp.resolve("opt"), home);
    String unit = Files.readString(home.resolve(UNIT)).replace("/opt/condor_cod", "" + installed);
    Path instance = Files.writeString(temp.resolve("condor_cod@root.service"), unit);
    assertThat(inTemp("systemd-analyze verify " + instance).err()).doesNotContain("condor_cod@");
    inTemp(
        "openssl req -x509 -nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
            + " -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout key -out cert");

    try (StubStartd stub = StubStartd.start()) {
      // A shell expands this line's variables as systemd does.
      String start = unit.replaceAll("(?s).*\nExecStart=([^\n]*).*", "set -f; exec $1");
      Process server =
          Launcher.at(installed.resolve("bin/condor_cod"))
              .with("CONDOR_CONFIG", "ONLY_ENV")
              .with("CONDOR_COD_CLASS_CACHE", "")
              .with("CONDOR_COD_SESSION_CACHE", "")
              .with("STATE_DIRECTORY", temp)
              .with("OPTIONS", "--listen 0 --tls-cert cert --tls-key key -addr " + stub.address())
              .onPathOf("sh", "-c", start)
              .directory(temp.toFile())
              .redirectError(temp.resolve("err").toFile())
              .start();
      try {
        String address = server.inputReader(StandardCharsets.UTF_8).readLine();
        assertThat(address).as(Files.readString(temp.resolve("err"))).isNotNull();
        requestClaim(address);
        assertThat(stub.claims()).hasSize(1);
      } finally {
        server.destroy();
      }
      assertThat(server.waitFor()).as("systemd counts any other status as a failure").isZero();
    }
  }

  private void requestClaim(String address) throws IOException {
    var trust = TlsChannelCredentials.newBuilder().trustManager(temp.resolve("cert").toFile());
    ManagedChannel channel = Grpc.newChannelBuilder(address, trust.build()).build();
    var headers = new Metadata();
    headers.put(
        Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER),
        "Bearer " + Files.readString(temp.resolve("bearer")).strip());
    try {
      var reply =
          CodServiceGrpc.newBlockingStub(channel)
              .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
              .withDeadlineAfter(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS)
              .requestClaim(RequestClaimRequest.getDefaultInstance());
      assertThat(reply.getSlot()).startsWith("slot");
    } finally {
      channel.shutdownNow();
    }
  }

  private Exit inTemp(String command) {
    Exit exit = Exit.of(new ProcessBuilder(command.split(" ", -1)).directory(temp.toFile()));
    exit.outOrFail();
    return exit;
  }
}

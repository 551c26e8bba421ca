package org.condorcod.internal.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.condorcod.ClaimRequest;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.id.DaemonAddress;
import org.condorcod.internal.security.auth.Method;
import org.condorcod.testing.Await;
import org.condorcod.testing.Condor;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Needs;
import org.condorcod.testing.Pool;
import org.condorcod.testing.Processes;
import org.condorcod.testing.Versions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;

@ParameterizedClass
@Versions
class KerberosIT {
  private static final String USER = "coduser@pool.test";

  @Parameter Condor version;
  private MethodPool user;
  private Path folder;

  @BeforeEach
  void start() {
    user = new MethodPool(version, Method.KERBEROS);
    folder = user.pool.newFolder();
  }

  @Test
  void carriesRequestRunAndRelease() throws IOException {
    user.worksAs(USER);
    assertThat(System.getProperties().stringPropertyNames())
        .noneMatch(name -> name.contains("krb5"));
  }

  @Test
  void missingTicket() {
    assertThat(user.with("KRB5CCNAME", folder.resolve("none")).failure())
        .contains("KERBEROS: there is no ticket in " + folder + "/none. Run kinit");
  }

  @Test
  void expiredTicket() {
    String cache = "FILE:" + folder.resolve("cache");
    kinit(user.pool, cache, "-l 2s");
    Await.until(
        "the ticket to expire",
        () -> Exit.of(user.pool.command("coduser", "klist", "-s", cache)).status() != 0);
    assertThat(user.with("KRB5CCNAME", cache).failure())
        .contains("coduser@POOL.TEST", "expired at", "Run kinit");
  }

  @Test
  void ticketOfAnotherKdcIsRefusedAndTheNextMethodIsTried() {
    String cache = "FILE:" + folder.resolve("cache");
    Pool other = user.otherPool();
    Path elsewhere = other.newFolder().resolve("cache");
    kinit(other, "FILE:" + elsewhere, "");
    assertThat(user.with("KRB5CCNAME", elsewhere).failure())
        .contains("it did not issue your ticket");

    kinit(other, cache, "-S host/localhost");
    assertThat(user.with("KRB5CCNAME", cache).failure())
        .contains("the daemon refused the ticket of coduser@POOL.TEST for host/localhost");
    user.withSetting("SEC_CLIENT_AUTHENTICATION_METHODS", "KERBEROS, MUNGE");
    assertThat(user.identify(null).method()).isEqualTo("MUNGE");
  }

  @Test
  void unknownServiceAndDeadKdcAreNamed() throws IOException {
    assertThat(user.withSetting("KERBEROS_SERVER_SERVICE", "other").failure())
        .contains("other/localhost@POOL.TEST", "does not know that service");
    Path conf = Files.writeString(folder.resolve("conf"), "[libdefaults]\ndns_lookup_kdc = no\n");
    assertThat(user.with("KRB5_CONFIG", conf).failure())
        .contains("no KDC is known for the realm POOL.TEST", conf.toString());
    Files.writeString(conf, "[realms]\nPOOL.TEST = {\nkdc = 127.0.0.1:" + freePort() + "\n}\n");
    assertThat(user.failure()).contains("no KDC of the realm POOL.TEST answered (127.0.0.1:");
  }

  @Test
  void keptSessionEndsWithTheTicket(@TempDir Path home) throws IOException {
    Path cache = Files.copy(user.file("coduser.ccache"), folder.resolve("cache"));
    Path sessions = home.resolve("sessions");
    user.with("KRB5CCNAME", cache).identify(sessions);
    // With no KDC to ask, only the kept session can work.
    user.with(
        "KRB5_CONFIG",
        Files.writeString(folder.resolve("conf"), "[libdefaults]\ndns_lookup_kdc = no\n"));
    assertThat(user.identify(sessions).user()).isEqualTo(USER);
    Files.delete(cache);
    assertThat(user.failure(sessions)).contains("there is no ticket");
  }

  @Test
  void everyAesTypeWorks() throws IOException {
    for (String type : List.of("aes128-cts", "aes128-sha2", "aes256-sha2")) {
      String service = type + "/localhost";
      admin("addprinc -randkey " + service);
      admin("ktadd -k " + user.file("host.keytab") + " -e " + type + ":normal " + service);
      admin("setstr " + service + " session_enctypes " + type);
      assertThat(user.withSetting("KERBEROS_SERVER_SERVICE", type).userWithoutEcdh())
          .isEqualTo(USER);
    }
    // And so does a SHA-2 key for the request to the KDC.
    admin("setstr krbtgt/POOL.TEST session_enctypes aes256-sha2");
    String cache = "FILE:" + folder.resolve("cache");
    kinit(user.pool, cache, "");
    admin("delstr krbtgt/POOL.TEST session_enctypes");
    assertThat(user.pool.run("klist", "-e", cache)).contains("(skey, tkt): aes256-cts-hmac-sha384");
    assertThat(user.with("KRB5CCNAME", cache).identify(null).user()).isEqualTo(USER);
  }

  @Test
  void readsTheDirCacheThatAnIncludedFileNames() throws IOException {
    kinit(user.pool, "DIR:" + folder + "/0", "");
    Path included = Files.createDirectory(folder.resolve("conf.d"));
    Files.writeString(
        included.resolve("cache"),
        "[libdefaults]\n default_ccache_name = DIR:" + folder + "/%{uid}\n");
    Path conf =
        Files.writeString(
            folder.resolve("conf"),
            "includedir " + included + "/\ninclude " + user.file("krb5.conf") + "\n");
    assertThat(user.with("KRB5_CONFIG", conf).with("KRB5CCNAME", "").identify(null).user())
        .isEqualTo(USER);
  }

  @Test
  void readsAKcmCache() throws IOException {
    // After a file's header come its owner, and then its entries, as KCM sends them.
    Path file = folder.resolve("cache");
    kinit(user.pool, "FILE:" + file, "");
    byte[] bytes = Files.readAllBytes(file);
    int start = 4 + ByteBuffer.wrap(bytes).getShort(2);
    byte[] owner = Arrays.copyOfRange(bytes, start, start + 16 + "POOL.TESTcoduser".length());
    String text = new String(bytes, ISO_8859_1);
    int lastEntry = text.lastIndexOf(text.substring(start, start + owner.length));
    Map<Integer, byte[]> replies =
        Map.of(
            20,
            "0:1\0".getBytes(UTF_8),
            8,
            owner,
            9,
            new byte[16],
            10,
            Arrays.copyOfRange(bytes, lastEntry, bytes.length));
    UnixServer.Script script =
        (in, out) -> {
          byte[] reply =
              replies.get((int) ByteBuffer.wrap(in.readNBytes(in.readInt())).getShort(2));
          out.write(
              ByteBuffer.allocate(12 + reply.length)
                  .putInt(4 + reply.length)
                  .putLong(0)
                  .put(reply)
                  .array());
        };
    try (UnixServer kcm = new UnixServer(folder.resolve("kcm"), script)) {
      Path conf =
          Files.writeString(folder.resolve("conf"), "[libdefaults]\nkcm_socket = " + kcm.path);
      user.with("KRB5_CONFIG", conf + ":" + user.file("krb5.conf")).with("KRB5CCNAME", "KCM:");
      assertThat(user.identify(null).user()).isEqualTo(USER);
    }
    assertThat(user.failure()).contains("cannot read the ticket cache KCM:", "KRB5CCNAME=FILE:");
  }

  @Test
  void cacheThatIsCutShortIsNamed() throws IOException {
    byte[] whole = Files.readAllBytes(user.file("coduser.ccache"));
    for (int length : new int[] {1, 30, whole.length - 1}) {
      Path cache = Files.write(folder.resolve("cache"), Arrays.copyOf(whole, length));
      assertThat(user.with("KRB5CCNAME", cache).failure()).contains(cache + " is damaged");
    }
  }

  @Test
  void saysWhatToDoWithOtherCaches() {
    assertThat(user.with("KRB5CCNAME", "KEYRING:persistent:0").failure())
        .contains("of type KEYRING", "`export KRB5CCNAME=FILE:$(mktemp)`, and then `kinit`");
    assertThat(user.with("KRB5CCNAME", user.file("coduser.keytab")).failure())
        .contains("is not a ticket cache", "kinit -k");
  }

  @Test
  @Needs("kvno")
  void kvnoReadsAKeyringAndGetsPastSilentKdcs() throws IOException {
    String cache = "KEYRING:user:" + folder.getFileName();
    StringBuilder conf = new StringBuilder("[realms]\nPOOL.TEST = {\n");
    List<DatagramSocket> silent = new ArrayList<>();
    try {
      while (silent.size() < 5) {
        silent.add(new DatagramSocket(0, InetAddress.getLoopbackAddress()));
        conf.append("kdc = 127.0.0.1:" + silent.get(silent.size() - 1).getLocalPort() + "\n");
      }
      here("kinit", "-c", cache, "-kt", "" + user.file("coduser.keytab"), "coduser");
      user.with("PATH", System.getenv("PATH")).with("KRB5CCNAME", cache).worksAs(USER);
      user.with(
          "KRB5_CONFIG",
          Files.writeString(folder.resolve("conf"), conf + "}\n") + ":" + user.file("krb5.conf"));

      assertThat(user.identify(null).user()).isEqualTo(USER);
      assertThat(here("klist", "-c", cache)).contains("krbtgt/").doesNotContain("host/");
      assertThat(
              user.with("KRB5_CONFIG", user.file("krb5.conf"))
                  .withSetting("KERBEROS_SERVER_SERVICE", "other")
                  .failure())
          .contains("kvno failed", "other/localhost");
    } finally {
      silent.forEach(DatagramSocket::close);
      here("kdestroy", "-c", cache);
    }
  }

  /** Runs one of this machine's Kerberos programs, for the pool's realm. */
  private String here(String... command) {
    var builder = new ProcessBuilder(command);
    builder.environment().put("KRB5_CONFIG", user.file("krb5.conf").toString());
    return Exit.of(builder).outOrFail();
  }

  @Test
  void anOldKvnoIsPassedOverAndOneThatHangsIsKilled() throws IOException {
    Path kvno =
        Files.writeString(
            folder.resolve("kvno"), "#!/bin/sh\necho 'kvno: invalid option' >&2; exit 1\n");
    assertThat(kvno.toFile().setExecutable(true)).isTrue();
    assertThat(user.with("PATH", folder).identify(null).user()).isEqualTo(USER);

    String nap = "600." + System.nanoTime();
    Files.writeString(
        kvno, "#!/bin/sh\necho \"${3#FILE:}\" >\"$0.file\"; exec /bin/sleep " + nap + "\n");
    try (CodClient cod = user.client().timeout(Duration.ofSeconds(6)).build()) {
      assertThatThrownBy(
              () ->
                  cod.request(
                      ClaimRequest.on(Target.address(DaemonAddress.parse(user.pool.startd())))))
          .hasMessageContaining("did not answer in time");
    }
    Path ticket = Path.of(Files.readString(folder.resolve("kvno.file")).strip());
    Await.until(
        "kvno and its folder to go",
        () -> Processes.withMarker(nap).isEmpty() && !Files.exists(ticket.getParent()));
  }

  /** This machine's clock is right, so the KDC refuses the time only if the offset was applied. */
  @Test
  void theCachesClockOffsetApplies() throws IOException {
    ByteBuffer cache = ByteBuffer.wrap(Files.readAllBytes(user.file("coduser.ccache")));
    assertThat(cache.getInt(4)).as("the header's field for the offset").isEqualTo(0x10008);
    Path ahead = Files.write(folder.resolve("cache"), cache.putInt(8, 600).array());

    assertThat(user.with("KRB5CCNAME", ahead).failure())
        .contains("its clock and this machine's differ");
  }

  @Test
  void crossesFromAnotherRealm() throws IOException {
    String kdc = "127.0.0.1:" + freePort();
    String conf =
        Files.writeString(
                folder.resolve("conf"),
                """
                [domain_realm]
                  localhost = POOL.TEST
                [realms]
                  HOME.TEST = {
                    kdc = %1$s
                    kdc_listen = %1$s
                    kdc_tcp_listen = ""
                    database_name = %2$s/db
                    key_stash_file = %2$s/stash
                  }
                """
                    .formatted(kdc, folder))
            + ":"
            + user.file("krb5.conf");
    String home =
        "export KRB5_CONFIG=%s KRB5_KDC_PROFILE=%s; cd %s; ".formatted(conf, conf, folder);
    String trust = "addprinc -pw shared krbtgt/POOL.TEST@HOME.TEST";
    admin(trust);
    user.pool.run(
        "sh",
        "-ec",
        home
            + "kdb5_util -r HOME.TEST create -s -P master; kadmin.local -r HOME.TEST "
            + trust
            + "; kadmin.local -r HOME.TEST addprinc -pw secret ann");
    // This KDC has only UDP. It ends when its input does, and so with this JVM at the latest.
    Process server =
        user.pool
            .command("coduser", "sh", "-c", home + "krb5kdc -n -r HOME.TEST & read -r _; kill $!")
            .start();
    try {
      String kinit = home + "echo secret | kinit -c cache ann@HOME.TEST";
      Await.until(
          "a ticket", () -> Exit.of(user.pool.command("coduser", "sh", "-c", kinit)).status() == 0);
      user.with("KRB5_CONFIG", conf).with("KRB5CCNAME", folder.resolve("cache"));
      assertThat(user.identify(null).user()).isEqualToIgnoringCase("ann@HOME.TEST");
    } finally {
      server.getOutputStream().close();
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private void admin(String command) {
    user.pool.run("sh", "-c", "kadmin.local " + command);
  }

  private static void kinit(Pool pool, String cache, String options) {
    pool.run(
        "sh",
        "-c",
        "KRB5CCNAME=%s kinit %s -kt %s/coduser.keytab coduser"
            .formatted(cache, options, pool.dir()));
  }
}

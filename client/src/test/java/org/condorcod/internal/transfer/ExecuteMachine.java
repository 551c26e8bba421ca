package org.condorcod.internal.transfer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.condorcod.internal.helper.Script;
import org.condorcod.testing.Exit;
import org.condorcod.testing.Skip;

/** Runs {@code packing.sh} as it is sent, as an ordinary user who has only the given programs. */
final class ExecuteMachine {
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  /** The job's working folder. */
  final Path work;

  private final Path top;
  private final Path bin;

  /** Each program is a name, or {@code name=other} to have another program under that name. */
  ExecuteMachine(Path top, String... programs) throws IOException {
    this.top = Trees.chmod(top, 0755);
    work = Files.createDirectory(top.resolve("work"));
    bin = Trees.chmod(Files.createDirectory(top.resolve("bin")), 0755);
    for (String program : programs) {
      Path real = Path.of("/usr/bin", program.replaceFirst(".*=", ""));
      Skip.unless(Files.isExecutable(real), "It needs " + real);
      Files.createSymbolicLink(bin.resolve(program.replaceFirst("=.*", "")), real);
    }
  }

  Exit unpack(byte[] archive, String... arguments) throws IOException {
    Path input = Files.write(top.resolve("input"), archive);
    return Exit.of(shell("unpack \"$@\"", arguments).redirectInput(input.toFile()));
  }

  /** Packs each path in turn, into {@link #packed}. It fails if any of them does. */
  Exit pack(String... paths) throws IOException {
    Trees.chmod(Files.write(top.resolve("output"), new byte[0]), 0666);
    String script =
        "s=0; for p; do [ \"$p\" = . ] || p=./$p; pack \"$p\" || s=1; done >../output; exit $s";
    return Exit.of(shell(script, paths));
  }

  byte[] packed() throws IOException {
    return Files.readAllBytes(top.resolve("output"));
  }

  /** JUnit warns of each link that leads out of its folder. */
  void removePrograms() {
    FileTrees.delete(bin);
  }

  private ProcessBuilder shell(String code, String... arguments) {
    List<String> command = new ArrayList<>();
    if (IS_ROOT) {
      Trees.sh(work, "chown -hR 65534:65534 .");
      command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }
    String script = Script.BOOTSTRAP + "; shift; PATH=" + bin + "; " + code;
    command.addAll(List.of("env", "-i", "PATH=/usr/bin:/bin", "LC_ALL=C", "" + bin.resolve("sh")));
    command.addAll(List.of("-c", script, "sh", Script.text("packing.sh")));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).directory(work.toFile());
  }
}

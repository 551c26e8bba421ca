package org.condorcod.stub.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.condorcod.internal.text.Log;

/**
 * A shell that signals the whole family of a job, which Java cannot do. When its input ends it
 * kills every job that is left and removes their folders, so that holds even if this JVM is killed.
 */
final class Keeper implements AutoCloseable {
  private static final Log LOG = Log.of(Keeper.class);

  // A family is a starter's process group, its descendants, and whatever inherited its mark: a
  // process can slip out of any one of these. Each live starter has a folder named after its pid.
  private static final String SCRIPT =
      """
      descendants() { for child in $(pgrep -P "$1"); do echo "$child"; descendants "$child"; done; }
      marked() { grep -lsF "_CONDOR_ANCESTOR_$1=$top" /proc/[0-9]*/environ | cut -d/ -f3; }
      signal() { kill -s "$1" -- "-$2" $(descendants "$2") $(marked "$2"); }
      finish() {
        signal KILL "$1"
        for _ in 1 2 3 4 5 6 7 8 9 10; do
          left=$(marked "$1")
          [ -n "$left" ] || break
          kill -s KILL $left
          sleep 0.02
        done
        rm -rf "$top/dir_$1"
      }
      finish_all() {
        for dir in "$top"/dir_*; do [ -d "$dir" ] && finish "${dir##*_}"; done
        rm -rf "$top"
      }
      trap '' HUP INT PIPE TERM
      trap finish_all EXIT
      """;

  private final Path top;
  private final Process shell;

  Keeper() throws IOException {
    top = Files.createTempDirectory("condor-cod-stub-").toAbsolutePath();
    try {
      shell = shell(List.of("condor_procd")).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    } catch (IOException e) {
      Files.delete(top);
      throw e;
    }
    run("top=" + quote(top.toString()) + "\n" + SCRIPT);
  }

  /**
   * A shell that reads its script from stdin and shows these words in a process listing. Where the
   * system has setsid it leads a session of its own, out of reach of the terminal's Ctrl-C.
   */
  static ProcessBuilder shell(List<String> title) {
    List<String> command = new ArrayList<>();
    for (String setsid : List.of("/usr/bin/setsid", "/bin/setsid")) {
      if (command.isEmpty() && Files.isExecutable(Path.of(setsid))) {
        command.add(setsid);
      }
    }
    command.addAll(List.of("/bin/sh", "-s", "--"));
    command.addAll(title);
    return new ProcessBuilder(command);
  }

  /** The word, as text that a shell takes literally. */
  static String quote(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }

  /** Takes that starter's family into its care, and returns a scratch folder for the job. */
  Path adopt(long starter) throws IOException {
    return Files.createDirectory(top.resolve("dir_" + starter));
  }

  /** The entry for the job's environment by which its processes are known. */
  Map<String, String> familyMark(long starter) {
    return Map.of("_CONDOR_ANCESTOR_" + starter, top.toString());
  }

  void suspend(long starter) {
    // The starter itself must stay awake, to see the job end.
    run("signal STOP " + starter + "; kill -s CONT " + starter);
  }

  void resume(long starter) {
    run("signal CONT " + starter);
  }

  /** Kills what is left of the family, and removes its folder. */
  void finish(long starter) {
    run("finish " + starter);
  }

  private synchronized void run(String command) {
    try {
      shell.getOutputStream().write((command + "\necho\n").getBytes(UTF_8));
      shell.getOutputStream().flush();
      if (shell.getInputStream().read() < 0) {
        throw new IOException("it has ended");
      }
    } catch (IOException e) {
      LOG.debug(() -> "the shell that signals jobs did not answer: " + e);
    }
  }

  @Override
  public synchronized void close() {
    try {
      shell.getOutputStream().close();
    } catch (IOException e) {
      LOG.debug(() -> "the shell that signals jobs had gone: " + e);
    }
    shell.onExit().join();
  }
}

package org.condorcod.stub.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.condorcod.internal.text.Log;

/**
 * A shell that signals the whole family of a job, which Java cannot do. When its input ends it
 * kills every job that is left and removes their folders, so that holds even if this JVM is killed.
 */
final class Keeper implements AutoCloseable {
  private static final Log LOG = Log.of(Keeper.class);

  // A family is a job's process group, its starter's descendants, and whatever inherited its mark:
  // a process can slip out of any one of these. Each starter has a folder, named after its pid,
  // that holds the job's pid.
  private static final String SCRIPT =
      """
      descendants() { for child in $(pgrep -P "$1"); do echo "$child"; descendants "$child"; done; }
      marked() { grep -lsF "_CONDOR_ANCESTOR_$1=$top" /proc/[0-9]*/environ | cut -d/ -f3; }
      first() { cat "$top/$1/pid"; }
      signal() { kill -s "$1" -- $(first "$2" | sed s/^/-/) $(descendants "$2") $(marked "$2"); }
      finish() {
        signal KILL "$1"
        for _ in 1 2 3 4 5 6 7 8 9 10; do
          left=$(marked "$1")
          [ -n "$left" ] || break
          kill -s KILL $left
          sleep 0.02
        done
        rm -rf "$top/$1"
      }
      finish_all() {
        for dir in "$top"/*; do [ -d "$dir" ] && finish "${dir##*/}"; done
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

  /** A shell that reads its script from stdin, and shows these words in a process listing. */
  static ProcessBuilder shell(List<String> title) {
    List<String> command = new ArrayList<>(inOwnSession());
    command.addAll(List.of("/bin/sh", "-s", "--"));
    command.addAll(title);
    return new ProcessBuilder(command);
  }

  /**
   * What to put before a command, so that it leads a session and a process group of its own, out of
   * reach of the terminal's Ctrl-C. Nothing, on a system that has no setsid.
   */
  static List<String> inOwnSession() {
    return Stream.of("/usr/bin/setsid", "/bin/setsid")
        .filter(setsid -> Files.isExecutable(Path.of(setsid)))
        .limit(1)
        .toList();
  }

  /** The word, as text that a shell takes literally. */
  static String quote(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }

  /** Takes that starter's family into its care, and returns a folder for it. */
  Path adopt(long starter) throws IOException {
    return Files.createDirectory(top.resolve(Long.toString(starter)));
  }

  /** The entry for the job's environment by which its processes are known. */
  Map<String, String> familyMark(long starter) {
    return Map.of("_CONDOR_ANCESTOR_" + starter, top.toString());
  }

  void suspend(long starter) {
    run("signal STOP " + starter);
  }

  void resume(long starter) {
    run("signal CONT " + starter);
  }

  /** Signals the job's first process alone. */
  void tell(long starter, String signal) {
    run("kill " + quote("-" + signal) + " $(first " + starter + ")");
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

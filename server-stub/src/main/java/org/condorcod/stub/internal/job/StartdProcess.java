package org.condorcod.stub.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.condorcod.internal.text.Log;

/**
 * The shell that stands for condor_startd in the process tree. It is the parent of all starters,
 * because each child of the JVM would cost a thread. It also signals jobs, which Java cannot do.
 * When its input ends, it kills every job and removes all folders, even if this JVM was killed.
 */
final class StartdProcess implements AutoCloseable {
  /** Hears that the first process of a job has ended. */
  interface ExitListener {
    void exited(long starter, int status);
  }

  private static final Log LOG = Log.of(StartdProcess.class);

  // Each command answers with one line on stdout. File descriptor 3 tells a new starter to start
  // its job, 4 carries exit statuses to the JVM, and 5 stays open for as long as this shell lives.
  //
  // A job's processes are its process group, its starter's descendants, and all that have the
  // starter's mark in their environment. When a job ends by itself, only the marked ones are
  // killed, as by a real starter. The rest of its group is noted, and killed when the stub ends.
  private static final String STARTD_SCRIPT =
      """
      descendants() {
        set -- $(pgrep -P "$1")
        [ $# = 0 ] || { echo "$@"; descendants "$(IFS=,; echo "$*")"; }
      }
      marked() { grep -lsa "_CONDOR_ANCESTOR_$1=[0-9]*:$mark" /proc/[0-9]*/environ | cut -d/ -f3; }
      group() { read -r job <"$1/pid" && echo "-$job"; }
      signal() { kill -s "$1" -- $(group "$2") $(descendants "$2") $(marked "$2"); }
      kill_marked() {
        for _ in 1 2 3 4 5 6 7 8 9 10; do
          left=$(marked "$1")
          [ -n "$left" ] || break
          kill -s KILL $left
          sleep 0.02
        done
      }
      remove() { rm -rf "$@" || { chmod -R u+rwx "$@"; rm -rf "$@"; }; }
      spawn() {
        (
          trap - HUP INT PIPE QUIT TERM
          exec $reset $setsid /bin/sh condor_starter "$@" 3<go 5<alive
        ) &
        echo $!
      }
      born() { ps -o lstart= -p "$1"; }
      forget() {
        if job=$(group "$1") && kill -0 "$job"; then
          for pid in $(pgrep -g "${job#-}"); do echo "$pid $(born "$pid")"; done >>leftovers
        fi
        rm -rf "$1"
      }
      finish() {
        kill_marked "$1"
        forget "$1"
        remove "execute/dir_$1"
        kill -s KILL "$1"
        wait "$1"
      }
      finish_all() {
        set -- [0-9]*
        kill -s KILL -- $(for pid; do group "$pid"; done) $(descendants "$(IFS=,; echo "$*")") "$@"
        while read -r pid time; do
          [ "$(born "$pid")" != "$time" ] || kill -s KILL $(descendants "$pid") "$pid"
        done <leftovers
        kill_marked $$
        exec 5>&-
        wait "$@"
        remove "$top"
      }
      trap '' HUP INT PIPE TERM
      cd "$top" && mkfifo go alive && exec 3<>go 4>&2 5<>alive 2>/dev/null || exit
      trap finish_all EXIT
      # "&" makes a process ignore INT and QUIT, and not every shell can undo that.
      reset='/usr/bin/env --default-signal'
      $reset /bin/sh -c : || reset=
      """;

  // The starter has no child but the job. It stays until the job's folder has been removed.
  private static final String STARTER_SCRIPT =
      """
      trap : HUP INT TERM
      read -r _ <&3 || exit
      exec 3<&- 2>>"$$/errors"
      %s /bin/sh "$$/job.sh" 4>&- 5<&-
      status=$?
      [ -s "$$/pid" ] || echo
      echo "$$ $status" >&4
      read -r _ <&5
      """;

  private final Path top;
  private final Process shell;
  private final String mark =
      Instant.now().getEpochSecond() + ":" + ThreadLocalRandom.current().nextLong(1L << 32);

  /** Starts the shell, and one thread that calls the listener. */
  StartdProcess(ExitListener listener) throws IOException {
    top = Files.createTempDirectory("condor-cod-stub-").toRealPath();
    List<String> command = new ArrayList<>(setsid());
    command.addAll(List.of("/bin/sh", "-s", "--", "condor_startd"));
    try {
      shell = new ProcessBuilder(command).start();
    } catch (IOException e) {
      Files.delete(top);
      throw e;
    }
    try {
      String setsid = String.join(" ", setsid());
      String variables = "top=%s mark=%s setsid=%s\n".formatted(quote(top), mark, setsid);
      ask(variables + STARTD_SCRIPT + "echo");
      Files.createDirectory(top.resolve("execute"));
      Files.writeString(top.resolve("condor_starter"), STARTER_SCRIPT.formatted(setsid));
    } catch (IOException e) {
      close();
      throw e;
    }
    Thread thread = new Thread(() -> readExits(listener), "stub-starters-" + shell.pid());
    thread.setDaemon(true);
    thread.start();
  }

  /** The word, as text that a shell takes literally. */
  static String quote(Object word) {
    return "'" + word.toString().replace("'", "'\\''") + "'";
  }

  static String quoteAll(List<String> words) {
    return String.join(" ", words.stream().map(StartdProcess::quote).toList());
  }

  long pid() {
    return shell.pid();
  }

  /** Starts a starter, and returns its pid. Follow it with {@link #startJob} or {@link #finish}. */
  long spawn(List<String> arguments) throws IOException {
    return Long.parseLong(ask("spawn " + quoteAll(arguments)));
  }

  /** The folder that a real starter makes under EXECUTE. {@link #finish} removes it. */
  Path executeFolder(long starter) {
    return top.resolve("execute/dir_" + starter);
  }

  /** Shell words that set the environment variables by which a job's processes are found. */
  String marks(long starter) {
    return "_CONDOR_ANCESTOR_%1$s=%2$s:%3$s _CONDOR_ANCESTOR_%2$s=$$:%3$s"
        .formatted(pid(), starter, mark);
  }

  /** Has the starter run this shell text as its job, and returns when the job has a process. */
  void startJob(long starter, String script) throws IOException {
    Files.createDirectory(top.resolve(Long.toString(starter)));
    Files.createFile(errors(starter));
    // In a file, the job's words do not show in the starter's command line.
    Files.writeString(
        top.resolve(starter + "/job.sh"),
        "echo $$ >%s/pid || exit\necho\n%s\n".formatted(starter, script));
    ask("echo >&3");
  }

  /** Whether the starter's shell has reported a signal, by "Terminated" or the like. */
  boolean reportedSignal(long starter) {
    return errors(starter).toFile().length() > 0;
  }

  /** Signals all processes of the job. */
  void signalAll(long starter, String signal) {
    run("signal " + signal + " " + starter);
  }

  /** Signals only the job's first process. */
  void signalFirst(long starter, String signal) {
    run("read -r job <" + starter + "/pid && kill " + quote("-" + signal) + " \"$job\"");
  }

  /** Lets the job of a dead starter run on, until the stub ends. */
  void forget(long starter) {
    run("forget " + starter);
  }

  /** Kills the job's marked processes, removes its folders, and ends the starter. */
  void finish(long starter) {
    run("finish " + starter);
  }

  /** Lets the shell collect starters that were killed, so that they no longer count as alive. */
  void reap() {
    run("/bin/sh -c :");
  }

  private Path errors(long starter) {
    return top.resolve(starter + "/errors");
  }

  private void run(String command) {
    try {
      ask(command + "\necho");
    } catch (IOException e) {
      LOG.debug(() -> "the shell that runs jobs did not answer: " + e);
    }
  }

  private synchronized String ask(String command) throws IOException {
    shell.getOutputStream().write((command + "\n").getBytes(UTF_8));
    shell.getOutputStream().flush();
    String answer = shell.inputReader(UTF_8).readLine();
    if (answer == null) {
      throw new IOException("the shell that runs jobs has ended");
    }
    return answer;
  }

  private void readExits(ExitListener listener) {
    try (BufferedReader exits = shell.errorReader(UTF_8)) {
      for (String line = exits.readLine(); line != null; line = exits.readLine()) {
        if (line.matches("\\d+ \\d+")) {
          String[] words = line.split(" ", -1);
          listener.exited(Long.parseLong(words[0]), Integer.parseInt(words[1]));
        }
      }
    } catch (IOException e) {
      LOG.debug(() -> "cannot read the exit statuses of jobs: " + e);
    }
  }

  /** The command that gives a process its own session, away from Ctrl-C, if the system has it. */
  private static List<String> setsid() {
    return Stream.of("/usr/bin/setsid", "/bin/setsid")
        .filter(setsid -> Files.isExecutable(Path.of(setsid)))
        .limit(1)
        .toList();
  }

  @Override
  public synchronized void close() {
    try {
      shell.getOutputStream().close();
    } catch (IOException e) {
      LOG.debug(() -> "the shell that runs jobs had already ended: " + e);
    }
    shell.onExit().join();
  }
}

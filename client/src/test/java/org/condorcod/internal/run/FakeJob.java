package org.condorcod.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.condorcod.Vacate;
import org.condorcod.error.CodException;
import org.condorcod.internal.concurrent.Deadline;
import org.condorcod.internal.startd.CallSettings;

/** A wrapper's folder and its claim, in memory. A test plays the wrapper by writing the files. */
final class FakeJob implements JobChannel, JobClaim {
  static final Duration GRACE = Duration.ofSeconds(10);
  static final Duration TIMEOUT = Duration.ofSeconds(30);
  static final Duration LEASE = Duration.ofSeconds(60);

  /** What the client has done, in order. */
  final List<String> calls = new ArrayList<>();

  boolean takesFlags = true;
  boolean takesMessages = true;
  boolean alive = true;
  boolean endsWhenSeen = true;
  CodException channelFailure;
  CodException startdFailure;
  CodException endFailure;
  CodException loss;
  private final Map<String, String> files = new HashMap<>();

  void append(String file, String text) {
    files.merge(file, text, String::concat);
  }

  void empty(String file) {
    files.remove(file);
  }

  void say(String... lines) {
    append(StatusLog.FILE, String.join("\n", lines) + "\n");
  }

  /** Ends as the wrapper does, with counts that match the files. */
  void exit(int status) {
    say("exit " + status, "size out " + sizeOf("out.0"), "size err " + sizeOf("err.0"), "end");
  }

  @Override
  public long[] sizes(List<String> names, Deadline deadline) {
    failIf(channelFailure);
    return names.stream().mapToLong(this::sizeOf).toArray();
  }

  @Override
  public byte[] read(String file, long offset, int count, Deadline deadline) {
    failIf(channelFailure);
    byte[] all = files.getOrDefault(file, "").getBytes(UTF_8);
    return Arrays.copyOfRange(all, (int) offset, (int) Math.min(all.length, offset + count));
  }

  @Override
  public boolean raise(String flag, Deadline deadline) {
    return takesFlags && took("raise " + flag);
  }

  @Override
  public boolean tell(String file, String word) {
    return takesMessages && took("tell " + file + " " + word);
  }

  @Override
  public void send(String file, byte[] bytes) {
    took("send " + file + " " + new String(bytes, UTF_8));
  }

  @Override
  public int pieceBytes() {
    return 100;
  }

  @Override
  public void stopSending() {}

  @Override
  public void close() {}

  @Override
  public CallSettings settings() {
    return new CallSettings(TIMEOUT, GRACE, true);
  }

  @Override
  public Duration lease() {
    return LEASE;
  }

  @Override
  public boolean isSuspended() {
    return false;
  }

  @Override
  public boolean hasJob() {
    failIf(startdFailure);
    return alive;
  }

  @Override
  public Optional<CodException> loss() {
    return Optional.ofNullable(loss);
  }

  @Override
  public void endJob(Vacate how) {
    calls.add("deactivate");
    failIf(endFailure);
    alive = false;
  }

  private boolean took(String call) {
    failIf(channelFailure);
    calls.add(call);
    alive &= !(endsWhenSeen && call.contains(" seen"));
    return true;
  }

  private long sizeOf(String file) {
    return files.getOrDefault(file, "").length();
  }

  private static void failIf(CodException failure) {
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public CodException killed() {
    return Failures.killed();
  }
}

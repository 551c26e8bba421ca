package org.condorcod.error;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.condorcod.internal.text.Secrets;
import org.jspecify.annotations.Nullable;

/**
 * Any failure of this library. The message is for people: it names the cause and the next step.
 * Programs switch on {@link #reason()}. Neither the message nor any other part holds a key.
 */
public final class CodException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Reason reason;
  private final @Nullable Detail detail;
  private final @Nullable String startd;
  private final @Nullable String daemonMessage;
  private final String[] claimsLeft;

  /** A failure with no underlying exception. Keys in the message are hidden. */
  public CodException(Reason reason, String message) {
    this(reason, message, null);
  }

  /**
   * A failure that was caused by {@code cause}, whose {@link #detail()} it keeps if the reason is
   * the same. Keys in the message are hidden.
   */
  public CodException(Reason reason, String message, @Nullable Throwable cause) {
    this(
        reason,
        cause instanceof CodException inner && inner.reason == reason ? inner.detail : null,
        message,
        cause,
        null,
        null,
        List.of());
  }

  private CodException(
      Reason reason,
      @Nullable Detail detail,
      String message,
      @Nullable Throwable cause,
      @Nullable String startd,
      @Nullable String daemonMessage,
      List<String> claimsLeft) {
    super(Secrets.hide(message), cause);
    this.reason = reason;
    this.detail = detail;
    this.startd = startd;
    this.daemonMessage = daemonMessage == null ? null : Secrets.hide(daemonMessage);
    this.claimsLeft = claimsLeft.stream().map(Secrets::hide).toArray(String[]::new);
  }

  /** Why the call failed. */
  public Reason reason() {
    return reason;
  }

  /** Which case of the reason this is, for the few that have a name. */
  public Optional<Detail> detail() {
    return Optional.ofNullable(detail);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** The address of the startd that the command was for, once one had been found. */
  public Optional<String> startd() {
    return Optional.ofNullable(startd);
  }

  /** What the daemon itself said, where it refused the command. */
  public Optional<String> daemonMessage() {
    return Optional.ofNullable(daemonMessage);
  }

  /**
   * The public ids of claims that the failed call may have left on a startd. Each is enough to
   * release the claim, once you know that it is not another process's. {@code ClaimId.leftBy} gives
   * them as ids.
   */
  public List<String> claimsLeft() {
    return List.of(claimsLeft);
  }

  /** This failure, with a further line in its message. */
  public CodException withNote(String line) {
    return copy(detail, getMessage() + "\n" + line, startd, daemonMessage, claimsLeft());
  }

  /** This failure, as that case of its reason. */
  public CodException withDetail(Detail which) {
    return copy(which, getMessage(), startd, daemonMessage, claimsLeft());
  }

  /** This failure, naming the startd that the command was for. */
  public CodException withStartd(String address) {
    return copy(detail, getMessage(), address, daemonMessage, claimsLeft());
  }

  /** This failure, with the daemon's own words. */
  public CodException withDaemonMessage(String text) {
    return copy(detail, getMessage(), startd, text, claimsLeft());
  }

  /** This failure, naming the claims that it may have left behind. */
  public CodException withClaimsLeft(List<String> publicIds) {
    return copy(detail, getMessage(), startd, daemonMessage, publicIds);
  }

  /** The copy keeps this stack trace, which shows the place that failed. */
  private CodException copy(
      @Nullable Detail detail,
      String message,
      @Nullable String startd,
      @Nullable String daemonMessage,
      List<String> left) {
    var copy = new CodException(reason, detail, message, getCause(), startd, daemonMessage, left);
    copy.setStackTrace(getStackTrace());
    Arrays.stream(getSuppressed()).forEach(copy::addSuppressed);
    return copy;
  }
}

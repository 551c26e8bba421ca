package org.condorcod.error;

/**
 * Why a call failed. The names are stable, and the same in the CLI's JSON and over gRPC. Later
 * releases may add to them.
 */
public enum Reason {
  /** A claim id is malformed. */
  INVALID_ID,
  /** A daemon's address or name is malformed. */
  INVALID_ADDRESS,
  /** A ClassAd, an expression or a job is malformed or incomplete. */
  INVALID_AD,
  /** An argument is out of range, or contradicts another. */
  INVALID_ARGUMENT,
  /** HTCondor's configuration cannot be understood. */
  INVALID_CONFIG,
  /** A local file cannot be read or written. */
  FILE_ERROR,
  /** Input or a peer's message is past a documented limit. */
  LIMIT_EXCEEDED,

  /** No startd or collector is known by that name, or at that place. */
  DAEMON_NOT_FOUND,
  /** The daemon could not be reached. The command was not sent. */
  UNREACHABLE,
  /** The deadline passed. */
  TIMEOUT,
  /** The daemon hung up, and the command is known to have left nothing behind. */
  CONNECTION_LOST,
  /** The command was sent, and neither a reply nor a status query showed whether it worked. */
  OUTCOME_UNKNOWN,
  /** The thread was interrupted, or the client was closed. */
  CANCELLED,
  /** The peer sent something that is not CEDAR, or that fails its integrity check. */
  PROTOCOL_ERROR,

  /** No authentication method succeeded. */
  AUTHENTICATION_FAILED,
  /** The daemon offers less protection than the configuration requires, or no common cipher. */
  SECURITY_MISMATCH,
  /** The daemon knows who we are, and denies us this level of access. */
  NOT_AUTHORIZED,
  /** The user is missing from the startd's {@code VALID_COD_USERS}. */
  NOT_COD_USER,
  /** The claim belongs to another user. */
  NOT_OWNER,

  /** The claim is gone, or never was. */
  CLAIM_NOT_FOUND,
  /** The claim's state does not allow the command. */
  WRONG_STATE,
  /** The id is of a batch claim, and the command is for COD claims or would disturb its job. */
  BATCH_CLAIM,
  /** No slot meets the requirements. */
  NO_MATCHING_SLOT,
  /** The startd could not start the job. */
  JOB_NOT_STARTED,
  /** The job's processes could not be suspended, resumed or ended. */
  JOB_CONTROL_FAILED,
  /** The startd does not offer this command. */
  UNSUPPORTED,
  /** The startd refused for a reason of its own; see {@link CodException#daemonMessage()}. */
  REFUSED
}

package org.condorcod.internal.run;

import org.condorcod.internal.run.RunProtocol.Inbound;

/** Sends a stream to the job as numbered files, which {@code hearing.sh} joins again. */
final class PieceWriter {
  /** The pieces that may wait on the execute machine's disk. */
  private static final int PIECES_AHEAD = 3;

  private final Inbound stream;
  private final JobChannel channel;
  private final StatusLog status;
  private long sent;

  PieceWriter(Inbound stream, JobChannel channel, StatusLog status) {
    this.stream = stream;
    this.channel = channel;
    this.status = status;
  }

  boolean hasRoom() {
    return sent - status.piecesFed.getOrDefault(stream, 0L) < PIECES_AHEAD;
  }

  /** After a failure, the same piece is to be written again. */
  void write(byte[] piece, boolean isLast) {
    channel.send(stream.word() + "." + sent + (isLast ? ".last" : ""), piece);
    sent++;
  }
}

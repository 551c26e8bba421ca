package org.condorcod;

/**
 * Is told how a program's uploads and downloads progress. The numbers are sums over all copies of
 * the program. It is called on the client's threads, one call at a time, and must not block.
 */
public interface TransferListener {
  /** That many of the {@code total} bytes have reached the execute machines. */
  default void uploaded(long bytes, long total) {}

  /** That many bytes have come back. The total is not known beforehand. */
  default void downloaded(long bytes) {}
}

package org.condorcod;

/** The two kinds of claim that a startd hands out. Their ids look alike. */
public enum ClaimKind {
  /** A Computing On Demand claim. */
  COD,
  /** The slot's ordinary claim, by which a schedd runs batch jobs there. */
  BATCH
}

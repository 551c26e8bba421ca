package org.condorcod.stub.internal.startd;

/** The faults of real startds that the stub has been told to copy. They can change at any time. */
public interface Defects {
  /** Whether it forgets the starter of each new job. */
  boolean losesJobs();

  /** Whether a new starter's command line leaves out the claim. */
  boolean hidesProcesses();

  /** Whether new ids have only the host and the port. */
  boolean cutsAddressInIds();
}

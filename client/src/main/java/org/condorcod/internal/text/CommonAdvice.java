package org.condorcod.internal.text;

/** Advice by which a finding knows its detail, since a released record can gain no field. */
public final class CommonAdvice {
  public static final String NAME_THE_STARTD =
      "This client looks the startd up. If that fails, give the startd's address or name with the id.";

  private CommonAdvice() {}
}

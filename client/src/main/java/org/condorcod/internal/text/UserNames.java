package org.condorcod.internal.text;

/** User names as HTCondor writes them: {@code name} or {@code name@domain}. */
public final class UserNames {
  private UserNames() {}

  public static String withoutDomain(String user) {
    int at = user.lastIndexOf('@');
    return at < 0 ? user : user.substring(0, at);
  }
}

import org.jspecify.annotations.NullMarked;

/** A client for HTCondor's Computing On Demand. */
@NullMarked
@SuppressWarnings("module") // The stub is compiled later.
module org.condorcod {
  requires static transitive org.jspecify;
  requires com.jcraft.jsch;
  requires java.naming; // Finds Kerberos servers in DNS.
  requires org.apache.commons.compress;
  requires org.apache.commons.io;
  requires org.bouncycastle.provider;

  exports org.condorcod;
  exports org.condorcod.classad;
  exports org.condorcod.error;
  exports org.condorcod.id;
  exports org.condorcod.internal.concurrent to
      org.condorcod.stub;
  exports org.condorcod.internal.dispatch to
      org.condorcod.stub;
  exports org.condorcod.internal.expr to
      org.condorcod.stub;
  exports org.condorcod.internal.security to
      org.condorcod.stub;
  exports org.condorcod.internal.security.crypto to
      org.condorcod.stub;
  exports org.condorcod.internal.security.token to
      org.condorcod.stub;
  exports org.condorcod.internal.text to
      org.condorcod.stub;
  exports org.condorcod.internal.wire to
      org.condorcod.stub;
}

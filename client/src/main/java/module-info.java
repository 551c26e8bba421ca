import org.jspecify.annotations.NullMarked;

/** A client for HTCondor's Computing On Demand. */
@NullMarked
module org.condorcod {
  requires static transitive org.jspecify;
  requires org.bouncycastle.provider;

  exports org.condorcod;
  exports org.condorcod.classad;
  exports org.condorcod.error;
  exports org.condorcod.id;
}

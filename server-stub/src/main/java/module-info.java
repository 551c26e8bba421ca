import org.jspecify.annotations.NullMarked;

/** A startd in miniature, for trying and testing without HTCondor. */
@NullMarked
module org.condorcod.stub {
  requires transitive org.condorcod;
  requires org.bouncycastle.provider;
  requires static org.condorcod.proto;
  requires static org.junit.jupiter.api;

  exports org.condorcod.stub;
  exports org.condorcod.stub.grpc;
  exports org.condorcod.stub.junit;
}

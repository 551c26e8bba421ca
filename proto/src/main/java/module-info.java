/** The gRPC services: COD for other languages, and the stub's controls. */
module org.condorcod.proto {
  requires transitive com.google.common;
  requires transitive com.google.protobuf;
  requires transitive io.grpc;
  requires transitive io.grpc.stub;
  requires io.grpc.protobuf;

  exports org.condorcod.proto.cod.v1;
  exports org.condorcod.proto.stub.v1;
}

package org.condorcod.cli.gateway;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.rpc.ErrorInfo;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.protobuf.ProtoFileDescriptorSupplier;
import java.util.Objects;

/**
 * Makes {@code ErrorInfo} known to reflection, so that tools such as grpcurl can show a failure's
 * reason. Reflection knows only what a service's file imports, and an import in our own files would
 * force everyone who compiles them to have Google's files too.
 */
final class ErrorInfoReflection {
  private ErrorInfoReflection() {}

  /** The same service, described by a file that imports its own and that of ErrorInfo. */
  static ServerServiceDefinition addTo(ServerServiceDefinition service) {
    ServiceDescriptor original = service.getServiceDescriptor();
    var own = (ProtoFileDescriptorSupplier) Objects.requireNonNull(original.getSchemaDescriptor());
    FileDescriptor both = importing(own.getFileDescriptor(), ErrorInfo.getDescriptor().getFile());
    ServiceDescriptor.Builder described =
        ServiceDescriptor.newBuilder(original.getName())
            .setSchemaDescriptor((ProtoFileDescriptorSupplier) () -> both);
    original.getMethods().forEach(described::addMethod);
    ServerServiceDefinition.Builder copy = ServerServiceDefinition.builder(described.build());
    service.getMethods().forEach(copy::addMethod);
    return copy.build();
  }

  private static FileDescriptor importing(FileDescriptor own, FileDescriptor errors) {
    FileDescriptorProto file =
        FileDescriptorProto.newBuilder()
            .setName("with_errors/" + own.getName())
            .addDependency(own.getName())
            .addDependency(errors.getName())
            .build();
    try {
      return FileDescriptor.buildFrom(file, new FileDescriptor[] {own, errors});
    } catch (DescriptorValidationException e) {
      throw new AssertionError("A file of two imports is valid", e);
    }
  }
}

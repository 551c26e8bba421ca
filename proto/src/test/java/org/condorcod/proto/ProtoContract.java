package org.condorcod.proto;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumValueDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.DescriptorProtos.MethodDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import java.util.Set;
import java.util.TreeSet;

/** All that clients of some .proto files rely on, as one line of text for each declaration. */
final class ProtoContract {
  private final Set<String> lines = new TreeSet<>();

  private ProtoContract(FileDescriptorSet files) {
    files.getFileList().forEach(this::addFile);
  }

  /** Returns the declarations of the older files that the newer ones have dropped or changed. */
  static Set<String> broken(FileDescriptorSet older, FileDescriptorSet newer) {
    Set<String> broken = new ProtoContract(older).lines;
    broken.removeAll(new ProtoContract(newer).lines);
    return broken;
  }

  private void addFile(FileDescriptorProto file) {
    // Generated code in other languages is imported by the file's name.
    String scope = file.getName() + ": " + file.getPackage();
    file.getMessageTypeList().forEach(message -> addMessage(scope, message));
    file.getEnumTypeList().forEach(type -> addEnum(scope, type));
    file.getServiceList().forEach(service -> addService(scope, service));
  }

  private void addMessage(String scope, DescriptorProto message) {
    String name = scope + "." + message.getName();
    lines.add(name + " is a message");
    for (FieldDescriptorProto field : message.getFieldList()) {
      String oneof =
          field.hasOneofIndex()
              ? " in " + message.getOneofDecl(field.getOneofIndex()).getName()
              : "";
      lines.add(
          "%s.%s = %d is %s %s%s, in JSON %s"
              .formatted(
                  name,
                  field.getName(),
                  field.getNumber(),
                  field.getLabel(),
                  field.hasTypeName() ? field.getTypeName() : field.getType(),
                  oneof,
                  field.getJsonName()));
    }
    message.getNestedTypeList().forEach(nested -> addMessage(name, nested));
    message.getEnumTypeList().forEach(nested -> addEnum(name, nested));
  }

  private void addEnum(String scope, EnumDescriptorProto type) {
    for (EnumValueDescriptorProto value : type.getValueList()) {
      lines.add(
          "%s.%s.%s = %d".formatted(scope, type.getName(), value.getName(), value.getNumber()));
    }
  }

  private void addService(String scope, ServiceDescriptorProto service) {
    for (MethodDescriptorProto route : service.getMethodList()) {
      lines.add(
          "%s.%s/%s takes %s%s and returns %s%s"
              .formatted(
                  scope,
                  service.getName(),
                  route.getName(),
                  route.getClientStreaming() ? "a stream of " : "",
                  route.getInputType(),
                  route.getServerStreaming() ? "a stream of " : "",
                  route.getOutputType()));
    }
  }
}

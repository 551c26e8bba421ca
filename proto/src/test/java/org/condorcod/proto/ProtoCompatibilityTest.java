package org.condorcod.proto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.DescriptorProtos.MethodDescriptorProto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The .proto files only grow. A build without {@code -Dquick} writes the two descriptions. */
@Tag("slow")
class ProtoCompatibilityTest {
  @Test
  void keepsEveryDeclarationOfTheBaseline() throws IOException {
    assertThat(ProtoContract.broken(read("baseline"), read("current")))
        .as("declarations of the baseline that were removed or changed")
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("breakingChanges")
  void noticesABreakingChange(Consumer<FileDescriptorProto.Builder> change) throws IOException {
    assertThat(brokenBy(change)).isNotEmpty();
  }

  @Test
  void allowsAdditions() throws IOException {
    assertThat(
            brokenBy(
                file -> {
                  file.addMessageTypeBuilder().setName("Added");
                  message(file).addFieldBuilder().setName("added").setNumber(999);
                  file.getEnumTypeBuilder(0).addValueBuilder().setName("ADDED").setNumber(999);
                  file.getServiceBuilder(0).addMethodBuilder().setName("Added");
                }))
        .isEmpty();
  }

  static Stream<Named<Consumer<FileDescriptorProto.Builder>>> breakingChanges() {
    return Stream.of(
        named("file renamed", file -> file.setName("other.proto")),
        named("package renamed", file -> file.setPackage("other")),
        named("message removed", file -> file.removeMessageType(0)),
        named("field removed", file -> message(file).removeField(0)),
        named("field renamed", file -> field(file).setName("other")),
        named("field renamed in JSON", file -> field(file).setJsonName("other")),
        named("field renumbered", file -> field(file).setNumber(999)),
        named(
            "field of another type",
            file -> field(file).clearTypeName().setType(FieldDescriptorProto.Type.TYPE_SFIXED64)),
        named(
            "field made repeated",
            file -> field(file).setLabel(FieldDescriptorProto.Label.LABEL_REPEATED)),
        named(
            "field moved into a oneof",
            file -> {
              field(file).setOneofIndex(message(file).getOneofDeclCount());
              message(file).addOneofDeclBuilder().setName("other");
            }),
        named("enum value removed", file -> file.getEnumTypeBuilder(0).removeValue(1)),
        named(
            "enum value renumbered",
            file -> file.getEnumTypeBuilder(0).getValueBuilder(1).setNumber(999)),
        named("route removed", file -> file.getServiceBuilder(0).removeMethod(0)),
        named("route with another request", file -> route(file).setInputType(".Other")),
        named("route with another reply", file -> route(file).setOutputType(".Other")),
        named("route made streaming", file -> route(file).setServerStreaming(true)));
  }

  private static Set<String> brokenBy(Consumer<FileDescriptorProto.Builder> change)
      throws IOException {
    FileDescriptorSet baseline = read("baseline");
    FileDescriptorSet.Builder changed = baseline.toBuilder();
    change.accept(changed.getFileBuilder(0));
    return ProtoContract.broken(baseline, changed.build());
  }

  private static DescriptorProto.Builder message(FileDescriptorProto.Builder file) {
    return file.getMessageTypeBuilder(0);
  }

  private static FieldDescriptorProto.Builder field(FileDescriptorProto.Builder file) {
    return message(file).getFieldBuilder(0);
  }

  private static MethodDescriptorProto.Builder route(FileDescriptorProto.Builder file) {
    return file.getServiceBuilder(0).getMethodBuilder(0);
  }

  private static FileDescriptorSet read(String name) throws IOException {
    return FileDescriptorSet.parseFrom(Files.readAllBytes(Path.of("target", name + ".binpb")));
  }
}

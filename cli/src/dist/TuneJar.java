import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;

/** Run by the build: takes two costs of start-up out of the libraries in the command's jar. */
class TuneJar {
  /** Takes the jar, and changes it in place. */
  public static void main(String[] args) throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(args[0]));
        Stream<Path> picocli = Files.list(jar.getPath("picocli"))) {
      for (Path file : picocli.filter(each -> each.toString().endsWith(".class")).toList()) {
        rewrite(file, TuneJar::inNewerFormat);
      }
      rewrite(
          jar.getPath("org/bouncycastle/crypto/CryptoServicesRegistrar.class"),
          TuneJar::withLateLogger);
    }
  }

  /**
   * Picocli comes in Java 5's format, which the JVM verifies slowly and at every start. With stack
   * maps it does so once, when it archives the classes.
   */
  private static ClassVisitor inNewerFormat(ClassVisitor next) {
    return new ClassVisitor(Opcodes.ASM9, next) {
      @Override
      public void visit(
          int version, int access, String name, String generic, String parent, String[] faces) {
        super.visit(Opcodes.V1_8, access, name, generic, parent, faces);
      }
    };
  }

  /** Every cipher and digest starts the registrar, which would start java.util.logging. */
  private static ClassVisitor withLateLogger(ClassVisitor next) {
    return new ClassRemapper(
        next,
        new SimpleRemapper(
            Opcodes.ASM9, "java/util/logging/Logger", "org/condorcod/cli/LateLogger"));
  }

  private static void rewrite(Path file, UnaryOperator<ClassVisitor> change) throws IOException {
    var writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    new ClassReader(Files.readAllBytes(file)).accept(change.apply(writer), 0);
    FileTime time = Files.getLastModifiedTime(file);
    Files.write(file, writer.toByteArray());
    Files.setLastModifiedTime(file, time); // so that the build is reproducible
  }
}

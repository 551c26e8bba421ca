import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * Run by the build: converts Picocli's classes from Java 5's file format to Java 8's. The JVM
 * verifies the old format slowly, at every start. It verifies the new one once, when it archives
 * the classes.
 */
class UpgradePicocli {
  /** Takes the command's jar, and changes it in place. */
  public static void main(String[] args) throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(args[0]));
        Stream<Path> picocli = Files.list(jar.getPath("picocli"))) {
      for (Path file : picocli.filter(each -> each.toString().endsWith(".class")).toList()) {
        upgrade(file);
      }
    }
  }

  private static void upgrade(Path file) throws IOException {
    var writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    var toJava8 =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public void visit(
              int version, int access, String name, String generic, String parent, String[] faces) {
            super.visit(Opcodes.V1_8, access, name, generic, parent, faces);
          }
        };
    new ClassReader(Files.readAllBytes(file)).accept(toJava8, 0);
    FileTime time = Files.getLastModifiedTime(file);
    Files.write(file, writer.toByteArray());
    Files.setLastModifiedTime(file, time); // so that the build is reproducible
  }
}

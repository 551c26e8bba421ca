import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes a jar with a module's public classes and their public members, but no code. */
class Signatures {
  /** Takes the folder of compiled classes, and the jar to write. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    try (var jar = new ZipOutputStream(Files.newOutputStream(Path.of(args[1])))) {
      for (Path file : classFiles(folder)) {
        var reader = new ClassReader(Files.readAllBytes(file));
        if (isVisible(reader.getAccess()) && !reader.getClassName().contains("/internal/")) {
          var entry = new ZipEntry(reader.getClassName() + ".class");
          entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0)); // for the same bytes each time
          jar.putNextEntry(entry);
          jar.write(signatures(reader));
        }
      }
    }
  }

  private static List<Path> classFiles(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".class")).sorted().toList();
    }
  }

  private static byte[] signatures(ClassReader reader) {
    var writer = new ClassWriter(0);
    var visibleMembers =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public FieldVisitor visitField(
              int access, String name, String type, String generic, Object value) {
            return isVisible(access) || name.equals("serialVersionUID")
                ? super.visitField(access, name, type, generic, value)
                : null;
          }

          @Override
          public MethodVisitor visitMethod(
              int access, String name, String type, String generic, String[] thrown) {
            return isVisible(access)
                ? super.visitMethod(access, name, type, generic, thrown)
                : null;
          }
        };
    reader.accept(visibleMembers, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return writer.toByteArray();
  }

  private static boolean isVisible(int access) {
    return (access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)) != 0;
  }
}

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * Gives Picocli's classes in a jar the stack maps of Java 8, and changes no instruction. They come
 * in Java 5's format, which the JVM verifies slowly and at every start; with maps it does so once,
 * when it archives them.
 */
final class StackMaps {
  public static void main(String[] args) throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(args[0]));
        Stream<Path> files = Files.list(jar.getPath("picocli"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".class")).toList()) {
        var time = Files.getLastModifiedTime(file);
        Files.write(file, withMaps(Files.readAllBytes(file)));
        Files.setLastModifiedTime(file, time); // so that the build is reproducible
      }
    }
  }

  private static byte[] withMaps(byte[] original) {
    var writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    var upgrade =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public void visit(
              int version, int access, String name, String generic, String parent, String[] faces) {
            super.visit(Opcodes.V1_8, access, name, generic, parent, faces);
          }
        };
    new ClassReader(original).accept(upgrade, 0);
    return writer.toByteArray();
  }
}

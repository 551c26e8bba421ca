import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.asciidoctor.Asciidoctor;
import org.asciidoctor.Options;
import org.asciidoctor.SafeMode;
import org.condorcod.cli.Main;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.codegen.docgen.manpage.ManPageGenerator;

/** Run by the build: writes the man pages and shell completion from the command's own model. */
class Manuals {
  /** Takes a folder for temporary AsciiDoc files, and the archive's {@code share} folder. */
  public static void main(String[] args) throws IOException {
    File asciidoc = new File(args[0]);
    Path share = Path.of(args[1]);
    CommandLine command = Main.commandLine();

    Path completions = Files.createDirectories(share.resolve("bash-completion/completions"));
    Files.writeString(completions.resolve("condor_cod"), AutoComplete.bash("condor_cod", command));

    ManPageGenerator.generateManPage(
        asciidoc, null, new boolean[0], true, command.getCommandSpec());
    File man1 = Files.createDirectories(share.resolve("man/man1")).toFile();
    try (Asciidoctor asciidoctor = Asciidoctor.Factory.create()) {
      for (File page : asciidoc.listFiles()) {
        Files.writeString(page.toPath(), fixSynopsis(Files.readString(page.toPath())));
        asciidoctor.convertFile(
            page, Options.builder().backend("manpage").safe(SafeMode.UNSAFE).toDir(man1).build());
      }
    }
  }

  /** Picocli leaves terminal escapes in a custom synopsis, and AsciiDoc makes a dash of "--". */
  private static String fixSynopsis(String page) {
    return page.replaceAll("\033\\[1m(.*)\033\\[21m\033\\[0m (.+)", "*$1* ++$2++");
  }
}

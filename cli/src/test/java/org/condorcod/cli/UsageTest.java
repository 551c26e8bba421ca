package org.condorcod.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.condorcod.cli.internal.args.ArgumentParser;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.io.TerminalText;
import org.condorcod.testing.Exit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import picocli.CommandLine.Model.OptionSpec;

/** All that happens before a daemon is dialled. */
class UsageTest {
  private static final String KEY = "5ec2e7".repeat(6);
  private static final String ID = "<192.0.2.7:9618>#1563927560#415#" + KEY;

  @TempDir Path folder;
  private TestCli cli;

  @BeforeEach
  void setUp() {
    cli = new TestCli(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          relase                              | Did you mean 'release'?
          delegate-proxy                      | Did you mean 'delegate_proxy'?
          release -all                        | Did you mean '--all'?
          request --lese 5                    | Did you mean '--lease'?
          request --req true                  | Did you mean '--requirements'?
          request -count 2                    | Did you mean '--count'?
          request --quiet=maybe               | '--quiet' takes no value
          request -classad -debug             | '-classad' requires another argument
          request -lease 0                    | A lease lasts from 1
          request -lease 99999999999          | -lease takes whole seconds
          request -lease 30000d               | -lease takes whole seconds
          request -timeout -5                 | -timeout takes whole seconds
          request --count 0                   | --count takes a whole number
          request --count 2 --at-least 3      | from 1 to 2, not '3'
          request --at-least 3                | --at-least goes only with --count
          request -addr nowhere:port          | 'nowhere:port' is not a valid address
          request --token missing             | missing
          request --id-file .                 | Is a directory
          request --id-file -                 | --quiet prints the id on stdout
          release -id claim.id                | Nor is there a file of that name
          release --dry-run                   | --dry-run goes only with --all
          release --all -id x                 | cannot specify both --all and -id
          release --all --state gone          | --state takes any of [Idle,
          activate -id - -jobad -             | cannot both come from stdin
          run                                 | give a command to run
          run --stub -name x true             | cannot specify both --stub and -name
          run --stub --env UNSET true         | 'UNSET', which is not set
          run -id x --count 2 true            | cannot specify both -id and --count
          run -id - --stdin cat               | cannot both come from stdin
          run --directory / --upload f true   | cannot specify both --directory and --upload
          run --download ../f true            | ../f
          list --mine --owner alice           | cannot specify both --mine and --owner
          ssh -id x -lease 5                  | cannot specify both -id and -lease
          run --stbu true                     | Did you mean '--stub'?
          """)
  void explainsAMistake(String args, String explanation) {
    Exit plain = cli.run(args.split(" "));
    assertThat(plain.status()).isEqualTo(1);
    assertThat(plain.out()).isEmpty();
    assertThat(plain.err()).contains(explanation).doesNotContain("Exception", "\tat ");

    JsonNode json = TestCli.json(cli.run(args.replaceFirst("^\\S+", "$0 --json").split(" ")));
    assertThat(json.fieldNames())
        .toIterable()
        .containsExactly("ok", "reason", "message", "startd", "daemonMessage", "claimsLeft");
    assertThat(json.get("ok").asBoolean(true)).isFalse();
    assertThat(json.get("reason").asText()).matches("INVALID_[A-Z]+|FILE_ERROR");
  }

  @ParameterizedTest
  @CsvSource({
    "ID",
    "release ID",
    "release KEY",
    "release -idID",
    "release --idd=ID",
    "request -addr ID",
    "request -lease ID",
    "request -requirements ID",
    "release --id-file ID",
    "release --all --state ID",
    "activate -id ID -jobad ID",
    "request -classad ID/x",
    "release --force=ID",
    "release -id -id=ID",
    "help ID",
    "request --token ID",
    "run --stub --env ID true"
  })
  void neverEchoesAKey(String args) {
    String filled = args.replace("ID", ID).replace("KEY", KEY);
    for (String line : List.of(filled, filled.replaceFirst("^\\S+", "$0 --json"))) {
      Exit exit = cli.run(line.split(" "));
      assertThat(exit.status()).isEqualTo(1);
      assertThat(exit.out() + exit.err()).doesNotContain(KEY.substring(0, 12));
    }
  }

  @ParameterizedTest
  @EnumSource(CommandTable.class)
  void hasHelpOnEitherStream(CommandTable verb) {
    Exit modern = cli.run(verb.toString(), "--help");
    assertThat(modern.outOrFail())
        .startsWith("Usage: condor_cod " + verb)
        .contains("Examples:", "--json")
        .doesNotContain("\033");
    assertThat(cli.run(verb.toString(), "-h")).isEqualTo(new Exit(0, "", modern.out()));
    assertThat(cli.run("help", verb.toString())).isEqualTo(modern);
  }

  @ParameterizedTest
  @EnumSource(CommandTable.class)
  void examplesInTheHelpParse(CommandTable verb) {
    String script = String.join("\n", verb.load().syntax().examples());
    // The shell only splits the words: these functions stand in for the programs.
    String prelude = "exec 3>&1; condor_cod() { printf '%s\\037' \"$@\" >&3; echo >&3; }\n";
    var shell =
        new ProcessBuilder("/bin/sh", "-c", prelude + script + "\nwait").directory(folder.toFile());
    List<String> calls =
        Exit.of(shell).out().lines().filter(line -> line.contains("\037")).toList();

    assertThat(calls).isNotEmpty();
    for (String line : calls) {
      List<String> words = List.of(line.split("\037"));
      Syntax syntax = CommandTable.named(words.get(0)).load().syntax();
      assertThat(ArgumentParser.parse(line, syntax, words.subList(1, words.size())).unmatched())
          .isEmpty();
    }
  }

  @Test
  void runWithNoHtcondorPointsToTheStub() {
    assertThat(cli.run("run", "date").err()).contains("add --stub");
  }

  @Test
  void everyOptionHasALongNameAndOnlyOldOnesAShortOne() {
    List<String> old =
        List.of(
            "-address",
            "-name",
            "-pool",
            "-id",
            "-classad",
            "-timeout",
            "-debug",
            "-help",
            "-version",
            "-requirements",
            "-lease",
            "-keyword",
            "-jobad",
            "-cluster",
            "-proc",
            "-fast",
            "-x509proxy");
    for (var subcommand : Main.commandLine().getSubcommands().values()) {
      for (OptionSpec option : subcommand.getCommandSpec().options()) {
        assertThat(option.longestName()).startsWith("--");
        assertThat(option.names())
            .allMatch(
                name -> name.startsWith("--") || old.contains(name) || name.matches("-[LNR]"));
      }
    }
  }

  @Test
  void takesAnIdFromEachSource() {
    TestCli.write(
        folder.resolve("claim.ad"), "\uFEFFName = \"slot1\"\r\nClaimId = \"" + ID + "\"\r\n");
    List<Exit> exits =
        List.of(
            cli.run("inspect", "-id", ID),
            cli.run("inspect", "--id=" + ID),
            cli.run("inspect", "-id", "claim.ad"),
            cli.run("inspect", "--id-file", "claim.ad"),
            cli.stdin(ID + "\n").run("inspect", "-id", "-"),
            cli.env("CONDOR_COD_ID", ID).run("inspect"),
            cli.env("CONDOR_COD_ID", "loses to the option").run("inspect", "-i", ID));

    assertThat(exits).containsOnly(exits.get(0));
    assertThat(exits.get(0).outOrFail())
        .contains("192.0.2.7:9618", "2019-07-24T00:19:20Z", "415", "present, not shown", "no sock=")
        .doesNotContain(KEY);
  }

  @Test
  void inspectsASessionAndRoutes() {
    String id =
        "<192.0.2.7:9618?addrs=192.0.2.7-9618+[2001-db8--7]-9618&CCBID=198.51.100.2:9618#41&sock=s_1>"
            + "#1700000000#3#[CryptoMethods=\"3DES\";Encryption=\"NO\";Integrity=\"YES\";]"
            + KEY;
    Exit exit = cli.run("inspect", "--json", "-id", id);

    JsonNode json = TestCli.json(exit);
    assertThat(json.get("endpoints").toString())
        .isEqualTo("[\"192.0.2.7:9618\",\"[2001:db8::7]:9618\"]");
    assertThat(json.get("sharedPortId").asText()).isEqualTo("s_1");
    assertThat(json.at("/brokers/0").asText()).isEqualTo("198.51.100.2:9618#41");
    assertThat(json.get("session").toString())
        .isEqualTo(
            "{\"cryptoMethods\":[\"3DES\"],\"encryption\":false,\"integrity\":true,\"expires\":null,\"version\":null}");
    assertThat(json.at("/notes/0").asText()).contains("batch claim");
    assertThat(exit.out()).doesNotContain(KEY);
  }

  @Test
  void anyTextSurvivesJsonAndNoneSteersATerminal() {
    String text = "a\"b\\c\n\033[2J\u009b\u202e\u00e9\ud83d\ude00\0\t";
    assertThat(TestCli.json(new JsonObject().put("text", text).toString()).get("text").asText())
        .isEqualTo(text);
    assertThat(TerminalText.printable(text))
        .isEqualTo("a\"b\\c\\u000a\\u001b[2J\\u009b\\u202e\u00e9\ud83d\ude00\\u0000\t");
  }
}

package org.condorcod.cli.internal.server;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.condorcod.Job;
import org.condorcod.classad.Expr;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.io.TerminalText;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.stub.Crypto;
import org.condorcod.stub.Defect;
import org.condorcod.stub.StubStartd;

/** The options that say what kind of startd the stub simulates. */
final class StubOptions {
  private static final Option SLOTS = Option.value("slots", "N", "How many slots. Default: 2.");
  private static final Option PORT =
      Option.value("port", "PORT", "The port on 127.0.0.1. Default: a free port.");
  private static final Option SHARED_PORT =
      Option.flag("shared-port", "Put a shared port in front, as most pools do.");
  private static final Option VERSION =
      Option.value(
          "condor-version", "X.Y.Z", "The version to simulate. Versions before 9 behave like 8.8.");
  private static final Option KEYWORD =
      Option.value(
          "keyword", "NAME=FILE", "Define a keyword job from the ad in FILE. May be repeated.");
  private static final Option ATTRIBUTE =
      Option.value("attribute", "NAME=EXPR", "Set an attribute of every slot. May be repeated.");
  private static final Option SLOT_ATTRIBUTE =
      Option.value(
          "slot-attribute",
          "N:NAME=EXPR",
          "Set an attribute of slot N, such as 2:Cpus=8. May be repeated.");
  private static final Option SETTING =
      Option.value("setting", "NAME=VALUE", "Set an HTCondor setting. May be repeated.");
  private static final Option LOCAL_ACCOUNTS =
      Option.value(
          "local-accounts", "USER,...", "Start jobs only for these users. Default: for all.");
  private static final Option COD_USERS =
      Option.value("cod-users", "USER,...", "VALID_COD_USERS. Default: every authenticated user.");
  private static final Option CIPHER =
      Option.value(
          "cipher",
          "CIPHER",
          "Offer only AES, BLOWFISH or 3DES; append ,no-encryption or ,no-integrity to turn those off.");
  private static final Option SESSION_IN_IDS =
      Option.value(
          "session-in-ids",
          "CIPHER",
          "Return ids that carry a security session. The value is as for --cipher.");
  private static final Option DEFECT =
      Option.value(
          "defect",
          "NAME",
          "Simulate a bug of real startds: loses-jobs, ids-without-sock or hides-processes. May be"
              + " repeated.");
  private static final Option CLIENT_TIMEOUT =
      Option.value(
          "client-timeout", "TIME", "Hang up on a client that takes longer. Default: 20 seconds.");

  static final List<Option> ALL =
      List.of(
          SLOTS,
          PORT,
          SHARED_PORT,
          VERSION,
          KEYWORD,
          ATTRIBUTE,
          SLOT_ATTRIBUTE,
          SETTING,
          LOCAL_ACCOUNTS,
          COD_USERS,
          CIPHER,
          SESSION_IN_IDS,
          DEFECT,
          CLIENT_TIMEOUT);

  private StubOptions() {}

  static StubStartd start(Invocation call) {
    StubStartd.Builder builder = builder(call);
    List<Defect> defects = call.all(DEFECT).stream().map(StubOptions::defect).toList();
    StubStartd stub = builder.start();
    defects.forEach(stub::inject);
    return stub;
  }

  private static StubStartd.Builder builder(Invocation call) {
    StubStartd.Builder stub = StubStartd.builder();
    call.number(SLOTS, 1, 100_000).ifPresent(stub::slots);
    call.number(PORT, 0, 65_535).ifPresent(stub::port);
    if (call.has(SHARED_PORT)) {
      stub.sharedPort();
    }
    call.text(VERSION).ifPresent(stub::version);
    for (String keyword : call.all(KEYWORD)) {
      String[] pair = pair(KEYWORD, keyword);
      stub.keyword(pair[0], Job.read(call.shell().directory().resolve(pair[1])));
    }
    for (String attribute : call.all(ATTRIBUTE)) {
      String[] pair = pair(ATTRIBUTE, attribute);
      stub.attribute(pair[0], Expr.parse(pair[1]));
    }
    for (String attribute : call.all(SLOT_ATTRIBUTE)) {
      if (!attribute.matches("(?s)[0-9]{1,6}:.*")) {
        throw refusal(SLOT_ATTRIBUTE, "N:NAME=EXPR", attribute);
      }
      String[] pair = pair(SLOT_ATTRIBUTE, attribute);
      String[] which = pair[0].split(":", 2);
      stub.slotAttribute(Integer.parseInt(which[0]), which[1], Expr.parse(pair[1]));
    }
    for (String setting : call.all(SETTING)) {
      String[] pair = pair(SETTING, setting);
      stub.setting(pair[0], pair[1]);
    }
    call.text(LOCAL_ACCOUNTS).ifPresent(users -> stub.localAccounts(names(users)));
    call.text(COD_USERS).ifPresent(users -> stub.validCodUsers(names(users)));
    crypto(call, CIPHER).ifPresent(stub::negotiate);
    crypto(call, SESSION_IN_IDS).ifPresent(stub::sessionInIds);
    call.duration(CLIENT_TIMEOUT).ifPresent(stub::timeout);
    return stub;
  }

  private static String[] names(String list) {
    return list.strip().split("[,\\s]+");
  }

  private static String[] pair(Option option, String text) {
    String[] pair = text.split("=", 2);
    if (pair.length < 2 || pair[0].isBlank() || pair[1].isEmpty()) {
      throw refusal(option, String.valueOf(option.label()), text);
    }
    return new String[] {pair[0].strip(), pair[1]};
  }

  private static Optional<Crypto> crypto(Invocation call, Option option) {
    return call.text(option)
        .map(
            text -> {
              List<String> words = List.of(text.split(",", -1));
              List<String> without = words.subList(1, words.size());
              if (!List.of("no-encryption", "no-integrity").containsAll(without)) {
                throw refusal(option, "CIPHER[,no-encryption][,no-integrity]", text);
              }
              return new Crypto(
                  words.get(0),
                  !without.contains("no-encryption"),
                  !without.contains("no-integrity"));
            });
  }

  private static Defect defect(String text) {
    for (Defect defect : Defect.values()) {
      if (spelling(defect).equalsIgnoreCase(text.replace('_', '-'))) {
        return defect;
      }
    }
    List<String> names = Arrays.stream(Defect.values()).map(StubOptions::spelling).toList();
    throw refusal(DEFECT, "one of " + String.join(", ", names), text);
  }

  private static String spelling(Defect defect) {
    return defect.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static CodException refusal(Option option, String wanted, String given) {
    return new CodException(
        Reason.INVALID_ARGUMENT,
        option + " takes " + wanted + ", not " + TerminalText.echo(given) + ".");
  }
}

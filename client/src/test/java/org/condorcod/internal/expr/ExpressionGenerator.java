package org.condorcod.internal.expr;

import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Random expressions over {@link #MY} and {@link #TARGET}. Most are well typed, since the others
 * nearly all come to ERROR.
 */
public final class ExpressionGenerator {
  static final String MY =
      "[Cpus = 2; Want = TARGET.Memory / Cpus; Owner = \"Ann\"; Both = 1; Ok = Memory > 100;"
          + " Sizes = {1, 2.5, Cpus}]";
  static final String TARGET =
      "[Memory = 2048; Load = 0.25; Name = \"slot1@Host\"; Both = 7; Mine = Both + TARGET.Both;"
          + " Has = true; Kinds = \"a, B,c\"; Gpu = [Count = 3; Twice = Count * 2]]";

  // In a template, <n> is a number, <b> a boolean, <s> a string, <l> a list and <a> anything.
  private static final Pattern HOLE = Pattern.compile("<([nbsla])>");
  private static final List<String> NUMBERS =
      words(
          "0 1 2 3 7 -1 -5 64 1000 0.5 2.5 -1.5 0.0 1e3 Cpus MY.cpus Memory TARGET.Memory Load Want"
              + " Both TARGET.Both Mine Gpu.Twice Missing MY.Memory");
  private static final List<String> BOOLEANS = words("true false TRUE Has Ok TARGET.Has undefined");
  private static final List<String> STRINGS =
      words(
          "\"\" \"a\" \"A\" \"b\" \"ann\" \"12\" \"3.5x\" \"true\" Owner Name Kinds TARGET.Owner");
  private static final List<String> LISTS = words("{} {1,2,3} {\"a\",\"B\"} {1,undefined,2.5}");

  private static final List<String> TO_NUMBER =
      templates(
          "<n> + <n>; <n> - <n>; <n> * <n>; <n> / <n>; <n> % <n>; (<n>); -(<n>); +(<n>); ~(<n>);"
              + " (<n> & <n>); (<n> | <n>); (<n> ^ <n>); (<n> << 3); (<n> >> 2); (<n> >>> 1);"
              + " (<b> ? <n> : <n>); ifThenElse(<b>, <n>, <n>); ((<n>) ?: (<n>)); int(<n>);"
              + " int(<s>); real(<n>); real(<s>); floor(<n>); ceiling(<n>); round(<n>); size(<s>);"
              + " size(<l>); sum(<l>); min(<l>); max(<l>); avg({<n>, 1}); pow(Cpus, 3); pow(<n>, 2);"
              + " {<n>, <n>}[1]; {1, 2}[<n>]; [x = <n>].x; [x = 4].y; Gpu[\"count\"];"
              + " strcmp(<s>, <s>); stricmp(<s>, <s>); stringListSize(<s>); (<b>) + 1");
  private static final List<String> TO_BOOLEAN =
      templates(
          "<b> && <b>; <b> || <b>; <b> && <b> || <b>; !(<b>); (<b>); <n> < <n>; <n> <= <n>;"
              + " <n> > <n>; <n> >= <n>; <n> == <n>; <n> != <n>; <s> == <s>; <s> != <s>; <s> < <s>;"
              + " <s> =?= <s>; <n> =?= <n>; (<a>) =!= (<a>); (<a>) is undefined; <n> isnt <n>;"
              + " isUndefined(<a>); isError(<a>); isString(<a>); isInteger(<a>); isReal(<a>);"
              + " isBoolean(<a>); isList(<l>); isClassAd(Gpu); bool(<n>); member(<n>, <l>);"
              + " member(<s>, <l>); identicalMember(<s>, <l>); regexp(\"^s.*[0-9]@\", <s>);"
              + " regexp(\"^(a|[[:digit:]]+)$\", <s>, \"i\"); regexp(<s>, <s>);"
              + " stringListMember(<s>, <s>); stringListIMember(<s>, Kinds);"
              + " stringListsIntersect(<s>, <s>)");
  private static final List<String> TO_STRING =
      templates(
          "strcat(<s>, <a>); toUpper(<s>); toLower(<s>); substr(<s>, <n>); substr(<s>, 1, <n>);"
              + " string(<n>); string(<b>); join(\"-\", <s>, <s>); join(\",\", <l>);"
              + " (<b> ? <s> : <s>); split(Name, \"@\")[1]; eval(\"Owner\")");
  private static final List<String> TO_LIST =
      templates("{<n>, <n>}; {<s>, <s>}; {<n>}; split(Kinds)");

  private final Random random;

  public ExpressionGenerator(long seed) {
    random = new Random(seed);
  }

  public String next() {
    return generate(pick(List.of("n", "b", "b", "s")), 1 + random.nextInt(3));
  }

  private String generate(String type, int depth) {
    if (type.equals("a")) {
      return random.nextInt(12) == 0 ? "error" : generate(pick(List.of("n", "b", "s")), depth);
    }
    boolean leaf = depth == 0;
    String template =
        switch (type) {
          case "n" -> pick(leaf ? NUMBERS : TO_NUMBER);
          case "b" -> pick(leaf ? BOOLEANS : TO_BOOLEAN);
          case "s" -> pick(leaf ? STRINGS : TO_STRING);
          default -> pick(leaf ? LISTS : TO_LIST);
        };
    return HOLE.matcher(template)
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    random.nextInt(15) == 0
                        ? "(" + generate("a", 0) + ")"
                        : generate(hole.group(1), random.nextInt(depth))));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> words(String text) {
    return List.of(text.split(" "));
  }

  private static List<String> templates(String text) {
    return List.of(text.split("; "));
  }
}

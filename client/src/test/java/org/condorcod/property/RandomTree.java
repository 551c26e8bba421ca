package org.condorcod.property;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Makes up a tree of files, as the arguments of {@code tool make}. */
final class RandomTree {
  private static final List<String> NAMES =
      List.of(
          "plain",
          "a.txt",
          ".hidden",
          "...",
          " ",
          " two  spaces ",
          "two\nlines",
          "ends\n",
          "a\tb",
          "a\rb",
          "it's",
          "\"",
          "back\\slash",
          "\\n",
          "\\101",
          "ends\\",
          "-",
          "-n",
          "--help",
          "-C",
          "*",
          "[a]?",
          "$(id)",
          "`id`",
          "%s",
          "a=b",
          "a:b",
          "@a",
          "~",
          "#a#",
          ";&|<>",
          "status",
          "PaxHeaders",
          "@LongLink",
          "ünï",
          "u\u0308",
          "漢字",
          "😀",
          "x".repeat(99),
          "y".repeat(101),
          "z".repeat(255),
          "漢".repeat(85));

  /** In another locale, Java can neither name such a file nor pass its name on. */
  private static final boolean HAS_UTF_8 = "UTF-8".equals(System.getProperty("sun.jnu.encoding"));

  private static final int LONGEST_PATH = 600;

  private final Dice dice;
  private final boolean withSetId;
  private final List<String> words = new ArrayList<>();
  private final List<String> folders = new ArrayList<>();
  private final List<String> files = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();

  private RandomTree(Dice dice, boolean withSetId) {
    this.dice = dice;
    this.withSetId = withSetId;
  }

  /** Shell words, with a line for each entry. */
  static String named(String top, Dice dice, boolean withSetId) {
    var tree = new RandomTree(dice, withSetId);
    tree.addFolder(top);
    String target = top + "/linked";
    tree.add("folder", target, "750", "");
    tree.addFile(target + "/file");
    boolean deep = dice.oneIn(3);
    for (int i = dice.below(25); i > 0; i--) {
      String folder = deep ? tree.folders.get(tree.folders.size() - 1) : dice.pick(tree.folders);
      String name = dice.pick(NAMES);
      String path = folder + "/" + (HAS_UTF_8 ? name : name.replaceAll("[^\\x00-\\x7f]", "_"));
      if (path.length() < LONGEST_PATH && tree.taken.add(path)) {
        tree.addAny(path, target);
      }
    }
    return String.join("", tree.words);
  }

  /** Links lead only to a folder that holds none, so they make no loop. */
  private void addAny(String path, String linkedFolder) {
    String toTop = "../".repeat(path.split("/", -1).length - 1);
    switch (dice.below(15)) {
      case 0 -> add("link", path, "", toTop + dice.pick(files));
      case 1 -> add("link", path, "", toTop + linkedFolder);
      case 2 -> add("link", path, "", "user@host.1234:5678");
      case 3 -> add("hardlink", path, "", dice.pick(files));
      case 4 -> add("pipe", path, "", "");
      case 5, 6, 7, 8, 9 -> addFolder(path);
      default -> addFile(path);
    }
  }

  private void addFolder(String path) {
    folders.add(path);
    add("folder", path, dice.pick("755", "755", "700", "775", "777", "555", "500"), "");
  }

  private void addFile(String path) {
    files.add(path);
    String mode = dice.pick("644", "600", "755", "700", "400", "444", "640", "666", "777", "511");
    int size =
        dice.oneIn(12)
            ? dice.pick(640_000, 700_000, 2_000_000, 9_000_000)
            : dice.pick(0, 1, 511, 512, 513, 10_240, dice.below(70_000));
    add("file", path, withSetId && dice.oneIn(8) ? "6755" : mode, Integer.toString(size));
  }

  private void add(String kind, String path, String mode, String more) {
    String time =
        dice.pick(
            "0", "1", "1000000000.9", "2200000000", "" + (1_500_000_000 + dice.below(1 << 28)));
    words.add(" \\\n ");
    for (String word : List.of(kind, path, mode, time, more)) {
      words.add(word.matches("[\\w./]+") ? " " + word : " '" + word.replace("'", "'\\''") + "'");
    }
  }
}

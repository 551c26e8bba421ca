package org.condorcod.internal.expr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.condorcod.internal.expr.Value.Absent.ERROR;
import static org.condorcod.internal.expr.Value.Absent.UNDEFINED;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.StringTokenizer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.condorcod.internal.expr.Value.Bool;
import org.condorcod.internal.expr.Value.Int;
import org.condorcod.internal.expr.Value.Items;
import org.condorcod.internal.expr.Value.Text;

/**
 * The functions on strings (classad/fnCall.cpp, condor_utils/compat_classad.cpp). To HTCondor a
 * string is bytes, and only ASCII letters have a case.
 */
final class TextFunctions {
  private final List<Value> arguments;
  private final Budget budget;

  private TextFunctions(List<Value> arguments, Budget budget) {
    this.arguments = arguments;
    this.budget = budget;
  }

  static Value call(String name, List<Value> arguments, Budget budget) {
    return new TextFunctions(arguments, budget).call(name);
  }

  private Value call(String name) {
    return switch (name) {
      case "strcat" -> concatenate();
      case "join" -> join();
      case "substr" -> substring();
      case "tolower" -> converted(1, s -> new Text(lower(s.get(0))));
      case "toupper" -> converted(1, s -> new Text(shift(s.get(0), 'a', 'A')));
      case "strcmp" -> converted(2, s -> order(s.get(0), s.get(1)));
      case "stricmp" -> converted(2, s -> order(lower(s.get(0)), lower(s.get(1))));
      case "regexp" ->
          strings(2, 3, s -> Regexp.find(s.get(0), s.get(1), s.size() > 2 ? s.get(2) : "", budget));
      case "split" -> ofList(items -> new Items(items.stream().<Value>map(Text::new).toList()));
      case "stringlistsize" -> ofList(items -> new Int(items.size()));
      case "stringlistmember" -> listMember(UnaryOperator.identity());
      case "stringlistimember" -> listMember(TextFunctions::lower);
      case "stringlistsintersect" ->
          strings(
              2,
              3,
              s -> new Bool(!Collections.disjoint(new HashSet<>(list(s, 0, 2)), list(s, 1, 2))));
      default -> ERROR;
    };
  }

  /** Applies a function of that many strings. */
  private Value strings(int least, int most, Function<List<String>, Value> function) {
    if (arguments.size() < least || arguments.size() > most || arguments.contains(ERROR)) {
      return ERROR;
    }
    List<String> strings = new ArrayList<>();
    for (Value argument : arguments) {
      if (!(argument instanceof Text text)) {
        return arguments.contains(UNDEFINED) ? UNDEFINED : ERROR;
      }
      strings.add(text.value());
    }
    return function.apply(strings);
  }

  /** As {@link #strings}, for a function that converts numbers to text. */
  private Value converted(int count, Function<List<String>, Value> function) {
    if (arguments.size() == count && arguments.contains(UNDEFINED)) {
      return UNDEFINED;
    }
    List<Value> texts = arguments.stream().map(Conversions::text).toList();
    return new TextFunctions(texts, budget).strings(count, count, function);
  }

  private Value ofList(Function<List<String>, Value> function) {
    return arguments.contains(UNDEFINED)
        ? ERROR
        : strings(1, 2, s -> function.apply(list(s, 0, 1)));
  }

  /** An undefined item or list counts as empty, unless both are. */
  private Value listMember(UnaryOperator<String> fold) {
    if (arguments.size() >= 2 && arguments.get(0) == UNDEFINED && arguments.get(1) == UNDEFINED) {
      return UNDEFINED;
    }
    List<Value> defined = arguments.stream().map(a -> a == UNDEFINED ? new Text("") : a).toList();
    return new TextFunctions(defined, budget)
        .strings(
            2,
            3,
            s -> new Bool(list(s, 1, 2).stream().map(fold).anyMatch(fold.apply(s.get(0))::equals)));
  }

  private Value concatenate() {
    StringBuilder all = new StringBuilder();
    for (Value argument : arguments) {
      if (!(Conversions.text(argument) instanceof Text text)) {
        return Conversions.absent(argument);
      }
      all.append(text.value());
    }
    return new Text(all.toString());
  }

  /** {@code join(separator, items...)}, {@code join(separator, list)} or {@code join(list)}. */
  private Value join() {
    int count = arguments.size();
    if (count == 0) {
      return new Text("");
    }
    List<Value> items = arguments.subList(1, count);
    Value separator = Conversions.text(arguments.get(0));
    if (count <= 2 && arguments.get(count - 1) instanceof Items list) {
      items = list.values();
      separator = count == 1 ? new Text("") : separator;
    }
    String between = separator instanceof Text text ? text.value() : "";
    List<Value> defined = items.stream().filter(item -> item != UNDEFINED).toList();
    StringBuilder all = new StringBuilder();
    for (Value item : defined) {
      if (!(Conversions.text(item) instanceof Text text)) {
        return ERROR;
      }
      budget.spend(between.length());
      all.append(all.isEmpty() ? "" : between).append(text.value());
    }
    boolean undefined = defined.isEmpty() && (separator == UNDEFINED || !items.isEmpty());
    return separator == ERROR ? ERROR : undefined ? UNDEFINED : new Text(all.toString());
  }

  /** A negative offset counts from the end; a negative length is what to leave off the end. */
  private Value substring() {
    if (arguments.size() < 2 || arguments.size() > 3) {
      return ERROR;
    }
    Value length = arguments.size() == 3 ? arguments.get(2) : new Int(Integer.MAX_VALUE);
    if (arguments.get(0) instanceof Text text
        && arguments.get(1) instanceof Int offset
        && length instanceof Int count) {
      byte[] bytes = text.value().getBytes(UTF_8);
      int start = position((int) offset.value(), bytes.length);
      int taken = position((int) count.value(), bytes.length - start);
      return new Text(new String(bytes, start, taken, UTF_8));
    }
    return arguments.contains(UNDEFINED) ? UNDEFINED : ERROR;
  }

  /**
   * The items of the list in one argument, separated by the characters in an optional second one.
   */
  private List<String> list(List<String> strings, int list, int delimiters) {
    String parting = delimiters < strings.size() ? strings.get(delimiters) : ", \t";
    budget.spend((long) strings.get(list).length() * (1 + parting.length()));
    return Collections.list(new StringTokenizer(strings.get(list), parting)).stream()
        .map(item -> item.toString().trim())
        .filter(item -> !item.isEmpty())
        .toList();
  }

  private static int position(int value, int length) {
    return value < 0 ? Math.max(0, length + value) : Math.min(value, length);
  }

  private static Value order(String a, String b) {
    return new Int(Integer.signum(a.compareTo(b)));
  }

  static String lower(String text) {
    return shift(text, 'A', 'a');
  }

  private static String shift(String text, char fromAlphabet, char toAlphabet) {
    char[] chars = text.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      int letter = chars[i] - fromAlphabet;
      chars[i] = letter >= 0 && letter < 26 ? (char) (toAlphabet + letter) : chars[i];
    }
    return new String(chars);
  }
}

package org.condorcod.cli.internal.commands;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Subcommand;
import org.condorcod.cli.internal.args.Syntax;
import org.condorcod.cli.internal.io.JsonObject;
import org.condorcod.cli.internal.options.IdOptions;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.condorcod.id.SessionInfo;

/** {@code inspect}. */
public final class InspectCommand implements Subcommand {
  private static final int LABEL_WIDTH = 17;

  @Override
  public Syntax syntax() {
    return new Syntax("-id ID [OPTIONS]", "It sends nothing, and does not show the key.")
        .with(IdOptions.ALL)
        .example("condor_cod inspect -id '<192.0.2.7:9618>#1563927560#415#...'");
  }

  @Override
  public int run(Invocation call) {
    List<ClaimId> ids = IdOptions.ids(call);
    if (call.json()) {
      List<JsonObject> each = ids.stream().map(InspectCommand::json).toList();
      JsonObject all = ids.size() == 1 ? each.get(0) : JsonObject.ok(true).put("claims", each);
      call.out().print(all.toString());
    } else {
      List<String> lines = new ArrayList<>();
      for (ClaimId id : ids) {
        lines.addAll(lines.isEmpty() ? List.of() : List.of(""));
        lines.addAll(lines(id));
      }
      call.out().print(lines);
    }
    return 0;
  }

  private static JsonObject json(ClaimId id) {
    DaemonAddress address = id.address();
    return JsonObject.ok(true)
        .put("id", id)
        .put("startd", address)
        .put("endpoints", endpoints(address))
        .put("sharedPortId", address.sharedPortId())
        .put("alias", address.alias())
        .put("privateNetwork", address.privateNetwork())
        .put("privateAddress", address.privateAddress())
        .put("brokers", address.brokers())
        .put("birthdate", id.birthdate())
        .put("sequence", id.sequence())
        .put("hasKey", hasKey(id))
        .put("session", id.session().map(InspectCommand::json))
        .put("notes", notes(id));
  }

  private static JsonObject json(SessionInfo session) {
    return new JsonObject()
        .put("cryptoMethods", session.cryptoMethods())
        .put("encryption", session.encryption())
        .put("integrity", session.integrity())
        .put("expires", session.expires())
        .put("version", session.version());
  }

  private static List<String> lines(ClaimId id) {
    DaemonAddress address = id.address();
    List<String> lines = new ArrayList<>();
    add(lines, "Public id", Optional.of(id));
    add(lines, "Startd", joined(endpoints(address)));
    add(lines, "Shared port id", address.sharedPortId());
    add(lines, "Alias", address.alias());
    add(lines, "Private network", address.privateNetwork());
    add(lines, "Private address", address.privateAddress());
    add(lines, "CCB brokers", joined(address.brokers()));
    add(lines, "Startd born", Optional.of(id.birthdate()));
    add(lines, "Sequence", Optional.of(id.sequence()));
    add(lines, "Key", Optional.of(hasKey(id) ? "present, not shown" : "none"));
    id.session()
        .ifPresent(
            session -> {
              add(lines, "Session ciphers", joined(session.cryptoMethods()));
              add(lines, "Encryption", session.encryption().map(on -> on ? "yes" : "no"));
              add(lines, "Integrity", session.integrity().map(on -> on ? "yes" : "no"));
              add(lines, "Session expires", session.expires());
              add(lines, "Startd version", session.version());
            });
    lines.addAll(notes(id));
    return lines;
  }

  private static List<String> notes(ClaimId id) {
    List<String> notes = new ArrayList<>();
    if (id.session().isPresent()) {
      notes.add(
          "It carries a security session. On a real startd that makes it the slot's batch claim,"
              + " not a COD claim; 'condor_cod list' shows those.");
    } else if (id.isPublic()) {
      notes.add(
          "This is the public form, without the key. If the claim is your COD claim, commands look up the key.");
    } else {
      notes.add("It looks like a COD claim's id. Commands authenticate with your own credential.");
    }
    if (id.address().sharedPortId().isEmpty()) {
      notes.add("It has no sock=. If that port is shared, commands look up the startd behind it.");
    }
    return notes;
  }

  private static boolean hasKey(ClaimId id) {
    return !id.isPublic() && !id.toString().startsWith(id.reveal());
  }

  private static List<String> endpoints(DaemonAddress address) {
    return address.endpoints().stream().map(InspectCommand::hostAndPort).toList();
  }

  private static String hostAndPort(InetSocketAddress endpoint) {
    String host = endpoint.getHostString();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + endpoint.getPort();
  }

  private static Optional<String> joined(List<String> items) {
    return items.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", items));
  }

  private static void add(List<String> lines, String label, Optional<?> value) {
    value.ifPresent(
        known -> lines.add(label + ":" + " ".repeat(LABEL_WIDTH - label.length()) + known));
  }
}

package org.condorcod.cli.internal.commands;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.condorcod.Claim;
import org.condorcod.ClaimInfo;
import org.condorcod.ClaimQuery;
import org.condorcod.CodClient;
import org.condorcod.Target;
import org.condorcod.cli.internal.args.Invocation;
import org.condorcod.cli.internal.args.Option;
import org.condorcod.cli.internal.io.Platform;
import org.condorcod.cli.internal.io.PrivateFile;
import org.condorcod.error.CodException;
import org.condorcod.id.ClaimId;
import org.condorcod.id.DaemonAddress;
import org.jspecify.annotations.Nullable;

/** The ids in files that {@code request} is about to replace, so that none is lost in silence. */
final class OverwrittenIds {
  private static final Duration LIST_TIMEOUT = Duration.ofSeconds(3);

  /** Each id, and the file that held it. */
  private final Map<ClaimId, String> files = new LinkedHashMap<>();

  /** Reads the ids that the file holds now, if any. */
  void note(@Nullable PrivateFile file, Invocation call, Option option) {
    Optional<Path> old = file == null ? Optional.empty() : file.replaces();
    if (old.isPresent()) {
      try {
        for (ClaimId id : ClaimId.readAll(old.get())) {
          files.putIfAbsent(id, call.text(option).orElseThrow());
        }
      } catch (CodException noIds) {
        // Then none is lost.
      }
    }
  }

  /** Warns of each old claim, unless the startd of a new claim shows that it is gone. */
  void warn(Invocation call, CodClient cod, List<Claim> newClaims) {
    Map<DaemonAddress, Optional<Set<String>>> listed = new HashMap<>();
    for (Map.Entry<ClaimId, String> old : files.entrySet()) {
      ClaimId id = old.getKey();
      Optional<Set<String>> existing = Optional.empty();
      for (Claim claim : newClaims) {
        if (claim.id().address().equals(id.address())) {
          existing = listed.computeIfAbsent(claim.startd(), startd -> publicIds(cod, startd));
          break;
        }
      }
      if (existing.isEmpty() || existing.get().contains(id.toString())) {
        call.err()
            .remark(
                "WARNING: "
                    + old.getValue()
                    + " held the id of another claim, which may still exist. To release that claim:"
                    + " condor_cod release -id "
                    + Platform.current().quote(id.toString()));
      }
    }
  }

  private static Optional<Set<String>> publicIds(CodClient cod, DaemonAddress startd) {
    try {
      Set<String> ids = new HashSet<>();
      for (ClaimInfo claim :
          cod.withTimeout(LIST_TIMEOUT).list(ClaimQuery.on(Target.address(startd)))) {
        ids.add(claim.id().toString());
      }
      return Optional.of(ids);
    } catch (CodException unknown) {
      return Optional.empty();
    }
  }
}

package org.condorcod.stub.internal.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.condorcod.classad.ClassAd;

/** A job's scratch folder, with the files that a starter puts there. */
record Scratch(Path path) {
  private static final String JOB_AD = ".job.ad";
  private static final String MACHINE_AD = ".machine.ad";

  /** A real starter leaves these out of the job's ad file. */
  private static final List<String> SECRETS =
      List.of("Capability", "ChildClaimIds", "ClaimId", "ClaimIdList", "ClaimIds", "TransferKey");

  /** Makes the folder. A nested one is a subfolder of the starter's own folder. */
  static Scratch create(Path starterFolder, boolean nested) throws IOException {
    Path path = nested ? Files.createDirectory(starterFolder).resolve("scratch") : starterFolder;
    var ownerOnly = PosixFilePermissions.fromString("rwx------");
    return new Scratch(
        Files.createDirectory(path, PosixFilePermissions.asFileAttribute(ownerOnly)));
  }

  /** Writes the job's ad. The machine's ad is empty, as for a real COD job. */
  void writeAds(ClassAd job) throws IOException {
    ClassAd.Builder visible = job.toBuilder();
    SECRETS.forEach(visible::remove);
    Files.write(
        path.resolve(JOB_AD),
        visible.build().lines().stream().sorted(String.CASE_INSENSITIVE_ORDER).toList());
    Files.createFile(path.resolve(MACHINE_AD));
  }

  /** The environment variables that point into the folder. */
  Map<String, String> variables() {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String name : List.of("_CONDOR_SCRATCH_DIR", "TMPDIR", "TMP", "TEMP")) {
      variables.put(name, path.toString());
    }
    variables.put("_CONDOR_JOB_AD", path.resolve(JOB_AD).toString());
    variables.put("_CONDOR_MACHINE_AD", path.resolve(MACHINE_AD).toString());
    return variables;
  }
}

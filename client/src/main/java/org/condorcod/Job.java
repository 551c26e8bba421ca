package org.condorcod;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.condorcod.classad.ClassAd;
import org.condorcod.classad.Expr;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.internal.expr.Source;
import org.condorcod.internal.job.ArgumentQuoting;
import org.condorcod.internal.job.IgnoredAttributes;
import org.condorcod.internal.job.JobAdValidator;
import org.condorcod.internal.job.JobFileParser;
import org.condorcod.internal.text.Limits;
import org.condorcod.internal.text.TextFile;
import org.jspecify.annotations.Nullable;

/**
 * What to run on a claim: a command, a job ad, or a keyword that the startd's configuration
 * defines. Paths are those of the execute machine; no file is transferred.
 *
 * <p>A job is immutable, and has been checked as far as it can be without a startd. One that could
 * not start fails with a {@link CodException} whose reason is INVALID_AD, or LIMIT_EXCEEDED.
 */
public final class Job {
  /** What the startd itself reads. Any other attribute has to be passed on to the starter. */
  private static final List<String> FOR_THE_STARTD =
      List.of("JobKeyword", "ClusterId", "ProcId", "Requirements");

  private final ClassAd given;
  private final List<String> fileWarnings;

  private Job(ClassAd given, List<String> fileWarnings) {
    this.given = JobAdValidator.checked(given);
    this.fileWarnings = List.copyOf(fileWarnings);
    if (given.has("Requirements")) {
      ad(); // It adds a clause. If that passes a limit, fail now and not at activation.
    }
  }

  /** The job that the settings {@code KEYWORD_Cmd} and so on define on the startd. */
  public static Job keyword(String keyword) {
    return builder().keyword(keyword).build();
  }

  /** The job that the ad describes. It needs {@code Cmd} or {@code JobKeyword}. */
  public static Job of(ClassAd ad) {
    return builder().setAll(ad).build();
  }

  /**
   * The job in a file that {@link ClassAd#read(Path)} can read, such as the output of {@code
   * condor_q -long} or {@code condor_submit -dry-run} for one job. A submit file is refused.
   */
  public static Job read(Path file) {
    return builder().read(file).build();
  }

  /** The job in the rest of a stream, which is left open. Messages call it {@code source}. */
  public static Job read(InputStream in, String source) {
    return builder().read(in, source).build();
  }

  /** Starts to build a job that runs a program. No shell is involved, and no PATH is searched. */
  public static Builder command(String executable, String... arguments) {
    return builder().set("Cmd", Expr.of(executable)).arguments(List.of(arguments));
  }

  /** As {@link #command(String, String...)}, with the program first in the list. */
  public static Builder command(List<String> command) {
    if (command.isEmpty()) {
      throw new CodException(Reason.INVALID_AD, "The command is empty. Name a program to run.");
    }
    return command(command.get(0)).arguments(command.subList(1, command.size()));
  }

  /** A builder with nothing set. */
  public static Builder builder() {
    return new Builder();
  }

  /** A builder that starts with this job. */
  public Builder toBuilder() {
    Builder builder = builder().setAll(given);
    builder.fileWarnings.addAll(fileWarnings);
    return builder;
  }

  /** The keyword, if the startd's configuration defines all or part of this job. */
  public Optional<String> keyword() {
    return given.string("JobKeyword");
  }

  /** The program ({@code Cmd}), if the job's ad gives it as a plain string. */
  public Optional<String> executable() {
    return given.string("Cmd");
  }

  /** The working folder ({@code Iwd}), if the job's ad gives it as a plain string. */
  public Optional<String> directory() {
    return given.string("Iwd");
  }

  /** The file for standard input ({@code In}), if the job's ad gives it as a plain string. */
  public Optional<String> input() {
    return given.string("In");
  }

  /** The file for standard output ({@code Out}), if the job's ad gives it as a plain string. */
  public Optional<String> output() {
    return given.string("Out");
  }

  /** The file for standard error ({@code Err}), if the job's ad gives it as a plain string. */
  public Optional<String> error() {
    return given.string("Err");
  }

  /** The user log ({@code StarterUserLog}), if the job's ad gives it as a plain string. */
  public Optional<String> userLog() {
    return given.string("StarterUserLog");
  }

  /** The arguments that the job's ad gives its program. Those of a keyword are not known here. */
  public List<String> arguments() {
    return List.copyOf(JobAdValidator.arguments(given));
  }

  /** The variables that the job's ad sets. Those of a keyword are not known here. */
  public Map<String, String> environment() {
    return Collections.unmodifiableMap(JobAdValidator.environment(given));
  }

  /**
   * What the user should know before the job runs, in plain sentences. One warning covers all the
   * {@link #ignoredAttributes()}. Empty for most jobs.
   */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(fileWarnings);
    IgnoredAttributes.warning(given).ifPresent(warnings::add);
    return List.copyOf(warnings);
  }

  /**
   * The names of the attributes that ask for something that COD does not do, such as {@code
   * TransferInput} or {@code PeriodicRemove}. They are still sent. A schedd's statistics and the
   * defaults of {@code condor_submit} are not listed.
   */
  public List<String> ignoredAttributes() {
    return IgnoredAttributes.in(given);
  }

  /** The ad that activates the job, without the claim's id and the user's name. */
  public ClassAd ad() {
    int forTheStartd = 0;
    for (String name : FOR_THE_STARTD) {
      forTheStartd += given.has(name) ? 1 : 0;
    }
    boolean hasJobAd = given.names().size() > forTheStartd;
    ClassAd.Builder ad = given.toBuilder();
    if (hasJobAd) {
      ad.set("HasJobAd", true);
    }
    if (!given.has("JobUniverse") && !given.has("JobKeyword")) {
      ad.set("JobUniverse", JobAdValidator.VANILLA);
    }
    // An old startd uses this to choose a starter that can read the job
    // (condor_tools/cod_tool.cpp).
    Expr starter = Expr.parse("TARGET.HasJICLocal" + (hasJobAd ? "Stdin" : "Config") + " == true");
    Expr wanted = given.expr("Requirements").orElse(starter);
    boolean complete = wanted.equals(starter) || wanted.toString().endsWith("&& (" + starter + ")");
    return ad.set("Requirements", complete ? wanted : wanted.and(starter)).build();
  }

  /** The keyword or the program. Arguments and variables may hold secrets, and are left out. */
  @Override
  public String toString() {
    return "Job[" + Source.excerpt(given.string("Cmd").or(this::keyword).orElse("")) + "]";
  }

  /** Jobs are equal if their ads are. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Job job && ad().equals(job.ad());
  }

  @Override
  public int hashCode() {
    return ad().hashCode();
  }

  /**
   * Builds a job, on one thread. Later calls win over earlier ones. An attribute that is set here
   * wins over the keyword's setting on the startd.
   */
  public static final class Builder {
    private final ClassAd.Builder ad = ClassAd.builder();
    private final List<String> fileWarnings = new ArrayList<>();

    private Builder() {}

    /** Replaces the arguments. Each reaches the program unchanged, whatever it holds. */
    public Builder arguments(List<String> arguments) {
      ad.remove("Args").set("Arguments", ArgumentQuoting.join(arguments));
      return this;
    }

    /** Adds variables to those set so far. Each value reaches the program unchanged. */
    public Builder environment(Map<String, String> variables) {
      ClassAd before = ad.build();
      JobAdValidator.requireKnownEnvironment(before);
      Map<String, String> all = JobAdValidator.environment(before);
      all.putAll(variables);
      List<String> entries = new ArrayList<>();
      for (Map.Entry<String, String> variable : all.entrySet()) {
        if (variable.getKey().isEmpty() || variable.getKey().contains("=")) {
          throw new CodException(
              Reason.INVALID_AD,
              "The name of an environment variable is empty or holds '='. Give the name alone.");
        }
        entries.add(variable.getKey() + "=" + variable.getValue());
      }
      ad.remove("Env").set("Environment", ArgumentQuoting.join(entries));
      return this;
    }

    /**
     * The working folder, as an absolute path; other paths may be relative to it. By default it is
     * a scratch folder that is removed when the job ends.
     */
    public Builder directory(String path) {
      return set("Iwd", Expr.of(path));
    }

    /** The file that standard input comes from. */
    public Builder input(String path) {
      return set("In", Expr.of(path));
    }

    /** The file that standard output goes to. */
    public Builder output(String path) {
      return set("Out", Expr.of(path));
    }

    /** The file that standard error goes to. */
    public Builder error(String path) {
      return set("Err", Expr.of(path));
    }

    /** The file in which the starter records the job's exit status, or why it could not start. */
    public Builder userLog(String path) {
      return set("StarterUserLog", Expr.of(path));
    }

    /** Takes whatever is not set here from the startd's settings that begin with this keyword. */
    public Builder keyword(String keyword) {
      return set("JobKeyword", Expr.of(keyword));
    }

    /** The job's id in listings and its user log. A negative part is left as it is. */
    public Builder id(int cluster, int proc) {
      if (cluster >= 0) {
        ad.set("ClusterId", cluster);
      }
      if (proc >= 0) {
        ad.set("ProcId", proc);
      }
      return this;
    }

    /** What the starter must offer. Only old startds, which have several starters, use it. */
    public Builder requirements(Expr requirements) {
      return set("Requirements", requirements);
    }

    /** Sets any attribute of the job's ad. */
    public Builder set(String name, Expr value) {
      ad.set(name, value);
      return this;
    }

    /** Sets every attribute of that ad. */
    public Builder setAll(ClassAd attributes) {
      ad.setAll(attributes);
      return this;
    }

    /** Sets the attributes in a job file, which need not be a whole job if there is a keyword. */
    public Builder read(Path file) {
      return parse(TextFile.read(file, Limits.JOB_BYTES), file.toString());
    }

    /**
     * As {@link #read(Path)}, from a stream that is left open and that is called {@code source}.
     */
    public Builder read(InputStream in, String source) {
      return parse(TextFile.read(in, source, Limits.JOB_BYTES), source);
    }

    private Builder parse(String text, String source) {
      ClassAd parsed = JobFileParser.parse(text, source);
      fileWarnings.addAll(JobFileParser.warnings(text, parsed, source));
      return setAll(parsed);
    }

    /**
     * Checks the job. {@code Command}, {@code ClaimId} and {@code HasJobAd} are removed: the client
     * sets them.
     */
    public Job build() {
      return new Job(
          ad.remove("Command").remove("ClaimId").remove("HasJobAd").build(), fileWarnings);
    }
  }
}

package org.condorcod.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * One call of HTCondor 8.8.3's own condor_cod, recorded against a startd of that version on
 * loopback: its setup, arguments, streams, status, and the claims and jobs afterwards. Usage texts
 * and slot ads are cut. The keys in it died with that startd.
 */
record RecordedCall(JsonNode json) {
  static List<RecordedCall> all() throws IOException {
    try (InputStream in = RecordedCall.class.getResourceAsStream("calls-8.8.jsonl")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(line -> new RecordedCall(TestCli.json(line)))
          .toList();
    }
  }

  String name() {
    return json.get("name").asText();
  }

  /** A field of the setup; empty if it has none. */
  String setup(String field) {
    return json.get("setup").path(field).asText("");
  }

  List<String> argv() {
    return json.get("argv").valueStream().map(JsonNode::asText).toList();
  }

  String text(String stream) {
    return json.get(stream).asText("");
  }

  int exit() {
    return json.get("exit").asInt();
  }

  JsonNode after(String field) {
    return json.get("state_after").path(field);
  }

  List<String> statesAfter() {
    return after("claims").valueStream().map(claim -> claim.get("ClaimState").asText()).toList();
  }

  @Override
  public String toString() {
    return name();
  }
}

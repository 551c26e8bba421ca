package org.condorcod.stub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.condorcod.classad.ClassAd;
import org.condorcod.internal.dispatch.Connection;
import org.condorcod.internal.wire.Channel;
import org.condorcod.internal.wire.Command;

/** A starter's whole answer to STARTER_PEEK, read with a check of each message's end. */
record Peeked(ClassAd reply, List<String> files) {
  /** Asks with these attributes, and no limit unless they set one. Only AES is {@code framed}. */
  static Peeked from(RawClient starter, boolean framed, String... attributes) {
    ClassAd.Builder request = ClassAd.builder().set("MaxTransferBytes", -1);
    request.setAll(ClassAd.ofLines(List.of(attributes)));
    try (Connection peek = starter.begin(Command.STARTER_PEEK, request.build())) {
      Channel channel = peek.channel();
      ClassAd reply = channel.getAd();
      endMessage(channel);
      List<String> files = new ArrayList<>();
      if (reply.bool("Result").orElseThrow()) {
        for (int i = items(reply, "TransferFiles").size(); i > 0; i--) {
          files.add(framed ? readFramed(channel) : readUnframed(channel));
        }
        assertThat(channel.getInt()).as("the number of files").isEqualTo(files.size());
        endMessage(channel);
      }
      return new Peeked(reply, files);
    }
  }

  List<String> names() {
    return items(reply, "TransferFiles");
  }

  List<Long> offsets() {
    return items(reply, "TransferOffsets").stream().map(Long::valueOf).toList();
  }

  /** The error, and "(retry)" after it if the starter suggests that. */
  String error() {
    return reply.string("ErrorString").orElse("") + (reply.has("Retry") ? " (retry)" : "");
  }

  private static List<String> items(ClassAd reply, String list) {
    String items = reply.expr(list).orElseThrow().toString().replaceAll("[{} \"]", "");
    return items.isEmpty() ? List.of() : List.of(items.split(",", -1));
  }

  private static String readFramed(Channel channel) {
    long size = channel.getInt();
    long chunk = channel.getInt();
    assertThat(chunk).isEqualTo(256 << 10);
    endMessage(channel);
    StringBuilder file = new StringBuilder();
    while (file.length() < size) {
      byte[] bytes = channel.getBytes((int) Math.min(chunk, size - file.length()));
      file.append(new String(bytes, ISO_8859_1));
      endMessage(channel);
    }
    return size == 0 ? readEmpty(channel) : file.toString();
  }

  private static String readUnframed(Channel channel) {
    int size = (int) channel.getInt();
    endMessage(channel);
    return size == 0 ? readEmpty(channel) : new String(channel.getUnframed(size), ISO_8859_1);
  }

  private static String readEmpty(Channel channel) {
    assertThat(channel.getInt()).isEqualTo(666);
    assertThat(channel.hasMore()).as("the message goes on").isTrue();
    return "";
  }

  private static void endMessage(Channel channel) {
    assertThat(channel.hasMore()).as("more in the message").isFalse();
    channel.finishMessage();
  }
}

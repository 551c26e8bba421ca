package org.condorcod.benchmark;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.condorcod.stub.StubStartd;

/** Stubs in a JVM of their own, so that their threads and heap do not count as the client's. */
final class StubFarm {
  private StubFarm() {}

  /** Starts that many, prints their addresses, and runs until its input ends. */
  public static void main(String[] args) throws IOException {
    List<StubStartd> stubs =
        Stream.generate(StubStartd::start).limit(Integer.parseInt(args[0])).toList();
    stubs.forEach(stub -> System.out.println(stub.address()));
    System.in.transferTo(OutputStream.nullOutputStream());
    stubs.forEach(StubStartd::close);
  }
}

package org.condorcod.stub.junit;

import org.condorcod.CodClient;
import org.condorcod.stub.StubStartd;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each test a stub of its own and a client for it, as parameters, and closes both afterwards.
 *
 * <pre>{@code
 * @ExtendWith(StubStartdExtension.class)
 * class ToolTest {
 *   @Test
 *   void claims(StubStartd stub, CodClient cod) { ... }
 * }
 * }</pre>
 *
 * <p>The test's {@code @BeforeEach} and {@code @AfterEach} methods get the same two. A test fails
 * if it sent a request that would have crashed a real startd.
 */
@SuppressWarnings("exports") // JUnit is optional, so the module does not pass it on.
public final class StubStartdExtension implements ParameterResolver, AfterEachCallback {
  private final StubStartd.Builder builder;

  /** Stubs with the defaults, for {@code @ExtendWith}. */
  public StubStartdExtension() {
    this(StubStartd.builder());
  }

  /** Stubs from this builder, for {@code @RegisterExtension}. */
  public StubStartdExtension(StubStartd.Builder builder) {
    this.builder = builder;
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == StubStartd.class || type == CodClient.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    if (context.getTestMethod().isEmpty()) {
      throw new ParameterResolutionException(
          "A stub lasts for one test. Ask for it in a @Test, @BeforeEach or @AfterEach method.");
    }
    ExtensionContext.Store store = store(context);
    StubStartd stub =
        store.getOrComputeIfAbsent(StubStartd.class, key -> builder.start(), StubStartd.class);
    return parameter.getParameter().getType() == StubStartd.class
        ? stub
        : store.getOrComputeIfAbsent(
            CodClient.class, key -> stub.client().build(), CodClient.class);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    try (StubStartd stub = store(context).remove(StubStartd.class, StubStartd.class)) {
      CodClient client = store(context).remove(CodClient.class, CodClient.class);
      if (client != null) {
        client.close();
      }
      failOnCrash(stub);
    }
  }

  private static void failOnCrash(@Nullable StubStartd stub) {
    if (stub != null && !stub.crashes().isEmpty()) {
      throw new AssertionError("A real startd would have crashed: " + stub.crashes());
    }
  }

  private ExtensionContext.Store store(ExtensionContext context) {
    return context.getStore(ExtensionContext.Namespace.create(this));
  }
}

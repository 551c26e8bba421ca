package org.condorcod.cli.internal.signal;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import org.condorcod.Signal;

/** Catches the signals that this process passes on to its job: USR1, USR2 and QUIT. */
public final class ProcessSignals {
  /** No Java code can catch QUIT. The launcher names the signal that it sends in its place. */
  private static final String QUIT_SUBSTITUTE = "condor_cod.quit";

  private ProcessSignals() {}

  /** Hands them to the receiver until the process ends. */
  public static void sendTo(Consumer<Signal> receiver) {
    handle("USR1", () -> receiver.accept(Signal.USR1));
    handle("USR2", () -> receiver.accept(Signal.USR2));
    String quit = System.getProperty(QUIT_SUBSTITUTE);
    if (quit != null) {
      handle(quit, () -> receiver.accept(Signal.QUIT));
    }
  }

  /** By reflection, because javac's warning about sun.misc cannot be suppressed. */
  private static void handle(String name, Runnable action) {
    InvocationHandler onSignal =
        (proxy, method, arguments) -> {
          action.run();
          return null;
        };
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance(name),
              Proxy.newProxyInstance(handler.getClassLoader(), new Class<?>[] {handler}, onSignal));
    } catch (ReflectiveOperationException unavailable) {
      // Windows has no such signals.
    }
  }
}

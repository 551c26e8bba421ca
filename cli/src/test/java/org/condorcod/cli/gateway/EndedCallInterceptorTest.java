package org.condorcod.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Java's own client resets an ended call at once, and so hides the fault that grpc-js meets. */
class EndedCallInterceptorTest {
  private final List<Object> sent = new ArrayList<>();

  @Test
  void sendsNothingOnceTheCallHasEnded() {
    List<ServerCall<String, String>> served = new ArrayList<>();
    try (Context.CancellableContext context = Context.current().withCancellation()) {
      context.run(
          () ->
              new EndedCallInterceptor()
                  .interceptCall(
                      new RecordedCall(),
                      new Metadata(),
                      (call, headers) -> {
                        served.add(call);
                        return new ServerCall.Listener<>() {};
                      }));
      served.get(0).sendMessage("in time");
    }
    served.get(0).sendHeaders(new Metadata());
    served.get(0).sendMessage("late");
    served.get(0).close(Status.CANCELLED, new Metadata());

    assertThat(sent).containsExactly("in time");
  }

  private final class RecordedCall extends ServerCall<String, String> {
    @Override
    public void request(int count) {}

    @Override
    public void sendHeaders(Metadata headers) {
      sent.add(headers);
    }

    @Override
    public void sendMessage(String message) {
      sent.add(message);
    }

    @Override
    public void close(Status status, Metadata trailers) {
      sent.add(status);
    }

    @Override
    public boolean isCancelled() {
      return false;
    }

    @Override
    public MethodDescriptor<String, String> getMethodDescriptor() {
      throw new UnsupportedOperationException();
    }
  }
}

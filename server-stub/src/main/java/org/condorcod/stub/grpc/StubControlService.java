package org.condorcod.stub.grpc;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import org.condorcod.stub.StubStartd;

/**
 * Offers the controls of a stub as {@code condorcod.stub.v1.StubService}. It checks no credential,
 * and its callers can run commands: put it behind one, as {@code condor_cod stub} does.
 */
@SuppressWarnings("exports") // gRPC is optional, so the module does not pass it on.
public final class StubControlService implements BindableService {
  private final StubStartd stub;

  /** Controls that stub, which the caller closes. */
  public StubControlService(StubStartd stub) {
    this.stub = stub;
  }

  @Override
  public ServerServiceDefinition bindService() {
    return new Controls(stub).bindService();
  }
}

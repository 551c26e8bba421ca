package org.condorcod.cli.gateway;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import io.grpc.BindableService;
import io.grpc.Server;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionService;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.condorcod.error.CodException;
import org.condorcod.error.Reason;
import org.condorcod.stub.StubStartd;
import org.condorcod.stub.grpc.StubControlService;

/**
 * A running gRPC server: the given services, health and reflection, all behind a bearer token. It
 * logs one line for each call to this class's {@link System.Logger}, at level INFO.
 */
public final class Gateway implements AutoCloseable {
  /**
   * Turned off, since it logs a stack trace for each bad peer, and at fine levels every header. The
   * reference keeps the setting from being garbage collected.
   */
  private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

  /** How much a caller may send that no call has asked for yet. */
  private static final int WINDOW_BYTES = 256 << 10;

  private final Endpoint endpoint;
  private final HealthStatusManager health = new HealthStatusManager();
  private final ExecutorService calls = Executors.newCachedThreadPool(threads("gateway-call"));
  private final ScheduledThreadPoolExecutor timers =
      new ScheduledThreadPoolExecutor(1, threads("gateway-timer"));
  private final AsyncLog callLog;
  private final EventLoopGroup network;
  private final Server server;

  /**
   * Starts to serve COD.
   *
   * @throws CodException if the address cannot be bound, or TLS cannot use its files
   */
  public static Gateway start(Endpoint endpoint, BearerToken token, Backend backend) {
    return new Gateway(endpoint, token, ServerLimits.STANDARD, backend, List.of(), Gateway::log);
  }

  /** Starts to serve, with the control service of that stub as well. */
  public static Gateway start(
      Endpoint endpoint, BearerToken token, Backend backend, StubStartd stub) {
    return new Gateway(
        endpoint,
        token,
        ServerLimits.STANDARD,
        backend,
        List.of(new StubControlService(stub)),
        Gateway::log);
  }

  Gateway(
      Endpoint endpoint,
      BearerToken token,
      ServerLimits limits,
      Backend backend,
      List<BindableService> otherServices,
      Consumer<String> log) {
    GRPC_LOG.setLevel(Level.OFF);
    this.endpoint = endpoint;
    callLog = new AsyncLog(log, threads("gateway-log"));
    timers.setRemoveOnCancelPolicy(true);
    List<BindableService> services = new ArrayList<>(otherServices);
    services.add(new CodService(backend, calls, limits.longCalls()));
    NettyServerBuilder builder =
        NettyServerBuilder.forAddress(endpoint.address(), ServerTls.credentials(endpoint.tls()));
    network =
        new MultiThreadIoEventLoopGroup(2, threads("gateway-network"), NioIoHandler.newFactory());
    builder
        .bossEventLoopGroup(network)
        .workerEventLoopGroup(network)
        .executor(calls)
        // The last one added runs first.
        .intercept(new RequestTimeoutInterceptor(backend.timeout(), timers))
        .intercept(new CallLimitInterceptor(limits))
        .intercept(new AuthInterceptor(token))
        .intercept(new CallLogInterceptor(callLog))
        .intercept(new EndedCallInterceptor())
        .addService(health.getHealthService())
        .addService(ProtoReflectionServiceV1.newInstance())
        .addService(reflectionForOlderClients());
    for (BindableService service : services) {
      builder.addService(ErrorInfoReflection.addTo(service.bindService()));
      health.setStatus(
          service.bindService().getServiceDescriptor().getName(), ServingStatus.SERVING);
    }
    server = limited(builder, limits).build();
    try {
      server.start();
    } catch (IOException e) {
      stopThreads();
      throw new CodException(
          Reason.INVALID_ADDRESS,
          "Cannot listen on "
              + endpoint.at(endpoint.address().getPort())
              + ": "
              + Throwables.getRootCause(e).getMessage()
              + ". Choose another address or port; port 0 picks a free port.",
          e);
    }
  }

  /** The {@code host:port} that it listens on. */
  public String address() {
    return endpoint.at(server.getPort());
  }

  /**
   * Gives calls a moment to finish, and cancels the rest. It then waits for their threads, since
   * one may still be granted a claim that it has to release.
   */
  @Override
  public void close() {
    health.enterTerminalState();
    try {
      if (!server.shutdown().awaitTermination(1, SECONDS)) {
        server.shutdownNow().awaitTermination();
      }
      calls.shutdown();
      calls.awaitTermination(Long.MAX_VALUE, SECONDS); // Each has a deadline of its own.
    } catch (InterruptedException e) {
      server.shutdownNow();
      Thread.currentThread().interrupt();
    } finally {
      stopThreads();
    }
  }

  private static NettyServerBuilder limited(NettyServerBuilder builder, ServerLimits limits) {
    return builder
        .channelFactory(() -> ConnectionLimit.listener(limits.connections()))
        .maxInboundMessageSize(limits.messageBytes())
        .flowControlWindow(Math.min(limits.messageBytes(), WINDOW_BYTES))
        // Above the limits on calls, so that callers are refused rather than queued.
        .maxConcurrentCallsPerConnection(2 * (limits.calls() + 2 * limits.longCalls()))
        .handshakeTimeout(limits.handshake().toMillis(), MILLISECONDS)
        .maxConnectionIdle(limits.idle().toMillis(), MILLISECONDS)
        // Frees the place of a watcher whose machine has vanished.
        .keepAliveTime(1, MINUTES)
        .permitKeepAliveTime(10, SECONDS);
  }

  @SuppressWarnings("deprecation") // Python's and others' clients still ask for v1alpha.
  private static BindableService reflectionForOlderClients() {
    return ProtoReflectionService.newInstance();
  }

  private void stopThreads() {
    var unused = network.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
    timers.shutdownNow();
    callLog.close();
  }

  private static void log(String line) {
    System.getLogger(Gateway.class.getName()).log(System.Logger.Level.INFO, line);
  }

  private static DefaultThreadFactory threads(String name) {
    return new DefaultThreadFactory(name, true);
  }
}

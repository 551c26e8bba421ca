package org.condorcod.cli.gateway;

import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.ServerChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import java.util.ArrayList;
import java.util.List;

/**
 * Hangs up on connections past the limit, as they are accepted. gRPC's own hooks see a connection
 * only after its handshake, which a silent peer never finishes.
 */
final class ConnectionLimit extends ChannelInboundHandlerAdapter {
  private final int limit;
  private final List<Channel> accepted = new ArrayList<>();

  private ConnectionLimit(int limit) {
    this.limit = limit;
  }

  static ServerChannel listener(int limit) {
    ServerChannel listener = new NioServerSocketChannel();
    listener.pipeline().addLast(new ConnectionLimit(limit));
    return listener;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    Channel connection = (Channel) message;
    accepted.removeIf(earlier -> !earlier.isOpen());
    if (accepted.size() < limit) {
      accepted.add(connection);
      context.fireChannelRead(connection);
    } else {
      // It has no event loop yet, which close() needs.
      connection.unsafe().closeForcibly();
    }
  }
}

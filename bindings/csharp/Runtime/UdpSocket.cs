using System;

namespace Tickback {
  /// <summary>A socket that never blocks.</summary>
  public sealed unsafe class UdpSocket : IDisposable {
    readonly Context context;
    ulong id;

    UdpSocket(Context context, ulong id) { (this.context, this.id) = (context, id); }

    /// <summary>A server's socket. Port 0 picks a free one, and the host "::" serves both families.</summary>
    public static UdpSocket Bind(Context context, Address address) {
      ulong id;
      context.Check(Abi.tb_socket_bind(context.Native, &address, &id));
      return new UdpSocket(context, id);
    }

    /// <summary>A client's socket, on a free port.</summary>
    public static UdpSocket BindToReach(Context context, Address server) {
      ulong id;
      context.Check(Abi.tb_socket_bind_to_reach(context.Native, &server, &id));
      return new UdpSocket(context, id);
    }

    /// <summary>The same for a server that may be behind NAT, and that <c>master</c> lists.</summary>
    public static UdpSocket BindToReach(Context context, Address server, Address master) {
      ulong id;
      context.Check(Abi.tb_socket_bind_to_reach_through(context.Native, &server, &master, &id));
      return new UdpSocket(context, id);
    }

    public Address Address {
      get {
        Address address;
        context.Check(Abi.tb_socket_address(context.Native, id, &address));
        return address;
      }
    }

    /// <summary>Feeds an end what is waiting on the socket.</summary>
    public void Receive(Duration now, Server server) =>
      context.Check(Abi.tb_server_read_socket(context.Native, server.Id, id, now.Nanoseconds));

    public void Receive(Duration now, Client client) =>
      context.Check(Abi.tb_client_read_socket(context.Native, client.Id, id, now.Nanoseconds));

    /// <summary>Sends what is waiting in an end.</summary>
    public void Send(Server server) => context.Check(Abi.tb_server_write_socket(context.Native, server.Id, id));

    public void Send(Client client) => context.Check(Abi.tb_client_write_socket(context.Native, client.Id, id));

    public void Dispose() {
      if (id != 0 && context.Native != null) context.Check(Abi.tb_socket_destroy(context.Native, id));
      id = 0;
    }
  }
}

#include <tickback/udp.hpp>
#include <variant>

#include "c_api/client.hpp"
#include "c_api/server.hpp"
#include "c_api/values.hpp"

namespace tb::c {
namespace {

class HostSocket : public Object {
 public:
  static constexpr Kind kind = Kind::socket;

  using Socket = std::variant<UdpSocket, ClientSocket>;

  HostSocket(Context& owner, Socket bound) : Object(owner, kind), udp(std::move(bound)) {}

  Socket udp;
};

void read_into(End& end, tb_socket socket, tb_time now) {
  std::visit([&](auto& udp) { udp.receive(end.advance_to(now), end.endpoint()); },
             end.context.get<HostSocket>(socket.id).udp);
}

void write_from(End& end, tb_socket socket) {
  const auto write = [&](auto& udp) {
    udp.send(end.take_fetched());
    udp.send(end.endpoint().drain());
  };
  std::visit(write, end.context.get<HostSocket>(socket.id).udp);
}

}  // namespace
}  // namespace tb::c

using namespace tb::c;

tb_time tb_now() { return to_c(tb::monotonic_now()); }

void tb_sleep_until(tb_time time) { tb::sleep_until(tb::Time{tb::Duration{std::max<tb_time>(time, 0)}}); }

tb_status tb_address_resolve(tb_context* tb, const char* host_and_port, tb_address* address) {
  return call(tb, __func__, [&](Context&) {
    present(address, "address");
    *address = to_c(unwrap(tb::resolve(present(host_and_port, "host_and_port"))));
  });
}

tb_status tb_address_format(tb_context* tb, const tb_address* address, char* text, size_t capacity) {
  return call(tb, __func__, [&](Context&) {
    const std::string whole = tb::to_string(from_c(*present(address, "address")));
    present(text, "text");
    if (capacity <= whole.size())
      refuse(TB_WRONG_SIZE, "it takes " + std::to_string(whole.size() + 1) + " bytes");
    write_text({text, whole.size() + 1}, whole);
  });
}

tb_status tb_socket_bind(tb_context* tb, const tb_address* address, tb_socket* socket) {
  return call(tb, __func__, [&](Context& context) {
    present(socket, "socket");
    socket->id = context.adopt(std::make_unique<HostSocket>(
        context, unwrap(tb::UdpSocket::bind(from_c(*present(address, "address"))))));
  });
}

tb_status tb_socket_bind_to_reach(tb_context* tb, const tb_address* server, tb_socket* socket) {
  return call(tb, __func__, [&](Context& context) {
    present(socket, "socket");
    socket->id = context.adopt(std::make_unique<HostSocket>(
        context, unwrap(tb::UdpSocket::bind_to_reach(from_c(*present(server, "server"))))));
  });
}

tb_status tb_socket_bind_to_reach_through(tb_context* tb, const tb_address* server, const tb_address* master,
                                          tb_socket* socket) {
  return call(tb, __func__, [&](Context& context) {
    present(socket, "socket");
    socket->id = context.adopt(std::make_unique<HostSocket>(
        context, unwrap(tb::ClientSocket::open_with_master({from_c(*present(server, "server"))},
                                                           {from_c(*present(master, "master"))}))));
  });
}

tb_status tb_socket_destroy(tb_context* tb, tb_socket socket) {
  return call(tb, __func__, [&](Context& context) { context.destroy(context.get<HostSocket>(socket.id)); });
}

tb_status tb_socket_address(tb_context* tb, tb_socket socket, tb_address* address) {
  return call(tb, __func__, [&](Context& context) {
    const auto* udp = std::get_if<tb::UdpSocket>(&context.get<HostSocket>(socket.id).udp);
    require(udp != nullptr, "a socket that goes through a master has no address to ask for");
    *present(address, "address") = to_c(udp->address());
  });
}

tb_status tb_server_read_socket(tb_context* tb, tb_server server, tb_socket socket, tb_time now) {
  return call(tb, __func__,
              [&](Context& context) { read_into(end_to_drive<ServerEnd>(context, server.id), socket, now); });
}

tb_status tb_client_read_socket(tb_context* tb, tb_client client, tb_socket socket, tb_time now) {
  return call(tb, __func__,
              [&](Context& context) { read_into(end_to_drive<ClientEnd>(context, client.id), socket, now); });
}

tb_status tb_server_write_socket(tb_context* tb, tb_server server, tb_socket socket) {
  return call(tb, __func__,
              [&](Context& context) { write_from(end_to_drive<ServerEnd>(context, server.id), socket); });
}

tb_status tb_client_write_socket(tb_context* tb, tb_client client, tb_socket socket) {
  return call(tb, __func__,
              [&](Context& context) { write_from(end_to_drive<ClientEnd>(context, client.id), socket); });
}

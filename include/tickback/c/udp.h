// Sockets and the clock.

#ifndef TICKBACK_C_UDP_H
#define TICKBACK_C_UDP_H

#include <tickback/c/connection.h>

// NOLINTBEGIN(readability-identifier-naming)
TB_BEGIN

/// The machine's steady clock.
TB_C_API tb_time tb_now(void);
TB_C_API void tb_sleep_until(tb_time time);

/// Reads "1.2.3.4:5", "[::1]:5" or "localhost:5". Looking up a name blocks.
TB_C_API tb_status tb_address_resolve(tb_context* tb, const char* host_and_port, tb_address* address);
/// Writes an address in the form that `tb_address_resolve` reads. 48 bytes hold any address.
TB_C_API tb_status tb_address_format(tb_context* tb, const tb_address* address, char* text, size_t capacity);

/// A socket never blocks. Port 0 picks a free one, and the host "::" serves both families.
TB_C_API tb_status tb_socket_bind(tb_context* tb, const tb_address* address, tb_socket* socket);
/// A client's socket, on a free port. If `server` is on loopback, no other machine can reach it.
TB_C_API tb_status tb_socket_bind_to_reach(tb_context* tb, const tb_address* server, tb_socket* socket);
/// The same for a server that may be behind NAT, and that `master` lists. It punches a hole or else uses the
/// master's relay. It serves one client, and has no address to ask for.
TB_C_API tb_status tb_socket_bind_to_reach_through(tb_context* tb, const tb_address* server,
                                                   const tb_address* master, tb_socket* socket);
TB_C_API tb_status tb_socket_destroy(tb_context* tb, tb_socket socket);
TB_C_API tb_status tb_socket_address(tb_context* tb, tb_socket socket, tb_address* address);

/// Feeds an end what is waiting on a socket.
TB_C_API tb_status tb_server_read_socket(tb_context* tb, tb_server server, tb_socket socket, tb_time now);
TB_C_API tb_status tb_client_read_socket(tb_context* tb, tb_client client, tb_socket socket, tb_time now);
/// Sends what is waiting in an end, and drops what is for a TB_FAMILY_LOCAL peer.
TB_C_API tb_status tb_server_write_socket(tb_context* tb, tb_server server, tb_socket socket);
TB_C_API tb_status tb_client_write_socket(tb_context* tb, tb_client client, tb_socket socket);

TB_END
// NOLINTEND(readability-identifier-naming)

#endif

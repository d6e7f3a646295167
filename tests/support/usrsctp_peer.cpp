#include "support/usrsctp_peer.hpp"

#include <usrsctp.h>

#include <mutex>

namespace tb::test {
namespace {

int output(void* peer, void* packet, std::size_t size, std::uint8_t /*tos*/, std::uint8_t /*df*/) {
  const auto* bytes = static_cast<const std::uint8_t*>(packet);
  static_cast<UsrsctpPeer*>(peer)->packets.emplace_back(bytes, bytes + size);
  return 0;
}

struct socket* open_socket() {
  static std::once_flag started;
  std::call_once(started, usrsctp_init_nothreads, 0, output, nullptr);
  return usrsctp_socket(AF_CONN, SOCK_STREAM, IPPROTO_SCTP, nullptr, nullptr, 0, nullptr);
}

}  // namespace

UsrsctpPeer::UsrsctpPeer() : socket_(open_socket()) {
  const auto set = [this](int level, int option, const auto& value) {
    usrsctp_setsockopt(socket_, level, option, &value, sizeof value);
  };
  set(SOL_SOCKET, SO_LINGER, linger{1, 0});
  set(IPPROTO_SCTP, SCTP_NODELAY, 1);
  usrsctp_set_non_blocking(socket_, 1);
  usrsctp_register_address(this);
  sockaddr_conn both_ends{AF_CONN, htons(5000), this};
  usrsctp_bind(socket_, reinterpret_cast<sockaddr*>(&both_ends), sizeof both_ends);
  usrsctp_connect(socket_, reinterpret_cast<sockaddr*>(&both_ends), sizeof both_ends);
}

UsrsctpPeer::~UsrsctpPeer() {
  usrsctp_close(socket_);
  usrsctp_deregister_address(this);
}

void UsrsctpPeer::receive(Bytes packet) { usrsctp_conninput(this, packet.data(), packet.size(), 0); }

std::optional<UsrsctpPeer::Message> UsrsctpPeer::next_message() {
  Message message(max_datagram_size);
  sctp_rcvinfo info{};
  socklen_t info_size = sizeof info;
  unsigned info_type = 0;
  int flags = 0;
  const auto size = usrsctp_recvv(socket_, message.data(), message.size(), nullptr, nullptr, &info,
                                  &info_size, &info_type, &flags);
  if (size <= 0) return std::nullopt;
  message.resize(static_cast<std::size_t>(size));
  return message;
}

void UsrsctpPeer::send(Bytes message) {
  sctp_sendv_spa options{};
  options.sendv_flags = SCTP_SEND_SNDINFO_VALID | SCTP_SEND_PRINFO_VALID;
  options.sendv_sndinfo.snd_flags = SCTP_UNORDERED;
  options.sendv_sndinfo.snd_ppid = htonl(53);
  options.sendv_prinfo = {.pr_policy = SCTP_PR_SCTP_RTX, .pr_value = 0};
  usrsctp_sendv(socket_, message.data(), message.size(), nullptr, 0, &options, sizeof options, SCTP_SENDV_SPA,
                0);
}

}  // namespace tb::test

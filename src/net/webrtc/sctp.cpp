#include "net/webrtc/sctp.hpp"

#include <usrsctp.h>

#include <bit>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <map>
#include <mutex>

#include "net/webrtc/big_endian.hpp"
#include "net/webrtc/dtls.hpp"

namespace tb::webrtc {
namespace {

constexpr std::uint16_t sctp_port = 5000;
/// Marks a data channel's message as binary (RFC 8831).
constexpr std::uint32_t binary_message = 53;
constexpr std::size_t common_header_size = 12, chunk_header_size = 4, checksum_offset = 8;

/// SCTP halves its window at each loss, and would hold snapshots back on a link that Tickback's own
/// congestion control has found to be fine. The window never falls below one MTU, so it is told of a huge
/// one.
constexpr std::uint32_t claimed_mtu = 60'000;
/// No more than this is ever unacknowledged or waiting.
constexpr int send_buffer_size = 256'000;
constexpr int receive_buffer_size = 128'000;

}  // namespace

/// usrsctp has one stack for the whole process, and its timers can send for any association. So there is one
/// lock, and a packet finds its association by a number, which unlike a pointer cannot dangle.
struct SctpAssociation::Stack {
  static Stack& get() {
    static Stack stack;
    return stack;
  }

  Stack() {
    usrsctp_init_nothreads(0, output, nullptr);
    // A data channel needs none of these extensions, so their parsers are kept from strangers.
    usrsctp_sysctl_set_sctp_asconf_enable(0);
    usrsctp_sysctl_set_sctp_auto_asconf(0);
    usrsctp_sysctl_set_sctp_auth_enable(0);
    usrsctp_sysctl_set_sctp_ecn_enable(0);
    usrsctp_sysctl_set_sctp_max_burst_default(0);
    usrsctp_sysctl_set_sctp_max_chunks_on_queue(4096);
  }

  /// The lock is held by whoever has called usrsctp.
  static int output(void* address, void* packet, std::size_t size, std::uint8_t /*tos*/,
                    std::uint8_t /*df*/) {
    const auto found = get().associations.find(std::bit_cast<std::uintptr_t>(address));
    if (found != get().associations.end())
      found->second->queue({static_cast<const std::uint8_t*>(packet), size});
    return 0;
  }

  std::mutex mutex;
  std::map<std::uintptr_t, SctpAssociation*> associations;
  std::uintptr_t last_id = 0;
  std::chrono::steady_clock::time_point timers_ran_at = std::chrono::steady_clock::now();
};

SctpAssociation::SctpAssociation() {
  Stack& stack = Stack::get();
  const std::lock_guard lock(stack.mutex);
  id_ = ++stack.last_id;
  stack.associations[id_] = this;
  usrsctp_register_address(std::bit_cast<void*>(id_));
  socket_ = usrsctp_socket(AF_CONN, SOCK_STREAM, IPPROTO_SCTP, nullptr, nullptr, 0, nullptr);
  has_ended_ = socket_ == nullptr || !configure();
}

bool SctpAssociation::configure() {
  const auto set = [this](int level, int option, const auto& value) {
    return usrsctp_setsockopt(socket_, level, option, &value, sizeof value) == 0;
  };
  sockaddr_conn both_ends{};
  both_ends.sconn_family = AF_CONN;
  both_ends.sconn_port = htons(sctp_port);
  both_ends.sconn_addr = std::bit_cast<void*>(id_);
  auto* address = reinterpret_cast<sockaddr*>(&both_ends);

  // Tickback has its own keep-alives and timeouts, so SCTP must never be the one to give up.
  sctp_paddrparams path{};
  path.spp_flags = SPP_PMTUD_DISABLE | SPP_HB_DISABLE;
  path.spp_pathmtu = claimed_mtu;
  path.spp_pathmaxrxt = UINT16_MAX;
  sctp_assocparams patience{};
  patience.sasoc_asocmaxrxt = UINT16_MAX;
  const sctp_rtoinfo waits_ms{.srto_assoc_id = 0, .srto_initial = 250, .srto_max = 1000, .srto_min = 250};
  const sctp_initmsg opening{.sinit_num_ostreams = 16,
                             .sinit_max_instreams = 16,
                             .sinit_max_attempts = 16,
                             .sinit_max_init_timeo = 1000};

  return usrsctp_set_non_blocking(socket_, 1) == 0 && set(SOL_SOCKET, SO_LINGER, linger{1, 0}) &&
         set(SOL_SOCKET, SO_SNDBUF, send_buffer_size) && set(SOL_SOCKET, SO_RCVBUF, receive_buffer_size) &&
         set(IPPROTO_SCTP, SCTP_NODELAY, 1) && set(IPPROTO_SCTP, SCTP_PEER_ADDR_PARAMS, path) &&
         set(IPPROTO_SCTP, SCTP_ASSOCINFO, patience) && set(IPPROTO_SCTP, SCTP_RTOINFO, waits_ms) &&
         set(IPPROTO_SCTP, SCTP_INITMSG, opening) && usrsctp_bind(socket_, address, sizeof both_ends) == 0 &&
         (usrsctp_connect(socket_, address, sizeof both_ends) == 0 || errno == EINPROGRESS);
}

SctpAssociation::~SctpAssociation() {
  Stack& stack = Stack::get();
  const std::lock_guard lock(stack.mutex);
  stack.associations.erase(id_);
  if (socket_ != nullptr) usrsctp_close(socket_);
  usrsctp_deregister_address(std::bit_cast<void*>(id_));
}

void SctpAssociation::run_timers() {
  Stack& stack = Stack::get();
  const std::lock_guard lock(stack.mutex);
  const auto elapsed =
      std::chrono::floor<std::chrono::milliseconds>(std::chrono::steady_clock::now() - stack.timers_ran_at);
  stack.timers_ran_at += elapsed;
  usrsctp_handle_timers(static_cast<std::uint32_t>(elapsed.count()));
}

void SctpAssociation::receive(Bytes packet) {
  const std::lock_guard lock(Stack::get().mutex);
  if (!has_ended_) usrsctp_conninput(std::bit_cast<void*>(id_), packet.data(), packet.size(), 0);
}

std::optional<Bytes> SctpAssociation::next_message(std::span<std::uint8_t> buffer) {
  const std::lock_guard lock(Stack::get().mutex);
  while (!has_ended_) {
    sctp_rcvinfo info{};
    socklen_t info_size = sizeof info;
    unsigned info_type = 0;
    int flags = 0;
    const auto size = usrsctp_recvv(socket_, buffer.data(), buffer.size(), nullptr, nullptr, &info,
                                    &info_size, &info_type, &flags);
    if (size <= 0) {
      has_ended_ = size == 0 || errno != EWOULDBLOCK;
      break;
    }
    const bool is_last_part = (flags & MSG_EOR) != 0;
    if (!std::exchange(is_skipping_, !is_last_part) && is_last_part)
      return buffer.first(static_cast<std::size_t>(size));
  }
  return std::nullopt;
}

void SctpAssociation::send(Bytes message) {
  sctp_sendv_spa options{};
  options.sendv_flags = SCTP_SEND_SNDINFO_VALID | SCTP_SEND_PRINFO_VALID;
  options.sendv_sndinfo.snd_flags = SCTP_UNORDERED;
  options.sendv_sndinfo.snd_ppid = htonl(binary_message);
  options.sendv_prinfo = {.pr_policy = SCTP_PR_SCTP_RTX, .pr_value = 0};
  const std::lock_guard lock(Stack::get().mutex);
  if (!has_ended_)
    usrsctp_sendv(socket_, message.data(), message.size(), nullptr, 0, &options, sizeof options,
                  SCTP_SENDV_SPA, 0);
}

void SctpAssociation::queue(Bytes packet) {
  const Bytes header = packet.first(common_header_size);
  for (Bytes rest = packet.subspan(common_header_size); rest.size() >= chunk_header_size;) {
    const auto size_of_chunk_at = [&](std::size_t at) {
      return std::min(padded(std::max<std::size_t>(read_u16(rest, at + 2), chunk_header_size)),
                      rest.size() - at);
    };
    std::size_t taken = size_of_chunk_at(0);
    while (taken + chunk_header_size <= rest.size() &&
           common_header_size + taken + size_of_chunk_at(taken) <= max_record_size)
      taken += size_of_chunk_at(taken);
    const Bytes chunks = std::exchange(rest, rest.subspan(taken)).first(taken);
    const std::size_t size = header.size() + chunks.size();
    if (size > max_record_size) continue;

    outgoing_.resize(outgoing_.size() + 2 + size);
    write_u16(outgoing_, outgoing_.size() - size - 2, size);
    const std::span<std::uint8_t> copy = std::span(outgoing_).last(size);
    std::ranges::copy(chunks, std::ranges::copy(header, copy.begin()).out);
    if (size == packet.size()) return;
    write_u32(copy, checksum_offset, 0);
    const std::uint32_t checksum = usrsctp_crc32c(copy.data(), size);
    std::memcpy(&copy[checksum_offset], &checksum, sizeof checksum);
  }
}

void SctpAssociation::drain(const std::function<void(Bytes)>& write) {
  draining_.clear();
  {
    const std::lock_guard lock(Stack::get().mutex);
    draining_.swap(outgoing_);
  }
  for (std::size_t at = 0; at < draining_.size(); at += 2U + read_u16(draining_, at))
    write(Bytes(draining_).subspan(at + 2, read_u16(draining_, at)));
}

}  // namespace tb::webrtc

#pragma once

#include <algorithm>
#include <cassert>
#include <tickback/connection.hpp>
#include <tickback/datagram.hpp>
#include <utility>

#include "base/prefetch.hpp"

#include "base/memory.hpp"

namespace tb {

/// What became of a datagram.
enum class ReceiveResult : std::uint8_t { taken, malformed, forged, stale, stranger, busy };

/// Where an endpoint's datagrams wait to be drained, and where all its traffic is counted.
class SendQueue {
 public:
  explicit SendQueue(std::size_t usual_datagrams, Memory memory = default_memory())
      : waiting_(usual_datagrams, memory) {}

  /// Returns room for one datagram. Fill it, and then call `commit`.
  [[nodiscard]] std::span<std::uint8_t> reserve(const Address& to) {
    if (count_ == waiting_.size()) waiting_.resize(count_ * 2 + 1);
    waiting_[count_].peer = to;
    return waiting_[count_].data;
  }

  void commit(std::size_t size) {
    assert(size <= max_datagram_size);
    waiting_[count_++].size = size;
    traffic_.bytes_sent += size;
    traffic_.largest_sent = std::max<std::uint64_t>(traffic_.largest_sent, size);
  }

  /// Prefetches the buffer of the datagram after the next.
  void prefetch_room() const {
    if (count_ + 1 < waiting_.size())
      prefetch_all(std::as_bytes(std::span(&waiting_[count_ + 1], 1)).first(max_datagram_size / 2));
  }

  void send(const Address& to, Bytes datagram) {
    std::copy(datagram.begin(), datagram.end(), reserve(to).begin());
    commit(datagram.size());
  }

  [[nodiscard]] std::span<const Datagram> waiting() const { return {waiting_.data(), count_}; }
  [[nodiscard]] std::span<const Datagram> drain() { return {waiting_.data(), std::exchange(count_, 0)}; }

  void count_received(Bytes datagram, ReceiveResult result) {
    traffic_.bytes_received += datagram.size();
    if (result == ReceiveResult::taken)
      traffic_.largest_received = std::max<std::uint64_t>(traffic_.largest_received, datagram.size());
    count(result);
  }

  void count(ReceiveResult result) {
    switch (result) {
      case ReceiveResult::taken: break;
      case ReceiveResult::malformed: ++traffic_.dropped_malformed; break;
      case ReceiveResult::forged: ++traffic_.dropped_forged; break;
      case ReceiveResult::stale: ++traffic_.dropped_stale; break;
      case ReceiveResult::stranger: ++traffic_.dropped_stranger; break;
      case ReceiveResult::busy: ++traffic_.dropped_busy; break;
    }
  }

  [[nodiscard]] const Traffic& traffic() const { return traffic_; }

 private:
  Vector<Datagram> waiting_;
  std::size_t count_ = 0;
  Traffic traffic_;
};

}  // namespace tb

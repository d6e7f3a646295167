#pragma once

#include <bitset>

#include "protocol/snapshot/snapshot_log.hpp"

namespace tb {

/// A fade from the poses that were extrapolated from older packets to the poses that newer packets give.
struct ExtrapolationBlend {
  PacketId last = 0;  ///< The last of the older packets.
  Moment began;       ///< When the fade began, on the clock of `ViewStamp::others`.

  friend bool operator==(const ExtrapolationBlend&, const ExtrapolationBlend&) = default;
};

/// The times and packets that a frame was drawn from, which are all that the server needs to rebuild its
/// view. A stamp does not depend on earlier stamps, so no loss or outage can put the two ends out of step.
struct ViewStamp {
  static constexpr int span = 128;
  static constexpr std::size_t max_blends = 3;

  Moment others;  ///< The time at which interpolated entities are shown.
  Moment own;     ///< The time at which the viewer's own entities are shown, between two predicted states.
  PacketId newest = 0;
  std::bitset<span> packets;  ///< Bit i: the frame drew from packet `newest - i`.

  /// How much later than `others` dead-reckoned entities are shown, in a Moment's units.
  std::int64_t ahead = 0;
  bool dead_reckons = false;  ///< The client's choice, for the types that leave the choice to it.
  Array<ExtrapolationBlend, max_blends> blends{};  ///< The blends in progress, oldest first.

  /// The packet whose predicted state the viewer's own entities were predicted from.
  PacketId state_packet = 0;
  /// In a command: how many effects the client has run in this level, including those that this command runs.
  std::int64_t effects_run = 0;
  Sleepers::Version sleepers = 0;  ///< The version of the client's sleeping entities that the frame showed.

  [[nodiscard]] Moment present() const { return {others.units + ahead}; }
  /// Calls `visit(id)` for each packet that is named, newest first.
  template <class Visit>
  void for_each_packet(Visit visit) const {
    constexpr std::bitset<span> low_half(UINT64_MAX);
    for (const std::size_t half : {0U, 64U}) {
      for (std::uint64_t rest = (packets >> half & low_half).to_ullong(); rest != 0; rest &= rest - 1) {
        visit(newest - static_cast<PacketId>(half) - std::countr_zero(rest));
      }
    }
  }
  /// The last packet that a stage of the extrapolation blends may use. The final stage may use every packet.
  [[nodiscard]] PacketId last_of_stage(std::size_t stage) const {
    return stage < blends.size() ? blends[stage].last : INT64_MAX;
  }

  friend bool operator==(const ViewStamp&, const ViewStamp&) = default;
};

}  // namespace tb

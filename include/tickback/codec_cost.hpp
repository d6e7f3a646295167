#pragma once

#include <span>
#include <tickback/export.hpp>
#include <tickback/result.hpp>
#include <tickback/time.hpp>
#include <tickback/types.hpp>

namespace tb {

/// For each entity in each snapshot.
struct CodecCost {
  double bytes = 0;           ///< Ids, fields and the codebook, but not the headings of packets and layers.
  double codebook_bytes = 0;  ///< Of those.
  double encode_ns = 0, decode_ns = 0;
};

/// The states through which some entities of one type went.
struct Trajectories {
  std::function<void(Types&, Capacity)> describe;  ///< Names the type, with that capacity.
  std::span<const Duration> times;                 ///< Of the snapshots, at least a millisecond apart.
  std::size_t entities = 0;
  std::function<const void*(std::size_t snapshot, std::size_t entity)> state;
};

/// Runs them through the snapshot codec as others would be sent it, learning as a server does. Each
/// snapshot is coded against the one nearest to `baseline_age` old and the one before that, then decoded and
/// compared.
[[nodiscard]] TB_API Result<CodecCost> measure_codec(const Trajectories& trajectories,
                                                     Duration baseline_age = 100ms);

}  // namespace tb

#include <tickback/codec_cost.hpp>

#include "cli/bench/benches.hpp"
#include "files/motion.hpp"

namespace cli {
namespace {

struct RecordedPlayer {
  tb::Vec3 position;
  tb::Angles aim;
  bool alive = true;

  void describe(tb::Schema& s) const {
    s.field("position", position, tb::Grid{1.F / 8, 32768}).lerp();
    s.field("aim", aim, tb::Angle{16}).lerp();
    s.field("alive", alive);
  }
};

}  // namespace

tb::Result<> run_bench_codec(const std::string& path, Summary& summary) {
  const tb::Result<tb::files::Motion> motion = tb::files::read_motion(path);
  if (!motion) return tb::fail(motion.error());
  std::vector<tb::Duration> times;
  for (const tb::files::MotionSample& sample : motion->players.front()) times.push_back(sample.time);
  RecordedPlayer player;
  const auto state = [&](std::size_t snapshot, std::size_t number) {
    const tb::files::MotionSample& sample = motion->players[number][snapshot];
    return &(player = {sample.position, sample.aim, sample.alive});
  };
  const auto describe = [](tb::Types& types, tb::Capacity capacity) {
    types.entity<RecordedPlayer>("player", capacity);
  };
  const tb::Result<tb::CodecCost> cost = tb::measure_codec({describe, times, motion->players.size(), state});
  if (!cost) return tb::fail(path + ": " + cost.error().message, cost.error().kind);
  summary.add("players", std::uint64_t{motion->players.size()});
  summary.add("snapshots", std::uint64_t{times.size()});
  summary.add("bytes_per_player", cost->bytes);
  summary.add("table_bytes_per_player", cost->codebook_bytes);
  summary.add("encode_ns_per_player", cost->encode_ns);
  summary.add("decode_ns_per_player", cost->decode_ns);
  return {};
}

}  // namespace cli

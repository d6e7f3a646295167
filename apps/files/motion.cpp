#include "files/motion.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <tickback/files.hpp>
#include "files/table.hpp"

namespace tb::files {
namespace {

enum Place : std::size_t { time_ms, player, x, y, z, pitch, yaw, alive };

constexpr std::array<Column, 8> motion_columns{{{"time_ms", Column::Kind::whole, 0, 1e9},
                                                {"player", Column::Kind::whole, 0, 1023},
                                                {"x", Column::Kind::real, -32768, 32768},
                                                {"y", Column::Kind::real, -32768, 32768},
                                                {"z", Column::Kind::real, -32768, 32768},
                                                {"pitch", Column::Kind::real, -360, 360},
                                                {"yaw", Column::Kind::real, -360, 360},
                                                {"alive", Column::Kind::flag}}};

/// One player's rows, by time.
using Track = std::vector<const Row*>;

std::string text_of(const Row& row, Place place) {
  return std::to_string(static_cast<long>(row.values[place]));
}

MotionSample sample_of(const Row& row) {
  const auto real = [&](Place place) { return static_cast<float>(row.values[place]); };
  return {static_cast<std::int64_t>(row.values[time_ms]) * 1ms,
          {real(x), real(y), real(z)},
          {wrap_degrees(real(pitch)), wrap_degrees(real(yaw))},
          row.values[alive] != 0,
          false};
}

/// No run, fall or blast carries a player farther than 32 units plus 1,500 a second.
bool jumps(const MotionSample& from, const MotionSample& to) {
  return from.alive != to.alive ||
         distance(from.position, to.position) > 32 + 1500 * to_seconds(to.time - from.time);
}

std::vector<MotionSample> samples_of(const Track& track) {
  std::vector<MotionSample> samples;
  samples.reserve(track.size());
  for (const Row* row : track) {
    MotionSample sample = sample_of(*row);
    sample.jumped = !samples.empty() && jumps(samples.back(), sample);
    samples.push_back(sample);
  }
  return samples;
}

bool is_earlier(const Row* a, const Row* b) { return a->values[time_ms] < b->values[time_ms]; }

Result<> check_no_repeats(const Track& track, std::string_view file_name) {
  const auto is_repeat = [](const Row* a, const Row* b) { return !is_earlier(a, b); };
  const auto first = std::adjacent_find(track.begin(), track.end(), is_repeat);
  if (first == track.end()) return {};
  const Row& again = *first[1];
  return fail_at(file_name, again.line,
                 "player " + text_of(again, player) + " already has a row at " + text_of(again, time_ms) +
                     " ms, on line " + std::to_string((*first)->line));
}

Result<> check_has_frames_of(const Track& track, const Track& other, std::string_view file_name) {
  for (const Row* row : other) {
    if (std::binary_search(track.begin(), track.end(), row, is_earlier)) continue;
    return fail_at(file_name, row->line,
                   "player " + text_of(*track[0], player) + " has no row at " + text_of(*row, time_ms) +
                       " ms; every player must be in every frame");
  }
  return {};
}

}  // namespace

Result<Motion> parse_motion(std::string_view text, std::string_view file_name) {
  const Result<std::vector<Row>> rows = parse_table(text, file_name, motion_columns);
  if (!rows) return fail(rows.error());
  std::map<double, Track> tracks;
  for (const Row& row : *rows) tracks[row.values[player]].push_back(&row);

  Motion motion;
  for (auto& entry : tracks) {
    Track& track = entry.second;
    const Track& first = tracks.begin()->second;
    std::stable_sort(track.begin(), track.end(), is_earlier);
    Result<> sound = check_no_repeats(track, file_name);
    if (sound) sound = check_has_frames_of(track, first, file_name);
    if (sound) sound = check_has_frames_of(first, track, file_name);
    if (!sound) return fail(sound.error());
    motion.players.push_back(samples_of(track));
  }
  if (motion.players.empty() || motion.players[0].size() < 2) {
    return fail_at(file_name, rows->empty() ? 1 : rows->back().line,
                   "a motion file needs at least two frames");
  }
  return motion;
}

Result<Motion> read_motion(const std::string& path) {
  const Result<std::string> text = read_text(path);
  if (!text) return fail(text.error());
  return parse_motion(*text, path);
}

}  // namespace tb::files

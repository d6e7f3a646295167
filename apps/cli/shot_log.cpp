#include "cli/shot_log.hpp"

#include <fmt/format.h>

namespace cli {

tb::Result<ShotLog> ShotLog::create(const std::string& path) {
  return OutputFile::create(path).map([](OutputFile&& file) { return ShotLog(std::move(file)); });
}

void ShotLog::add(const tb::ShotRecord& record) {
  ++counts_.rays;
  if (record.hit) ++counts_.hits;
  if (record.clamped) ++counts_.clamped;
  if (file_.is_open()) write(record);
}

void ShotLog::write(const tb::ShotRecord& record) {
  // Only numbers go in, each in the fewest digits that read back as the same float.
  line_.clear();
  const auto out = std::back_inserter(line_);
  const auto [origin, direction, range] = record.ray;
  fmt::format_to(
      out, R"({{"side":"{}","player":{},"shot":{},"origin":[{},{},{}],"direction":[{},{},{}],"targets":[)",
      record.side == tb::ShotRecord::Side::client ? "client" : "server", record.player, record.shot, origin.x,
      origin.y, origin.z, direction.x, direction.y, direction.z);
  for (const auto& [id, at] : record.targets) {
    fmt::format_to(out, R"({}{{"id":{},"position":[{},{},{}]}})", line_.back() == '[' ? "" : ",", id, at.x,
                   at.y, at.z);
  }
  fmt::format_to(out, R"(],"hit":{}{}}})", record.hit ? fmt::to_string(*record.hit) : "null",
                 record.clamped ? R"(,"clamped":true)" : "");
  line_ += '\n';
  file_.write(line_);
}

}  // namespace cli

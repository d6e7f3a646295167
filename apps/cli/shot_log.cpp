#include "cli/shot_log.hpp"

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
  line_.clear();
  arena::append_as_json(record, line_);
  file_.write(line_);
}

}  // namespace cli

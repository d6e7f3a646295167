#include "cli/output_file.hpp"

#include <cerrno>
#include <cstring>

namespace cli {

tb::Result<OutputFile> OutputFile::create(const std::string& path) {
  OutputFile output;
  if (path.empty()) return output;
  output.path_ = path;
  output.file_.reset(std::fopen(path.c_str(), "wb"));
  if (!output.file_) return tb::fail(path + ": cannot write: " + std::strerror(errno));
  return output;
}

void OutputFile::write(std::string_view text) {
  if (error_ == 0 && std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) error_ = errno;
}

tb::Result<> OutputFile::close() {
  if (file_ && std::fclose(file_.release()) != 0 && error_ == 0) error_ = errno;
  if (error_ == 0) return {};
  return tb::fail(path_ + ": cannot write: " + std::strerror(error_), tb::Error::Kind::system);
}

}  // namespace cli

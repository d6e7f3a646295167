#include "cli/output_file.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <tickback/files.hpp>
#include <utility>

namespace cli {
namespace {

/// A key, a ticket, a filter list, a config or a demo.
bool is_stored_for_good(const std::string& path) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return false;
  if (std::filesystem::path(path).extension() == ".cfg") return true;  // A config need have no heading.
  std::string start(20, '\0');  // A heading's first word, even as UTF-16 behind its mark.
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start.starts_with("TBDEMO") || start.starts_with("tickback ") ||
         tb::files::as_text(start, path).value_or("").starts_with("tickback ");
}

}  // namespace

tb::Result<OutputFile> OutputFile::create(const std::string& path) {
  OutputFile output;
  if (path.empty()) return output;
  if (is_stored_for_good(path))
    return tb::fail(path + ": it holds a key, a ticket, filters, a config or a demo; give another name");
  output.path_ = path;
  output.file_.reset(std::fopen(path.c_str(), "ab"));
  if (!output.file_) return tb::fail(path + ": cannot write: " + std::strerror(errno));
  return output;
}

void OutputFile::begin() {
  std::error_code not_a_plain_file;
  if (file_ && !std::exchange(has_begun_, true)) std::filesystem::resize_file(path_, 0, not_a_plain_file);
}

void OutputFile::write(std::string_view text) {
  begin();
  if (error_ == 0 && std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) error_ = errno;
}

tb::Result<> OutputFile::close() {
  begin();
  if (file_ && std::fclose(file_.release()) != 0 && error_ == 0) error_ = errno;
  if (error_ == 0) return {};
  return tb::fail(path_ + ": cannot write: " + std::strerror(error_), tb::Error::Kind::system);
}

tb::Result<> check_apart(const std::string& output, std::initializer_list<std::string> others) {
  for (const std::string& other : others) {
    std::error_code missing;
    if (!output.empty() && (output == other || std::filesystem::equivalent(output, other, missing))) {
      return tb::fail(output + ": this run already uses that file, so it cannot write over it");
    }
  }
  return {};
}

}  // namespace cli

#include "cli/output_file.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <tickback/files.hpp>
#include <utility>

#include "cli/file_names.hpp"

namespace cli {
namespace {

/// After blank lines and comments.
std::string first_word(const std::string& bytes) {
  std::istringstream text(tb::files::as_text(bytes, "").value_or(bytes));
  std::string word;
  while (text >> word && (word.starts_with('#') || word.starts_with("//"))) std::getline(text, word);
  return word;
}

/// One of the files that this program reads.
bool is_stored_for_good(const std::string& path) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return false;
  const std::string extension = extension_of(path);
  for (const std::string_view of_an_input : {".cfg", ".csv", ".map", ".toml", ".wad"}) {
    if (extension == of_an_input) return true;
  }
  std::string start(65536, '\0');
  start.resize(static_cast<std::size_t>(std::ifstream(path).read(start.data(), std::ssize(start)).gcount()));
  return start.starts_with("TBDEMO") || in_lower_case(first_word(start)) == "tickback";
}

}  // namespace

tb::Result<OutputFile> OutputFile::create(const std::string& path) {
  OutputFile output;
  if (path.empty()) return output;
  if (is_stored_for_good(path))
    return tb::fail(
        path +
        ": it is a kind of file that tickback reads, such as a key, a map or a demo; give another name");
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

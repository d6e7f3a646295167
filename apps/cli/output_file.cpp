#include "cli/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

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

using namespace std::chrono_literals;

constexpr std::size_t output_backlog = std::size_t{64} << 20;
/// How long a reader may take nothing: after a run in real time, and at any point of another.
constexpr tb::Duration brief_patience = 5s, long_patience = 24h;

/// One name for a file, whether or not it exists yet.
std::filesystem::path place_of(std::filesystem::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int links = 0; links < most_links && std::filesystem::is_symlink(path, error); ++links)
    path = path.parent_path() / std::filesystem::read_symlink(path, error);
  const std::filesystem::path place =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : place;
}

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
  for (const std::string_view of_an_input : {".cfg", ".csv", ".glb", ".gltf", ".map", ".toml", ".wad"}) {
    if (extension == of_an_input) return true;
  }
  std::string start(65536, '\0');
  start.resize(static_cast<std::size_t>(std::ifstream(path).read(start.data(), std::ssize(start)).gcount()));
  return start.starts_with("TBDEMO") || tb::files::lower_case(first_word(start)) == "tickback";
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
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor < 0) return tb::fail(path + ": cannot write: " + std::strerror(errno));
  output.writer_ = std::make_unique<BackgroundWriter>(descriptor, output_backlog);
  ::close(descriptor);
  return output;
}

void OutputFile::begin() {
  std::error_code not_a_plain_file;
  if (writer_ && !std::exchange(has_begun_, true)) std::filesystem::resize_file(path_, 0, not_a_plain_file);
}

void OutputFile::never_wait(Report report) {
  begin();
  report_ = std::move(report);
}

void OutputFile::write(std::string_view text) {
  begin();
  if (!outcome_ || writer_->write(text)) return;
  if (!report_ && writer_->flush(long_patience) && writer_->write(text)) return;
  outcome_ = tb::fail(failure("its reader has fallen 64 MiB behind"));
  if (report_) report_(outcome_.error());
}

tb::Result<> OutputFile::close() {
  begin();
  if (writer_ && !writer_->flush(report_ ? brief_patience : long_patience) && outcome_)
    outcome_ = tb::fail(failure("its reader has stopped reading"));
  writer_.reset();
  return outcome_;
}

tb::Error OutputFile::failure(const std::string& otherwise) const {
  const int error = writer_->error();
  return {path_ + ": cannot write: " + (error != 0 ? std::strerror(error) : otherwise),
          tb::Error::Kind::system};
}

tb::Result<> check_apart(const std::string& output, std::initializer_list<std::string> others) {
  for (const std::string& other : others) {
    std::error_code missing;
    if (output.empty() || other.empty()) continue;
    if (place_of(output) == place_of(other) || std::filesystem::equivalent(output, other, missing)) {
      return tb::fail(output + ": this run already uses that file, so it cannot write over it");
    }
  }
  return {};
}

tb::Result<> check_apart_from_state(const std::string& output, const std::string& folder) {
  if (folder.empty()) return {};
  for (const char* name : {"filters.txt", "server.key", "player.key", "known_servers.txt"}) {
    // The second is the draft, which is renamed over the first.
    if (tb::Result<> apart = check_apart(output, {folder + '/' + name, folder + "/." + name + ".tmp"});
        !apart)
      return apart;
  }
  return check_apart(output, {folder + "/.filters-seen", folder + "/.server-key-seen"});
}

}  // namespace cli

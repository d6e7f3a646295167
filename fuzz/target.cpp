#include "target.hpp"

#include <unistd.h>

#include <fstream>
#include <iostream>
#include <tickback/files.hpp>
#include <tickback/random.hpp>

namespace tb::fuzz {

void require(bool holds, std::string_view promise) {
  if (holds) return;
  std::cerr << "broken: " << promise << '\n';
  std::abort();
}

std::string source_file(const std::filesystem::path& path) {
  return must(files::read_bytes(TICKBACK_SOURCE_DIR / path));
}

std::string scratch_file(std::string_view contents) {
  static const struct Scratch {
    Scratch() { require(close(mkstemp(path.data())) == 0, "a temporary file can be made"); }
    ~Scratch() { std::filesystem::remove(path); }

    std::string path = std::filesystem::temp_directory_path() / "tickback-fuzz-XXXXXX";
  } scratch;
  // Some file systems flush a file that was opened with truncation.
  std::ofstream(scratch.path, std::ios::binary | std::ios::in) << contents;
  std::filesystem::resize_file(scratch.path, contents.size());
  return scratch.path;
}

std::function<void(std::span<std::uint8_t>)> repeatable_entropy(std::uint64_t seed) {
  return [random = Random(seed)](std::span<std::uint8_t> out) mutable {
    for (std::uint8_t& byte : out) byte = static_cast<std::uint8_t>(random.next());
  };
}

}  // namespace tb::fuzz

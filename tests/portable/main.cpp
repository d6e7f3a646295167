// Shows that a build of the library computes the same bits as every other. See docs/building.md.

#include <iomanip>
#include <iostream>

#include "peers.hpp"
#include "probes.hpp"
#include "support.hpp"

namespace portable {
namespace {

constexpr const char* pinned_file = "tests/portable/pinned.txt";

/// A line for each.
std::string list_hashes() {
  Hashes hashes;
  hash_queries(hashes);
  hash_walks(hashes);
  hash_match(hashes);
  std::ostringstream lines;
  for (const auto& [name, hash] : hashes) {
    lines << std::hex << std::setfill('0') << std::setw(16) << hash.value() << ' ' << name << '\n';
  }
  return lines.str();
}

void check() {
  std::string pinned = read(pinned_file);
  std::erase(pinned, '\r');
  const std::string found = list_hashes();
  std::istringstream lines(found);
  for (std::string line; std::getline(lines, line);) {
    std::cout << line << (pinned.find(line) == std::string::npos ? " DIFFERS\n" : "\n");
  }
  if (found != pinned) {
    throw std::runtime_error(
        "these are not the pinned hashes; if the change is meant, build the target pin_hashes");
  }
}

void pin() {
  const std::string found = list_hashes();
  std::ofstream file(path_of(pinned_file), std::ios::binary);
  if (!(file << found << std::flush)) throw std::runtime_error("cannot write " + path_of(pinned_file));
}

}  // namespace
}  // namespace portable

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> commands{{"check", portable::check},
                                                   {"pin", portable::pin},
                                                   {"serve", portable::serve},
                                                   {"join", portable::join}};
  if (argc != 2 || !commands.contains(argv[1])) {
    std::cerr << "usage: portable check|pin|serve|join\n";
    return 2;
  }
  try {
    commands.at(argv[1])();
  } catch (const std::exception& error) {
    std::cerr << "portable: " << error.what() << '\n';
    return 1;
  }
}

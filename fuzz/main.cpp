// libFuzzer's entry points. scripts/fuzz sets the two variables that they read.

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <tickback/random.hpp>

#include "records.hpp"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

using namespace tb::fuzz;

const Target* chosen = nullptr;

void mutate(std::string& record, tb::Random& random) {
  const auto size = static_cast<std::uint32_t>(record.size());
  if (size > 0 && random.chance(0.5)) {
    // Packets are streams of bits, which a change of length mostly spoils.
    record[random.below(size)] ^= static_cast<char>(1 << random.below(8));
    return;
  }
  record.resize(size + 64);
  record.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(record.data()), size, record.size()));
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  const char* name = std::getenv("TICKBACK_FUZZ_TARGET");
  for (const Target* target : targets) {
    if (name != nullptr && target->name == name) chosen = target;
  }
  require(chosen != nullptr, "TICKBACK_FUZZ_TARGET names a target");
  if (const char* folder = std::getenv("TICKBACK_FUZZ_SEEDS")) {
    int number = 0;
    for (const std::string& seed : chosen->seeds())
      std::ofstream(std::string(folder) + "/seed-" + std::to_string(number++), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

/// A conversation is dear to play, and goes on past a bad datagram, so several records are changed at once.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  Inputs records = chosen->takes_records ? split_records(to_text({data, size})) : Inputs{};
  if (records.empty()) return LLVMFuzzerMutate(data, size, most);
  tb::Random random(seed);
  const auto count = static_cast<std::uint32_t>(records.size());
  for (std::uint32_t changes = 1 + random.below(1 + count / 6); changes > 0; --changes) {
    std::string& record = records[random.below(count)];
    if (random.chance(0.05)) {
      record = records[random.below(count)];
    } else {
      mutate(record, random);
    }
  }
  const std::string input = join_records(records).substr(0, most);
  std::ranges::copy(to_bytes(input), data);
  return input.size();
}
// NOLINTEND(readability-identifier-naming)

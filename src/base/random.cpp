#include <tickback/random.hpp>

namespace tb {
namespace {

constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;

std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

}  // namespace

Random::Random(std::uint64_t seed, std::uint64_t stream)
    : state_(scramble(scramble(seed + golden_ratio) + stream)) {}

std::uint64_t Random::next() { return scramble(state_ += golden_ratio); }

std::uint32_t Random::below(std::uint32_t bound) {
  return static_cast<std::uint32_t>((next() >> 32) * bound >> 32);
}

double Random::unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }

float Random::between(float low, float high) { return low + (high - low) * static_cast<float>(unit()); }

}  // namespace tb

#pragma once

#include <algorithm>
#include <string_view>
#include <tickback/datagram.hpp>
#include <vector>

// Everything within a chunk is made of these. docs/protocol.md gives the format.

namespace tb::demo {

using Buffer = std::vector<std::uint8_t>;

class NumberWriter {
 public:
  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<std::uint8_t>(value | 0x80));
    bytes_.push_back(static_cast<std::uint8_t>(value));
  }
  /// Writes `value - from`, which wraps.
  void difference(std::int64_t from, std::int64_t value) {
    const std::uint64_t change = static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(from);
    number(change << 1 ^ (0 - (change >> 63)));
  }
  void text(std::string_view value) {
    number(value.size());
    bytes_.insert(bytes_.end(), value.begin(), value.end());
  }

  [[nodiscard]] Buffer& bytes() { return bytes_; }

 private:
  Buffer bytes_;
};

/// After a failure it gives zeros, which are within every bound.
class NumberReader {
 public:
  explicit NumberReader(Bytes bytes = {}) : rest_(bytes) {}

  std::uint64_t number(std::uint64_t most = UINT64_MAX) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const std::uint8_t byte = rest_.front();
      rest_ = rest_.subspan(1);
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return expect(value <= most) ? value : 0;
    }
    expect(false);
    return 0;
  }
  template <class T>
  T up_to(T most) {
    return static_cast<T>(number(static_cast<std::uint64_t>(most)));
  }
  std::int64_t difference(std::int64_t from) {
    const std::uint64_t folded = number();
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(from) + (folded >> 1 ^ (0 - (folded & 1))));
  }
  /// It points into the bytes.
  std::string_view text(std::size_t longest) {
    const std::size_t size = up_to(longest);
    if (!expect(size <= rest_.size())) return {};
    const std::string_view value(reinterpret_cast<const char*>(rest_.data()), size);
    rest_ = rest_.subspan(size);
    return value;
  }

  bool expect(bool fine) {
    if (fine) return true;
    failed_ = true;
    rest_ = {};
    return false;
  }
  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  Bytes rest_;
  bool failed_ = false;
};

}  // namespace tb::demo

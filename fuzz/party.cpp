#include "party.hpp"

#include <tickback/random.hpp>

namespace tb::fuzz {
namespace {

constexpr Duration frame_length = 30ms;

/// In a record's first byte: the sender, then whether a frame runs first, then how long a stall is.
constexpr unsigned sender_mask = 3, frame_bit = 4, stalls_from = 0xE0;

Duration wait_of(unsigned heading) {
  if (heading < stalls_from) return frame_length;
  return std::array<Duration, 4>{100ms, 600ms, 3s, 11s}.at((heading - stalls_from) >> 3);
}

}  // namespace

Address address_of(std::size_t party) {
  const auto number = static_cast<std::uint8_t>(party + 1);
  if (party == 3) return {Address::Family::ipv6, {0x20, 0x01, 0x0D, 0xB8, number}, 27960};
  return {Address::Family::ipv4, {192, 0, 2, number}, 27960};
}

std::vector<Inputs> converse(const Parties& parties, int frames, double loss) {
  std::vector<Inputs> heard(parties.size());
  Random random(1);
  Time now;
  for (int frame = 0; frame < frames; ++frame) {
    now += frame_length;
    std::vector<std::pair<std::size_t, Datagram>> sent;
    for (std::size_t from = 0; from < parties.size(); ++from) {
      parties[from]->run_frame(now);
      heard[from].emplace_back(1, frame_bit);
      for (const Datagram& datagram : parties[from]->endpoint().drain()) sent.emplace_back(from, datagram);
    }
    for (const auto& [from, datagram] : sent) {
      for (std::size_t to = 0; to < parties.size(); ++to) {
        if (datagram.peer != address_of(to) || random.chance(loss)) continue;
        parties[to]->endpoint().receive(now, address_of(from), datagram.bytes());
        if (heard[to].back().size() > 1) heard[to].emplace_back(1, 0);
        heard[to].back()[0] |= static_cast<char>(from);
        heard[to].back() += to_text(datagram.bytes());
      }
    }
  }
  return heard;
}

bool play_to(Party& party, std::span<const std::string> records) {
  Time now;
  for (const std::string& record : records) {
    const auto heading = static_cast<unsigned char>(record[0]);
    if ((heading & frame_bit) != 0) {
      party.run_frame(now += wait_of(heading));
      for (const Datagram& datagram : party.endpoint().drain())
        require(datagram.size <= max_datagram_size, "no datagram is over 1,200 bytes");
    }
    // A copy of just its size, so that a read past its end is seen.
    const std::vector<std::uint8_t> datagram(record.begin() + 1, record.end());
    party.endpoint().receive(now, address_of(heading & sender_mask), datagram);
  }
  return party.is_under_way();
}

}  // namespace tb::fuzz

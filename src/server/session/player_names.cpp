#include "server/session/player_names.hpp"

#include <charconv>

#include "server/session/name_text.hpp"

namespace tb {
namespace {

/// After this number the search goes on from the seat's, so that a crowd of one name costs little.
constexpr int last_number_in_turn = 64;

/// `stem` is shortened to make room for the rest.
PlayerName numbered_name(std::string_view stem, std::string_view before, int number, std::string_view after) {
  std::array<char, 12> buffer{};
  const char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), number).ptr;
  const std::string_view digits(buffer.data(), static_cast<std::size_t>(end - buffer.data()));
  std::array<char, sizeof(PlayerName)> name{};
  stem = shorten_name(stem, name.size() - before.size() - digits.size() - after.size());
  stem = stem.substr(0, stem.find_last_not_of(' ') + 1);
  std::size_t size = 0;
  for (const std::string_view part : {stem, before, digits, after})
    size += part.copy(name.data() + size, part.size());
  return PlayerName({name.data(), size});
}

}  // namespace

PlayerName PlayerNames::assign(ClientId seat, const PublicKey& key, const PlayerName& asked) {
  const PlayerName given = choose(seat, key, asked);
  if (seat.seat >= seats_.size()) seats_.resize(seat.seat + 1U);
  for (Entry& earlier : seats_) {
    if (earlier.key == key) earlier = {};
  }
  seats_[seat.seat] = {key, asked, given, visible_hash(given.view())};
  return given;
}

PlayerName PlayerNames::choose(ClientId seat, const PublicKey& key, const PlayerName& asked) const {
  const auto earlier = std::ranges::find(seats_, key, &Entry::key);
  if (earlier != seats_.end() && earlier->hash && earlier->asked == asked && !is_taken(earlier->given))
    return earlier->given;

  const PlayerName stem =
      visible_hash(asked.view()) ? asked : numbered_name("Player", " ", seat.seat + 1, "");
  PlayerName name = stem;
  for (int number = 2; is_taken(name); ++number) {
    if (number > last_number_in_turn) number = std::max(number, seat.seat + 1);
    // With a space before the number, `kick Twin (2)` would kick Twin.
    name = numbered_name(stem.view(), "(", number, ")");
  }
  return name;
}

bool PlayerNames::is_taken(const PlayerName& name) const {
  const std::optional<std::uint64_t> hash = visible_hash(name.view());
  return std::ranges::any_of(roster_.clients(), [&](ClientId client) {
    return seats_[client.seat].hash == hash && !roster_.holder_of(client)->ending();
  });
}

}  // namespace tb

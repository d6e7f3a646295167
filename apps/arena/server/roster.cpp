#include "arena/server/roster.hpp"

#include <algorithm>
#include <cstdlib>
#include <tickback/server.hpp>

namespace arena {
namespace {

using namespace std::chrono_literals;

constexpr tb::Duration turn_interval = 250ms;
constexpr tb::Duration ping_interval = 2s;
constexpr std::size_t most_departed = 4096;
constexpr std::size_t scoreboard_backlog = 4096, longest_backlog = 8192;
/// A turn sends about this many bytes at most. The other two are rounded up.
constexpr int bytes_a_turn = 3072, bytes_a_profile = 48, bytes_a_score = 12;

void add_row(Scores& scores, const Standing& standing) {
  scores.clients.push_back(standing.client);
  scores.frags.push_back(standing.frags);
  scores.deaths.push_back(standing.deaths);
  scores.pings_ms.push_back(standing.ping_ms);
}

}  // namespace

bool is_backed_up(const tb::Server& server, tb::ClientId client) {
  return server.info(client).message_bytes_waiting > longest_backlog;
}

void Roster::enter(const tb::Server& server, tb::ClientId client) {
  if (client.seat >= rows_.size()) rows_.resize(client.seat + 1U);
  const tb::ClientInfo info = server.info(client);
  Row& row = rows_[client.seat] = {};
  row.standing.client = client;
  row.standing.name = tb::PlayerName(plain_text(info.name.view()));
  row.is_bot = info.is_bot;
  row.profile = row.score = ++revision_;
  const auto earlier = std::ranges::find(departed_, info.key, &std::pair<tb::PublicKey, Standing>::first);
  if (earlier == departed_.end()) return;
  score(client, earlier->second.frags, earlier->second.deaths);
  departed_.erase(earlier);
}

void Roster::remove(const tb::Server& server, tb::ClientId client) {
  const Standing* standing = find(client);
  if (standing == nullptr) return;
  if (standing->frags != 0 || standing->deaths != 0)
    departed_.emplace_back(server.info(client).key, *standing);
  if (departed_.size() > most_departed) departed_.pop_front();
  rows_[client.seat] = {};
  rows_[client.seat].profile = ++revision_;
}

void Roster::set_side(tb::ClientId client, Side side) {
  Row& row = rows_[client.seat];
  if (std::exchange(row.standing.side, side) != side) row.profile = ++revision_;
}

void Roster::score(tb::ClientId client, int frags, int deaths) {
  Row& row = rows_[client.seat];
  row.standing.frags = std::clamp(row.standing.frags + frags, -Scores::max_count, Scores::max_count);
  row.standing.deaths = std::min(row.standing.deaths + deaths, Scores::max_count);
  row.score = ++revision_;
}

void Roster::clear_scores() {
  departed_.clear();
  for (const Row& row : rows_) {
    if (row.standing.client) score(row.standing.client, -row.standing.frags, -row.standing.deaths);
  }
}

const Standing* Roster::find(tb::ClientId client) const {
  return client.seat < rows_.size() && rows_[client.seat].standing.client ? &rows_[client.seat].standing
                                                                          : nullptr;
}

const Standing* Roster::leader() const {
  const Standing* best = nullptr;
  for (const Row& row : rows_) {
    if (row.standing.client && (best == nullptr || row.standing.frags > best->frags)) best = &row.standing;
  }
  return best;
}

std::ptrdiff_t Roster::size_of(Side side, tb::ClientId without) const {
  return std::ranges::count_if(
      rows_, [&](const Row& row) { return row.standing.side == side && row.standing.client != without; });
}

Side Roster::smaller_team(tb::ClientId without) const {
  return size_of(Side::blue, without) < size_of(Side::red, without) ? Side::blue : Side::red;
}

std::optional<Side> Roster::team_with_too_many() const {
  const std::ptrdiff_t lead = size_of(Side::red, {}) - size_of(Side::blue, {});
  if (std::abs(lead) < 2) return std::nullopt;
  return lead > 0 ? Side::red : Side::blue;
}

const Standing& Roster::first_to_move(Side team) const {
  // A profile changes only when its client enters or changes sides.
  const auto turn = [&](const Row& row) {
    return std::tuple(row.standing.side == team, row.is_bot, row.profile);
  };
  return std::ranges::max_element(rows_, {}, turn)->standing;
}

void Roster::publish(tb::Server& server, const MatchState& match) {
  if (match != match_) {
    match_ = match;
    ++match_revision_;
  }
  // Seats take turns, so that the work is spread over the ticks.
  const auto stride = static_cast<std::size_t>(server.rate().ticks_in(turn_interval));
  for (std::size_t seat = turn_++ % stride; seat < rows_.size(); seat += stride) {
    Row& row = rows_[seat];
    const tb::ClientId client = row.standing.client;
    if (!client) continue;
    const tb::ClientInfo info = server.info(client);
    update_ping(server, row, info.link.round_trip);
    if (info.message_bytes_waiting > scoreboard_backlog) continue;
    if (std::exchange(row.reader.match, match_revision_) != match_revision_) server.send(client, match_);
    if (row.reader.known != revision_) send_rows(server, client, row.reader);
  }
}

void Roster::note(tb::Recorder& recorder, const MatchState& match) const {
  recorder.note(match);
  Scores scores;
  for (std::size_t seat = 0; seat < rows_.size(); ++seat) {
    const Standing& standing = rows_[seat].standing;
    const tb::ClientId client{static_cast<std::uint16_t>(seat)};
    recorder.note(Profile{client, static_cast<bool>(standing.client), standing.name, standing.side});
    if (standing.client) add_row(scores, standing);
    if (scores.clients.size() == Scores::max_rows) recorder.note(std::exchange(scores, {}));
  }
  if (scores.clients.size() > 0) recorder.note(scores);
}

void Roster::update_ping(const tb::Server& server, Row& row, tb::Duration round_trip) {
  const auto ping = static_cast<int>(std::min<std::int64_t>(round_trip / 1ms, Scores::max_ping_ms));
  if (server.tick() < row.next_ping || std::abs(ping - row.standing.ping_ms) <= 4 + ping / 16) return;
  row.standing.ping_ms = ping;
  row.score = ++revision_;
  row.next_ping = server.tick() + server.rate().ticks_in(ping_interval);
}

void Roster::send_rows(tb::Server& server, tb::ClientId client, Reader& reader) {
  if (reader.next_row == 0) reader.pass_began = revision_;
  Scores scores;
  for (int bytes = 0; reader.next_row < rows_.size() && bytes < bytes_a_turn; ++reader.next_row) {
    const Row& row = rows_[reader.next_row];
    const Standing& standing = row.standing;
    if (row.profile > reader.known && (standing.client || reader.known > 0)) {
      const tb::ClientId seat{static_cast<std::uint16_t>(reader.next_row)};
      server.send(client, Profile{seat, static_cast<bool>(standing.client), standing.name, standing.side});
      bytes += bytes_a_profile;
    }
    if (row.score <= reader.known) continue;
    add_row(scores, standing);
    bytes += bytes_a_score;
    if (scores.clients.size() == Scores::max_rows) server.send(client, std::exchange(scores, {}));
  }
  if (scores.clients.size() > 0) server.send(client, scores);
  if (reader.next_row < rows_.size()) return;
  reader.next_row = 0;
  reader.known = reader.pass_began;
}

}  // namespace arena

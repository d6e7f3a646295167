#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <tickback/scenario.hpp>

namespace tb {
namespace {

constexpr std::int64_t format_version = 1;
constexpr std::size_t max_clients = 2048;
constexpr double max_seconds = 1e7;
constexpr Duration default_reorder_delay = 30ms;

/// Reads a parsed file into a Scenario. After the first mistake it goes on quietly, and keeps that one.
class ScenarioReader {
 public:
  explicit ScenarioReader(std::string_view file_name) : file_name_(file_name) {}

  Result<Scenario> read(const toml::table& root) {
    Scenario scenario;
    for (const auto& [key, node] : root) read_top(key.str(), node, scenario);
    if (error_) return fail(*error_);
    return scenario;
  }

 private:
  void read_top(std::string_view key, const toml::node& node, Scenario& scenario) {
    if (key == "version") {
      if (node.value<std::int64_t>() != format_version)
        complain(node, "this program reads scenarios of version 1");
    } else if (key == "seed") {
      scenario.seed = static_cast<std::uint64_t>(whole(key, node, 0, INT64_MAX));
    } else if (key == "duration_s") {
      scenario.duration = from_seconds(number(key, node, 0.001, max_seconds));
    } else if (key == "match") {
      for (const auto& [name, value] : table(key, node)) scenario.match.push_back(option(name.str(), value));
    } else if (key == "client") {
      for (const toml::node& client : list(key, node)) read_client(table(key, client), scenario);
    } else {
      complain(node,
               fmt::format(
                   "unknown key '{}'; the top level takes version, seed, duration_s, [match] and [[client]]",
                   key));
    }
  }

  void read_client(const toml::table& keys, Scenario& scenario) {
    Scenario::Client client;
    client.seat.up.reorder_delay = client.seat.down.reorder_delay = default_reorder_delay;
    std::int64_t count = 1;
    for (const auto& [key, node] : keys) {
      if (key == "count") {
        count = whole("count", node, 1, max_clients);
      } else if (key != "up" && key != "down" && !read_seat(key.str(), node, client.seat)) {
        client.options.push_back(option(key.str(), node));
      }
    }
    // Last, as they override what was given for both directions.
    read_direction("up", keys, client.seat.up);
    read_direction("down", keys, client.seat.down);
    if (const Result<> fine = validate(client.seat); !fine) complain(keys, fine.error().message);
    if (scenario.clients.size() + static_cast<std::size_t>(count) > max_clients) {
      return complain(keys, fmt::format("a scenario takes at most {} clients", max_clients));
    }
    scenario.clients.insert(scenario.clients.end(), static_cast<std::size_t>(count), client);
  }

  bool read_seat(std::string_view key, const toml::node& node, Seat& seat) {
    if (key == "ping_ms") {
      seat.up.delay = seat.down.delay = milliseconds(key, node) / 2;
    } else if (key == "fps") {
      seat.fps = number(key, node, 1, 1000);
    } else if (key == "drift_ppm") {
      seat.drift = number(key, node, -500'000, 500'000) / 1e6;
    } else if (key == "hitches") {
      seat.hitches = stretches<Hitch>(key, node);
    } else if (key == "join_s") {
      seat.join_at = seconds(key, node);
    } else if (key == "cheat") {
      seat.cheat = cheat(node);
    } else if (key == "leave_s") {
      seat.leave_at = seconds(key, node);
    } else {
      return read_link(key, node, seat.up) && read_link(key, node, seat.down);
    }
    return true;
  }

  void read_direction(std::string_view name, const toml::table& client, LinkConditions& link) {
    const toml::node* keys = client.get(name);
    if (keys == nullptr) return;
    for (const auto& [key, node] : table(name, *keys)) {
      if (key == "delay_ms") {
        link.delay = milliseconds("delay_ms", node);
      } else if (!read_link(key.str(), node, link)) {
        complain(node, fmt::format("unknown key '{}' in a client's {} link", key.str(), name));
      }
    }
  }

  bool read_link(std::string_view key, const toml::node& node, LinkConditions& link) {
    if (key == "jitter_ms") {
      link.jitter = milliseconds(key, node);
    } else if (key == "loss_percent") {
      link.loss = percent(key, node);
    } else if (key == "burst_percent") {
      link.burst_chance = percent(key, node);
    } else if (key == "burst_length") {
      link.burst_length = number(key, node, 1, 1000);
    } else if (key == "duplicate_percent") {
      link.duplicate = percent(key, node);
    } else if (key == "reorder_percent") {
      link.reorder_chance = percent(key, node);
    } else if (key == "reorder_ms") {
      link.reorder_delay = milliseconds(key, node);
    } else if (key == "bytes_per_second") {
      link.bytes_per_second = number(key, node, 100, 1e10);
    } else if (key == "outages") {
      link.outages = stretches<Outage>(key, node);
    } else {
      return false;
    }
    return true;
  }

  template <class Stretch>
  std::vector<Stretch> stretches(std::string_view key, const toml::node& node) {
    std::vector<Stretch> all;
    for (const toml::node& item : list(key, node)) {
      const toml::table& keys = table(key, item);
      if (keys.size() != 2 || !keys.contains("at_s") || !keys.contains("length_ms")) {
        complain(item, fmt::format("each of {} is written {{ at_s = 5, length_ms = 300 }}", key));
        break;
      }
      all.push_back({seconds("at_s", *keys.get("at_s")), milliseconds("length_ms", *keys.get("length_ms"))});
    }
    std::ranges::sort(all, {}, &Stretch::start);
    return all;
  }

  Cheat cheat(const toml::node& node) {
    constexpr std::array<std::string_view, 4> names{"none", "backdate_shots", "freeze_view", "fast_clock"};
    const auto* name = std::ranges::find(names, node.value_or(std::string_view{}));
    if (name != names.end()) return static_cast<Cheat>(name - names.begin());
    complain(node, fmt::format("cheat must be one of {}", fmt::join(names, ", ")));
    return Cheat::none;
  }

  Scenario::Option option(std::string_view key, const toml::node& node) {
    Scenario::Option option{std::string(key), {}, static_cast<int>(node.source().begin.line)};
    if (const auto* text = node.as_string()) {
      option.value = text->get();
    } else if (const auto* flag = node.as_boolean()) {
      option.value = flag->get() ? "true" : "false";
    } else if (node.is_number()) {
      option.value = fmt::format("{}", node.value_or(0.0));
    } else {
      complain(
          node,
          fmt::format("'{}' is not a key of the lab's, so it must be a string, a number or a boolean", key));
    }
    return option;
  }

  double number(std::string_view key, const toml::node& node, double least, double most) {
    const std::optional<double> value = node.is_number() ? node.value<double>() : std::nullopt;
    if (value && *value >= least && *value <= most) return *value;
    complain(node, fmt::format("{} must be a number from {} to {}", key, least, most));
    return least;
  }

  std::int64_t whole(std::string_view key, const toml::node& node, std::int64_t least, std::int64_t most) {
    const std::int64_t value = node.is_integer() ? node.value_or(least) : least - 1;
    if (value >= least && value <= most) return value;
    complain(node, fmt::format("{} must be a whole number from {} to {}", key, least, most));
    return least;
  }

  Duration seconds(std::string_view key, const toml::node& node) {
    return from_seconds(number(key, node, 0, max_seconds));
  }
  Duration milliseconds(std::string_view key, const toml::node& node) {
    return from_seconds(number(key, node, 0, 60'000) / 1e3);
  }
  double percent(std::string_view key, const toml::node& node) { return number(key, node, 0, 100) / 100; }

  const toml::table& table(std::string_view key, const toml::node& node) {
    if (node.is_table()) return *node.as_table();
    complain(node, fmt::format("{} must hold a table of keys", key));
    return no_table_;
  }

  const toml::array& list(std::string_view key, const toml::node& node) {
    if (node.is_array()) return *node.as_array();
    complain(node, fmt::format("{0} must be a list of tables, as [[{0}]] or {0} = [{{ ... }}] makes", key));
    return no_list_;
  }

  void complain(const toml::node& where, std::string_view cause) {
    if (!error_) error_ = Error{fmt::format("{}:{}: {}", file_name_, where.source().begin.line, cause)};
  }

  std::string_view file_name_;
  std::optional<Error> error_;
  toml::table no_table_;
  toml::array no_list_;
};

}  // namespace

Result<Scenario> parse_scenario(std::string_view text, std::string_view file_name) {
  try {
    return ScenarioReader(file_name).read(toml::parse(text));
  } catch (const toml::parse_error& error) {
    return fail(fmt::format("{}:{}: {}", file_name, error.source().begin.line, error.description()));
  }
}

}  // namespace tb

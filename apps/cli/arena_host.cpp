#include "cli/arena_host.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "cli/file_names.hpp"
#include "cli/heap.hpp"

namespace cli {
namespace {

/// Only files that are named as maps, since the error for any other could repeat what is in it.
std::optional<std::string> path_of_map(const tb::Console& console, const std::string& name) {
  if (arena::are_same_name(name, arena::builtin_map_name)) return name;
  const std::string path = console.locate(name);
  for (const std::string& candidate : {path, path + ".map", path + ".wad", path + ".glb", path + ".gltf"}) {
    std::error_code ignored;
    if (is_named_as_a_map(candidate) && std::filesystem::is_regular_file(candidate, ignored))
      return candidate;
  }
  return std::nullopt;
}

std::string game_type_of(const arena::Rules& rules) {
  if (rules.mode == arena::Mode::practice) return "practice";
  return rules.teams ? "teams" : "deathmatch";
}

}  // namespace

ArenaHost::ArenaHost(int bots)
    : bot_count_(bots), levels_(bots > 0 ? arena::Navigation::with : arena::Navigation::without) {}

tb::Result<> ArenaHost::create(tb::HostConfig config) {
  config.game = hooks();
  return tb::Host::create(settings_, std::move(config)).map([this](tb::Host&& host) {
    host_ = std::make_unique<tb::Host>(std::move(host));
    tb::Settings& table = host_->console().settings();
    settings_.add_arena_settings(table);
    table.traits("map_rotation").changed = [this] { return read_rotation(); };
  });
}

tb::HostedGame ArenaHost::hooks() {
  tb::HostedGame game{.local_clients_are_bots = true};
  game.change_map = [this](const std::string& name, const std::string& level) {
    return find_map(name, level).and_then([this](const arena::MapFile& file) { return change_map(file); });
  };
  game.say = [this](const std::string& text) { arena_->say(host_->server(), text); };
  game.describe = [this](tb::ServerFacts& facts) {
    facts.map = arena_->map_name();
    facts.game_type = game_type_of(arena_->level()->rules);
  };
  game.describe_player = [this](tb::ClientId client, tb::ServerFacts::Player& player) {
    const arena::Standing* standing = arena_->standing(client);
    if (standing == nullptr) return;
    player.name = standing->name.view();
    player.score = standing->frags;
  };
  return game;
}

tb::Result<> ArenaHost::start(const arena::MapFile& map, std::uint64_t seed, ShotLog& shots) {
  if (bot_count_ > settings_.max_players)
    return tb::fail(fmt::format("--bots: {} do not fit in {} seats", bot_count_, settings_.max_players));
  arena::MapFile first = map_.value_or(rotation_.empty() ? arena::MapFile{} : rotation_.front());
  if (!map.path.empty()) first = map;
  if (!map.level.empty()) first.level = map.level;
  const tb::Result<arena::PreparedLevel> prepared =
      arena::prepare_level(settings_.rules, first, levels_.navigation());
  if (!prepared) return tb::fail(prepared.error());
  std::vector<arena::MapFile> others = rotation_;
  std::erase(others, first);
  const tb::Result<std::vector<arena::MapWarnings>> checked = arena::check_maps(others);
  if (!checked) return tb::fail("map_rotation: " + checked.error().message);
  levels_.keep(*prepared);

  arena_ = std::make_unique<arena::Arena>(
      levels_, arena::Arena::ServerOptions{
                   .seed = seed,
                   .shots = shots.sink(),
                   .rotation = rotation_,
                   .log = [this](arena::LogTopic topic, std::string_view line) { log(topic, line); }});
  arena_->warn_once(arena::warnings_of(*prepared->level));
  for (const arena::MapWarnings& warnings : *checked) arena_->warn_once(warnings);
  tb::Result<> started = host_->start(*arena_, prepared->blob);
  bots_ = std::make_unique<LocalBots>(levels_, seed, shots.uncounted_sink());
  for (int i = 0; started && i < bot_count_; ++i) started = bots_->add();
  follow_rules();
  return started;
}

void ArenaHost::tick() {
  bots_->run_frame(host_->tick(), host_->server());
  finish_rotation_change();
  const bool was_preparing = arena_->is_preparing_a_map();
  arena_->advance(host_->server());
  // Reading a map frees much, even if it is refused, and so does leaving one.
  const bool has_read_a_map = was_preparing && !arena_->is_preparing_a_map();
  const bool has_left_a_map = oldest_level_.expired();
  if (has_read_a_map || has_left_a_map) give_back_free_pages();
  if (has_left_a_map) oldest_level_ = arena_->level();
}

tb::Result<arena::MapFile> ArenaHost::find_map(const std::string& name, const std::string& level) {
  const tb::Console& console = host_->console();
  if (const std::optional<std::string> path = path_of_map(console, name)) return arena::MapFile{*path, level};
  if (const std::size_t colon = name.rfind(':'); level.empty() && colon != std::string::npos) {
    if (const std::optional<std::string> path = path_of_map(console, name.substr(0, colon)))
      return arena::MapFile{*path, name.substr(colon + 1)};
  }
  return tb::fail(fmt::format("there is no .map, .wad, .glb or .gltf file {}, and the built-in map is {}",
                              tb::quote(console.locate(name)), arena::builtin_map_name));
}

tb::Result<> ArenaHost::change_map(const arena::MapFile& file) {
  if (arena_) return arena_->change_map(file);
  map_ = file;
  return {};
}

tb::Result<> ArenaHost::read_rotation() {
  std::vector<arena::MapFile> rotation;
  for (std::string_view rest = settings_.map_rotation; !rest.empty();) {
    const std::string word(rest.substr(0, rest.find_first_of(" ,")));
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    if (word.empty()) continue;
    const tb::Result<arena::MapFile> file = find_map(word, "");
    if (!file) return tb::fail("map_rotation: " + file.error().message);
    rotation.push_back(*file);
  }
  if (arena_) {
    // The console runs no other line until it has the answer, so there is one change at a time.
    rotation_change_ = {rotation, std::async(std::launch::async, arena::check_maps, rotation)};
    host_->console().answer_after(rotation_change_->answer.get_future());
  } else {
    rotation_ = std::move(rotation);
    rotation_text_ = settings_.map_rotation;
  }
  return {};
}

void ArenaHost::finish_rotation_change() {
  if (!rotation_change_ ||
      rotation_change_->checked.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return;
  if (const tb::Result<std::vector<arena::MapWarnings>> checked = rotation_change_->checked.get()) {
    for (const arena::MapWarnings& warnings : *checked) arena_->warn_once(warnings);
    rotation_ = std::move(rotation_change_->maps);
    rotation_text_ = settings_.map_rotation;
    arena_->set_rotation(rotation_);
    rotation_change_->answer.set_value({});
  } else {
    settings_.map_rotation = rotation_text_;
    rotation_change_->answer.set_value(tb::fail("map_rotation stays as it was: " + checked.error().message));
  }
  rotation_change_.reset();
  give_back_free_pages();
}

void ArenaHost::follow_rules() {
  tb::Settings of_rules;
  settings_.rules.add_to(of_rules);
  for (const tb::Settings::Description& rule : of_rules.list()) {
    host_->console().settings().traits(rule.name).changed = [this, name = rule.name] {
      const std::vector<std::string> waiting = arena_->apply(host_->server(), settings_.rules);
      const bool waits = std::ranges::find(waiting, name) != waiting.end();
      host_->console().settings().traits(name).effect =
          waits ? tb::Settings::Effect::next_map : tb::Settings::Effect::at_once;
      return tb::Result<>{};
    };
  }
}

void ArenaHost::log(arena::LogTopic topic, std::string_view line) {
  tb::LogRecord record{"match", {{"text", std::string(line)}}};
  if (topic == arena::LogTopic::chat) record.message = "chat";
  if (topic == arena::LogTopic::kill) record.message = "kill";
  if (topic == arena::LogTopic::warning) record.level = tb::LogLevel::warning;
  host_->log(record);
}

}  // namespace cli

#include "window/home.hpp"

#include <SDL.h>

#include <filesystem>
#include <tickback/udp.hpp>

namespace window {
namespace {

tb::Result<tb::StateFolder> open_state_folder(const std::string& given) {
  if (!given.empty()) {
    // A slip in its name must not pass for a new player, who has no filters and knows no server.
    if (std::error_code ignored; !std::filesystem::is_directory(given, ignored))
      return tb::fail(given + ": there is no such state folder; to start a new one, make it with mkdir");
    return tb::StateFolder::open(given);
  }
  char* found = SDL_GetPrefPath("tickback", "arena");
  if (found == nullptr)
    return tb::fail(std::string("no state folder: ") + SDL_GetError(), tb::Error::Kind::system);
  std::string path = found;
  SDL_free(found);
  path.pop_back();  // a slash
  return tb::StateFolder::open(path);
}

}  // namespace

tb::Result<Home> Home::open(const Options& options) {
  Home home;
  home.name_given_ = options.name;
  if (options.name.size() > 32) return tb::fail("--name: a name has at most 32 bytes");
  if (!options.key.empty()) {
    const tb::Result<tb::SecretKey> key = tb::load_key(options.key);
    if (!key) return tb::fail(key.error());
    home.key_ = *key;
  }
  if (!options.ticket.empty()) {
    const tb::Result<std::vector<std::uint8_t>> ticket = tb::load_ticket(options.ticket);
    if (!ticket) return tb::fail(ticket.error());
    home.ticket_ = *ticket;
  }
  const tb::Result<std::string> password = options.password.read("TICKBACK_PASSWORD");
  if (!password) return tb::fail(password.error());
  if (!options.server.empty()) home.passwords[options.server] = *password;
  return home.read_folder(options).map([&] { return std::move(home); });
}

tb::Result<> Home::read_folder(const Options& options) {
  tb::Result<tb::StateFolder> folder = open_state_folder(options.state_dir);
  if (!folder && !options.state_dir.empty()) return tb::fail(folder.error());
  if (!folder) {
    warnings.push_back(folder.error().message + "; nothing will be saved");
    return {};
  }
  if (const tb::Result<bool> read = folder->refresh(filters); !read) return tb::fail(read.error());
  tb::Result<tb::KnownServers> known = tb::KnownServers::open(*folder);
  if (!known) return tb::fail(known.error());
  known_servers = std::move(*known);
  folder_ = *folder;
  if (!key_) {
    const tb::Result<tb::SecretKey> key = folder->key("player");
    if (!key && key.error().kind == tb::Error::Kind::bad_input) return tb::fail(key.error());
    if (key) key_ = *key;
    if (!key) warnings.push_back(key.error().message + "; playing under a new identity");
  }
  const std::string path = folder->path() + "/settings.txt";
  if (const tb::Result<Preferences> loaded = Preferences::load(path)) {
    preferences = saved_ = *loaded;
    settings_path_ = path;
  } else {
    warnings.push_back(loaded.error().message + "; using the defaults, and saving none until it is mended");
  }
  return {};
}

tb::Result<> Home::save_preferences() {
  if (settings_path_.empty() || preferences == saved_) return {};
  return preferences.save(settings_path_).map([&] { saved_ = preferences; });
}

tb::Result<std::vector<tb::Address>> Home::addresses_of(const std::string& server) const {
  tb::Result<std::vector<tb::Address>> addresses = tb::resolve_all(server);
  if (!addresses) return addresses;
  if (addresses->front().port == 0) return tb::fail(server + ": no server listens on port 0");
  std::erase_if(*addresses,
                [&](const tb::Address& one) { return !filters.servers.accepts(one, tb::wall_now()); });
  if (addresses->empty()) return tb::fail(server + ": your filters reject this server");
  return addresses;
}

std::vector<tb::Address> Home::master_for(const tb::Address& server) const {
  if (preferences.master.empty() || tb::is_loopback(server)) return {};
  return addresses_of(preferences.master).value_or(std::vector<tb::Address>{});
}

tb::Result<tb::ClientConfig> Home::config_for(const std::string& server, const std::string& pinned_key) {
  tb::ClientConfig config{.key = key_,
                          .name = tb::PlayerName(name_given_.empty() ? preferences.name : name_given_),
                          .credentials = ticket_};
  if (const auto known = passwords.find(server); known != passwords.end()) config.password = known->second;
  if (!pinned_key.empty()) {
    const tb::Result<tb::PublicKey> pinned = tb::PublicKey::parse(pinned_key);
    if (!pinned) return tb::fail("the server's key: " + pinned.error().message);
    config.server_key = *pinned;
  }
  config.trusts = [this, server, is_pinned = !pinned_key.empty()](const tb::PublicKey& key) {
    return trusts(server, key, is_pinned);
  };
  if (folder_) {
    config.find_level = std::bind_front(&tb::StateFolder::find_level, *folder_);
    config.keep_level = std::bind_front(&tb::StateFolder::keep_level, *folder_);
  }
  // Another window may have met this server since this one started.
  return known_servers.refresh().map([&] { return config; });
}

bool Home::trusts(const std::string& server, const tb::PublicKey& key, bool is_pinned) {
  if (!filters.servers.accepts(key, tb::wall_now())) return false;
  const tb::Result<> checked =
      is_pinned ? known_servers.accept(server, key) : known_servers.check(server, key);
  if (checked) return true;
  if (const std::optional<tb::PublicKey> remembered = known_servers.key_of(server))
    key_change_ = {server, *remembered, key, checked.error().message};
  return false;
}

}  // namespace window

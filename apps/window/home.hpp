#pragma once

#include <map>
#include <tickback/known_servers.hpp>
#include <tickback/state_folder.hpp>
#include <utility>

#include "window/key_change.hpp"
#include "window/options.hpp"

namespace window {

/// What a player keeps between runs: settings, a key, the keys of servers, and the servers that they refuse.
class Home {
 public:
  /// A bad key, ticket, filter or list of known servers fails it. Bad settings, or a folder that cannot be
  /// written to, only add to `warnings`.
  [[nodiscard]] static tb::Result<Home> open(const Options& options);

  /// Does nothing if they are as they were, or if the file could not be read, which then stays as it is.
  [[nodiscard]] tb::Result<> save_preferences();
  /// Those that the filters accept. Fails if there is none.
  [[nodiscard]] tb::Result<std::vector<tb::Address>> addresses_of(const std::string& server) const;
  /// The addresses of the chosen master, for reaching that server if it is behind NAT. There may be none.
  [[nodiscard]] std::vector<tb::Address> master_for(const tb::Address& server) const;
  /// A `pinned_key`, in hexadecimal, takes the place of the remembered one once the server has proved it. The
  /// result must not outlive this.
  [[nodiscard]] tb::Result<tb::ClientConfig> config_for(const std::string& server,
                                                        const std::string& pinned_key);
  /// If that is why a client has just refused its server.
  [[nodiscard]] std::optional<KeyChange> take_key_change() {
    return std::exchange(key_change_, std::nullopt);
  }

  Preferences preferences;
  tb::Filters filters;
  tb::KnownServers known_servers;
  std::vector<std::string> warnings;
  /// By HOST:PORT, so that no server is sent another's. They are never saved.
  std::map<std::string, std::string> passwords;

 private:
  [[nodiscard]] tb::Result<> read_folder(const Options& options);
  [[nodiscard]] bool trusts(const std::string& server, const tb::PublicKey& key, bool is_pinned);

  std::optional<tb::StateFolder> folder_;
  std::string settings_path_;  ///< Empty if nothing is to be saved.
  Preferences saved_;
  std::string name_given_;
  std::optional<tb::SecretKey> key_;
  std::vector<std::uint8_t> ticket_;
  std::optional<KeyChange> key_change_;
};

}  // namespace window

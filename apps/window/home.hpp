#pragma once

#include <tickback/state_folder.hpp>

#include "window/options.hpp"

namespace window {

/// What a player keeps between runs: settings, a key, and the servers that they refuse.
class Home {
 public:
  /// A bad key, ticket or filter fails it. Bad settings, or a folder that cannot be written to, only add to
  /// `warnings`.
  [[nodiscard]] static tb::Result<Home> open(const Options& options);

  /// Does nothing if they are as they were, or if the file could not be read, which then stays as it is.
  [[nodiscard]] tb::Result<> save_preferences();
  /// Fails for an address that the filters reject. The result must not outlive this.
  [[nodiscard]] tb::Result<tb::ClientConfig> config_for(const std::string& server) const;

  Preferences preferences;
  tb::Filters filters;
  std::vector<std::string> warnings;

 private:
  [[nodiscard]] tb::Result<> read_folder(const Options& options);

  std::string settings_path_;  ///< Empty if nothing is to be saved.
  Preferences saved_;
  std::string name_given_;
  std::optional<tb::SecretKey> key_;
  std::vector<std::uint8_t> ticket_;
};

}  // namespace window

#pragma once

#include <map>

#include "window/buttons.hpp"
#include "window/key_change.hpp"
#include "window/preferences.hpp"
#include "window/ui/server_list.hpp"

namespace window {

/// Edits the preferences and the passwords. All else that it does, it asks for as a console command.
class Menu {
 public:
  struct Situation {
    bool in_match = false;
    bool is_live = false;
    bool teams = false;
    std::string_view trouble;  ///< Why the last match ended, or the next could not begin.
  };

  /// The arguments of `connect`. The key may be empty.
  struct Destination {
    std::string server, key;
  };

  /// All must outlive it.
  Menu(Preferences& preferences, const tb::Filter& servers, std::map<std::string, std::string>& passwords)
      : preferences_(preferences), passwords_(passwords), servers_(servers) {}

  /// Turns to the list of servers.
  void browse();
  /// Shows only the question whether to accept that key, until the player answers or it is withdrawn.
  void ask_about(std::optional<KeyChange> change);
  /// Shows only a field for that server's password, until the player answers or it is withdrawn.
  void ask_for_password(std::optional<Destination> destination);
  /// True if it was waiting for a key to bind, and so has used this one. Escape binds none.
  bool offer(Button button);
  /// Returns the command that was chosen, if any.
  [[nodiscard]] std::string draw(const Situation& situation);

 private:
  [[nodiscard]] std::string draw_pages(const Situation& situation);
  [[nodiscard]] std::string draw_key_change(const KeyChange& change);
  [[nodiscard]] std::string draw_password(const Destination& destination, std::string_view trouble);
  [[nodiscard]] std::string draw_play(const Situation& situation);
  void draw_settings();
  void draw_keys();

  Preferences& preferences_;
  std::map<std::string, std::string>& passwords_;
  ServerList servers_;
  std::string address_;
  std::optional<Action> binding_;
  std::optional<KeyChange> key_change_;
  std::optional<Destination> locked_;  ///< The server whose password is being asked for.
  std::string password_;
  double asked_at_ = 0;  ///< In seconds of Dear ImGui's clock.
  bool turn_to_servers_ = false;
};

}  // namespace window

#pragma once

#include <tickback/console.hpp>

#include "window/home.hpp"
#include "window/live.hpp"
#include "window/local_server.hpp"
#include "window/theatre.hpp"
#include "window/ui/menu.hpp"
#include "window/ui/prompt.hpp"

namespace window {

/// Runs the window until the player quits. Fails if what the command line asks for cannot begin.
[[nodiscard]] tb::Result<> run(const Options& options);

/// Routes events to whatever has the keyboard, and starts and ends matches.
class App {
 public:
  /// All must outlive it.
  App(const Options& options, Home& home, Display& display, Presenter& presenter);
  App(const App&) = delete;
  App& operator=(const App&) = delete;
  ~App();

  [[nodiscard]] tb::Result<> run();

 private:
  enum class Focus : std::uint8_t { game, panel, menu, chat, team_chat, console };

  // app.cpp
  [[nodiscard]] tb::Result<> begin();
  void run_frame(tb::Time now, tb::Duration elapsed);
  [[nodiscard]] tb::Result<> run_match(tb::Time now, tb::Duration elapsed);
  [[nodiscard]] tb::Result<> watch_local_server();
  void end_match(const tb::Error& cause);
  void handle(const SDL_Event& event);
  void handle_play(const SDL_Event& event);
  void handle_typing(const SDL_Event& event);
  [[nodiscard]] std::optional<Action> action_of(std::optional<Button> button) const;
  void act(Action action);
  void turn_to(Focus focus);
  void update_text_input() const;
  [[nodiscard]] bool has_pointer() const;
  void warn(const std::string& message);

  // commands.cpp
  void add_commands();
  void add_demo_commands();
  void submit(const std::string& line);
  void complete();
  [[nodiscard]] tb::Result<> connect(const std::string& server, const std::string& key);
  [[nodiscard]] tb::Result<> start_local();
  [[nodiscard]] tb::Result<> watch(const std::string& demo);
  void leave();
  /// Leaves the server, which takes a round trip. It waits half a second at most.
  void say_goodbye();
  template <class Message>
  [[nodiscard]] tb::Result<> send(const Message& message) {
    return live_ ? live_->send(message) : tb::fail("you are not in a match");
  }

  const Options& options_;
  Home& home_;
  Display& display_;
  Presenter& presenter_;
  Controls controls_{home_.preferences};
  Menu menu_{home_.preferences, home_.filters.servers, home_.passwords};
  Experiment experiment_;
  tb::Console console_;
  Journal journal_;
  Prompt chat_line_{160};
  Prompt console_line_{512};

  std::unique_ptr<LocalServer> local_server_;
  std::unique_ptr<Live> live_;
  std::unique_ptr<Theatre> theatre_;

  Focus focus_ = Focus::game;
  bool is_starting_ = true;  ///< Until the command line's match is under way, a failure ends the program.
  std::string trouble_;
  Menu::Destination destination_;  ///< Of the last `connect`.
  std::optional<tb::Result<>> outcome_;
};

}  // namespace window

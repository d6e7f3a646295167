#pragma once

#include "window/live.hpp"
#include "window/sound/mixer.hpp"

namespace web {

/// The arena's client in a page. It has the window's match, and leaves menus and typing to the page.
class Player {
 public:
  explicit Player(window::Renderer renderer);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;

  /// The window's settings for play, those of its network panel, `record_shots` and `describe_frames`.
  [[nodiscard]] tb::Settings& settings() { return settings_; }

  /// The keys are in hexadecimal. Any match that it was in is dropped.
  [[nodiscard]] tb::Result<> join(std::string_view name, std::string_view secret_key,
                                  std::string_view server_key, std::string_view password);
  void leave();
  /// A failure is shown among the news.
  template <class Message>
  void send(const Message& message) {
    if (const tb::Result<> sent = live_ ? live_->send(message) : tb::Result<>{}; !sent)
      announce(sent.error().message);
  }
  void announce(std::string_view text) { journal_.announce({}, {}, text, window::accent); }

  void receive(tb::Bytes datagram);
  void run_frame(window::Size pixels, bool with_panel, bool is_typing);
  /// For a hidden tab.
  void run_unseen();

  void press(window::Action action);
  [[nodiscard]] window::Controls& controls() { return controls_; }
  [[nodiscard]] window::Mixer& mixer() { return mixer_; }
  [[nodiscard]] window::Scenery& scenery() { return *scenery_; }

  /// Where the match stands, as JSON for the page's menus.
  [[nodiscard]] std::string status() const;
  /// The lines that `record_shots` has gathered.
  [[nodiscard]] const std::string& shot_log() const { return shot_log_; }
  /// With `describe_frames`, the last that was drawn, as JSON.
  [[nodiscard]] const std::string& last_frame() const { return last_frame_; }

 private:
  struct Arrival {
    tb::Time at;
    std::vector<std::uint8_t> datagram;
  };

  [[nodiscard]] window::Presenter::Platform platform();

  window::Preferences preferences_;
  window::Experiment experiment_;
  window::Controls controls_{preferences_};
  window::Journal journal_;
  window::Mixer mixer_;
  window::Size pixels_;
  std::shared_ptr<window::Scenery> scenery_ = std::make_shared<window::Scenery>();
  window::Presenter presenter_;
  tb::Settings settings_;

  std::unique_ptr<window::Live> live_;
  std::vector<Arrival> arrivals_;
  tb::Time last_frame_at_;

  bool records_shots_ = false, describes_frames_ = false;
  std::string shot_log_, last_frame_;
};

}  // namespace web

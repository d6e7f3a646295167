#include "web/player.hpp"

#include <fmt/core.h>

#include <tickback/udp.hpp>

#include "web/page.hpp"
#include "window/scene/frame_json.hpp"

namespace web {
namespace {

using window::Action;

/// A channel has one peer, so any address will do.
constexpr tb::Address server_address{.family = tb::Address::Family::ipv4, .port = 1};
/// A page that is frozen and then thawed gets all that it missed at once, and only the newest is of use.
constexpr std::size_t most_arrivals = 1024;
/// In bytes: about an hour of shooting.
constexpr std::size_t longest_shot_log = std::size_t{64} << 20;

/// page/arena.ts knows these by name.
std::string_view state_of(const window::Live* live, const window::Scenery& scenery) {
  if (live == nullptr || live->client().ended()) return "ended";
  return live->has_played() && scenery.mesh() != nullptr ? "playing" : "joining";
}

std::string as_json_text(std::string_view text) {
  std::string quoted;
  for (const char byte : arena::plain_text(text))
    quoted += byte == '"' || byte == '\\' ? std::string{'\\', byte} : std::string{byte};
  return '"' + quoted + '"';
}

}  // namespace

Player::Player(window::Renderer renderer) : presenter_(preferences_, std::move(renderer), platform()) {
  // In a browser Ctrl and W would close the tab, and F1 opens its help.
  preferences_.key(Action::crouch) = "C";
  preferences_.key(Action::net_panel) = "N";
  preferences_.add_play_settings_to(settings_);
  experiment_.add_to(settings_);
  settings_.add("record_shots", records_shots_, "Keeps each shot as the screen showed it");
  settings_.add("describe_frames", describes_frames_, "Keeps each frame's camera and players, for a script");
}

window::Presenter::Platform Player::platform() {
  window::Presenter::Platform platform;
  platform.pixels = [this] { return pixels_; };
  platform.prepare = [this](const std::shared_ptr<const arena::Level>& level) {
    page::prepare_scenery(level->source.data(), level->source.size());
    return scenery_ = std::make_shared<window::Scenery>();
  };
  platform.play = [this](std::span<const window::Cue> cues, const window::Camera& listener, float volume) {
    mixer_.listen_from(listener, volume);
    for (const window::Cue& cue : cues) mixer_.play(cue);
  };
  platform.log = [this](const window::Frame& frame, const window::Picture& picture) {
    if (describes_frames_) last_frame_ = frame.is_killcam ? "" : describe_as_json(frame, picture);
    return tb::Result<>{};
  };
  return platform;
}

tb::Result<> Player::join(std::string_view name, std::string_view secret_key, std::string_view server_key,
                          std::string_view password) {
  const tb::Result<tb::PublicKey> secret = tb::PublicKey::parse(secret_key);
  const tb::Result<tb::PublicKey> pinned = tb::PublicKey::parse(server_key);
  if (!secret || !pinned) return tb::fail("a key is 64 hexadecimal digits");

  window::Transport transport{server_address, {}, {}};
  transport.receive = [this](tb::Time /*now*/, tb::Endpoint& to) {
    for (const auto& [at, datagram] : arrivals_) to.receive(at, server_address, datagram);
    arrivals_.clear();
  };
  transport.send = [](std::span<const tb::Datagram> datagrams) {
    for (const tb::Datagram& datagram : datagrams) page::send_datagram(datagram.data.data(), datagram.size);
  };
  const tb::ClientConfig config{.server_key = *pinned,
                                .key = tb::SecretKey{secret->bytes},
                                .name = tb::PlayerName(name),
                                .password = std::string(password)};
  return window::Session::join(std::move(transport), config)
      .map([&](std::unique_ptr<window::Session>&& session) {
        session->game().on_shot = arena::recorder_for([this](const tb::ShotRecord& record) {
          if (records_shots_ && shot_log_.size() <= longest_shot_log)
            arena::append_as_json(record, shot_log_);
        });
        arrivals_.clear();
        live_ = std::make_unique<window::Live>(
            std::move(session), "the match",
            window::Live::Surroundings{presenter_, controls_, journal_, preferences_, experiment_});
      });
}

void Player::leave() {
  if (live_) live_->leave();
}

void Player::receive(tb::Bytes datagram) {
  if (arrivals_.size() == most_arrivals) arrivals_.erase(arrivals_.begin());
  arrivals_.push_back({tb::monotonic_now(), {datagram.begin(), datagram.end()}});
}

void Player::run_frame(window::Size pixels, bool with_panel, bool is_typing) {
  pixels_ = pixels;
  const tb::Time now = tb::monotonic_now();
  const tb::Duration elapsed = now - std::exchange(last_frame_at_, now);
  // The page learns from `status` that the match has ended, and why.
  if (!live_ || !live_->run_frame(now, elapsed, with_panel)) return presenter_.present_nothing();
  if (!with_panel)
    journal_.draw_news(window::Canvas(), is_typing ? std::optional<std::string>("") : std::nullopt);
}

void Player::run_unseen() {
  last_frame_at_ = tb::monotonic_now();
  if (live_) live_->run_unseen(last_frame_at_);
}

void Player::press(Action action) {
  if (live_) live_->press(action);
}

std::string Player::status() const {
  const std::string_view state = state_of(live_.get(), *scenery_);
  if (!live_) return fmt::format(R"({{"state":"{}"}})", state);
  const tb::Client& client = live_->client();
  if (const std::optional<tb::Disconnect>& end = client.ended()) {
    return fmt::format(R"({{"state":"{}","reason":"{}","detail":{}}})", state, to_string(end->reason),
                       as_json_text(end->detail));
  }
  const tb::ClientStats stats = client.stats();
  const std::optional<float> shot_error = live_->shot_error();
  return fmt::format(
      R"({{"state":"{}","teams":{},"maySwitch":{},"pingMs":{},"addedDelayMs":{},"shotError":{}}})", state,
      live_->scores().match().teams, client.may_switch(), tb::to_seconds(stats.link.round_trip) * 1000,
      tb::to_seconds(stats.added_delay()) * 1000, shot_error ? fmt::format("{}", *shot_error) : "null");
}

}  // namespace web

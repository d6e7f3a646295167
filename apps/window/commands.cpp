#include "window/app.hpp"

// What the console, and through it the menu, can ask for.

namespace window {
namespace {

using Arguments = tb::Console::Arguments;

Transport transport_of(tb::ClientSocket opened) {
  const auto socket = std::make_shared<tb::ClientSocket>(std::move(opened));
  return {socket->server(), std::bind_front(&tb::ClientSocket::receive, socket),
          std::bind_front(&tb::ClientSocket::send, socket)};
}

}  // namespace

void App::add_commands() {
  home_.preferences.add_to(console_.settings());
  experiment_.add_to(console_.settings());
  const auto add = [&](const char* name, const char* arguments, const char* help,
                       std::function<tb::Result<>(Arguments)> run) {
    console_.add({name, arguments, help, [run = std::move(run)](Arguments words) {
                    return run(words).map([] { return std::string(); });
                  }});
  };
  add("connect", "HOST:PORT [KEY]", "Joins a server; with a key, refuses any other and remembers that one",
      [this](Arguments words) { return connect(words[0], words.size() > 1 ? words[1] : ""); });
  add("local", "", "Starts a match against bots", [this](Arguments /*words*/) { return start_local(); });
  add("demo", "FILE", "Plays a recorded match", [this](Arguments words) { return watch(words[0]); });
  add("say", "TEXT...", "Chats with everyone", [this](Arguments words) {
    return send(arena::Say{arena::ChatText(words[0]), false});
  });
  add("say_team", "TEXT...", "Chats with your team", [this](Arguments words) {
    return send(arena::Say{arena::ChatText(words[0]), true});
  });
  add("side", "SIDE", "Joins free, red, blue or spectator", [this](Arguments words) {
    return side_named(words[0])
        .and_then([&](arena::Side side) { return send(arena::ChooseSide{side}); })
        .map([&] { turn_to(Focus::game); });
  });
  const auto add_plain = [&](const char* name, const char* help, const std::function<void()>& run) {
    add(name, "", help, [run](Arguments /*words*/) { return tb::Result<>{}.map(run); });
  };
  add_plain("resume", "Goes back to the match", [this] { turn_to(Focus::game); });
  add_plain("disconnect", "Leaves the match", [this] { leave(); });
  add_plain("quit", "Ends the program", [this] { outcome_.emplace(); });
}

void App::add_demo_commands() {
  const auto add = [&](const char* name, const char* argument, float most, const char* help,
                       void (*steer)(tb::Playback&, float)) {
    console_.add({name, argument, help, [this, name, most, steer](Arguments words) -> tb::Console::Output {
                    if (!theatre_) return tb::fail("no demo is playing");
                    float value = 0;
                    tb::Settings parser;
                    parser.add(name, value, 0, most, {});
                    if (const tb::Result<> parsed = parser.set(name, words[0]); !parsed)
                      return tb::fail(parsed.error());
                    steer(theatre_->playback(), value);
                    return {};
                  }});
  };
  add("seek", "SECONDS", 1e7F, "Goes to a time in the demo", [](tb::Playback& playback, float seconds) {
    playback.seek(std::min(tb::from_seconds(seconds), playback.length()));
  });
  add("speed", "TIMES", 64, "Sets the demo's speed",
      [](tb::Playback& playback, float times) { playback.set_speed(times); });
  add("follow", "SEAT", 2047, "Shows the demo as that player saw it",
      [](tb::Playback& playback, float seat) { playback.follow({static_cast<std::uint16_t>(seat)}); });
}

void App::submit(const std::string& line) {
  const bool queued = console_.push(line, "keyboard", [this](const tb::Console::Output& output) {
    if (output) return journal_.write(*output, ink);
    journal_.announce({}, {}, output.error().message, alarm);
    if (focus_ == Focus::menu) trouble_ = output.error().message;
  });
  if (!queued) journal_.write("too many commands are waiting", alarm);
}

void App::complete() {
  const std::string& typed = console_line_.text();
  const std::size_t word = typed.rfind(' ') + 1;
  const std::vector<std::string> names = console_.complete(std::string_view(typed).substr(word));
  if (names.empty()) return;
  // They are sorted, so what the first and last share, all share.
  const std::string shared(names.front().begin(), std::ranges::mismatch(names.front(), names.back()).in1);
  console_line_.replace(typed.substr(0, word) + shared + (names.size() == 1 ? " " : ""));
  std::string all;
  for (const std::string& name : names) all.append(name).append("   ");
  if (names.size() > 1) journal_.write(all);
}

tb::Result<> App::connect(const std::string& server, const std::string& key) {
  const tb::Result<std::vector<tb::Address>> addresses = home_.addresses_of(server);
  if (!addresses) return tb::fail(addresses.error());
  const tb::Result<tb::ClientConfig> config = home_.config_for(server, key);
  if (!config) return tb::fail(config.error());
  tb::Result<tb::ClientSocket> socket =
      tb::ClientSocket::open_with_master(*addresses, home_.master_for(addresses->front()));
  if (!socket) return tb::fail(socket.error());
  return Session::join(transport_of(std::move(*socket)), *config)
      .map([&](std::unique_ptr<Session>&& session) {
        leave();
        trouble_.clear();
        destination_ = {server, key};
        live_ = std::make_unique<Live>(
            std::move(session), arena::plain_text(server),
            Live::Surroundings{presenter_, controls_, journal_, home_.preferences, experiment_});
        turn_to(Focus::game);
      });
}

tb::Result<> App::start_local() {
  leave();
  return LocalServer::start(options_.server_flags).map([&](std::unique_ptr<LocalServer>&& server) {
    local_server_ = std::move(server);
    turn_to(Focus::game);
  });
}

tb::Result<> App::watch(const std::string& demo) {
  return Theatre::open(demo, presenter_, journal_).map([&](std::unique_ptr<Theatre>&& theatre) {
    leave();
    trouble_.clear();
    theatre_ = std::move(theatre);
    turn_to(Focus::game);
  });
}

void App::say_goodbye() {
  using namespace std::chrono_literals;
  if (!live_) return;
  live_->leave();
  const tb::Time give_up_at = tb::monotonic_now() + 500ms;
  while (!live_->client().ended() && tb::monotonic_now() < give_up_at) {
    tb::sleep_until(tb::monotonic_now() + 4ms);
    live_->run_unseen(tb::monotonic_now());
  }
}

void App::leave() {
  say_goodbye();
  live_.reset();
  theatre_.reset();
  local_server_.reset();
  menu_.ask_about(std::nullopt);
  menu_.ask_for_password(std::nullopt);
  turn_to(Focus::menu);
}

}  // namespace window

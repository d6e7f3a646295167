#include "window/app.hpp"

#include <SDL.h>
#include <backends/imgui_impl_sdl.h>

#include "window/frame_log.hpp"
#include "window/sound/speaker.hpp"
#include "window/ui/net_panel.hpp"

namespace window {
namespace {

std::shared_ptr<const Scenery> prepare_on_a_thread(const std::shared_ptr<const arena::Level>& level) {
  return std::make_shared<ThreadedScenery>(std::shared_ptr<const tb::Map>(level, &level->map),
                                           level->sectors != nullptr);
}

bool is_refused_for_password(const tb::Client& client) {
  const std::optional<tb::Disconnect>& end = client.ended();
  return end && end->reason == tb::Disconnect::Reason::refused &&
         end->detail.find("password") != std::string::npos;
}

}  // namespace

tb::Result<> run(const Options& options) {
  tb::Result<Home> home = Home::open(options);
  if (!home) return tb::fail(home.error());
  const tb::Result<std::unique_ptr<Display>> display = Display::open(options.size, home->preferences);
  if (!display) return tb::fail(display.error());
  tb::Result<Renderer> renderer = Renderer::create((*display)->is_smooth());
  if (!renderer) return tb::fail(renderer.error());
  Presenter::Platform platform{[&] { return (*display)->pixels(); }, prepare_on_a_thread};
  if (!options.frame_log.empty()) {
    const tb::Result<FrameLog> log = FrameLog::create(options.frame_log);
    if (!log) return tb::fail(log.error());
    platform.log = std::bind_front(&FrameLog::write, *log);
  }
  const tb::Result<std::unique_ptr<Speaker>> speaker = Speaker::open();
  if (speaker) platform.play = std::bind_front(&Speaker::play, speaker->get());
  if (!speaker) home->warnings.push_back(speaker.error().message + "; playing without sound");
  Presenter presenter(home->preferences, std::move(*renderer), std::move(platform));
  return App(options, *home, **display, presenter).run();
}

App::App(const Options& options, Home& home, Display& display, Presenter& presenter)
    : options_(options), home_(home), display_(display), presenter_(presenter) {
  experiment_.impairment = options.impairment;
  add_commands();
  add_demo_commands();
  journal_.write("`help` lists the commands, and `list` the settings. Tab completes.");
  for (const std::string& warning : home.warnings) warn(warning);
}

App::~App() { say_goodbye(); }

tb::Result<> App::run() {
  if (tb::Result<> begun = begin(); !begun) return begun;
  for (tb::Time last = tb::monotonic_now();;) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) handle(event);
    console_.run_queued();
    if (outcome_) return outcome_->and_then([&] { return home_.save_preferences(); });
    const tb::Time now = tb::monotonic_now();
    run_frame(now, now - std::exchange(last, now));
  }
}

tb::Result<> App::begin() {
  if (!options_.master.empty()) home_.preferences.master = options_.master;
  if (!options_.server.empty()) return connect(options_.server, options_.server_key);
  if (!options_.demo.empty()) return watch(options_.demo);
  if (options_.master.empty()) return start_local();
  menu_.browse();
  is_starting_ = false;
  turn_to(Focus::menu);
  return {};
}

void App::run_frame(tb::Time now, tb::Duration elapsed) {
  display_.begin_frame(home_.preferences);
  if (const tb::Result<> ran = run_match(now, elapsed); !ran) end_match(ran.error());
  if (const std::optional<tb::Error> failure = home_.known_servers.take_save_failure())
    warn(failure->message + "; the server's key is remembered only until you quit");
  if (const std::optional<tb::Error> trouble = presenter_.take_trouble()) warn(trouble->message);

  const Canvas canvas;
  if (focus_ == Focus::console) {
    journal_.draw_console(canvas, console_line_.text());
  } else if (focus_ == Focus::menu) {
    const std::string command =
        menu_.draw({live_ || theatre_, live_ != nullptr, live_ && live_->scores().match().teams, trouble_});
    if (!command.empty()) submit(command);
  } else if (focus_ != Focus::panel) {
    const std::string prompt = (focus_ == Focus::chat ? "Say: " : "To the team: ") + chat_line_.text();
    journal_.draw_news(canvas, focus_ == Focus::game ? std::nullopt : std::optional(prompt));
  }
  update_text_input();
  display_.end_frame(home_.preferences);
}

void App::end_match(const tb::Error& cause) {
  const bool needs_password = live_ && !local_server_ && is_refused_for_password(live_->client());
  leave();
  if (std::optional<KeyChange> change = home_.take_key_change()) {
    is_starting_ = false;
    warn(change->message);
    menu_.ask_about(std::move(change));
  } else if (needs_password) {
    is_starting_ = false;
    warn(trouble_ = cause.message);
    menu_.ask_for_password(destination_);
  } else if (is_starting_) {
    outcome_ = tb::fail(cause);
  } else {
    warn(trouble_ = cause.message);
  }
}

tb::Result<> App::run_match(tb::Time now, tb::Duration elapsed) {
  if (theatre_) {
    const bool with_scores = controls_.holds(Action::scores);
    static_cast<void>(controls_.take_input(elapsed));
    return theatre_->run_frame(elapsed, with_scores, focus_ == Focus::game).map([&] {
      is_starting_ = false;
    });
  }
  tb::Result<> watched = watch_local_server();
  if (watched && live_) {
    is_starting_ = is_starting_ && !live_->has_played();
    tb::Result<> ran = live_->run_frame(now, elapsed, focus_ == Focus::panel);
    if (focus_ == Focus::panel && live_->has_played())
      draw_net_panel(experiment_, home_.preferences.net_graph, live_->client().may_switch(),
                     live_->shot_error());
    return ran;
  }
  presenter_.present_nothing();
  if (local_server_) draw_waiting(Canvas(), "Starting a server");
  return watched;
}

tb::Result<> App::watch_local_server() {
  if (!local_server_) return {};
  for (const std::string& line : local_server_->read_log()) journal_.write("server: " + line);
  if (const std::optional<tb::Error>& failure = local_server_->failure()) return tb::fail(*failure);
  const std::optional<std::string>& address = local_server_->address();
  if (live_ || !address) return {};
  // Connecting leaves any local server, but for one that is held here meanwhile.
  std::unique_ptr<LocalServer> held = std::move(local_server_);
  return connect(*address, {}).map([&] { local_server_ = std::move(held); });
}

void App::handle(const SDL_Event& event) {
  if (const std::optional<Action> action = action_of(button_released(event))) controls_.release(*action);
  if (event.type == SDL_QUIT) outcome_.emplace();
  const std::optional<Button> button = button_pressed(event);
  if (focus_ == Focus::menu && button && menu_.offer(*button)) return;
  if (has_pointer() || event.type == SDL_KEYUP || event.type == SDL_WINDOWEVENT)
    ImGui_ImplSDL2_ProcessEvent(&event);
  if (focus_ >= Focus::chat) return handle_typing(event);
  handle_play(event);
}

void App::handle_play(const SDL_Event& event) {
  if (event.type == SDL_MOUSEMOTION && focus_ == Focus::game)
    controls_.turn(static_cast<float>(event.motion.xrel), static_cast<float>(event.motion.yrel));
  const std::optional<Button> button = button_pressed(event);
  if (!button) return;
  if (button == Button{SDL_SCANCODE_ESCAPE})
    return turn_to(focus_ == Focus::game ? Focus::menu : Focus::game);
  if (theatre_ && focus_ == Focus::game && theatre_->press(*button)) return;
  const std::optional<Action> action = action_of(button);
  if (!action || (focus_ != Focus::game && (event.type != SDL_KEYDOWN || ImGui::GetIO().WantTextInput)))
    return;
  if (focus_ != Focus::menu || action == Action::console) act(*action);
}

std::optional<Action> App::action_of(std::optional<Button> button) const {
  for (std::size_t i = 0; button && i < actions.size(); ++i) {
    if (button_named(home_.preferences.keys[i]) == button) return static_cast<Action>(i);
  }
  return std::nullopt;
}

void App::act(Action action) {
  if (!live_ && action != Action::console && action != Action::scores) return;
  switch (action) {
    case Action::chat: return turn_to(Focus::chat);
    case Action::team_chat: return turn_to(Focus::team_chat);
    case Action::console: return turn_to(Focus::console);
    case Action::net_panel: return turn_to(focus_ == Focus::panel ? Focus::game : Focus::panel);
    default: live_ ? live_->press(action) : controls_.press(action);
  }
}

void App::handle_typing(const SDL_Event& event) {
  const bool in_console = focus_ == Focus::console;
  if (const std::optional<Button> button = button_pressed(event); button && in_console) {
    if (action_of(button) == Action::console) return turn_to(Focus::game);
    if (button == Button{SDL_SCANCODE_PAGEUP} || button == button_named("WheelUp")) journal_.scroll(6);
    if (button == Button{SDL_SCANCODE_PAGEDOWN} || button == button_named("WheelDown")) journal_.scroll(-6);
  }
  Prompt& prompt = in_console ? console_line_ : chat_line_;
  const Prompt::Outcome outcome = prompt.handle(event);
  if (outcome == Prompt::Outcome::wants_completion && in_console) complete();
  if (outcome != Prompt::Outcome::entered && outcome != Prompt::Outcome::abandoned) return;
  const std::string line = prompt.take();
  if (outcome == Prompt::Outcome::entered && in_console) {
    journal_.write("> " + line, accent);
    return submit(line);
  }
  if (outcome == Prompt::Outcome::entered && !line.empty())
    submit((focus_ == Focus::chat ? "say " : "say_team ") + tb::quote(line));
  turn_to(Focus::game);
}

void App::turn_to(Focus focus) {
  focus_ = focus == Focus::game && !live_ && !local_server_ && !theatre_ ? Focus::menu : focus;
  update_text_input();
  if (focus_ >= Focus::menu) controls_.release_all();
  Display::capture_mouse(!has_pointer());
  if (const tb::Result<> saved = home_.save_preferences(); !saved) warn(saved.error().message);
}

void App::update_text_input() const {
  Display::take_text(focus_ >= Focus::chat || (focus_ != Focus::game && ImGui::GetIO().WantTextInput));
}

bool App::has_pointer() const {
  return theatre_ || focus_ == Focus::panel || focus_ == Focus::menu || focus_ == Focus::console;
}

void App::warn(const std::string& message) {
  std::fprintf(stderr, "tickback-arena: %s\n", arena::plain_text(message).c_str());
  journal_.announce({}, {}, message, alarm);
}

}  // namespace window

#include "window/options.hpp"

#include <CLI/CLI.hpp>
#include <cstdio>
#include <span>
#include <string_view>

namespace window {
namespace {

/// Unlike CLI::Range, this refuses NaN.
CLI::Validator up_to(int most) {
  return {[most](const std::string& text) -> std::string {
            double value = 0;
            if (CLI::detail::lexical_cast(text, value) && value >= 0 && value <= most) return {};
            return "'" + text + "' is not a number from 0 to " + std::to_string(most);
          },
          ""};
}

Size size_from(const std::string& text) {
  Size size;
  char surplus = 0;
  if (std::sscanf(text.c_str(), "%5dx%5d%c", &size.width, &size.height, &surplus) != 2 || size.width < 320 ||
      size.height < 180 || std::max(size.width, size.height) > 16384)
    throw CLI::ValidationError("--size", "'" + text + "' is not a size from 320x180 to 16384x16384");
  return size;
}

}  // namespace

std::variant<Options, int> parse_options(int argc, char** argv) {
  Options options;
  CLI::App app{"Tickback's arena. With no argument it starts a local server with bots, and joins it.",
               "tickback-arena"};
  app.option_defaults()->take_last();
  app.set_version_flag("--version", "tickback-arena " TICKBACK_VERSION);
  const auto text = [&](const char* flag, const char* value_name, std::string& value, const char* help) {
    return app.add_option(flag, value, help)->type_name(value_name);
  };
  CLI::Option* server = text("server", "HOST:PORT", options.server, "A server to join");
  CLI::Option* master = text("--master", "HOST:PORT", options.master,
                             "Lists this master's servers, and reaches those behind NAT");
  CLI::Option* demo =
      text("--demo", "FILE", options.demo, "Plays a recorded match")->excludes(server, master);
  text("--server-key", "HEX", options.server_key,
       "Refuses a server with any other key; replaces a remembered one")
      ->needs(server);
  text("--password-file", "FILE", options.password.file,
       "Its first line is the server's password; by default that is TICKBACK_PASSWORD, or is asked for")
      ->needs(server);
  text("--password", "TEXT", options.password.text, "Other users of this machine can see it here")
      ->needs(server);
  text("--name", "NAME", options.name, "What others call you, this time");
  text("--key", "FILE", options.key, "Your identity; by default player.key in the state folder");
  text("--ticket", "FILE", options.ticket, "For a server that registers players");
  text("--state-dir", "DIR", options.state_dir,
       "An existing folder for settings, keys and filters; by default ~/.local/share/tickback/arena");
  text("--frame-log", "FILE", options.frame_log,
       "Writes the camera and the players of each frame, as JSON Lines");
  Impairment& link = options.impairment;
  app.add_option("--ping", link.ping_ms, "Adds to the round trip")->type_name("MS")->check(up_to(1000));
  app.add_option("--jitter", link.jitter_ms, "Either way, in each direction")
      ->type_name("MS")
      ->check(up_to(200));
  app.add_option("--loss", link.loss_percent, "In each direction")->type_name("PERCENT")->check(up_to(100));
  app.add_option_function<std::string>(
         "--size", [&](const std::string& size) { options.size = size_from(size); },
         "Of the window; by default 1280x720")
      ->type_name("WxH");

  constexpr std::array<std::array<const char*, 3>, 7> local_flags{
      {{"--bots", "N", "By default 4"},
       {"--map", "FILE", "A .map, a WAD or a glTF"},
       {"--level", "NAME", "In a WAD"},
       {"--movement", "MODEL", "quake, doom or blitz"},
       {"--rules", "RULES", "deathmatch or practice"},
       {"--record", "FILE", "Records a demo"},
       {"--set", "NAME=VALUE", "See `tickback settings`"}}};
  for (const auto& [flag, value_name, help] : local_flags) {
    app.add_option(flag)
        ->description(help)
        ->type_name(value_name)
        ->group("For a local game")
        ->take_all()
        ->excludes(server, demo);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    std::fprintf(stderr, "tickback-arena: %s (see --help)\n", error.what());
    return 2;
  }
  options.server_flags = {"--set=allow_switches=on", "--set=frag_limit=20"};
  if (app.count("--bots") == 0) options.server_flags.emplace_back("--bots=4");
  for (const auto& [flag, value_name, help] : local_flags) {
    std::span<const std::string> values = app[flag]->results();
    if (values.size() > 1 && std::string_view(flag) != "--set") values = values.last(1);
    for (const std::string& value : values) options.server_flags.push_back(flag + ("=" + value));
  }
  return options;
}

}  // namespace window

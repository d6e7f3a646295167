// What people write, and RCON. An input's first byte chooses one of its target's parsers.

#include <algorithm>
#include <tickback/console.hpp>
#include <tickback/files.hpp>
#include <tickback/scenario.hpp>
#include <tickback/state_folder.hpp>

#include "arena/level/level.hpp"
#include "base/ascii.hpp"
#include "files/motion.hpp"
#include "files/table.hpp"
#include "hosting/access/filter_file.hpp"
#include "hosting/console/quake_line.hpp"
#include "hosting/console/words.hpp"
#include "hosting/host/rcon_frames.hpp"
#include "target.hpp"

namespace tb::fuzz {
namespace {

const IssuerSecret issuer{{1}};
const SecretKey player_key{{2}};

struct ArenaConsole {
  ArenaConsole() {
    rules.add_to(console.settings());
    console.settings().add("hostname", hostname, 64, "");
    console.settings().add("rcon_password", password, 256, "");
    console.settings().traits("rcon_password").secret = true;
    console.settings().traits("hostname").aliases = {"sv_hostname"};
  }

  arena::Rules rules;
  std::string hostname, password;
  Console console;
};

/// Such a line is left out, so that no input can name a file of this machine.
bool runs_a_file(std::string_view line) {
  std::vector<console::Words> commands{console::split_words(line).value_or(console::Words{})};
  for (const bool in_comment : {false, true})
    std::ranges::copy(console::read_quake_line(line, {in_comment}).commands, std::back_inserter(commands));
  return std::ranges::any_of(commands, [](const console::Words& words) {
    return !words.empty() && lower_case(words[0]).starts_with("exec");
  });
}

bool is_safe_answer(const Console::Output& output) {
  require(std::ranges::none_of(to_bytes(output ? *output : output.error().message),
                               [](std::uint8_t byte) { return byte < ' ' && byte != '\n'; }),
          "a console's answer holds no control code");
  return output.has_value();
}

bool read_config(const std::string& text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (runs_a_file(line)) return false;
    require(console::split_words(quote(line)).value_or(std::vector<std::string>{}) ==
                std::vector{std::string(line)},
            "a quoted text reads back as one word");
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
  return is_safe_answer(ArenaConsole().console.exec(scratch_file(text)));
}

bool read_rcon(std::string received) {
  ArenaConsole server;
  bool ran = false;
  while (const auto frame = host::RconFrame::take(received).value_or(std::nullopt)) {
    std::string again = frame->encode();
    require(must(host::RconFrame::take(again)).value().body == frame->body, "a frame reads back");
    ran = !runs_a_file(frame->body) && is_safe_answer(server.console.run(frame->body));
  }
  return ran;
}

bool read_filters(const std::string& text) {
  static_cast<void>(parse_expiry(text, WallTime{1'900'000'000s}));
  const Result<Filters> filters =
      access::FilterFile::parse(text, "fuzz").and_then(&access::FilterFile::filters);
  if (!filters) return false;
  static_cast<void>(filters->clients.accepts(Address{Address::Family::ipv4, {192, 0, 2, 7}, 1}, {}));
  for (const FilterRule& rule : filters->clients.rules()) {
    const std::string line = access::FilterFile::blank() + "clients " + to_string(rule);
    require(access::FilterFile::parse(line, "fuzz").has_value(), "a rule reads back");
  }
  return true;
}

bool read_ticket(Bytes credentials) {
  if (const auto claims = inspect_ticket(credentials)) static_cast<void>(to_string(claims->expires));
  return check_ticket(credentials, player_key.public_key(), std::array{issuer.public_key()}, {}).has_value();
}

bool read_key_file(std::string_view bytes) {
  const std::string path = scratch_file(bytes);
  return load_key(path) || load_issuer_key(path) || load_ticket(path);
}

bool read_commands(const std::string& text) {
  using Kind = files::Column::Kind;
  const std::array<files::Column, 3> columns{
      {{"msec", Kind::real, 0, 1e4}, {"yaw_delta", Kind::whole}, {"jump", Kind::flag, 0, 1}}};
  return files::parse_table(text, "fuzz", columns).has_value();
}

bool read_any_text(std::string_view input) {
  const std::string bytes(input.substr(1));
  if (input[0] == 'r') return read_rcon(bytes);
  if (input[0] == 't') return read_ticket(to_bytes(bytes));
  if (input[0] == 'k') return read_key_file(bytes);
  const Result<std::string> text = files::as_text(bytes, "fuzz");
  switch (text ? input[0] : 0) {
    case 'c': return read_config(*text);
    case 'f': return read_filters(*text);
    case 'm': return files::parse_motion(*text, "fuzz").has_value();
    case 's': return parse_scenario(*text, "fuzz").has_value();
    case 'v': return read_commands(*text);
    default: return false;
  }
}

std::string as_utf16(std::string_view text) {
  std::string wide = "\xFF\xFE";
  for (const char letter : text) wide += {letter, '\0'};
  return wide;
}

/// A kept one would not do, as the stand-ins derive another public half.
std::string saved_key() {
  const std::string path = scratch_file("");
  std::filesystem::remove(path);
  must(save_key(path, player_key));
  return source_file(path);
}

Inputs text_seeds() {
  using host::RconFrame;
  const std::string config =
      "// A comment\nset hostname \"A \\\"b\\\" \\xC3\\xA9\"\ngravity 600 # less\nset own 1\n"
      "teams on\nmovement doom\nrcon_password x\nlist pass\nhelp gravity\nget rules\necho a b\n";
  const std::string quake_config =
      "seta sv_hostname \"^1Caf\xE9\"; set fraglimit 20 s;\n/* a\nb */ teamplay 2//c\nsets Path "
      "\"C:\\q3\\\"\n"
      "set d1 \"set rconpassword x; map q3dm1\" \"d\"\nalias a \"wait; vstr d1\nsv_privateClients 2\necho a; "
      "teams 0\n";
  const std::string motion =
      "time_ms,player,x,y,z,pitch,yaw,alive\n0,0,1,2,3,0,90,1\n0,1,5,5,5,0,0,1\n"
      "13,0,1.5,2,3,0,91,1\n13,1,900,5,5,0,0,0\n";
  const std::string kept = "tests/hosting/access/format-1/";
  return {"c" + config,
          "c" + as_utf16(config),
          "c" + quake_config,
          "r" + RconFrame{1, RconFrame::login, "secret"}.encode() +
              RconFrame{2, RconFrame::command, "gravity 600"}.encode(),
          "t" + to_text(must(issue_ticket(issuer, "ann", player_key.public_key(), WallTime{2'000'000'000s}))),
          "k" + saved_key(),
          "k" + source_file(kept + "issuer.key"),
          "k" + source_file(kept + "player.ticket"),
          "f" + source_file(kept + "filters.txt"),
          "m" + motion,
          "s" + source_file("examples/scenarios/rough_evening.toml"),
          "vmsec,yaw_delta,jump\n8,100,0\n13.5,-3,yes\n",
          "v\xEF\xBB\xBFRun 1\r\n\r\nJump;\"Yaw delta\";note;MSEC\r\ntrue;7;\"a;\"\"b\";12,5\r\n"};
}

template <char... Parsers>
Target target_of(std::string_view name) {
  static constexpr auto is_its_own = [](std::string_view input) {
    return (input.starts_with(Parsers) || ...);
  };
  return {name, [](std::string_view input) { return is_its_own(input) && read_any_text(input); },
          [] {
            Inputs seeds = text_seeds();
            std::erase_if(seeds, std::not_fn(is_its_own));
            return seeds;
          }};
}

}  // namespace

const Target config_target = target_of<'c', 'f', 's'>("config");
const Target table_target = target_of<'m', 'v'>("table");
const Target ticket_target = target_of<'t', 'k'>("ticket");
const Target rcon_target = target_of<'r'>("rcon");

}  // namespace tb::fuzz

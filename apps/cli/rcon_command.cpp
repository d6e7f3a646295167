#include <cstdio>
#include <tickback/console.hpp>
#include <tickback/rcon.hpp>
#include <tickback/udp.hpp>

#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "cli/standard_streams.hpp"

namespace cli {
namespace {

tb::Result<std::string> password_of(const RconOptions& options) {
  tb::Result<std::string> password = options.password.read("TICKBACK_RCON_PASSWORD");
  if (!password || !password->empty()) return password;
  return tb::fail("give the password with --password-file, TICKBACK_RCON_PASSWORD or --password");
}

/// One argument is the line itself. Of several, each is one word, whatever it holds.
std::string line_of(const std::vector<std::string>& words) {
  if (words.size() == 1) return words[0];
  std::string line;
  for (const std::string& word : words) {
    const bool is_plain = !word.empty() && word.find_first_of(" #/") == std::string::npos &&
                          tb::quote(word).size() == word.size() + 2;
    line.append(line.empty() ? "" : " ").append(is_plain ? word : tb::quote(word));
  }
  return line;
}

std::string printable_lines(std::string_view text) {
  std::string lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    lines += printable(line) + "\n";
  }
  return lines;
}

tb::Result<> run_remotely(tb::RconClient& client, const std::string& line) {
  constexpr std::string_view failure = "error: ";
  return client.run(line).and_then([&](const std::string& answer) -> tb::Result<> {
    if (answer.starts_with(failure)) return tb::fail(answer.substr(failure.size()), tb::Error::Kind::system);
    std::fputs(printable_lines(answer).c_str(), stdout);
    return flush_standard_output();
  });
}

tb::Result<> follow_log(tb::RconClient& client, const std::string& server) {
  catch_interrupts();
  if (tb::Result<> begun = client.follow(); !begun) return begun;
  log("following " + server);
  Listing out;
  for (std::string unfinished; !interrupted() && out.flush();) {
    const tb::Result<std::string> piece = client.read(std::chrono::milliseconds(200));
    if (!piece && client.closed()) {
      log(server + ": the server has gone");
      break;
    }
    if (!piece) return tb::fail(piece.error());
    unfinished += *piece;
    if (unfinished.ends_with('\n') || unfinished.size() >= 65536)
      out.print(printable_lines(std::exchange(unfinished, {})));
  }
  return out.finish();
}

}  // namespace

tb::Result<> run_rcon(const RconOptions& options) {
  if (options.words.empty() && !options.follow)
    return tb::fail("give a command, such as status, or --follow");
  const tb::Result<std::vector<tb::Address>> server = tb::resolve_all(options.server);
  if (!server) return tb::fail(server.error());
  tb::Result<tb::RconClient> client = password_of(options).and_then(
      [&](const std::string& password) { return tb::RconClient::connect(*server, password); });
  if (!client) return tb::fail(client.error());
  return (options.words.empty() ? tb::Result<>{} : run_remotely(*client, line_of(options.words)))
      .and_then([&] { return options.follow ? follow_log(*client, options.server) : tb::Result<>{}; });
}

}  // namespace cli

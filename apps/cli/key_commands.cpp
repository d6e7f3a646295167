#include <tickback/state_folder.hpp>

#include "cli/operations.hpp"

namespace cli {
namespace {

struct KeygenOptions {
  std::string file;
  bool issuer = false, show = false;
};

struct TicketOptions {
  std::string file, issuer_file, account, expires = "30d";
  std::optional<std::string> player;
  std::vector<std::string> trusted;
};

template <class Secret>
tb::Result<Secret> new_key(const std::string& path) {
  const Secret key = Secret::generate();
  return tb::save_key(path, key).map([&] { return key; });
}

tb::Result<> keygen(const KeygenOptions& options, Summary& summary) {
  const auto report = [&](const auto& key) { summary.add("public_key", key.public_key().hex()); };
  const std::string& path = options.file;
  if (options.issuer)
    return (options.show ? tb::load_issuer_key(path) : new_key<tb::IssuerSecret>(path)).map(report);
  return (options.show ? tb::load_key(path) : new_key<tb::SecretKey>(path)).map(report);
}

/// What `ticket` claims. It has the shape of a ticket, since it was issued or loaded.
tb::Ticket describe_ticket(tb::Bytes ticket, Summary& summary) {
  const tb::Ticket claims = tb::inspect_ticket(ticket).value();
  summary.add("account", std::string(claims.account.view()));
  summary.add("player", claims.player.hex());
  summary.add("expires", tb::to_string(claims.expires));
  summary.add("issuer", claims.issuer.hex());
  return claims;
}

tb::Result<> issue(const TicketOptions& options, Summary& summary) {
  const tb::Result<tb::PublicKey> player =
      from_flag("--player", tb::PublicKey::parse(options.player.value_or("")));
  if (!player) return tb::fail(player.error());
  const tb::Result<tb::WallTime> expires =
      from_flag("--expires", tb::parse_expiry(options.expires, tb::wall_now()));
  if (!expires) return tb::fail(expires.error());
  const tb::Result<tb::IssuerSecret> issuer = tb::load_issuer_key(options.issuer_file);
  if (!issuer) return tb::fail(issuer.error());
  const auto ticket = from_flag("--account", tb::issue_ticket(*issuer, options.account, *player, *expires));
  if (!ticket) return tb::fail(ticket.error());
  if (tb::Result<> saved = tb::save_ticket(options.file, *ticket); !saved) return saved;
  describe_ticket(*ticket, summary);
  return {};
}

tb::Result<> show_ticket(const TicketOptions& options, Summary& summary) {
  return tb::load_ticket(options.file).map([&](const auto& ticket) { describe_ticket(ticket, summary); });
}

tb::Result<> verify(const TicketOptions& options, Summary& summary) {
  std::vector<tb::IssuerKey> trusted;
  for (const std::string& hex : options.trusted) {
    const tb::Result<tb::IssuerKey> key = from_flag("--trust", tb::IssuerKey::parse(hex));
    if (!key) return tb::fail(key.error());
    trusted.push_back(*key);
  }
  const auto ticket = tb::load_ticket(options.file);
  if (!ticket) return tb::fail(ticket.error());
  const tb::Ticket claims = describe_ticket(*ticket, summary);
  const tb::Result<tb::PublicKey> player =
      options.player ? from_flag("--player", tb::PublicKey::parse(*options.player)) : claims.player;
  if (!player) return tb::fail(player.error());

  const tb::WallTime now = tb::wall_now();
  const auto checked = tb::check_ticket(*ticket, *player, trusted, now);
  const std::string verdict(checked ? "valid" : to_string(checked.error()));
  summary.add("verdict", verdict);
  if (checked) return {};
  const std::string clock =
      checked.error() == tb::TicketFault::expired ? ": the clock says " + tb::to_string(now) : "";
  return tb::fail(options.file + ": " + verdict + clock, tb::Error::Kind::system);
}

}  // namespace

void add_keygen(const Command& program) {
  auto& options = program.keep<KeygenOptions>();
  const Command command = program.add("keygen", "Makes a key for a player, a server or an issuer of tickets",
                                      [&](Summary& summary) { return keygen(options, summary); });
  command.text({"file", "FILE", "Where to save the secret; it must not exist", true}, options.file);
  command.toggle("--issuer", "A key that signs tickets", options.issuer);
  command.toggle("--show", "Prints the public half of the key in FILE, and makes nothing", options.show);
  command.json_flag();
}

void add_ticket(const Command& program) {
  auto& options = program.keep<TicketOptions>();
  const Command ticket =
      program.add("ticket", "Registers players, with signed tickets that servers check offline");
  const auto add = [&](const std::string& name, const std::string& help, auto* action) {
    const Command command =
        ticket.add(name, help, [&options, action](Summary& summary) { return action(options, summary); });
    command.text({"file", "FILE", "The ticket", true}, options.file);
    command.json_flag();
    return command;
  };
  const auto take_player = [&](const std::string& hex) { options.player = hex; };

  const Command issuing = add("issue", "Signs a ticket and saves it", &issue);
  issuing.text({"--issuer", "FILE", "From `tickback keygen --issuer`", true}, options.issuer_file);
  issuing.text({"--account", "NAME", "Up to 64 bytes", true}, options.account);
  issuing.text({"--player", "HEX", "The player's public key", true}, take_player);
  issuing.text({"--expires", "WHEN", "Such as 12h, 7d or 2031-05-17T09:30:00Z"}, options.expires);

  add("show", "Prints what a ticket claims, unchecked", &show_ticket);

  const Command verifying =
      add("verify", "Checks a ticket as a server would; exits with 1 if it fails", &verify);
  verifying.texts({"--trust", "HEX", "An issuer's public key; repeatable", true},
                  [&](const std::string& hex) { options.trusted.push_back(hex); });
  verifying.text({"--player", "HEX", "The key that shows it. Default: the one that it names"}, take_player);
}

}  // namespace cli

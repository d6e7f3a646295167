#include "host/gate.hpp"

namespace tb::host {

Result<Gate> Gate::open(const std::string& state_folder) {
  Gate gate;
  if (state_folder.empty()) return gate;
  Result<StateFolder> folder = StateFolder::open(state_folder);
  if (!folder) return fail(folder.error());
  if (const Result<bool> loaded = folder->refresh(gate.filters_); !loaded) return fail(loaded.error());
  gate.keeper_ = std::make_unique<FilterKeeper>(*folder, gate.filters_);
  gate.folder_ = std::move(*folder);
  return gate;
}

Result<std::optional<SecretKey>> Gate::server_key() const {
  if (!folder_) return std::optional<SecretKey>();
  return folder_->key("server").map([](const SecretKey& key) { return std::optional(key); });
}

Result<bool> Gate::refresh() { return keeper_ ? keeper_->collect(filters_) : false; }

Result<Gate::Saving> Gate::add(FilterSide side, const FilterRule& rule) {
  if (const Result<> added = filters_.of(side).add(rule); !added) return fail(added.error());
  return keeper_ ? keeper_->add(side, rule) : Saving();
}

Result<Gate::Saving> Gate::remove(FilterSide side, const FilterSubject& subject) {
  if (!filters_.of(side).remove(subject))
    return fail("no rule is about just " + to_string(subject) + "; see `filters`");
  return keeper_ ? keeper_->remove(side, subject) : Saving();
}

Result<> Gate::trust(std::string_view issuers) {
  std::vector<IssuerKey> keys;
  while (!issuers.empty()) {
    const std::string_view word = issuers.substr(0, issuers.find_first_of(" ,"));
    issuers.remove_prefix(std::min(issuers.size(), word.size() + 1));
    if (word.empty()) continue;
    const Result<IssuerKey> key = IssuerKey::parse(word);
    if (!key) return fail("ticket_issuers: " + key.error().message);
    keys.push_back(*key);
  }
  issuers_ = std::move(keys);
  return {};
}

std::optional<std::string> Gate::objection(const Address& address, const PublicKey& key) const {
  if (address.family == Address::Family::local) return std::nullopt;
  const WallTime now = wall_now();
  for (const FilterRule* rule : {filters_.clients.match(key, now), filters_.clients.match(address, now)}) {
    if (rule == nullptr || rule->action == FilterRule::Action::accept) continue;
    if (std::holds_alternative<OtherPeers>(rule->subject)) return "this server admits only those on its list";
    return rule->until ? "banned until " + to_string(*rule->until) : "banned";
  }
  return std::nullopt;
}

Gate::Verdict Gate::admit(const Applicant& applicant, bool registered_only) const {
  if (std::optional<std::string> why = objection(applicant.address, applicant.key)) return {{std::move(why)}};
  const WallTime now = wall_now();
  const auto ticket = check_ticket(applicant.credentials, applicant.key, issuers_, now);
  if (ticket) return {{.account = ticket->account}};
  if (!registered_only || applicant.address.family == Address::Family::local)
    return issuers_.empty() || applicant.credentials.empty() ? Verdict{} : Verdict{{}, ticket.error()};
  std::string why =
      "this server admits registered players only, and " + std::string(to_string(ticket.error()));
  if (ticket.error() == TicketFault::expired) why += ": the server's clock says " + to_string(now);
  return {{std::move(why)}};
}

}  // namespace tb::host

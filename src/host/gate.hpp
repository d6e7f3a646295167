#pragma once

#include <optional>
#include <tickback/server.hpp>
#include <tickback/state_folder.hpp>

#include "host/filter_keeper.hpp"

namespace tb::host {

/// Who may come in: the filters, kept in the state folder if there is one, and the issuers of tickets.
class Gate {
 public:
  /// With an empty path, all of it is in memory.
  [[nodiscard]] static Result<Gate> open(const std::string& state_folder);

  /// The server's lasting key, if it has somewhere to keep one.
  [[nodiscard]] Result<std::optional<SecretKey>> server_key() const;
  [[nodiscard]] bool is_saved() const { return folder_.has_value(); }
  [[nodiscard]] const Filters& filters() const { return filters_; }
  [[nodiscard]] bool has_rules() const {
    return !filters_.clients.rules().empty() || !filters_.servers.rules().empty();
  }

  /// Takes over the filters if anyone has changed their file, and returns whether it did.
  [[nodiscard]] Result<bool> refresh();

  /// Says later whether an edit reached the disk, with no text if so. It is not `valid` if there is no state
  /// folder.
  using Saving = std::future<Result<std::string>>;
  /// The rule holds at once, and until the server stops even if it cannot be saved.
  [[nodiscard]] Result<Saving> add(FilterSide side, const FilterRule& rule);
  /// The rule comes back if its removal cannot be saved.
  [[nodiscard]] Result<Saving> remove(FilterSide side, const FilterSubject& subject);
  /// Takes keys in hexadecimal, parted by spaces or commas.
  [[nodiscard]] Result<> trust(std::string_view issuers);

  /// What to tell a client whom the filters reject.
  [[nodiscard]] std::optional<std::string> objection(const Address& address, const PublicKey& key) const;

  struct Verdict {
    Admission admission;
    /// Why one who brought a ticket is only a guest.
    std::optional<TicketFault> ignored_ticket = std::nullopt;
  };

  [[nodiscard]] Verdict admit(const Applicant& applicant, bool registered_only) const;

 private:
  std::optional<StateFolder> folder_;
  std::unique_ptr<FilterKeeper> keeper_;
  Filters filters_;
  std::vector<IssuerKey> issuers_;
};

}  // namespace tb::host

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tickback/export.hpp>
#include <tickback/filters.hpp>
#include <tickback/keys.hpp>
#include <tickback/level.hpp>
#include <tickback/tickets.hpp>
#include <vector>

// Every file here is written whole or not at all, and is on the disk when the call returns. A file that is
// damaged, or from a newer version, is refused and left as it is. All of these calls wait for the disk.

namespace tb {

/// Where a server, a master or a player keeps its key and its filters. Processes may share one.
class TB_API StateFolder {
 public:
  /// Opens the folder, and creates it with access for its owner alone if it is missing. A read-only folder
  /// opens, and fails only when it is written to.
  [[nodiscard]] static Result<StateFolder> open(const std::string& path);
  /// Fails if the folder does not exist. Use it for a path that a user typed, so that a typo does not start a
  /// server with a new key and no bans.
  [[nodiscard]] static Result<StateFolder> open_existing(const std::string& path);

  /// Loads the key in the file `name`.key, and generates it on first use. `name` is usually "server" or
  /// "player". If the folder has had a "server" key and lost it, this fails, since players would refuse a new
  /// one.
  [[nodiscard]] Result<SecretKey> key(std::string_view name, const Entropy& entropy = system_entropy) const;

  /// Loads filters.txt the first time, and again when anyone has changed it; returns whether it did. A folder
  /// that has never had the file has no rules. A file that is bad or has gone leaves `filters` as they were,
  /// and fails once for each change. With no change this costs one `stat`, so it can be called every second.
  [[nodiscard]] Result<bool> refresh(Filters& filters);

  /// Applies `edits` to the file on disk and keeps its comments; call `refresh` afterwards to load the
  /// result. The edits are saved in one write, or not at all. Returns whether they changed anything; if not,
  /// nothing is written.
  [[nodiscard]] Result<bool> edit_rules(std::span<const FilterEdit> edits) const;
  /// Adds one rule to the file as `Filter::add` does, so rules that last longer stay.
  [[nodiscard]] Result<> add_rule(FilterSide side, const FilterRule& rule) const;
  /// Removes every rule with exactly that subject from the file. Returns false if there is none.
  [[nodiscard]] Result<bool> remove_rule(FilterSide side, const FilterSubject& subject) const;
  /// Deletes expired rules from the file, and returns their number. They are never deleted automatically, so
  /// that a wrong clock cannot erase a rule.
  [[nodiscard]] Result<std::size_t> remove_expired_rules(WallTime now) const;

  /// For `ClientConfig::find_level` and `keep_level`. Levels are kept in the folder `levels`, and past 256
  /// MiB those that were used longest ago are deleted. One that cannot be saved or read is simply fetched
  /// again.
  [[nodiscard]] std::optional<std::vector<std::uint8_t>> find_level(const LevelInfo& level) const;
  void keep_level(const LevelInfo& level, Bytes bytes) const;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string filters_path() const;

 private:
  explicit StateFolder(std::string path) : path_(std::move(path)) {}

  std::string path_;
  std::optional<std::array<std::int64_t, 4>> filters_seen_;
  bool has_seen_filters_ = false;  ///< Stands in for the marker file in a read-only folder.
};

/// Saves a key in a file that only its owner can read. Fails if `path` exists.
[[nodiscard]] TB_API Result<> save_key(const std::string& path, const SecretKey& key);
[[nodiscard]] TB_API Result<> save_key(const std::string& path, const IssuerSecret& key);
[[nodiscard]] TB_API Result<SecretKey> load_key(const std::string& path);
[[nodiscard]] TB_API Result<IssuerSecret> load_issuer_key(const std::string& path);

/// Saves a ticket. It replaces an older ticket at `path`, but fails if any other file is there.
[[nodiscard]] TB_API Result<> save_ticket(const std::string& path, Bytes ticket);
/// Loads a ticket's bytes, to be put in `ClientConfig::credentials`.
[[nodiscard]] TB_API Result<std::vector<std::uint8_t>> load_ticket(const std::string& path);

}  // namespace tb

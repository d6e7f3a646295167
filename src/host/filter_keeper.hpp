#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <tickback/state_folder.hpp>

namespace tb::host {

/// Saves and reloads a state folder's filters on a thread of its own, so that no tick waits for the disk or
/// for another process's lock.
class FilterKeeper {
 public:
  /// `loaded` is what `folder` last read.
  FilterKeeper(StateFolder folder, Filters loaded);
  /// Finishes the edits that wait, as far as the first that fails.
  ~FilterKeeper();

  /// A rule that cannot be saved stays among the filters. It is tried again after the next edit that is
  /// saved, and when this object ends.
  [[nodiscard]] std::future<Result<std::string>> add(FilterSide side, const FilterRule& rule);
  [[nodiscard]] std::future<Result<std::string>> remove(FilterSide side, const FilterSubject& subject);

  /// Brings `filters` up to date, unless edits are under way. True if someone else has changed the file, and
  /// a failure, once, if that left it unreadable.
  [[nodiscard]] Result<bool> collect(Filters& filters);

 private:
  struct Edit {
    FilterSide side;
    FilterSubject subject;
    std::optional<FilterRule> rule;  ///< None removes the subject's.
    std::promise<Result<std::string>> outcome = {};
  };

  std::future<Result<std::string>> queue(Edit edit);
  void run();
  Result<> save(const Edit& edit);
  void save_leftovers();
  void reload(bool after_edit);

  // The thread's own.
  StateFolder folder_;
  Filters saved_, unsaved_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Edit> edits_;  ///< The first stays until `latest_` shows it.
  Filters latest_;          ///< Once collected it holds the old filters, for the thread to free.
  bool is_fresh_ = false, stopping_ = false;
  Result<bool> news_ = false;
  std::thread thread_;
};

}  // namespace tb::host

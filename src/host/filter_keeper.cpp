#include "host/filter_keeper.hpp"

#include "host/thread.hpp"

namespace tb::host {

FilterKeeper::FilterKeeper(StateFolder folder, Filters loaded)
    : folder_(std::move(folder)), saved_(std::move(loaded)), thread_(start_thread([this] { run(); })) {}

FilterKeeper::~FilterKeeper() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

std::future<Result<std::string>> FilterKeeper::add(FilterSide side, const FilterRule& rule) {
  return queue({side, rule.subject, rule});
}

std::future<Result<std::string>> FilterKeeper::remove(FilterSide side, const FilterSubject& subject) {
  return queue({side, subject, std::nullopt});
}

std::future<Result<std::string>> FilterKeeper::queue(Edit edit) {
  std::future<Result<std::string>> outcome = edit.outcome.get_future();
  const std::lock_guard lock(mutex_);
  edits_.push_back(std::move(edit));
  wake_.notify_one();
  return outcome;
}

Result<bool> FilterKeeper::collect(Filters& filters) {
  const std::lock_guard lock(mutex_);
  if (!edits_.empty()) return false;
  if (std::exchange(is_fresh_, false)) std::swap(filters, latest_);
  return std::exchange(news_, false);
}

void FilterKeeper::run() {
  std::unique_lock lock(mutex_);
  while (!stopping_ || !edits_.empty()) {
    wake_.wait_for(lock, 250ms, [this] { return stopping_ || !edits_.empty(); });
    Edit* edit = edits_.empty() ? nullptr : &edits_.front();
    lock.unlock();
    const Result<> outcome = edit != nullptr ? save(*edit) : Result<>{};
    if (edit != nullptr && outcome) save_leftovers();
    reload(edit != nullptr);
    lock.lock();
    if (edit == nullptr) continue;
    edit->outcome.set_value(outcome.map([] { return std::string(); }));
    edits_.pop_front();
    if (stopping_ && !outcome) return;
  }
  lock.unlock();
  save_leftovers();
}

Result<> FilterKeeper::save(const Edit& edit) {
  Filter& unsaved = unsaved_.of(edit.side);
  if (!edit.rule) {
    return folder_.remove_rule(edit.side, edit.subject).map([&](bool /*was_there*/) {
      unsaved.remove(edit.subject);
    });
  }
  unsaved.remove(edit.subject);
  const Result<> added = folder_.add_rule(edit.side, *edit.rule);
  if (added) return {};
  return unsaved.add(*edit.rule).and_then([&]() -> Result<> {
    return fail("the rule holds for now, but was not saved: " + added.error().message, added.error().kind);
  });
}

void FilterKeeper::save_leftovers() {
  for (const FilterSide side : {FilterSide::clients, FilterSide::servers}) {
    for (Filter& unsaved = unsaved_.of(side); !unsaved.rules().empty();) {
      const FilterRule rule = unsaved.rules().back();
      if (!folder_.add_rule(side, rule)) return;
      unsaved.remove(rule.subject);
    }
  }
}

void FilterKeeper::reload(bool after_edit) {
  Result<bool> news = folder_.refresh(saved_);
  if (news == false && !after_edit) return;
  Filters all = saved_;
  for (const FilterSide side : {FilterSide::clients, FilterSide::servers}) {
    if (const Result<> added = all.of(side).add(unsaved_.of(side).rules()); !added)
      news = fail(added.error());
  }
  const std::lock_guard lock(mutex_);
  std::swap(latest_, all);
  is_fresh_ = true;
  if (!news || !after_edit) news_ = std::move(news);
}

}  // namespace tb::host

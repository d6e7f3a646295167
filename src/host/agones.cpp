#include "host/agones.hpp"

#include "host/http.hpp"
#include "host/thread.hpp"

namespace tb::host {

Agones::Agones(const Address& sidecar, const Pulse& pulse, LogSink log)
    : sidecar_(sidecar), pulse_(pulse), log_(std::move(log)), thread_(start_thread([this] { run(); })) {}

Agones::~Agones() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Agones::set_players(std::span<const PublicKey> players) {
  Keys keys;
  for (const PublicKey& key : players) keys.insert(key.hex());
  const std::lock_guard lock(mutex_);
  players_.swap(keys);
}

void Agones::run() {
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, 500ms, [this] { return stopping_; })) {
    const Keys players = players_;
    lock.unlock();
    if (pulse_.alive()) report();
    if (is_ready_) list(players);
    lock.lock();
  }
  lock.unlock();
  call("/shutdown");
}

void Agones::report() {
  // Only once: a second time would hand an allocated server back to the pool.
  if (!is_ready_) {
    is_ready_ = call("/ready") == Answer::yes;
    if (is_ready_) log_({"told Agones that the server is ready"});
  }
  const Time now = monotonic_now();
  if (now >= next_health_at_ && call("/health") == Answer::yes) next_health_at_ = now + 1500ms;
}

/// Value by value, since older sidecars take only the capacity from a whole list. A refusal is final: the
/// value is there already or gone already, or the list is full or missing.
void Agones::list(const Keys& players) {
  const Time health_comes_first_at = monotonic_now() + 1s;
  const auto settle = [&](const char* path, const std::string& key) {
    return monotonic_now() < health_comes_first_at &&
           call(path, R"({"value":")" + key + R"("})") != Answer::none;
  };
  std::erase_if(listed_, [&](const std::string& key) {
    return !players.contains(key) && settle("/v1beta1/lists/players:removeValue", key);
  });
  for (const std::string& key : players) {
    if (!listed_.contains(key) && settle("/v1beta1/lists/players:addValue", key)) listed_.insert(key);
  }
}

Agones::Answer Agones::call(const char* path, const std::string& json) {
  const Result<int> status = post_json(sidecar_, path, json);
  if (status == 200) {
    failing_.erase(path);
    return Answer::yes;
  }
  if (failing_.insert(path).second) {
    const std::string error = status ? "status " + std::to_string(*status) : status.error().message;
    log_({"a call to Agones failed", {{"path", path}, {"error", error}}, LogLevel::warning});
  }
  return status && *status != 503 ? Answer::no : Answer::none;
}

}  // namespace tb::host

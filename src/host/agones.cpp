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
  std::string items;
  for (const PublicKey& key : players)
    items.append(items.empty() ? "\"" : ",\"").append(key.hex()).append("\"");
  const std::lock_guard lock(mutex_);
  players_ = std::move(items);
}

void Agones::run() {
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, 500ms, [this] { return stopping_; })) {
    const std::string players = players_;
    lock.unlock();
    if (pulse_.alive()) report(players);
    lock.lock();
  }
  lock.unlock();
  call("POST", "/shutdown");
}

void Agones::report(const std::string& players) {
  // Only once: a second time would hand an allocated server back to the pool.
  if (!is_ready_) {
    is_ready_ = call("POST", "/ready");
    if (is_ready_) log_({"told Agones that the server is ready"});
  }
  const Time now = monotonic_now();
  if (now >= next_health_at_ && call("POST", "/health")) next_health_at_ = now + 1500ms;
  // The whole list, since that can be repeated safely, where adding a value twice is an error.
  if (is_ready_ && players != listed_ &&
      call("PATCH", "/v1beta1/lists/players", "{\"values\":[" + players + "]}"))
    listed_ = players;
}

bool Agones::call(const char* method, const char* path, const std::string& json) {
  const Result<> sent = http_send(sidecar_, method, path, json);
  if (sent) {
    failing_.erase(path);
  } else if (failing_.insert(path).second) {
    log_({"a call to Agones failed",
          {{"path", path}, {"error", sent.error().message}},
          LogRecord::Level::warning});
  }
  return sent.has_value();
}

}  // namespace tb::host

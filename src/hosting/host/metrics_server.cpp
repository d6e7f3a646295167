#include "hosting/host/metrics_server.hpp"

namespace tb::host {

Result<Address> MetricsServer::listen(const Address& address) {
  constexpr std::size_t max_connections = 32;
  return HttpServer::listen(address, "the metrics", max_connections,
                            [this](const std::string& path) { return page_at(path); })
      .map([this](std::unique_ptr<HttpServer>&& server) {
        server_ = std::move(server);
        return server_->address();
      });
}

void MetricsServer::publish(const Metrics& metrics) {
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) published_ = metrics;
}

Page MetricsServer::page_at(const std::string& path) {
  if (path == "/healthz") return watchdog_.alive() ? Page{200, "ok\n"} : Page{503, "ticks do not advance\n"};
  if (path != "/metrics") return {404, "try /metrics or /healthz\n"};
  std::unique_lock lock(mutex_);
  const Metrics metrics = published_;
  lock.unlock();
  return {200, metrics.text()};
}

}  // namespace tb::host

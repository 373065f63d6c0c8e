// A process's HTTP port, which stays open while its node is replaced.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include "services/http/http_server.h"
#include "services/metrics/prometheus_meter.h"

namespace umwelt::cli {

// With no node, /metrics and /healthz answer as ever, and the other paths say why there is none.
// For one thread at a time.
class HttpPort {
 public:
  // Does nothing if it is open.
  absl::Status Open(const HttpOptions& options, PrometheusMeter& meter) {
    if (server_ != nullptr) return absl::OkStatus();
    auto server = HttpServer::Start(
        options, [&meter] { return meter.Exposition(); }, [this] { return Readiness(); },
        [this](const HttpRequest& request) { return Answer(request); });
    if (!server.ok()) return server.status();
    server_ = *std::move(server);
    return absl::OkStatus();
  }

  const Address& address() const { return server_->address(); }

  void Attach(std::function<absl::Status()> readiness, HttpSite site) {
    const std::scoped_lock lock(calls_, absence_mutex_);
    readiness_ = std::move(readiness);
    site_ = std::move(site);
    absence_ = absl::OkStatus();
  }

  // Waits for the calls that are under way. `why` is not OK.
  void Detach(absl::Status why) {
    std::unique_lock lock(absence_mutex_);
    absence_ = std::move(why);
    lock.unlock();
    const std::scoped_lock alone(calls_);
  }

 private:
  absl::Status absence() const {
    const std::scoped_lock lock(absence_mutex_);
    return absence_;
  }

  absl::Status Readiness() const {
    const std::shared_lock call(calls_);
    const absl::Status absent = absence();
    return absent.ok() ? readiness_() : absent;
  }

  HttpResponse Answer(const HttpRequest& request) const {
    const std::shared_lock call(calls_);
    if (absence().ok()) return site_(request);
    return {
        .status = 503, .type = "text/plain", .body = "The world is not running. See /readyz.\n"};
  }

  mutable std::shared_mutex calls_;
  std::function<absl::Status()> readiness_;
  HttpSite site_;
  mutable std::mutex absence_mutex_;
  absl::Status absence_ = absl::UnavailableError("it is starting");
  // Last, since its threads use the rest.
  std::unique_ptr<HttpServer> server_;
};

}  // namespace umwelt::cli

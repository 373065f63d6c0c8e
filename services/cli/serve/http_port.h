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

// While no node is attached, /metrics and /healthz still answer, and the other paths say why there
// is no node. For one thread at a time.
class HttpPort {
 public:
  // Does nothing if the port is open already.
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
    const std::scoped_lock lock(calls_mutex_, reason_mutex_);
    readiness_ = std::move(readiness);
    site_ = std::move(site);
    detach_reason_ = absl::OkStatus();
  }

  // Waits for the calls that are under way. `why` is not OK.
  void Detach(absl::Status why) {
    std::unique_lock lock(reason_mutex_);
    detach_reason_ = std::move(why);
    lock.unlock();
    const std::scoped_lock exclusive(calls_mutex_);
  }

 private:
  absl::Status detach_reason() const {
    const std::scoped_lock lock(reason_mutex_);
    return detach_reason_;
  }

  absl::Status Readiness() const {
    const std::shared_lock call(calls_mutex_);
    const absl::Status reason = detach_reason();
    return reason.ok() ? readiness_() : reason;
  }

  HttpResponse Answer(const HttpRequest& request) const {
    const std::shared_lock call(calls_mutex_);
    if (detach_reason().ok()) return site_(request);
    return {
        .status = 503, .type = "text/plain", .body = "The world is not running. See /readyz.\n"};
  }

  mutable std::shared_mutex calls_mutex_;
  std::function<absl::Status()> readiness_;
  HttpSite site_;
  mutable std::mutex reason_mutex_;
  absl::Status detach_reason_ = absl::UnavailableError("it is starting");
  // Last, since its threads use the other members.
  std::unique_ptr<HttpServer> server_;
};

}  // namespace umwelt::cli

#include "services/gateway/web/web_port.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <deque>
#include <string>
#include <utility>

#include "services/gateway/web/web_poller.h"
#include "services/gateway/web/web_routes.h"
#include "services/http/tls_context.h"
#include "services/net/acceptor.h"

namespace umwelt {
namespace {

// The kernel would otherwise queue megabytes for a slow reader, unseen by the outbox's limits. This
// is what HTTP/2's window allows over gRPC.
constexpr int kMaxUnsentBytes = 64 << 10;

class AsioWebPort final : public WebPort {
 public:
  AsioWebPort(PlayContext& context, AllowedOrigins origins, std::shared_ptr<TlsContext> tls,
              ListeningSockets listening)
      : routes_(context, std::move(origins)),
        tls_(std::move(tls)),
        pollers_(StartPollers(context.options)),
        acceptor_(
            std::move(listening),
            {.reserve = kGamePortReserve, .send_timeout = kPingTimeout, .peer_prefix = "web-"},
            [this](int /*listener*/, UniqueFd fd, const std::string& peer) {
              HandOver(std::move(fd), peer);
            },
            context.connections, context.meter) {}

  const Address& address() const override { return acceptor_.address(); }

  void Drain(Instant drain_deadline) override {
    for (WebPoller& poller : pollers_) poller.Drain(drain_deadline);
  }
  void AwaitDrained(Instant deadline) override {
    for (WebPoller& poller : pollers_) poller.AwaitDrained(deadline);
  }
  void Close() override {
    acceptor_.Stop();
    pollers_.clear();
  }

 private:
  static std::deque<WebPoller> StartPollers(const GatewayOptions& options) {
    std::deque<WebPoller> pollers;
    for (int i = 0; i < options.pollers; ++i) pollers.emplace_back(options).Start();
    return pollers;
  }

  void HandOver(UniqueFd fd, const std::string& peer) {
    setsockopt(fd.get(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMaxUnsentBytes, sizeof kMaxUnsentBytes);
    WebPoller& poller = pollers_[accepted_++ % pollers_.size()];
    poller.Post([this, &poller, fd = std::move(fd), peer]() mutable {
      routes_.Serve(poller, std::move(fd), tls_.get(), peer);
    });
  }

  const WebRoutes routes_;
  const std::shared_ptr<TlsContext> tls_;
  std::deque<WebPoller> pollers_;
  size_t accepted_ = 0;
  // Last, since its thread uses the other members.
  Acceptor acceptor_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<WebPort>> WebPort::Open(PlayContext& context) {
  const GatewayOptions& options = context.options;
  auto origins = AllowedOrigins::Parse(options);
  if (!origins.ok()) return origins.status();
  auto tls = LoadTlsContext(options.tls_cert, options.tls_key);
  if (!tls.ok()) return tls.status();
  auto listening = ListenOn(*options.web_listen);
  if (!listening.ok()) return listening.status();
  return std::make_unique<AsioWebPort>(context, *std::move(origins), *std::move(tls),
                                       *std::move(listening));
}

}  // namespace umwelt

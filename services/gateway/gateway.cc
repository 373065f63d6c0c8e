#include "services/gateway/gateway.h"

#include <atomic>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <sodium.h>

#include "services/gateway/accounts/accounts.h"
#include "services/gateway/admin/admin_service.h"
#include "services/gateway/admin/admin_token.h"
#include "services/gateway/grpc_port.h"
#include "services/gateway/play/game_service.h"
#include "services/gateway/play/poller.h"
#include "services/gateway/web/web_port.h"
#include "services/net/connection_tracker.h"
#include "services/net/socket.h"
#include "services/net/trusted_proxies.h"
#include "services/rpc/library_logs.h"
#include "services/rpc/tls.h"

namespace umwelt {
namespace {

absl::Status CheckGatewayOptions(const GatewayOptions& options) {
  if (!(options.commands_per_second > 0) || options.command_burst < 1) {
    return absl::InvalidArgumentError("the command rate and its burst must be above zero");
  }
  if (options.max_connections < 1 || options.pollers < 1) {
    return absl::InvalidArgumentError("the number of connections and pollers must be above zero");
  }
  if (options.token_lifetime <= Millis(0)) {
    return absl::InvalidArgumentError("the lifetime of a token must be above zero");
  }
  if (absl::Status status = CheckIssuers(options.identity); !status.ok()) return status;
  if (!options.web_origins.empty() && !options.web_listen) {
    return absl::InvalidArgumentError("--web-origin needs a web port; give --web-listen too");
  }
  return CheckAdminToken(options.admin_token);
}

class NodeGateway final : public Gateway {
 public:
  NodeGateway(GatewayOptions options, TrustedProxies proxies, WorldService& world_service,
              Writer& writer, Meter& meter, ReloadFiles reload)
      : options_(std::move(options)),
        proxies_(std::move(proxies)),
        game_connections_("game", options_.anonymous_connections, proxies_, meter),
        admin_connections_("admin", PrivatePortLimits(), proxies_, meter),
        accounts_(options_, world_service, writer),
        admin_tokens_(options_, writer),
        game_service_(world_service, accounts_),
        play_{.options = options_,
              .proxies = proxies_,
              .world_service = world_service,
              .meter = meter,
              .accounts = accounts_,
              .service = game_service_,
              .connections = game_connections_,
              .commands = Throttle({options_.commands_per_second, options_.command_burst})},
        game_(game_service_, game_connections_, proxies_, options_, meter, healthy_),
        admin_(admin_service_, admin_connections_, proxies_, options_, meter, healthy_) {
    AddAdminMethods(admin_service_, world_service, writer, accounts_, admin_tokens_,
                    std::move(reload));
  }
  ~NodeGateway() override {
    if (opened_) Stop();
  }

  absl::Status Open(const std::shared_ptr<grpc::ServerCredentials>& credentials) {
    admin_.PollRarely();
    absl::Status status = admin_.Open(options_.admin_listen, credentials, kPrivatePortReserve);
    if (!status.ok()) return status;
    for (int i = 0; i < options_.pollers; ++i) {
      pollers_.push_back(std::make_unique<Poller>(play_, game_.AddQueue()));
    }
    status = game_.Open(options_.listen, credentials, kGamePortReserve);
    if (!status.ok()) return status;
    for (const auto& poller : pollers_) poller->Start(game_.health());
    opened_ = true;
    if (options_.web_listen) {
      auto web = WebPort::Open(play_);
      if (!web.ok()) return web.status();
      web_ = *std::move(web);
    }
    serving_ = true;
    return status;
  }

  Address address() const override { return game_.address(); }
  Address admin_address() const override { return admin_.address(); }
  std::optional<Address> web_address() const override {
    return web_ ? std::optional(web_->address()) : std::nullopt;
  }
  void SetServing(bool serving) override { serving_ = serving; }

  absl::Status Readiness() const override {
    if (!play_.players.full()) return game_.Readiness();
    return absl::UnavailableError(
        fmt::format("the node is full: it takes {} players", options_.max_connections));
  }

  void Stop() override {
    std::call_once(stopped_, [this] {
      serving_ = false;
      accounts_.Stop();
      const Instant deadline = SteadyClock::now() + options_.stop_drain;
      for (const auto& poller : pollers_) poller->Drain(deadline);
      if (web_) web_->Drain(deadline);
      for (const auto& poller : pollers_) poller->AwaitDrained(deadline + options_.stop_grace);
      if (web_) web_->AwaitDrained(deadline + options_.stop_grace);
      if (web_) web_->Close();
      game_.Close();
      admin_.Close();
      for (const auto& poller : pollers_) poller->Stop();
    });
  }

 private:
  absl::Status AuthorizeOperator(const Caller& caller, std::string_view method) {
    absl::Status status = admin_tokens_.Authorize(caller, method);
    if (status.ok()) admin_connections_.PinPermanently(caller.peer);
    return status;
  }

  const GatewayOptions options_;
  const TrustedProxies proxies_;
  ConnectionTracker game_connections_;
  ConnectionTracker admin_connections_;
  Accounts accounts_;
  ScopedTokens admin_tokens_;
  GameService game_service_;
  Service admin_service_{"umwelt.v1.Admin", Service::Mode::kBlocking,
                         std::bind_front(&NodeGateway::AuthorizeOperator, this)};
  PlayContext play_;
  bool opened_ = false;
  std::atomic<bool> serving_ = false;
  const std::function<bool()> healthy_ = [this] { return serving_ && Readiness().ok(); };
  // Before the listeners, since a server must be destroyed before its completion queues.
  std::vector<std::unique_ptr<Poller>> pollers_;
  GrpcPort game_;
  GrpcPort admin_;
  std::unique_ptr<WebPort> web_;
  std::once_flag stopped_;
};

}  // namespace

absl::Status ProbePort(const Address& address) { return ListenOn(address).status(); }

absl::StatusOr<std::unique_ptr<Gateway>> Gateway::Start(GatewayOptions options,
                                                        WorldService& world_service, Writer& writer,
                                                        Meter& meter, ReloadFiles reload) {
  RouteLibraryLogs();
  if (sodium_init() < 0) return absl::InternalError("libsodium cannot start");
  if (absl::Status status = CheckGatewayOptions(options); !status.ok()) return status;
  absl::StatusOr<TrustedProxies> proxies = TrustedProxies::Parse(options.trusted_proxies);
  if (!proxies.ok()) return proxies.status();
  const auto credentials = LoadCredentials(options.tls_cert, options.tls_key);
  if (!credentials.ok()) return credentials.status();

  auto gateway = std::make_unique<NodeGateway>(std::move(options), *std::move(proxies),
                                               world_service, writer, meter, std::move(reload));
  if (absl::Status status = gateway->Open(*credentials); !status.ok()) return status;
  return std::unique_ptr<Gateway>(std::move(gateway));
}

}  // namespace umwelt

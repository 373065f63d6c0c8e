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
#include "services/gateway/listener.h"
#include "services/gateway/play/game_service.h"
#include "services/gateway/play/poller.h"
#include "services/net/connections.h"
#include "services/net/proxies.h"
#include "services/net/socket.h"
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
  return CheckAdminToken(options.admin_token);
}

}  // namespace

absl::Status ProbePort(const Address& address) { return ListenOn(address).status(); }

struct Gateway::Parts {
  Parts(GatewayOptions given, Proxies trusted, WorldService& world_service, Writer& writer,
        Meter& meter, ReloadFiles reload)
      : options(std::move(given)),
        proxies(std::move(trusted)),
        game_connections("game", options.anonymous_connections, proxies, meter),
        admin_connections("admin", PrivatePortLimits(), proxies, meter),
        accounts(options, world_service, writer),
        game_service(world_service, accounts, proxies),
        admin_service(options.admin_token, world_service, writer, accounts, std::move(reload)),
        play{.options = options,
             .world_service = world_service,
             .meter = meter,
             .accounts = accounts,
             .service = game_service,
             .connections = game_connections,
             .commands = Throttle({options.commands_per_second, options.command_burst})},
        game(game_service, game_connections, proxies, options, meter, healthy),
        admin(admin_service, admin_connections, proxies, options, meter, healthy) {
    admin_service.OnAuthorized(
        [this](const grpc::ServerContext& call) { admin_connections.KeepForGood(call.peer()); });
  }

  absl::Status Readiness() const {
    if (!play.players.full()) return game.Readiness();
    return absl::UnavailableError(
        fmt::format("the node is full: it takes {} players", options.max_connections));
  }

  const GatewayOptions options;
  const Proxies proxies;
  Connections game_connections;
  Connections admin_connections;
  Accounts accounts;
  GameService game_service;
  AdminService admin_service;
  PlayContext play;
  // Not before the game port is open.
  std::atomic<bool> serving = false;
  const std::function<bool()> healthy = [this] { return serving && Readiness().ok(); };
  // A server must go before its completion queues.
  std::vector<std::unique_ptr<Poller>> pollers;
  Listener game;
  Listener admin;
  std::once_flag stopped;
};

absl::StatusOr<std::unique_ptr<Gateway>> Gateway::Start(GatewayOptions options,
                                                        WorldService& world_service, Writer& writer,
                                                        Meter& meter, ReloadFiles reload) {
  RouteLibraryLogs();
  if (sodium_init() < 0) return absl::InternalError("libsodium cannot start");
  if (absl::Status status = CheckGatewayOptions(options); !status.ok()) return status;
  absl::StatusOr<Proxies> proxies = Proxies::Parse(options.trusted_proxies);
  if (!proxies.ok()) return proxies.status();
  const auto credentials = LoadCredentials(options.tls_cert, options.tls_key);
  if (!credentials.ok()) return credentials.status();

  auto parts = std::make_unique<Parts>(std::move(options), *std::move(proxies), world_service,
                                       writer, meter, std::move(reload));
  parts->admin.LeaveSocketsToOthers();
  absl::Status status =
      parts->admin.Open(parts->options.admin_listen, *credentials, kPrivatePortReserve);
  if (!status.ok()) return status;

  for (int i = 0; i < parts->options.pollers; ++i) {
    parts->pollers.push_back(std::make_unique<Poller>(parts->play, parts->game.AddQueue()));
  }
  status = parts->game.Open(parts->options.listen, *credentials, kGamePortReserve);
  if (!status.ok()) return status;
  for (const auto& poller : parts->pollers) poller->Start(parts->game.health());
  parts->serving = true;
  return std::unique_ptr<Gateway>(new Gateway(std::move(parts)));
}

Gateway::Gateway(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Gateway::~Gateway() { Stop(); }

Address Gateway::address() const { return parts_->game.address(); }

Address Gateway::admin_address() const { return parts_->admin.address(); }

absl::Status Gateway::Readiness() const { return parts_->Readiness(); }

void Gateway::SetServing(bool serving) { parts_->serving = serving; }

void Gateway::Stop() {
  std::call_once(parts_->stopped, [this] {
    SetServing(false);
    parts_->accounts.Stop();
    const Instant answer_by = SteadyClock::now() + parts_->options.stop_drain;
    for (const auto& poller : parts_->pollers) poller->Drain(answer_by);
    for (const auto& poller : parts_->pollers) {
      poller->AwaitDrained(answer_by + parts_->options.stop_grace);
    }
    parts_->game.Close();
    parts_->admin.Close();
    for (const auto& poller : parts_->pollers) poller->Stop();
  });
}

}  // namespace umwelt

#include "services/cli/serve/server.h"

#include <csignal>
#include <filesystem>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "services/cli/serve/http_port.h"
#include "services/cli/serve/trace_file.h"
#include "services/cluster/member/node_runner.h"
#include "services/cluster/member/postgres_membership.h"
#include "services/cluster/mesh/grpc_network.h"
#include "services/gateway/admin/admin_token.h"
#include "services/gateway/gateway.h"
#include "services/logging/log.h"
#include "services/metrics/prometheus_meter.h"
#include "services/observatory/observatory.h"
#include "services/store/open.h"
#include "services/store/postgres/url.h"
#include "services/system/temp_path.h"

namespace umwelt::cli {
namespace {

// Clients take three times this silence for a dead node, and resume on another.
constexpr Millis kClusterHeartbeat(1500);

// Threads inherit the mask, so the signals wait for Await instead of interrupting any of them.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    for (const int signal : {SIGTERM, SIGINT}) sigaddset(&signals_, signal);
    // A blocked signal is kept even if it is ignored, which would undo `nohup`.
    struct sigaction hangup{};
    sigaction(SIGHUP, nullptr, &hangup);
    if (hangup.sa_handler != SIG_IGN) sigaddset(&signals_, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    std::signal(SIGPIPE, SIG_IGN);
  }

  // Whether a signal has come, after waiting up to `wait`, which must be less than a second.
  bool Await(Millis wait) {
    const timespec span{.tv_nsec = std::chrono::nanoseconds(wait).count()};
    received_ = received_ || sigtimedwait(&signals_, nullptr, &span) > 0;
    return received_;
  }

 private:
  sigset_t signals_{};
  bool received_ = false;
};

class ServingPorts final : public cluster::NodePorts {
 public:
  ServingPorts(const ServerOptions& options, Node& node, HttpPort& http, PrometheusMeter& meter)
      : options_(options),
        node_(node),
        http_(http),
        meter_(meter),
        folder_(options.source, node, meter),
        observatory_(node, options.gateway.admin_token) {}

  ~ServingPorts() override { http_.Detach(absl::UnavailableError("it is stopping")); }

  absl::Status Open(Writer& writer) {
    if (!options_.dialog_trace.empty()) {
      auto trace = TraceFile::Open(options_.dialog_trace, node_.dialog());
      if (!trace.ok()) return trace.status();
      trace_ = *std::move(trace);
    }
    auto gateway = Gateway::Start(options_.gateway, node_, writer, meter_,
                                  [this](const auto& request) { return folder_.Reload(request); });
    if (!gateway.ok()) return gateway.status();
    gateway_ = *std::move(gateway);
    const HttpOptions http{options_.http_listen, options_.gateway.tls_cert,
                           options_.gateway.tls_key};
    if (absl::Status opened = http_.Open(http, meter_); !opened.ok()) return opened;
    const auto readiness = [this] {
      absl::Status status = node_.Readiness();
      status.Update(gateway_->Readiness());
      return status;
    };
    http_.Attach(readiness,
                 [this](const HttpRequest& request) { return observatory_.Answer(request); });
    return absl::OkStatus();
  }

  const Gateway& gateway() const { return *gateway_; }
  void SetServing(bool serving) override { gateway_->SetServing(serving); }
  void BeginStop() override { folder_.StopWatching(); }

 private:
  const ServerOptions& options_;
  Node& node_;
  HttpPort& http_;
  PrometheusMeter& meter_;
  std::unique_ptr<TraceFile> trace_;
  LiveFolder folder_;
  Observatory observatory_;
  std::unique_ptr<Gateway> gateway_;
};

// This process. Each node that it runs has the same ports as the first.
class ServerHost final : public cluster::NodeHost {
 public:
  ServerHost(ServerOptions options, std::function<void(const v1::ServeReport&)> ready)
      : options_(std::move(options)),
        ready_(std::move(ready)),
        own_token_(options_.gateway.admin_token.empty()) {
    if (own_token_) options_.gateway.admin_token = GenerateAdminToken();
    options_.peer.tls_cert = options_.gateway.tls_cert;
    options_.peer.tls_key = options_.gateway.tls_key;
    if (in_cluster()) options_.gateway.heartbeat_interval = kClusterHeartbeat;
  }

  absl::Status Run(v1::World world) {
    cluster::RunnerOptions runner{
        .name = options_.peer.name.empty() ? HostName() : options_.peer.name,
        .store_name = StoreName(options_.store),
        .folder = {HostName(),
                   std::filesystem::absolute(options_.source.folder).lexically_normal()},
        .runtime = options_.runtime};
    return cluster::NodeRunner(*this, std::move(world), std::move(runner), meter_).Run();
  }

 private:
  bool in_cluster() const { return pg::IsUrl(options_.store); }

  absl::StatusOr<std::unique_ptr<Store>> OpenStore(const CommitHistory* lost) override {
    return lost != nullptr ? ReopenStore(options_.store, *lost)
                           : umwelt::OpenStore(options_.store, Access::kServe);
  }

  absl::StatusOr<std::optional<cluster::ClusterConnections>> ReachCluster(
      std::shared_ptr<CommitHistory> history) override {
    if (!in_cluster()) return std::nullopt;
    // A node that is going to fail must not be given shards first.
    std::vector<Address> ports = {options_.gateway.listen, options_.gateway.admin_listen};
    if (options_.gateway.web_listen) ports.push_back(*options_.gateway.web_listen);
    if (ready_) ports.push_back(options_.http_listen);
    for (const Address& port : ports) {
      if (absl::Status free = ProbePort(port); !free.ok()) return free;
    }
    auto network = peer::GrpcNetwork::Open(options_.peer, meter_);
    if (!network.ok()) return network.status();
    options_.peer.listen = (*network)->bound();
    return cluster::ClusterConnections{
        *std::move(network), std::make_unique<cluster::PostgresMembership>(options_.store, history),
        std::make_unique<cluster::PostgresMembership>(options_.store, history)};
  }

  absl::StatusOr<std::unique_ptr<cluster::NodePorts>> OpenPorts(Node& node,
                                                                Writer& writer) override {
    auto ports = std::make_unique<ServingPorts>(options_, node, http_, meter_);
    if (absl::Status opened = ports->Open(writer); !opened.ok()) return opened;
    Announce(node, ports->gateway());
    return ports;
  }

  void NoteOutage(const absl::Status& cause) override { http_.Detach(cause); }

  bool AwaitStop(Millis wait) override {
    if (!signals_.Await(wait)) return false;
    if (own_token_ && !ready_) RemoveAdminToken(options_.gateway.admin_listen.port);
    return true;
  }

  void Announce(const Node& node, const Gateway& gateway) {
    options_.gateway.listen.port = gateway.address().port;
    options_.gateway.admin_listen.port = gateway.admin_address().port;
    options_.gateway.web_listen = gateway.web_address();
    v1::ServeReport report;
    if (const auto web = gateway.web_address()) report.set_web_listen(web->ToString());
    if (own_token_ && ready_) report.set_admin_token_file(SaveToken());
    report.set_listen(gateway.address().ToString());
    report.set_admin_listen(gateway.admin_address().ToString());
    report.set_http_listen(http_.address().ToString());
    report.set_node(node.name());
    if (in_cluster()) report.set_peer_listen(options_.peer.listen.ToString());
    log::Info("ready", {{"world", node.Content()->name()},
                        {"revision", node.revision()},
                        {"store", StoreName(options_.store)},
                        {"listen", report.listen()},
                        {"admin_listen", report.admin_listen()},
                        {"http_listen", report.http_listen()},
                        {"web_listen", report.web_listen()}});
    if (ready_) std::exchange(ready_, nullptr)(report);
  }

  // Returns the file's name, which is empty after an error.
  std::string SaveToken() const {
    const GatewayOptions& gateway = options_.gateway;
    const auto file = SaveAdminToken(gateway.admin_listen.port, gateway.admin_token);
    if (!file.ok()) {
      log::Warning("admin calls are impossible; set UMWELT_ADMIN_TOKEN",
                   {{"cause", std::string(file.status().message())}});
      return "";
    }
    log::Info("admin token generated", {{"file", file->string()}});
    return file->string();
  }

  // First, so that every thread has its mask.
  StopSignals signals_;

  // With the ports that were bound, once they have been.
  ServerOptions options_;
  // Null once it has been called.
  std::function<void(const v1::ServeReport&)> ready_;

  const bool own_token_;
  PrometheusMeter meter_;
  HttpPort http_;
};

}  // namespace

absl::Status RunServer(v1::World world, ServerOptions options,
                       const std::function<void(const v1::ServeReport&)>& ready) {
  if (pg::IsUrl(options.store) && options.gateway.admin_token.empty()) {
    return absl::InvalidArgumentError(
        "a cluster needs UMWELT_ADMIN_TOKEN, the same on every node. `openssl rand -hex 32` makes "
        "one");
  }
  options.gateway.read_batch_delay = options.runtime.slack();
  options.runtime.commands_waiting = [pollers = options.gateway.saturated_pollers] {
    return *pollers > 0;
  };
  TempPath::RemoveAbandonedBackupFolders();
  absl::Status status = ServerHost(std::move(options), ready).Run(std::move(world));
  if (status.ok()) log::Info("stopped");
  return status;
}

}  // namespace umwelt::cli

#include "services/cli/serve/server.h"

#include <csignal>
#include <filesystem>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <absl/cleanup/cleanup.h>

#include "services/cli/serve/http_port.h"
#include "services/cli/serve/trace_file.h"
#include "services/cluster/member/cluster_node.h"
#include "services/cluster/node.h"
#include "services/cluster/reload/world_identity.h"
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

// For each of the two steps of stopping the shards.
constexpr Millis kStopTimeout = std::chrono::seconds(10);
constexpr Millis kPollInterval(200);
constexpr Millis kReopenInterval(500);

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

// Runs one node until a signal comes. If its store is rolled back, nothing that the node has in
// memory can be trusted, so the node is destroyed, and another is started on the same ports.
class NodeRunner {
 public:
  NodeRunner(v1::World world, ServerOptions options,
             std::function<void(const v1::ServeReport&)> ready)
      : world_(std::make_shared<v1::World>(std::move(world))),
        options_(std::move(options)),
        ready_(std::move(ready)),
        folder_{HostName(), std::filesystem::absolute(options_.source.folder).lexically_normal()},
        own_token_(options_.gateway.admin_token.empty()) {
    if (own_token_) options_.gateway.admin_token = GenerateAdminToken();
  }

  absl::Status Run() {
    absl::StatusOr<std::unique_ptr<Store>> store = OpenStore(options_.store, Access::kServe);
    for (;;) {
      const std::shared_ptr<CommitHistory> history = store.ok() ? (*store)->history() : nullptr;
      absl::Status status = store.ok() ? RunNode(*std::move(store)) : store.status();
      if (history != nullptr && !history->status().ok()) {
        NoteRollback(history);
      } else if (lost_history_ == nullptr) {
        return status;
      } else {
        AwaitStore(status);
      }
      // Even when stopping, since reopening is what tells the other nodes of the rollback.
      store = ReopenStore(options_.store, *lost_history_);
      if (signals_.Await(Millis(0))) {
        return absl::UnavailableError(fmt::format("{}; what was in memory has not been saved",
                                                  std::string(lost_history_->status().message())));
      }
    }
  }

 private:
  void NoteRollback(std::shared_ptr<CommitHistory> history) {
    lost_history_ = std::move(history);
    const std::string cause(lost_history_->status().message());
    if (lost_history_->replaced()) {
      log::Info("store replaced", {{"cause", cause}});
    } else {
      meter_.Count(Counter::kStoreRollbacks, 1);
      log::Error("store went back", {{"cause", cause}});
    }
    http_.Detach(lost_history_->status());
  }

  // The error may be temporary, if an operator is in the middle of restoring a copy.
  void AwaitStore(const absl::Status& cause) {
    if (std::exchange(last_error_, cause) != cause) {
      log::Error("cannot load the world again", {{"cause", std::string(cause.message())}});
    }
    http_.Detach(cause);
    signals_.Await(kReopenInterval);
  }

  absl::Status RunNode(std::unique_ptr<Store> store) {
    if (absl::Status chosen = ChooseContent(*store); !chosen.ok()) return chosen;
    Writer writer(std::move(store), Writer::Mode::kThreaded, meter_);
    absl::Status status = pg::IsUrl(options_.store) ? RunInCluster(writer) : RunAlone(writer);
    const auto saved = writer.Call([](Store& held) { return held.SaveIfDeleted(); });
    if (!saved.ok()) {
      log::Error("deleted store not saved", {{"cause", std::string(saved.status().message())}});
    } else if (!saved->empty()) {
      log::Warning("deleted store saved", {{"file", saved->string()}});
    }
    return status;
  }

  absl::Status ChooseContent(Store& store) {
    auto newest = store.NewestRevision();
    if (!newest.ok()) return newest.status();
    std::optional<Revision>& stored = *newest;
    if (!stored) return absl::OkStatus();
    absl::Status own = RequireOwnWorld(*world_, folder_, *stored, StoreName(options_.store));
    // The store may have been rolled back past so many reloads that these files no longer fit it.
    if (own.ok() && lost_history_ != nullptr &&
        absl::IsFailedPrecondition(store.PreviewPublish(stored->world, *world_).status())) {
      world_ = std::make_shared<v1::World>(std::move(stored->world));
    }
    return own;
  }

  absl::Status RunAlone(Writer& writer) {
    const std::string name = options_.peer.name.empty() ? HostName() : options_.peer.name;
    const auto node = Node::Start(name, *world_, writer, meter_, options_.runtime);
    if (!node.ok()) return node.status();
    absl::Status status = Listen(**node, nullptr, writer);
    absl::Status verified = writer.Verify();
    status.Update(verified.ok() ? (*node)->Stop(kStopTimeout) : verified);
    world_ = (*node)->Content();
    return status;
  }

  absl::Status RunInCluster(Writer& writer) {
    // A node that is going to fail must not be given shards first.
    std::vector<Address> ports = {options_.gateway.listen, options_.gateway.admin_listen};
    if (ready_) ports.push_back(options_.http_listen);
    for (const Address& port : ports) {
      if (absl::Status free = ProbePort(port); !free.ok()) return free;
    }
    options_.peer.tls_cert = options_.gateway.tls_cert;
    options_.peer.tls_key = options_.gateway.tls_key;
    const auto member = cluster::ClusterNode::Join(options_.store, options_.peer, *world_, folder_,
                                                   writer, meter_, options_.runtime);
    if (!member.ok()) return member.status();
    options_.peer.listen.port = (*member)->peer_address().port;
    Node& node = (*member)->node();
    absl::Status status = Listen(node, member->get(), writer);
    if (writer.history()->status().ok()) status.Update((*member)->Leave(kStopTimeout));
    world_ = node.Content();
    return status;
  }

  // Opens the ports, and closes them on a signal or a rollback. A lone node has no `member`.
  absl::Status Listen(Node& node, cluster::ClusterNode* member, Writer& writer) {
    const bool on_own_files = lost_history_ == nullptr && !node.reloader().files_differ();
    absl::Status noted = writer.Call([&](Store& store) {
      return store.RecordWorldFolder(folder_, on_own_files ? node.revision() : 0);
    });
    if (!noted.ok()) return noted;
    absl::StatusOr<std::unique_ptr<TraceFile>> trace = nullptr;
    if (!options_.dialog_trace.empty())
      trace = TraceFile::Open(options_.dialog_trace, node.dialog());
    if (!trace.ok()) return trace.status();
    LiveFolder folder(options_.source, node, meter_);
    const auto started =
        Gateway::Start(options_.gateway, node, writer, meter_,
                       [&](const auto& request) { return folder.Reload(request); });
    if (!started.ok()) return started.status();
    Gateway& gateway = **started;
    Observatory observatory(node, options_.gateway.admin_token);
    const HttpOptions http{options_.http_listen, options_.gateway.tls_cert,
                           options_.gateway.tls_key};
    if (absl::Status opened = http_.Open(http, meter_); !opened.ok()) return opened;
    const auto readiness = [&] {
      absl::Status status = node.Readiness();
      status.Update(gateway.Readiness());
      return status;
    };
    http_.Attach(readiness,
                 [&](const HttpRequest& request) { return observatory.Answer(request); });
    const absl::Cleanup detach = [&] { http_.Detach(absl::UnavailableError("it is stopping")); };
    Announce(node, member, gateway);
    world_ = nullptr;
    lost_history_ = nullptr;
    last_error_ = absl::OkStatus();

    while (!signals_.Await(kPollInterval)) {
      gateway.SetServing(node.Readiness().ok());
      if (absl::Status loss = writer.history()->status(); !loss.ok()) {
        node.sessions().CloseAll(
            writer.history()->replaced()
                ? "The world is being loaded again. Connect again."
                : "The world has gone back to an earlier moment. Connect again.");
        node.shards().Close(node.shards().All());
        return loss;
      }
      if (member != nullptr && !member->FatalError().ok()) return member->FatalError();
    }
    log::Info("stopping");
    folder.StopWatching();
    gateway.SetServing(false);
    if (member != nullptr) member->HandOverShards();
    if (own_token_) RemoveAdminToken(gateway.admin_address().port);
    return absl::OkStatus();
  }

  void Announce(const Node& node, const cluster::ClusterNode* member, const Gateway& gateway) {
    options_.gateway.listen.port = gateway.address().port;
    options_.gateway.admin_listen.port = gateway.admin_address().port;
    v1::ServeReport report;
    if (own_token_ && ready_) report.set_admin_token_file(SaveToken());
    report.set_listen(gateway.address().ToString());
    report.set_admin_listen(gateway.admin_address().ToString());
    report.set_http_listen(http_.address().ToString());
    report.set_node(node.name());
    if (member != nullptr) report.set_peer_listen(member->peer_address().ToString());
    log::Info("ready", {{"world", node.Content()->name()},
                        {"revision", node.revision()},
                        {"store", StoreName(options_.store)},
                        {"listen", report.listen()},
                        {"admin_listen", report.admin_listen()},
                        {"http_listen", report.http_listen()}});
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
  // For the next node to run. Null while one serves.
  std::shared_ptr<const v1::World> world_;
  // With the ports that were bound, once they have been.
  ServerOptions options_;
  // Null once it has been called.
  std::function<void(const v1::ServeReport&)> ready_;
  const WorldFolder folder_;
  const bool own_token_;
  PrometheusMeter meter_;
  HttpPort http_;
  // From a rollback until the next node serves: the history that the store has lost, and the last
  // error logged.
  std::shared_ptr<CommitHistory> lost_history_;
  absl::Status last_error_;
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
  absl::Status status = NodeRunner(std::move(world), std::move(options), ready).Run();
  if (status.ok()) log::Info("stopped");
  return status;
}

}  // namespace umwelt::cli

#include "services/cli/server.h"

#include <csignal>
#include <memory>

#include "services/cli/trace_file.h"
#include "services/cluster/member/member.h"
#include "services/cluster/node.h"
#include "services/gateway/admin_token.h"
#include "services/gateway/gateway.h"
#include "services/metrics/http_server.h"
#include "services/metrics/log.h"
#include "services/metrics/prometheus_meter.h"
#include "services/observatory/observatory.h"
#include "services/store/open.h"
#include "services/store/postgres/url.h"

namespace umwelt::cli {
namespace {

// For each of the two steps of stopping the shards.
constexpr Millis kStopPatience = std::chrono::seconds(10);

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

  // Whether one came within a second.
  bool Await() const {
    const timespec second{.tv_sec = 1};
    return sigtimedwait(&signals_, nullptr, &second) > 0;
  }

 private:
  sigset_t signals_{};
};

// Opens the ports, and closes them again on a signal. A lone node has no `member`.
absl::Status Listen(Node& node, cluster::Member* member, Writer& writer, PrometheusMeter& meter,
                    ServerOptions options, const StopSignals& signals,
                    const std::function<void(const v1::ServeReport&)>& ready) {
  absl::StatusOr<std::unique_ptr<TraceFile>> trace = nullptr;
  if (!options.dialog_trace.empty())
    trace = TraceFile::Open(options.dialog_trace, node.shards().dialog());
  if (!trace.ok()) return trace.status();
  const bool own_token = options.gateway.admin_token.empty();
  if (own_token) options.gateway.admin_token = GenerateAdminToken();
  LiveFolder folder(options.source, node, meter);
  const auto gateway = Gateway::Start(options.gateway, node, writer, meter,
                                      [&](const auto& request) { return folder.Reload(request); });
  if (!gateway.ok()) return gateway.status();
  Observatory observatory(node, options.gateway.admin_token);
  const auto http = HttpServer::Start(
      {options.http_listen, options.gateway.tls_cert, options.gateway.tls_key},
      [&] { return meter.Exposition(); }, [&] { return node.Readiness(); },
      [&](const HttpRequest& request) { return observatory.Answer(request); });
  if (!http.ok()) return http.status();

  const Address admin = (*gateway)->admin_address();
  v1::ServeReport report;
  if (own_token) {
    const auto file = SaveAdminToken(admin.port, options.gateway.admin_token);
    if (file.ok()) {
      log::Info("admin token generated", {{"file", file->string()}});
      report.set_admin_token_file(file->string());
    } else {
      log::Warning("admin calls are impossible; set UMWELT_ADMIN_TOKEN",
                   {{"cause", std::string(file.status().message())}});
    }
  }
  report.set_listen((*gateway)->address().ToString());
  report.set_admin_listen(admin.ToString());
  report.set_http_listen((*http)->address().ToString());
  report.set_node(node.name());
  if (member != nullptr) report.set_peer_listen(member->peer_address().ToString());
  log::Info("ready", {{"world", node.Content()->name()},
                      {"revision", node.revision()},
                      {"store", StoreName(options.store)},
                      {"listen", report.listen()},
                      {"admin_listen", report.admin_listen()},
                      {"http_listen", report.http_listen()}});
  ready(report);

  while (!signals.Await()) {
    (*gateway)->SetServing(node.Readiness().ok());
    if (member != nullptr && !member->Fate().ok()) return member->Fate();
  }
  log::Info("stopping");
  folder.StopWatching();
  (*gateway)->SetServing(false);
  if (member != nullptr) member->HandOverShards();
  if (own_token) RemoveAdminToken(admin.port);
  return absl::OkStatus();
}

}  // namespace

absl::Status RunServer(v1::World world, ServerOptions options,
                       const std::function<void(const v1::ServeReport&)>& ready) {
  const bool clustered = pg::IsUrl(options.store);
  if (clustered && options.gateway.admin_token.empty()) {
    return absl::InvalidArgumentError(
        "a cluster needs UMWELT_ADMIN_TOKEN, the same on every node. `openssl rand -hex 32` makes "
        "one");
  }
  options.gateway.slack = options.stage.slack();
  options.stage.strained = [pollers = options.gateway.saturated_pollers] { return *pollers > 0; };
  const StopSignals signals;
  auto store = OpenStore(options.store, Access::kServe);
  if (!store.ok()) return store.status();
  PrometheusMeter meter;
  Writer writer(*std::move(store), Writer::Mode::kThreaded, meter);

  absl::Status status;
  if (clustered) {
    // A node that is going to fail must not be given shards first.
    for (const Address& port :
         {options.gateway.listen, options.gateway.admin_listen, options.http_listen}) {
      if (absl::Status free = ProbePort(port); !free.ok()) return free;
    }
    options.peer.tls_cert = options.gateway.tls_cert;
    options.peer.tls_key = options.gateway.tls_key;
    const auto member = cluster::Member::Join(options.store, options.peer, std::move(world), writer,
                                              meter, options.stage);
    if (!member.ok()) return member.status();
    status =
        Listen((*member)->node(), member->get(), writer, meter, std::move(options), signals, ready);
    status.Update((*member)->Leave(kStopPatience));
  } else {
    const std::string name = options.peer.name.empty() ? HostName() : options.peer.name;
    const auto node = Node::Start(name, std::move(world), writer, meter, options.stage);
    if (!node.ok()) return node.status();
    status = Listen(**node, nullptr, writer, meter, std::move(options), signals, ready);
    status.Update((*node)->Stop(kStopPatience));
  }
  if (status.ok()) log::Info("stopped");
  return status;
}

}  // namespace umwelt::cli

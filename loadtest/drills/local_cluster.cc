#include "loadtest/drills/local_cluster.h"

#include <csignal>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "services/net/address.h"

namespace umwelt::load {
namespace {

uint16_t PortOf(const std::string& address) { return OrThrow(ParseAddress(address)).port; }

std::string LogOf(LocalNode& node) {
  return fmt::format("--- {}\n{}", node.name, node.process->Log());
}

}  // namespace

LocalCluster::LocalCluster(bool with_standby, const Words& world_layers) {
  if (with_standby) {
    standby_ = std::make_unique<PrivatePostgres>(PrivatePostgres::Disk::kSynced, &postgres_);
    postgres_.WaitForStandbys(true);
    store_ = standby_->AsSecondHostOf(store_);
  }
  for (const std::string& layer : world_layers) world_.Overlay(layer);
  for (int number = 0; number < kNodes; ++number) {
    node(number).name = fmt::format("node-{}", number + 1);
    node(number).to_database.Route({static_cast<uint16_t>(postgres_.port())});
  }
  Start(node(0));
  admin_ = OrThrow(AdminClient::Open({from_admin_.address()}, kLoopbackSecret));
  breakpoints_.emplace(store_);
}

// A health check changes the routes of every node.
LocalCluster::~LocalCluster() {
  for (LocalNode& node : nodes_) node.health_check.reset();
}

std::vector<Endpoint> LocalCluster::GameAddresses() const {
  std::vector<Endpoint> addresses(kNodes);
  for (int i = 0; i < kNodes; ++i) addresses[i].address = nodes_.at(i).from_players.address();
  return addresses;
}

void LocalCluster::Scale(int nodes) {
  for (int number = 0; number < kNodes; ++number) {
    if (number < nodes && !node(number).process) Start(node(number));
    if (number >= nodes && node(number).process) Stop(node(number), SIGTERM);
  }
}

void LocalCluster::Roll() {
  for (LocalNode& node : nodes_) {
    if (!node.process) continue;
    Stop(node, SIGTERM);
    Start(node);
  }
}

std::vector<std::string> LocalCluster::Problems() { return breakpoints_->StaleWrites(); }

std::string LocalCluster::Logs() {
  std::string logs = past_logs_;
  for (LocalNode& node : nodes_) {
    if (node.process) logs += LogOf(node);
  }
  return logs;
}

void LocalCluster::AwaitRecovery() {
  auto before = breakpoints_->Renewals();
  Await("each node renews its lease", [&] {
    auto now = breakpoints_->Renewals();
    // The second shows that it has had the answer to the first.
    return std::ranges::all_of(
        nodes_, [&](const LocalNode& node) { return now[node.name] >= before[node.name] + 2; });
  });
  AwaitSpread(kNodes);
}

void LocalCluster::AwaitRollback() {
  for (const LocalNode& node : nodes_)
    Await(node.name + " notices", [&] { return node.Rollbacks() > 0; });
}

void LocalCluster::Start(LocalNode& node) {
  const std::string direct = fmt::format("127.0.0.1:{}", postgres_.port());
  const std::string store = absl::StrReplaceAll(store_, {{direct, node.to_database.address()}});
  Words variables = {"UMWELT_STORE=" + store, "PGOPTIONS=-c drill.node=" + node.name,
                     "UMWELT_NODE_NAME=" + node.name,
                     "UMWELT_PEER_ADVERTISE=" + node.from_peers.address()};
  variables.insert(variables.end(), node.variables.begin(), node.variables.end());
  node.process.emplace(world_.path(), Invocation{.variables = variables});
  node.from_peers.Route({PortOf(node.process->ports.peer_listen())});
  const uint16_t port = PortOf(node.process->ports.listen());
  node.health_check.emplace(node.process->ports.http_listen(),
                            [this, &node, port](bool up) { RoutePlayers(node, {port, up}); });
  Await(node.name + " is ready", [&] { return IsUp(node); });
  RouteOperators(nullptr);
}

void LocalCluster::Stop(LocalNode& node, int signal) {
  RouteOperators(&node);
  node.process->Signal(signal);
  const int status = node.process->Wait().status;
  node.from_peers.Route({});
  // HAProxy passes a refused connection to another node, so it need not wait for its check either.
  node.health_check.reset();
  RoutePlayers(node, {});
  past_logs_ += LogOf(node);
  node.process.reset();
  Require(status == (signal == SIGKILL ? -SIGKILL : 0),
          fmt::format("{} ended with status {}", node.name, status));
}

void LocalCluster::Move(const std::string& shard, const LocalNode& node) const {
  const ProcessResult ending =
      Umwelt({"admin", "--server", from_admin_.address(), "move", shard, node.name},
             {kAdminTokenVariable});
  Require(ending.status == 0, ending.err);
}

Invocation LocalCluster::Reload(const LocalNode& node) {
  return {{"admin", "--server", node.process->ports.admin_listen(), "reload"},
          {kAdminTokenVariable}};
}

std::string LocalCluster::OwnerOf(const std::string& shard) const {
  const v1::StatusResponse status = Status();
  for (const v1::ShardStatus& each : status.shards()) {
    if (each.name() == shard) return each.node();
  }
  return "";
}

void LocalCluster::RouteOperators(const LocalNode* leaving) {
  std::vector<uint16_t> ports;
  for (const LocalNode& node : nodes_) {
    if (node.process && &node != leaving)
      ports.push_back(PortOf(node.process->ports.admin_listen()));
  }
  from_admin_.Route(ports);
}

// Nodes that are up come first. The others are used only if there is none.
void LocalCluster::RoutePlayers(const LocalNode& changed, Backend backend) {
  const std::scoped_lock lock(backends_mutex_);
  backends_.at(&changed - nodes_.data()) = backend;
  for (int first = 0; first < kNodes; ++first) {
    std::vector<uint16_t> ports;
    for (const bool up : {true, false}) {
      for (int offset = 0; offset < kNodes; ++offset) {
        const Backend& next = backends_.at((first + offset) % kNodes);
        if (next.port != 0 && next.up == up) ports.push_back(next.port);
      }
    }
    node(first).from_players.Route(ports);
  }
}

bool LocalCluster::IsUp(const LocalNode& node) {
  const std::scoped_lock lock(backends_mutex_);
  return backends_.at(&node - nodes_.data()).up;
}

}  // namespace umwelt::load

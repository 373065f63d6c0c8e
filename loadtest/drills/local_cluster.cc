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

LocalCluster::LocalCluster(bool with_standby) {
  if (with_standby) {
    standby_ = std::make_unique<PrivatePostgres>(PrivatePostgres::Disk::kSynced, &postgres_);
    postgres_.WaitForStandbys(true);
    store_ = standby_->AsSecondHostOf(store_);
  }
  std::filesystem::copy(SourcePath("loadtest/drills/world"), world_.path());
  for (int number = 0; number < kNodes; ++number) {
    node(number).name = fmt::format("node-{}", number + 1);
    node(number).to_database.Route({static_cast<uint16_t>(postgres_.port())});
  }
  Start(node(0));
  admin_ = OrThrow(AdminClient::Open({from_admin_.address()}, kLoopbackSecret));
  breakpoints_.emplace(store_);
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

void LocalCluster::Start(LocalNode& node) {
  const std::string direct = fmt::format("127.0.0.1:{}", postgres_.port());
  const std::string store = absl::StrReplaceAll(store_, {{direct, node.to_database.address()}});
  const Words variables = {"UMWELT_STORE=" + store, "PGOPTIONS=-c drill.node=" + node.name,
                           "UMWELT_NODE_NAME=" + node.name,
                           "UMWELT_PEER_ADVERTISE=" + node.from_peers.address()};
  node.process.emplace(world_.path(), Invocation{.variables = variables});
  node.from_peers.Route({PortOf(node.process->ports.peer_listen())});
  Await(node.name + " is ready", [&] { return node.Readiness().status == 200; });
  RouteAround(nullptr);
}

void LocalCluster::Stop(LocalNode& node, int signal) {
  RouteAround(&node);
  node.process->Signal(signal);
  const int status = node.process->Wait().status;
  node.from_peers.Route({});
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

void LocalCluster::RouteAround(const LocalNode* leaving) {
  for (int first = 0; first < kNodes; ++first) {
    std::vector<uint16_t> game;
    std::vector<uint16_t> admin;
    for (int offset = 0; offset < kNodes; ++offset) {
      const LocalNode& next = node((first + offset) % kNodes);
      if (!next.process || &next == leaving) continue;
      game.push_back(PortOf(next.process->ports.listen()));
      admin.push_back(PortOf(next.process->ports.admin_listen()));
    }
    node(first).from_players.Route(game);
    if (first == 0) from_admin_.Route(admin);
  }
}

}  // namespace umwelt::load

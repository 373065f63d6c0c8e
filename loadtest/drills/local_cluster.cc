#include "loadtest/drills/rig.h"

#include <csignal>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "services/net/address.h"

namespace umwelt::drill {
namespace {

// Every port is on loopback, and closes with the drill.
constexpr const char* kRigSecret = "only-for-a-drill-on-loopback";

int PortOf(const std::string& address) { return Must(ParseAddress(address)).port; }

std::string LogOf(RigNode& node) {
  return fmt::format("--- {}\n{}", node.name, node.process->Log());
}

}  // namespace

double RigNode::Metric(const std::string& series) const {
  const std::string page = Fetch(ports.http_listen(), "/metrics").body;
  const std::string start = fmt::format("\n{} ", series);
  const size_t found = page.find(start);
  if (found == std::string::npos) throw std::runtime_error(name + " does not report " + series);
  return std::stod(page.substr(found + start.size()));
}

Rig::Rig(bool with_standby) {
  if (with_standby) {
    standby_ = std::make_unique<PrivatePostgres>(PrivatePostgres::Disk::kSynced, &postgres_);
    postgres_.WaitForStandbys(true);
    store_ = standby_->AsSecondHostOf(store_);
  }
  std::filesystem::copy(SourcePath("loadtest/drills/world"), world_.path());
  for (int number = 0; number < kNodes; ++number) {
    node(number).name = fmt::format("node-{}", number + 1);
    node(number).to_database.Route({postgres_.port()});
  }
  Start(node(0));
  admin_ = Must(AdminClient::Open({admin_entrance_.address()}, kRigSecret));
  tripwires_.emplace(store_);
}

std::string Rig::Entrance(int number) const {
  return nodes_.at(number % kNodes).entrance.address();
}

void Rig::Scale(int nodes) {
  for (int number = 0; number < kNodes; ++number) {
    if (number < nodes && !node(number).process) Start(node(number));
    if (number >= nodes && node(number).process) Stop(node(number), SIGTERM);
  }
}

void Rig::Roll() {
  for (RigNode& node : nodes_) {
    if (!node.process) continue;
    Stop(node, SIGTERM);
    Start(node);
  }
}

std::vector<std::string> Rig::Problems() { return tripwires_->StaleWrites(); }

std::string Rig::Logs() {
  std::string logs = past_logs_;
  for (RigNode& node : nodes_) {
    if (node.process) logs += LogOf(node);
  }
  return logs;
}

void Rig::Start(RigNode& node) {
  const std::string direct = fmt::format("127.0.0.1:{}", postgres_.port());
  const std::string store = absl::StrReplaceAll(store_, {{direct, node.to_database.address()}});
  Invocation serve;
  serve.arguments = {"serve", world_.path(), "--json"};
  for (const char* port : {"--listen", "--admin-listen", "--peer-listen", "--http-listen"}) {
    serve.arguments.push_back(fmt::format("{}=127.0.0.1:0", port));
  }
  serve.variables = {"UMWELT_STORE=" + store,
                     "PGOPTIONS=-c drill.node=" + node.name,
                     fmt::format("UMWELT_NODE_NAME={}", node.name),
                     fmt::format("UMWELT_PEER_ADVERTISE={}", node.from_peers.address()),
                     fmt::format("UMWELT_ADMIN_TOKEN={}", kRigSecret),
                     fmt::format("UMWELT_CLUSTER_SECRET={}", kRigSecret)};
  node.ports = FromJson<v1::ServeReport>(node.process.emplace(serve).FirstLine());
  node.from_peers.Route({PortOf(node.ports.peer_listen())});
  Await(node.name + " is ready", [&] { return node.Readiness().status == 200; });
  RouteAround(nullptr);
}

void Rig::Stop(RigNode& node, int signal) {
  RouteAround(&node);
  node.process->Signal(signal);
  const int status = node.process->Wait().status;
  node.from_peers.Route({});
  past_logs_ += LogOf(node);
  node.process.reset();
  if (status != (signal == SIGKILL ? -SIGKILL : 0)) {
    throw std::runtime_error(fmt::format("{} ended with status {}", node.name, status));
  }
}

void Rig::Move(const std::string& shard, const RigNode& node) const {
  const Ending ending =
      Umwelt({"admin", "--server", admin_entrance_.address(), "move", shard, node.name},
             {fmt::format("UMWELT_ADMIN_TOKEN={}", kRigSecret)});
  if (ending.status != 0) throw std::runtime_error(ending.err);
}

Invocation Rig::Reload(const RigNode& node) {
  return {{"admin", "--server", node.ports.admin_listen(), "reload"},
          {fmt::format("UMWELT_ADMIN_TOKEN={}", kRigSecret)}};
}

std::string Rig::OwnerOf(const std::string& shard) const {
  const v1::StatusResponse status = Status();
  for (const v1::ShardStatus& each : status.shards()) {
    if (each.name() == shard) return each.node();
  }
  return "";
}

void Rig::RouteAround(const RigNode* leaving) {
  for (int first = 0; first < kNodes; ++first) {
    std::vector<int> game;
    std::vector<int> admin;
    for (int offset = 0; offset < kNodes; ++offset) {
      const RigNode& next = node((first + offset) % kNodes);
      if (!next.process || &next == leaving) continue;
      game.push_back(PortOf(next.ports.listen()));
      admin.push_back(PortOf(next.ports.admin_listen()));
    }
    node(first).entrance.Route(game);
    if (first == 0) admin_entrance_.Route(admin);
  }
}

}  // namespace umwelt::drill

#include "loadtest/bench/nodes.h"

#include <iostream>
#include <vector>

#include <fmt/format.h>

namespace umwelt::load {
namespace {

constexpr size_t kMaxLogBytesShown = 2000;

}  // namespace

Nodes::Nodes(const BenchOptions& options, const std::filesystem::path& world, int count,
             const Words& variables) {
  const std::string store = count == 1
                                ? (folder_ / "world.db").string()
                                : postgres_.emplace(PrivatePostgres::Disk::kSynced).NewDatabase();
  Invocation serve = {options.serve_flags, variables};
  serve.program = options.umwelt;
  serve.variables.insert(serve.variables.end(),
                         {"UMWELT_STORE=" + store, "UMWELT_LOG_LEVEL=warning",
                          fmt::format("UMWELT_MAX_CONNECTIONS={}", kMaxBots)});
  for (int node = 0; node < count; ++node) processes_.emplace_back(world, serve);
  const AdminClient admin = OrThrow(AdminClient::Open(target().admin, kLoopbackSecret));
  Await("the nodes share the shards", [&] {
    return ShardsAreSpread(OrThrow(admin.Call<v1::StatusResponse>("Status", v1::StatusRequest())),
                           count);
  });
}

Nodes::~Nodes() {
  for (Process& process : processes_) {
    const std::string log = process.Log();
    if (log.empty()) continue;
    std::cerr << fmt::format("  node {} logged:\n{}\n", process.pid(),
                             log.substr(0, kMaxLogBytesShown));
  }
}

LoadTarget Nodes::target() const {
  LoadTarget target = {.admin = {processes_.front().ports.admin_listen()},
                       .admin_token = kLoopbackSecret};
  for (const NodeProcess& node : processes_) target.servers.push_back({node.ports.listen()});
  return target;
}

ServerMonitor Nodes::Monitor(bool with_metrics) const {
  std::vector<pid_t> pids;
  std::vector<std::string> addresses;
  for (const NodeProcess& node : processes_) {
    pids.push_back(node.pid());
    if (with_metrics) addresses.push_back(node.ports.http_listen());
  }
  return ServerMonitor(pids, addresses);
}

GeneratedWorld::GeneratedWorld(const BenchOptions& options, int places, int creatures) {
  RunUmwelt(options, {"generate", path(), "--seed=1", fmt::format("--places={}", places),
                      fmt::format("--creatures={}", creatures)});
}

GeneratedWorld::GeneratedWorld(const BenchOptions& options, FieldSize field) {
  Words arguments = {"generate", path(), "--seed=1", fmt::format("--field={}", field.side),
                     fmt::format("--creatures={}", field.creatures)};
  if (field.plain) arguments.emplace_back("--plain");
  RunUmwelt(options, arguments);
}

void RunUmwelt(const BenchOptions& options, const Words& arguments) {
  const ProcessResult ending = Process({.arguments = arguments, .program = options.umwelt}).Wait();
  Require(ending.status == 0, fmt::format("`umwelt {}` failed: {}", arguments.front(), ending.err));
}

}  // namespace umwelt::load

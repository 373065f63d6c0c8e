#include "loadtest/bench/nodes.h"

#include <algorithm>
#include <iostream>
#include <set>

#include <fmt/format.h>

#include "loadtest/swarm/conductor.h"

namespace umwelt::load {
namespace {

// Every port is on loopback, and closes with the benchmark.
constexpr const char* kBenchSecret = "only-for-a-benchmark-on-loopback";
constexpr size_t kMaxLogBytesShown = 2000;

}  // namespace

Nodes::Nodes(const BenchOptions& options, const std::filesystem::path& world, int count,
             const Words& variables) {
  const std::string store = count == 1
                                ? (folder_ / "world.db").string()
                                : postgres_.emplace(PrivatePostgres::Disk::kSynced).NewDatabase();
  Invocation serve = {.arguments = {"serve", world, "--json"}, .program = options.umwelt};
  for (const char* port : {"--listen", "--admin-listen", "--peer-listen", "--http-listen"}) {
    serve.arguments.push_back(fmt::format("{}=127.0.0.1:0", port));
  }
  std::ranges::copy(options.serve_flags, std::back_inserter(serve.arguments));
  serve.variables = variables;
  serve.variables.insert(serve.variables.end(),
                         {"UMWELT_STORE=" + store, "UMWELT_LOG_LEVEL=warning",
                          fmt::format("UMWELT_MAX_CONNECTIONS={}", kMaxBots),
                          fmt::format("UMWELT_ADMIN_TOKEN={}", kBenchSecret),
                          fmt::format("UMWELT_CLUSTER_SECRET={}", kBenchSecret)});
  for (int node = 0; node < count; ++node) {
    ports_.push_back(FromJson<v1::ServeReport>(processes_.emplace_back(serve).FirstLine()));
  }
  if (!Eventually([this] { return Ready(); })) {
    throw std::runtime_error("the nodes have not shared out the shards");
  }
}

Nodes::~Nodes() {
  for (Process& process : processes_) {
    const std::string log = process.Log();
    if (log.empty()) continue;
    std::cerr << fmt::format("  node {} logged:\n{}\n", process.pid(),
                             log.substr(0, kMaxLogBytesShown));
  }
}

Target Nodes::target() const {
  Target target = {.admin = {ports_.front().admin_listen()}, .admin_token = kBenchSecret};
  for (const v1::ServeReport& ports : ports_) target.servers.push_back({ports.listen()});
  return target;
}

std::vector<pid_t> Nodes::pids() const {
  std::vector<pid_t> pids;
  std::ranges::transform(processes_, std::back_inserter(pids), &Process::pid);
  return pids;
}

std::vector<std::string> Nodes::http_addresses() const {
  std::vector<std::string> addresses;
  std::ranges::transform(ports_, std::back_inserter(addresses), &v1::ServeReport::http_listen);
  return addresses;
}

bool Nodes::Ready() const {
  const AdminClient admin = OrThrow(AdminClient::Open(target().admin, kBenchSecret));
  const auto status = OrThrow(admin.Call<v1::StatusResponse>("Status", v1::StatusRequest()));
  std::set<std::string> owners;
  for (const v1::ShardStatus& shard : status.shards()) owners.insert(shard.node());
  return std::ranges::all_of(status.nodes(), &v1::NodeStatus::ready) && !owners.contains("") &&
         owners.size() == std::min<size_t>(ports_.size(), status.shards_size());
}

GeneratedWorld::GeneratedWorld(const BenchOptions& options, int places, int creatures) {
  RunUmwelt(options, {"generate", path(), "--seed=1", fmt::format("--places={}", places),
                      fmt::format("--creatures={}", creatures)});
}

void RunUmwelt(const BenchOptions& options, const Words& arguments) {
  const Ending ending = Process({.arguments = arguments, .program = options.umwelt}).Wait();
  if (ending.status == 0) return;
  throw std::runtime_error(fmt::format("`umwelt {}` failed: {}", arguments.front(), ending.err));
}

}  // namespace umwelt::load

// What a line costs to deliver to a room: in Umwelt, in a bare gRPC broadcast, and in NATS.
#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>
#include <map>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "loadtest/baselines/baselines.h"
#include "loadtest/bench/benchmarks.h"
#include "loadtest/bench/nodes.h"
#include "loadtest/bench/server_monitor.h"

namespace umwelt::load {
namespace {

constexpr int kCrowdSeconds = 20;
constexpr const char* kNatsProgram = "/usr/sbin/nats-server";

// The most that Umwelt may cost, as a multiple of each reference.
struct CrowdGoal {
  int room_size;
  std::optional<double> of_bare;
  std::optional<double> of_nats;
};

constexpr auto kCrowdGoals = std::to_array<CrowdGoal>({{10, 1.5}, {100, 1.5, 1}, {500, 1.25, 0.5}});

// The varied kinds are quick, so that they soon reach their spots.
std::string CrowdWorld(const CrowdOptions& crowd) {
  std::string yaml = "format: 1\nname: Halls\nplayable:\n";
  std::string kinds = "kinds:\n";
  for (const auto& [kind, hearing] : crowd.kinds) {
    yaml += fmt::format("  - {{kind: {}, start: hall-0}}\n", kind);
    kinds +=
        fmt::format("  {}: {{is: human, speed: 20, senses: {{hearing: {}}}}}\n", kind, hearing);
  }
  if (crowd.varied) yaml += kinds;
  yaml += "places:\n";
  for (int room = 0; room < crowd.rooms(); ++room) {
    yaml += fmt::format("  hall-{0}: {{size: [{1}, {1}, 10]}}\n", room, crowd.varied ? 20 : 7);
  }
  return yaml;
}

v1::LoadReport CrowdInUmwelt(const BenchOptions& options, const CrowdOptions& crowd) {
  const TempDir world;
  world.Put("world.yaml", CrowdWorld(crowd));
  const Nodes nodes(options, world.path(), 1, {fmt::format("UMWELT_FLUSH_MS={}", kCrowdFlushMs)});
  ServerMonitor monitor = nodes.Monitor(/*with_metrics=*/false);
  return OrThrow(RunCrowd(nodes.target(), crowd, monitor));
}

v1::LoadReport VariedCrowdInUmwelt(const BenchOptions& options, const CrowdOptions& crowd) {
  CrowdOptions varied = crowd;
  varied.varied = true;
  varied.kinds = {{"plain", 1}, {"keen", 3}, {"dull", 0.6}};
  return CrowdInUmwelt(options, varied);
}

v1::LoadReport CrowdInBareGrpc(const BenchOptions& /*options*/, const CrowdOptions& crowd) {
  Process server(
      {.arguments = {"bare-server"}, .program = std::filesystem::read_symlink("/proc/self/exe")});
  ServerMonitor monitor({server.pid()});
  return OrThrow(RunBareCrowd({server.FirstLine()}, crowd, monitor));
}

v1::LoadReport CrowdInNats(const BenchOptions& /*options*/, const CrowdOptions& crowd) {
  Process server({.arguments = {"--addr", "127.0.0.1", "--port", "-1"}, .program = kNatsProgram});
  const auto ready = [&] { return server.Log().find("Server is ready") != std::string::npos; };
  if (!Eventually(ready)) throw std::runtime_error("nats-server has not started: " + server.Log());
  const std::pair<std::string, std::string> around =
      absl::StrSplit(server.Log(), "client connections on 127.0.0.1:");
  ServerMonitor monitor({server.pid()});
  return OrThrow(RunNatsCrowd(std::stoi(around.second), crowd, monitor));
}

struct CrowdServer {
  const char* key;
  const char* label;
  v1::LoadReport (*run)(const BenchOptions&, const CrowdOptions&);
};

constexpr auto kCrowdServers = std::to_array<CrowdServer>({
    {"bare", "Bare gRPC", CrowdInBareGrpc},
    {"nats", "NATS", CrowdInNats},
    {"umwelt", "Umwelt", CrowdInUmwelt},
    {"varied", "Umwelt, listeners differ", VariedCrowdInUmwelt},
});

// Returns the cost of a delivery.
double ReportCrowd(const std::string& label, const v1::LoadReport& run, BenchResults& results) {
  const double deliveries = Sum(run, &v1::LoadSample::deliveries);
  const double cost_us = 1e6 * Sum(run, &v1::ServerSample::cpu_seconds) / deliveries;
  results.AddRun(label, run);
  results.Report(label + ": CPU per delivery", cost_us, "us");
  results.Report(label + ": deliveries a second", deliveries / run.seconds());
  results.Report(label + ": deliveries in a frame", deliveries / Sum(run, &v1::LoadSample::frames));
  results.Report(label + ": line to listener, p50", run.delivery_p50_ms(), "ms");
  results.Report(label + ": line to listener, p99", run.delivery_p99_ms(), "ms");
  results.AtMost(0, label + ": lost, garbled or in error",
                 run.lost() + run.garbled() + run.errors());
  return cost_us;
}

}  // namespace

void BenchCrowd(const BenchOptions& options, CrowdSize size, const std::set<std::string>& servers,
                BenchResults& results) {
  const CrowdOptions crowd = {
      .players = size.room_size * size.rooms,
      .room_size = size.room_size,
      .kinds = {{"human"}},
      .schedule = options.MakeSchedule(std::chrono::seconds(1), kCrowdSeconds)};
  std::map<std::string, double> costs;
  for (const auto& [key, label, run] : kCrowdServers) {
    if (!servers.contains(key)) continue;
    if (run == CrowdInNats && !std::filesystem::exists(kNatsProgram)) {
      results.Skip("NATS, as nats-server is not installed");
      continue;
    }
    std::cerr << fmt::format(" {}\n", label);
    costs[key] = ReportCrowd(label, run(options, crowd), results);
  }

  const auto* found = std::ranges::find(kCrowdGoals, size.room_size, &CrowdGoal::room_size);
  const CrowdGoal goal = found != kCrowdGoals.end() ? *found : CrowdGoal{};
  const auto compare = [&](const char* name, const char* server, const char* reference,
                           std::optional<double> limit, auto with_goal) {
    if (!costs.contains(server) || !costs.contains(reference)) return;
    const double times = costs[server] / costs[reference];
    if (limit) return (results.*with_goal)(*limit, name, times, "x");
    results.Report(name, times, "x");
  };
  compare("Umwelt against bare gRPC", "umwelt", "bare", goal.of_bare, &BenchResults::AtMost);
  compare("Umwelt against NATS", "umwelt", "nats", goal.of_nats, &BenchResults::Under);
  compare("Listeners that differ against bare gRPC", "varied", "bare", {}, &BenchResults::AtMost);
}

}  // namespace umwelt::load

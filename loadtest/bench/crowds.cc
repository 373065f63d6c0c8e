#include "loadtest/bench/crowds.h"

#include <array>
#include <filesystem>
#include <iostream>
#include <map>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "loadtest/bench/nodes.h"
#include "loadtest/bench/probe.h"
#include "loadtest/references/nats_crowd.h"

namespace umwelt::load {
namespace {

constexpr int kCrowdSeconds = 20;
constexpr const char* kNatsProgram = "/usr/sbin/nats-server";

// The most that Umwelt may cost, as a multiple of each reference.
struct CrowdGoal {
  int room_size;
  double of_bare;
  std::optional<double> of_nats;
};

constexpr auto kCrowdGoals = std::to_array<CrowdGoal>({{10, 1.5}, {100, 1.5, 1}, {500, 1.25, 0.5}});

// The varied kinds are quick, so that they soon reach their spots.
std::string CrowdWorld(const CrowdOptions& crowd) {
  std::string yaml = "format: 1\nname: Halls\nplayable:\n";
  std::string kinds = "kinds:\n";
  for (const auto& [kind, hearing] : crowd.breeds) {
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
  Probe probe(nodes.pids());
  return OrThrow(RunCrowd(nodes.target(), crowd, probe));
}

v1::LoadReport VariedCrowdInUmwelt(const BenchOptions& options, const CrowdOptions& crowd) {
  CrowdOptions varied = crowd;
  varied.varied = true;
  varied.breeds = {{"plain", 1}, {"keen", 3}, {"dull", 0.6}};
  return CrowdInUmwelt(options, varied);
}

v1::LoadReport CrowdInBareGrpc(const BenchOptions& /*options*/, const CrowdOptions& crowd) {
  Process server(
      {.arguments = {"bare-server"}, .program = std::filesystem::read_symlink("/proc/self/exe")});
  Probe probe({server.pid()});
  return OrThrow(RunBareCrowd({server.FirstLine()}, crowd, probe));
}

v1::LoadReport CrowdInNats(const BenchOptions& /*options*/, const CrowdOptions& crowd) {
  Process server({.arguments = {"--addr", "127.0.0.1", "--port", "-1"}, .program = kNatsProgram});
  if (!Eventually([&] { return server.Log().find("Server is ready") != std::string::npos; })) {
    throw std::runtime_error("nats-server has not started: " + server.Log());
  }
  const std::pair<std::string, std::string> around =
      absl::StrSplit(server.Log(), "client connections on 127.0.0.1:");
  Probe probe({server.pid()});
  return OrThrow(RunNatsCrowd(std::stoi(around.second), crowd, probe));
}

struct Contender {
  const char* key;
  const char* label;
  v1::LoadReport (*run)(const BenchOptions&, const CrowdOptions&);
};

constexpr auto kContenders = std::to_array<Contender>({
    {"bare", "Bare gRPC", CrowdInBareGrpc},
    {"nats", "NATS", CrowdInNats},
    {"umwelt", "Umwelt", CrowdInUmwelt},
    {"varied", "Umwelt, listeners differ", VariedCrowdInUmwelt},
});

// Gives the cost of a delivery.
double ReportCrowd(const std::string& label, const v1::LoadReport& run, Sheet& sheet) {
  const double deliveries = Sum(run, &v1::LoadSample::deliveries);
  const double cost_us = DeliveryCostUs(run);
  sheet.Keep(label, run);
  sheet.Report(label + ": CPU per delivery", cost_us, "us");
  sheet.Report(label + ": deliveries a second", deliveries / run.seconds());
  sheet.Report(label + ": deliveries in a frame", deliveries / Sum(run, &v1::LoadSample::frames));
  sheet.Report(label + ": line to listener, p50", run.delivery_p50_ms(), "ms");
  sheet.Report(label + ": line to listener, p99", run.delivery_p99_ms(), "ms");
  sheet.AtMost(0, label + ": lost, garbled or in error", run.lost() + run.garbled() + run.errors());
  return cost_us;
}

}  // namespace

void BenchCrowd(const BenchOptions& options, CrowdSize size, const std::set<std::string>& servers,
                Sheet& sheet) {
  const CrowdOptions crowd = {.players = size.room_size * size.rooms,
                              .room_size = size.room_size,
                              .breeds = {{"human"}},
                              .pace = options.PaceOf(std::chrono::seconds(1), kCrowdSeconds)};
  std::map<std::string, double> costs;
  for (const auto& [key, label, run] : kContenders) {
    if (!servers.contains(key)) continue;
    if (run == CrowdInNats && !std::filesystem::exists(kNatsProgram)) {
      sheet.Skip("NATS, as nats-server is not installed");
      continue;
    }
    std::cerr << fmt::format(" {}\n", label);
    costs[key] = ReportCrowd(label, run(options, crowd), sheet);
  }

  const auto* goal = std::ranges::find(kCrowdGoals, size.room_size, &CrowdGoal::room_size);
  const bool has_goal = goal != kCrowdGoals.end();
  const auto ratio = [&](const char* server, const char* reference) {
    return costs.contains(server) && costs.contains(reference)
               ? std::optional(costs[server] / costs[reference])
               : std::nullopt;
  };
  if (const auto times = ratio("umwelt", "bare"); times && has_goal) {
    sheet.AtMost(goal->of_bare, "Umwelt against bare gRPC", *times, "x");
  } else if (times) {
    sheet.Report("Umwelt against bare gRPC", *times, "x");
  }
  if (const auto times = ratio("umwelt", "nats"); times && has_goal && goal->of_nats) {
    sheet.Under(*goal->of_nats, "Umwelt against NATS", *times, "x");
  } else if (times) {
    sheet.Report("Umwelt against NATS", *times, "x");
  }
  if (const auto times = ratio("varied", "bare")) {
    sheet.Report("Listeners that differ against bare gRPC", *times, "x");
  }
}

}  // namespace umwelt::load

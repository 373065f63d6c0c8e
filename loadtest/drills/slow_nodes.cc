// Drills in which a node is slow but alive, and so must not be evicted.
#include <csignal>
#include <iostream>
#include <thread>

#include <fmt/format.h>

#include "loadtest/drills/faults.h"

namespace umwelt::load {
namespace {

constexpr int kStalls = 5;
constexpr std::chrono::seconds kStallTime(1);

constexpr int kVisitors = 300;
constexpr std::chrono::seconds kOverloadTime(10);

void Stall(Drill& drill, LocalCluster& cluster, const std::string& what,
           const std::function<void()>& freeze, const std::function<void()>& thaw) {
  drill.Run({fmt::format("SIGSTOP of {} for 1 s, {} times", what, kStalls)}, [&] {
    for (int stall = 0; stall < kStalls; ++stall) {
      freeze();
      std::this_thread::sleep_for(kStallTime);
      thaw();
      drill.AwaitKeepers();
    }
    RequireNoEviction(cluster);
  });
}

// Players on one node who only look around, which in a crowd costs the node far more than them.
class Visitors final : BotBehaviour {
 public:
  Visitors(const LocalCluster& cluster, const LocalNode& node)
      : pool_({{node.process->ports.listen()}}, kVisitors, *this, unused_recorder_) {
    Check(AllowConnections(kVisitors));
    for (int number = 0; number < kVisitors; ++number) {
      v1::IssueTokenRequest request;
      request.set_name(fmt::format("visitor{}", number));
      request.set_kind("visitor");
      request.set_place(kRegions.at(number % kRegions.size()).places[1]);
      const auto issued = cluster.admin().Call<v1::IssueTokenResponse>("IssueToken", request);
      pool_.Join(number, OrThrow(issued).token());
    }
    Check(pool_.Await("visitors", [this] { return kVisitors - pool_.connected(); }));
  }

  // Sends two commands for each that is answered, so the node falls ever further behind, however
  // fast it is. Returns how many it has answered in a second.
  double Overload() {
    int sent = 0;
    const auto answered = [&] { return sent - pool_.waiting(); };
    for (const Instant end = SteadyClock::now() + kOverloadTime; !HasPassed(end);) {
      while (sent < kVisitors + 2 * answered())
        pool_.Send(sent++ % kVisitors, MakeOrder("look"), std::nullopt);
      pool_.Poll(SteadyClock::now() + Millis(1));
    }
    return answered() / Seconds(kOverloadTime).count();
  }

  void AwaitResults() {
    Check(pool_.Await("results", [this] { return pool_.waiting(); }));
  }

 private:
  static void Check(const absl::Status& status) {
    Require(status.ok(), std::string(status.message()));
  }

  void OnPercept(int /*bot*/, std::string_view /*percept*/, Instant /*now*/) override {}
  void OnResult(int /*bot*/, const PendingCommand& /*sent*/, const v1::Result& result) override {
    Require(result.outcome() == v1::OUTCOME_OK, "a visitor could not look around");
  }

  Recorder unused_recorder_;
  BotPool pool_;
};

}  // namespace

void RequireNoEviction(LocalCluster& cluster) {
  for (int node = 0; node < LocalCluster::kNodes; ++node) {
    Require(cluster.node(node).Metric("umwelt_nodes_evicted_total") == 0,
            cluster.node(node).name + " has evicted a node that was alive");
  }
}

void Stalling(Drill& drill, LocalCluster& cluster) {
  SpreadOverThreeNodes(drill, cluster);
  const Process& victim = *cluster.node(kVictim).process;
  Stall(drill, cluster, "a node", [&] { victim.Signal(SIGSTOP); }, [&] { victim.Signal(SIGCONT); });
  Stall(
      drill, cluster, "PostgreSQL", [&] { cluster.postgres().Freeze(); },
      [&] { cluster.postgres().Thaw(); });
}

void Overloading(Drill& drill, LocalCluster& cluster) {
  LocalNode& victim = cluster.node(kVictim);
  // Otherwise the limit for each player would shield it.
  victim.variables = {"UMWELT_COMMANDS_PER_SECOND=1000"};
  SpreadOverThreeNodes(drill, cluster);
  for (const RingRegion& region : kRegions) cluster.Move(region.shard, victim);
  Visitors visitors(cluster, victim);
  double answered = 0;
  drill.Run({"twice the commands that a node can answer"}, [&] {
    answered = visitors.Overload();
    visitors.AwaitResults();
    RequireNoEviction(cluster);
  });
  std::cout << fmt::format("  It answered {:.0f} commands a second\n", answered) << std::flush;
}

}  // namespace umwelt::load

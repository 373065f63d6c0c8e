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
constexpr std::chrono::seconds kMeasuringTime(3);
constexpr std::chrono::seconds kOverloadTime(10);
// A node that answers more of the commands than this was not overloaded.
constexpr double kMostAnswered = 0.8;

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

  // Keeps the node busy, and returns how many commands it answers in a second.
  double MeasureCapacity() {
    const double rate =
        Play(kMeasuringTime, [this](Seconds) { return pool_.waiting() < kVisitors; });
    AwaitResults();
    return rate;
  }

  // Sends at this rate whether or not the node keeps up, and returns the rate of its answers.
  double Offer(double rate) {
    return Play(kOverloadTime, [&](Seconds elapsed) { return sent_ < rate * elapsed.count(); });
  }

  void AwaitResults() {
    Check(pool_.Await("results", [this] { return pool_.waiting(); }));
  }

 private:
  static void Check(const absl::Status& status) {
    Require(status.ok(), std::string(status.message()));
  }

  double Play(Seconds span, const std::function<bool(Seconds elapsed)>& is_due) {
    const Instant start = SteadyClock::now();
    sent_ = 0;
    for (Seconds elapsed{}; elapsed < span; elapsed = SteadyClock::now() - start) {
      while (is_due(elapsed)) pool_.Send(sent_++ % kVisitors, MakeOrder("look"), std::nullopt);
      pool_.Poll(SteadyClock::now() + Millis(1));
    }
    return (sent_ - pool_.waiting()) / span.count();
  }

  void OnPercept(int /*bot*/, std::string_view /*percept*/, Instant /*now*/) override {}
  void OnResult(int /*bot*/, const PendingCommand& /*sent*/, const v1::Result& result) override {
    Require(result.outcome() == v1::OUTCOME_OK, "a visitor could not look around");
  }

  Recorder unused_recorder_;
  BotPool pool_;
  int sent_ = 0;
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
  double capacity = 0;
  double answered = 0;
  drill.Run({"twice the commands that a node can answer"}, [&] {
    capacity = visitors.MeasureCapacity();
    answered = visitors.Offer(2 * capacity);
    visitors.AwaitResults();
    RequireNoEviction(cluster);
    Require(answered < kMostAnswered * 2 * capacity, "the node was not overloaded");
  });
  std::cout << fmt::format("  It was sent {:.0f} commands a second, and answered {:.0f}\n",
                           2 * capacity, answered);
}

}  // namespace umwelt::load

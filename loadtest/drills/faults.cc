#include "loadtest/drills/faults.h"

#include <csignal>
#include <thread>

#include <fmt/format.h>

namespace umwelt::load {
namespace {

using std::chrono_literals::operator""s;
using Step = DatabaseBreakpoints::Step;

bool NodeIsStopping(const TraderBot& /*bot*/, const std::string& cause) {
  return cause == "the node is stopping";
}

// Ten bots have one command each in flight, so only what grows with time could come near these.
void RequireShortQueues(LocalCluster& cluster) {
  for (const auto& [queue, most] :
       {std::pair{"commands", 100}, {"writes", 1000}, {"peer_bytes", 1 << 22}}) {
    for (int node = 0; node < LocalCluster::kNodes; ++node) {
      const double depth =
          cluster.node(node).Metric(fmt::format("umwelt_queue_depth{{queue=\"{}\"}}", queue));
      Require(depth <= most,
              fmt::format("{} has {} {} queued", cluster.node(node).name, depth, queue));
    }
  }
}

// Leaves a write of the victim's on its way to the database, to arrive once it is stale.
void DelayAWrite(Drill& drill, LocalCluster& cluster) {
  cluster.node(kVictim).to_database.Cut();
  drill.AwaitSuccesses(0, 0, 5);
}

// Lets others take the victim's shard and its clients, then stops them from changing it further.
void AwaitTakeover(Drill& drill, LocalCluster& cluster, Instant fault) {
  drill.AwaitKeepers();
  drill.AwaitResumes(kVictim, fault);
  Require(cluster.OwnerOf(kRegions[kVictim].shard) != cluster.node(kVictim).name,
          "the stale owner still has its shard, and answers for it");
  drill.StopBots();
}

struct KillPoint {
  const char* when;
  // None for the question whether there is room, which is halted at the proxies.
  std::optional<Step> step;
  bool kills_source = false;
};

void KillInCrossing(Drill& drill, LocalCluster& cluster, const KillPoint& kill) {
  constexpr int kSource = 1;
  constexpr int kDestination = 2;
  TraderPool& bots = drill.bots();
  if (bots[kCourier].trader.record().steps % 2 == 0) bots.Play(kCourier, 1);
  drill.AwaitIdle();
  const int steps = bots[kCourier].trader.record().steps;
  const int region = steps / 2 % kKeepers;
  SpreadOverThreeNodes(drill, cluster, (region + 1) % kRegions.size());

  const int victim = kill.kills_source ? kSource : kDestination;
  const auto name =
      fmt::format("kill -9 of the {}, {}", kill.kills_source ? "source" : "destination", kill.when);
  drill.Run({name, kKillGoals, ConnectedTo(victim)}, [&] {
    if (kill.step) {
      cluster.breakpoints().Arm(*kill.step);
      bots.Play(kCourier, 1);
      Await("the crossing comes to that step", [&] { return cluster.breakpoints().IsHit(); });
    } else {
      for (const int node : {kSource, kDestination}) cluster.node(node).from_peers.Cut();
      bots.Play(kCourier, 1);
      drill.AwaitSuccesses(region, region, 5);
    }
    Require(!bots[kCourier].idle(), "the crossing was answered before it was made");
    const Instant fault = SteadyClock::now();
    cluster.Stop(cluster.node(victim), SIGKILL);
    if (kill.step == (kill.kills_source ? Step::kWritingDeparture : Step::kWritingClaim)) {
      cluster.breakpoints().Abort();
    }
    cluster.breakpoints().Release();
    for (const int node : {kSource, kDestination}) cluster.node(node).from_peers.Restore();
    drill.AwaitKeepers();
    drill.AwaitResumes(victim, fault);
  });
  Require(bots[kCourier].trader.record().steps == steps + 1, "the courier's crossing was refused");
}

// The database is back when `outage` returns.
void Outage(Drill& drill, LocalCluster& cluster, const std::string& name,
            const std::function<void()>& outage) {
  SpreadOverThreeNodes(drill, cluster);
  drill.Run({name}, [&] {
    outage();
    drill.AwaitKeepers();
    cluster.AwaitRecovery();
    RequireNoEviction(cluster);
  });
}

}  // namespace

void AwaitPauseNotice(const Drill& drill, int number) {
  drill.AwaitBot(number, "is told of a pause", [](const TraderBot& bot) {
    Require(!bot.notice.paused() || !bot.notice.message().empty(), "the notice gives no reason");
    return bot.notice.paused();
  });
}

void AwaitNotReady(const LocalNode& node) {
  Await(node.name + " says why it is not ready", [&] {
    const HttpReply page = node.Readiness();
    return page.status == 503 && !page.body.empty();
  });
}

void SpreadOverThreeNodes(Drill& drill, LocalCluster& cluster, size_t last_region) {
  cluster.Scale(LocalCluster::kNodes);
  cluster.AwaitSpread(LocalCluster::kNodes);
  for (int node = 0; node < LocalCluster::kNodes; ++node) {
    cluster.Move(kRegions.at((last_region + 1 + node) % kRegions.size()).shard, cluster.node(node));
    Await("players can reach each node", [&] { return cluster.IsUp(cluster.node(node)); });
  }
  drill.SpreadTraders();
}

void Scaling(Drill& drill) {
  Deployment& cluster = drill.deployment();
  drill.Run({"scale from 1 node to 3", kMoveGoals}, [&] {
    cluster.Scale(3);
    cluster.AwaitSpread(3);
  });
  drill.SpreadTraders();
  drill.Run({"scale from 3 nodes to 2", kMoveGoals, NodeIsStopping}, [&] {
    cluster.Scale(2);
    cluster.AwaitSpread(2);
  });
  drill.Run({"rolling restart", kMoveGoals, NodeIsStopping}, [&] {
    cluster.Roll();
    cluster.AwaitSpread(2);
  });
}

void Killing(Drill& drill, LocalCluster& cluster) {
  SpreadOverThreeNodes(drill, cluster);
  drill.Run({"kill -9 of a node", kKillGoals, ConnectedTo(kVictim)}, [&] {
    const Instant fault = SteadyClock::now();
    cluster.Stop(cluster.node(kVictim), SIGKILL);
    drill.AwaitKeepers();
    drill.AwaitResumes(kVictim, fault);
  });
}

void KillingInEveryCrossing(Drill& drill, LocalCluster& cluster) {
  for (KillPoint kill : {KillPoint{"asking for room"},
                         {"writing departure", Step::kWritingDeparture},
                         {"committing departure", Step::kCommittingDeparture},
                         {"writing claim", Step::kWritingClaim},
                         {"committing claim", Step::kCommittingClaim}}) {
    for (const bool source : {true, false}) {
      kill.kills_source = source;
      KillInCrossing(drill, cluster, kill);
    }
  }
}

void KillingInOneCrossing(Drill& drill, LocalCluster& cluster) {
  KillInCrossing(drill, cluster, {"committing departure", Step::kCommittingDeparture, true});
}

void Freezing(Drill& drill, LocalCluster& cluster) {
  SpreadOverThreeNodes(drill, cluster);
  LocalNode& victim = cluster.node(kVictim);
  drill.Run({"SIGSTOP past the lease, then SIGCONT", kFreezeGoals, ConnectedTo(kVictim)}, [&] {
    const Instant fault = SteadyClock::now();
    DelayAWrite(drill, cluster);
    victim.process->Signal(SIGSTOP);
    AwaitTakeover(drill, cluster, fault);
    victim.to_database.Restore();
    victim.process->Signal(SIGCONT);
    cluster.AwaitSpread(LocalCluster::kNodes);
  });
}

void CuttingOffFromPeers(Drill& drill, LocalCluster& cluster) {
  SpreadOverThreeNodes(drill, cluster);
  // Each keeper connects to its shard's node, so it plays on while its window goes out of date. The
  // courier is in the first node's shard, which its stream cannot reach.
  for (int node = 0; node < LocalCluster::kNodes; ++node) drill.Reconnect(drill.bots()[node], node);
  drill.Reconnect(drill.bots()[kCourier], 1);
  const auto told_why = [](const TraderBot& bot, const std::string& cause) {
    return bot.number >= kKeepers && cause.starts_with("Your character cannot be reached");
  };
  drill.Run({"a node cut off from its peers", {}, told_why}, [&] {
    cluster.node(0).from_peers.Cut();
    drill.bots().Play(kCourier, 1);
    AwaitPauseNotice(drill, kCourier);
    AwaitNotReady(cluster.node(0));
    Await("the node knows that it is cut off", [&] {
      return cluster.node(0).Metric("umwelt_peers_unreachable") == LocalCluster::kNodes - 1;
    });
    drill.AwaitBot(kCourier, "is sent to try again",
                   [](const TraderBot& bot) { return !bot.history.interruptions.empty(); });
    drill.AwaitKeepers();
    RequireShortQueues(cluster);
    drill.StopBots();
    cluster.node(0).from_peers.Restore();
    cluster.AwaitSpread(LocalCluster::kNodes);
  });
}

void CuttingOffFromDatabase(Drill& drill, LocalCluster& cluster) {
  SpreadOverThreeNodes(drill, cluster);
  drill.Run({"a node cut off from the database", kFreezeGoals, ConnectedTo(kVictim)}, [&] {
    const Instant fault = SteadyClock::now();
    DelayAWrite(drill, cluster);
    AwaitNotReady(cluster.node(kVictim));
    AwaitTakeover(drill, cluster, fault);
    RequireShortQueues(cluster);
    cluster.node(kVictim).to_database.Restore();
    cluster.AwaitSpread(LocalCluster::kNodes);
  });
}

void RestartingDatabase(Drill& drill, LocalCluster& cluster) {
  Outage(drill, cluster, "PostgreSQL restarted", [&] { cluster.postgres().Restart(); });
  Outage(drill, cluster, "PostgreSQL crashed and restarted", [&] {
    cluster.postgres().Crash();
    cluster.postgres().Start();
  });
}

void DatabaseAway(Drill& drill, LocalCluster& cluster) {
  Outage(drill, cluster, "PostgreSQL away for 30 s", [&] {
    const auto until = std::chrono::steady_clock::now() + 30s;
    cluster.postgres().Stop();
    for (int node = 0; node < LocalCluster::kNodes; ++node) AwaitNotReady(cluster.node(node));
    for (int number = 0; number <= kCourier; ++number) AwaitPauseNotice(drill, number);
    const int successes = drill.bots()[0].history.successes;
    std::this_thread::sleep_until(until);
    Require(drill.bots()[0].history.successes == successes,
            "a change was acknowledged with no database");
    RequireShortQueues(cluster);
    cluster.postgres().Start();
  });
}

}  // namespace umwelt::load

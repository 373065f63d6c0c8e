// The drills in which the world changes while the bots play.
#include <algorithm>
#include <csignal>

#include <fmt/format.h>

#include "loadtest/drills/faults.h"

namespace umwelt::load {
namespace {

constexpr Goals kReloadGoals{.pause = Seconds(1), .binding = false};

// Takes the town's gate, with whoever is in it or on the way there, into a region that is new, or
// out of that again. So shards come and go, and rows change shard.
void EditWorld(const LocalCluster& cluster) {
  const std::string town = ReadWholeFile(SourcePath("loadtest/drills/world/town.yaml"));
  const size_t gate = town.find("  gate:");
  const uint32_t revision = cluster.Status().revision();
  cluster.world().Put("town.yaml", town.substr(0, gate));
  cluster.world().Put("gate.yaml",
                      fmt::format("region: {}\nplaces:\n{}    description: After {}.\n",
                                  revision % 2 == 0 ? "town" : fmt::format("road{}", revision),
                                  town.substr(gate), revision));
}

void AwaitRevision(const LocalCluster& cluster, uint32_t revision, int nodes) {
  Await(fmt::format("{} nodes run revision {}, and all its shards", nodes, revision), [&] {
    const v1::StatusResponse status = cluster.Status();
    return status.nodes_size() == nodes &&
           std::ranges::count(status.nodes(), revision, &v1::NodeStatus::revision) == nodes &&
           std::ranges::count(status.shards(), "", &v1::ShardStatus::node) == 0;
  });
}

struct ReloadFault {
  int signal;
  // Otherwise the signal goes to another node.
  bool to_reloader;
  DatabaseBreakpoints::Step step;
};

void FailInReload(Drill& drill, LocalCluster& cluster, const ReloadFault& fault) {
  SpreadOverThreeNodes(drill, cluster);
  LocalNode& victim = cluster.node(kVictim);
  const bool writing = fault.step == DatabaseBreakpoints::Step::kWritingRevision;
  const bool undone = fault.to_reloader && writing;
  const auto name = fmt::format("{} of {}, {}", fault.signal == SIGKILL ? "kill -9" : "SIGSTOP",
                                fault.to_reloader ? "the reloading node" : "another node",
                                writing ? "in mid-reload" : "as it commits");
  const Goals goals = fault.signal == SIGKILL ? kKillGoals : kFreezeGoals;
  drill.Run({name, goals, ConnectedTo(kVictim)}, [&] {
    const uint32_t revision = cluster.Status().revision() + (undone ? 0 : 1);
    EditWorld(cluster);
    cluster.breakpoints().Arm(fault.step);
    Process reload(LocalCluster::Reload(fault.to_reloader ? victim : cluster.node(2)));
    Await("the reload comes to that step", [&] { return cluster.breakpoints().IsHit(); });
    const Instant signalled = SteadyClock::now();
    if (fault.signal == SIGKILL) {
      cluster.Stop(victim, SIGKILL);
    } else {
      victim.process->Signal(SIGSTOP);
    }
    if (undone) cluster.breakpoints().Abort();
    cluster.breakpoints().Release();
    AwaitRevision(cluster, revision, LocalCluster::kNodes - 1);
    drill.AwaitKeepers();
    drill.AwaitResumes(kVictim, signalled);
    if (fault.signal == SIGSTOP) {
      victim.process->Signal(SIGCONT);
      AwaitRevision(cluster, revision, LocalCluster::kNodes);
    }
    const ProcessResult ending = reload.Wait();
    Require(fault.to_reloader || ending.status == 0, "the reload failed: " + ending.err);
    Require(!undone || ending.status != 0, "a reload that was undone was said to be made");
  });
}

}  // namespace

void Reloading(Drill& drill, LocalCluster& cluster) {
  constexpr int kReloads = 6;
  SpreadOverThreeNodes(drill, cluster);
  drill.Run({fmt::format("{} reloads, from each node in turn", kReloads), kReloadGoals}, [&] {
    for (int reload = 0; reload < kReloads; ++reload) {
      EditWorld(cluster);
      const ProcessResult ending =
          Process(LocalCluster::Reload(cluster.node(reload % LocalCluster::kNodes))).Wait();
      Require(ending.status == 0, ending.out + ending.err);
      AwaitRevision(cluster, reload + 2, LocalCluster::kNodes);
      drill.AwaitProgress();
    }
    for (int node = 0; node < LocalCluster::kNodes; ++node) {
      Require(cluster.node(node).Metric("umwelt_shard_failures_total") == 0,
              cluster.node(node).name + " has given up a shard unsaved");
    }
  });
}

void FailingInEveryReload(Drill& drill, LocalCluster& cluster) {
  using enum DatabaseBreakpoints::Step;
  for (const int signal : {SIGKILL, SIGSTOP}) {
    FailInReload(drill, cluster, {signal, true, kWritingRevision});
    FailInReload(drill, cluster, {signal, true, kCommittingRevision});
    FailInReload(drill, cluster, {signal, false, kWritingRevision});
  }
}

void KillingInOneReload(Drill& drill, LocalCluster& cluster) {
  FailInReload(drill, cluster, {SIGKILL, true, DatabaseBreakpoints::Step::kCommittingRevision});
}

}  // namespace umwelt::load

// The drills in which the world changes under the crowd.
#include <algorithm>
#include <csignal>

#include <fmt/format.h>

#include "loadtest/drills/faults.h"

namespace umwelt::drill {
namespace {

constexpr std::chrono::duration<double> kReloadGoal(1);

// Takes the town's gate, with whoever is in it or on the way there, into a region that is new, or
// out of that again. So shards come and go, and rows change shard.
void Revise(const Rig& rig) {
  const std::string town = Slurp(SourcePath("loadtest/drills/world/town.yaml"));
  const size_t gate = town.find("  gate:");
  const uint32_t revision = rig.Status().revision();
  rig.world().Put("town.yaml", town.substr(0, gate));
  rig.world().Put("gate.yaml",
                  fmt::format("region: {}\nplaces:\n{}    description: After {}.\n",
                              revision % 2 == 0 ? "town" : fmt::format("road{}", revision),
                              town.substr(gate), revision));
}

void AwaitRevision(const Rig& rig, uint32_t revision, int nodes) {
  Await(fmt::format("{} nodes run revision {}, and all its shards", nodes, revision), [&] {
    const v1::StatusResponse status = rig.Status();
    return status.nodes_size() == nodes &&
           std::ranges::count(status.nodes(), revision, &v1::NodeStatus::revision) == nodes &&
           std::ranges::count(status.shards(), "", &v1::ShardStatus::node) == 0;
  });
}

struct Mishap {
  int signal;
  // Otherwise it befalls another node.
  bool to_reloader;
  Tripwires::Step step;
};

void FailInReload(Drill& drill, Rig& rig, const Mishap& mishap) {
  Arrange(drill, rig);
  RigNode& victim = rig.node(kVictim);
  const bool writing = mishap.step == Tripwires::Step::kWritingRevision;
  const bool undone = mishap.to_reloader && writing;
  const auto name = fmt::format("{} of {}, {}", mishap.signal == SIGKILL ? "kill -9" : "SIGSTOP",
                                mishap.to_reloader ? "the reloading node" : "another node",
                                writing ? "in mid-reload" : "as it commits");
  drill.Run({name, kFailoverGoal, EnteredBy(kVictim)}, [&] {
    const uint32_t revision = rig.Status().revision() + (undone ? 0 : 1);
    Revise(rig);
    rig.tripwires().Arm(mishap.step);
    Process reload(Rig::Reload(mishap.to_reloader ? victim : rig.node(2)));
    Await("the reload comes to that step", [&] { return rig.tripwires().Tripped(); });
    if (mishap.signal == SIGKILL) {
      rig.Stop(victim, SIGKILL);
    } else {
      victim.process->Signal(SIGSTOP);
    }
    if (undone) rig.tripwires().Abort();
    rig.tripwires().Release();
    AwaitRevision(rig, revision, Rig::kNodes - 1);
    drill.crowd().AwaitKeepers();
    if (mishap.signal == SIGSTOP) {
      victim.process->Signal(SIGCONT);
      AwaitRevision(rig, revision, Rig::kNodes);
    }
    const Ending ending = reload.Wait();
    Require(mishap.to_reloader || ending.status == 0, "the reload failed: " + ending.err);
    Require(!undone || ending.status != 0, "a reload that was undone was said to be made");
  });
}

}  // namespace

void Reloading(Drill& drill, Rig& rig) {
  constexpr int kReloads = 6;
  Arrange(drill, rig);
  drill.Run({fmt::format("{} reloads, from each node in turn", kReloads), kReloadGoal}, [&] {
    for (int reload = 0; reload < kReloads; ++reload) {
      Revise(rig);
      const Ending ending = Process(Rig::Reload(rig.node(reload % Rig::kNodes))).Wait();
      Require(ending.status == 0, ending.out + ending.err);
      AwaitRevision(rig, reload + 2, Rig::kNodes);
      drill.crowd().AwaitBustle();
    }
    for (int node = 0; node < Rig::kNodes; ++node) {
      Require(rig.node(node).Metric("umwelt_shard_failures_total") == 0,
              rig.node(node).name + " has given up a shard unsaved");
    }
  });
}

void FailingInEveryReload(Drill& drill, Rig& rig) {
  using enum Tripwires::Step;
  for (const int signal : {SIGKILL, SIGSTOP}) {
    FailInReload(drill, rig, {signal, true, kWritingRevision});
    FailInReload(drill, rig, {signal, true, kCommittingRevision});
    FailInReload(drill, rig, {signal, false, kWritingRevision});
  }
}

void KillingInOneReload(Drill& drill, Rig& rig) {
  FailInReload(drill, rig, {SIGKILL, true, Tripwires::Step::kCommittingRevision});
}

}  // namespace umwelt::drill

#include "loadtest/drills/faults.h"

#include <algorithm>
#include <csignal>
#include <thread>

#include <fmt/format.h>

namespace umwelt::drill {
namespace {

using std::chrono_literals::operator""s;
using Step = Tripwires::Step;

bool ItsNodeStops(const Member& /*member*/, const std::string& cause) {
  return cause == "the node is stopping";
}

void AwaitSuccesses(const Member& member) {
  const int goal = member.bot->experience().successes + 5;
  Await(fmt::format("the {} can play", member.name()),
        [&] { return member.bot->experience().successes >= goal; });
}

void AwaitPauseNotice(const Member& member) {
  Await(fmt::format("the {} is told of a pause", member.name()),
        [&] { return member.bot->paused(); });
  Require(!member.bot->experience().pauses.back().empty(), "the notice gives no reason");
}

void AwaitNotReady(const RigNode& node) {
  Await(node.name + " says why it is not ready", [&] {
    const WebPage page = node.Readiness();
    return page.status == 503 && !page.body.empty();
  });
}

// Ten bots have one command each in flight, so only what grows with time could come near these.
void RequireShortQueues(Rig& rig) {
  for (const auto& [queue, most] :
       {std::pair{"commands", 100}, {"writes", 1000}, {"peer_bytes", 1 << 22}}) {
    for (int node = 0; node < Rig::kNodes; ++node) {
      const double depth =
          rig.node(node).Metric(fmt::format("umwelt_queue_depth{{queue=\"{}\"}}", queue));
      Require(depth <= most, fmt::format("{} has {} {} queued", rig.node(node).name, depth, queue));
    }
  }
}

// Leaves a write of the victim's on its way to the database, to arrive once it is stale.
void StrandAWrite(Drill& drill, Rig& rig) {
  rig.node(kVictim).to_database.Cut();
  AwaitSuccesses(drill.crowd()[kRegions[0].keeper]);
}

// Lets others take the victim's shard and change it, then stops them from changing it further.
void AwaitTakeover(Drill& drill, Rig& rig) {
  drill.crowd().AwaitKeepers();
  Require(rig.OwnerOf(kRegions[kVictim].shard) != rig.node(kVictim).name,
          "the stale owner still has its shard, and answers for it");
  drill.crowd().Rest();
}

struct Ambush {
  const char* when;
  // None for the question whether there is room, which is halted on the wire.
  std::optional<Step> step;
  bool kills_source = false;
};

void KillInCrossing(Drill& drill, Rig& rig, const Ambush& ambush) {
  constexpr int kSource = 1;
  constexpr int kDestination = 2;
  Member& courier = drill.crowd()["courier"];
  if (courier.habit.record().steps % 2 == 0) courier.bot->Play(1);
  drill.crowd().AwaitRest();
  const int steps = courier.habit.record().steps;
  const size_t region = steps / 2 % kRegions.size();
  Arrange(drill, rig, (region + 1) % kRegions.size());

  const int victim = ambush.kills_source ? kSource : kDestination;
  const auto name = fmt::format("kill -9 of the {}, {}",
                                ambush.kills_source ? "source" : "destination", ambush.when);
  drill.Run({name, kFailoverGoal, EnteredBy(victim)}, [&] {
    if (ambush.step) {
      rig.tripwires().Arm(*ambush.step);
      courier.bot->Play(1);
      Await("the crossing comes to that step", [&] { return rig.tripwires().Tripped(); });
    } else {
      for (const int node : {kSource, kDestination}) rig.node(node).from_peers.Cut();
      courier.bot->Play(1);
      AwaitSuccesses(drill.crowd()[kRegions.at(region).keeper]);
    }
    Require(!courier.bot->resting(), "the crossing was answered before it was made");
    rig.Stop(rig.node(victim), SIGKILL);
    if (ambush.step == (ambush.kills_source ? Step::kWritingDeparture : Step::kWritingClaim)) {
      rig.tripwires().Abort();
    }
    rig.tripwires().Release();
    for (const int node : {kSource, kDestination}) rig.node(node).from_peers.Mend();
    drill.crowd().AwaitKeepers();
  });
  Require(courier.habit.record().steps == steps + 1, "the courier's crossing was refused");
}

// The database is back when `outage` returns.
void Outage(Drill& drill, Rig& rig, const std::string& name, const std::function<void()>& outage) {
  Arrange(drill, rig);
  drill.Run({name}, [&] {
    outage();
    drill.crowd().AwaitKeepers();
    rig.AwaitSpread(Rig::kNodes);
  });
}

}  // namespace

void Arrange(Drill& drill, Rig& rig, size_t last_region) {
  rig.Scale(Rig::kNodes);
  rig.AwaitSpread(Rig::kNodes);
  for (int node = 0; node < Rig::kNodes; ++node) {
    rig.Move(kRegions.at((last_region + 1 + node) % kRegions.size()).shard, rig.node(node));
  }
  drill.crowd().SpreadTraders();
}

void Scaling(Drill& drill) {
  Deployment& cluster = drill.deployment();
  drill.Run({"scale from 1 node to 3", kMoveGoal}, [&] {
    cluster.Scale(3);
    cluster.AwaitSpread(3);
  });
  drill.crowd().SpreadTraders();
  drill.Run({"scale from 3 nodes to 2", kMoveGoal, ItsNodeStops}, [&] {
    cluster.Scale(2);
    cluster.AwaitSpread(2);
  });
  drill.Run({"rolling restart", kMoveGoal, ItsNodeStops}, [&] {
    cluster.Roll();
    cluster.AwaitSpread(2);
  });
}

void Killing(Drill& drill, Rig& rig) {
  Arrange(drill, rig);
  drill.Run({"kill -9 of a node", kFailoverGoal, EnteredBy(kVictim)}, [&] {
    rig.Stop(rig.node(kVictim), SIGKILL);
    drill.crowd().AwaitKeepers();
  });
}

void KillingInEveryCrossing(Drill& drill, Rig& rig) {
  for (Ambush ambush : {Ambush{"asking for room"},
                        {"writing departure", Step::kWritingDeparture},
                        {"committing departure", Step::kCommittingDeparture},
                        {"writing claim", Step::kWritingClaim},
                        {"committing claim", Step::kCommittingClaim}}) {
    for (const bool source : {true, false}) {
      ambush.kills_source = source;
      KillInCrossing(drill, rig, ambush);
    }
  }
}

void KillingInOneCrossing(Drill& drill, Rig& rig) {
  KillInCrossing(drill, rig, {"committing departure", Step::kCommittingDeparture, true});
}

void Freezing(Drill& drill, Rig& rig) {
  Arrange(drill, rig);
  RigNode& victim = rig.node(kVictim);
  drill.Run({"SIGSTOP past the lease, then SIGCONT", kFailoverGoal, EnteredBy(kVictim)}, [&] {
    StrandAWrite(drill, rig);
    victim.process->Signal(SIGSTOP);
    AwaitTakeover(drill, rig);
    victim.to_database.Mend();
    victim.process->Signal(SIGCONT);
    rig.AwaitSpread(Rig::kNodes);
  });
}

void CuttingOffFromPeers(Drill& drill, Rig& rig) {
  Arrange(drill, rig);
  Crowd& crowd = drill.crowd();
  // So the keepers play on, and what the windows show goes out of date. The courier, who is in the
  // first node's shard, is out of reach of its stream.
  for (int node = 0; node < Rig::kNodes; ++node) crowd.Enter(crowd[kRegions.at(node).keeper], node);
  crowd.Enter(crowd["courier"], 1);
  const auto told_why = [](const Member& member, const std::string& cause) {
    return member.part != Member::Part::kKeeper &&
           cause.starts_with("Your character cannot be reached");
  };
  drill.Run({"a node cut off from its peers", std::nullopt, told_why}, [&] {
    rig.node(0).from_peers.Cut();
    crowd["courier"].bot->Play(1);
    AwaitPauseNotice(crowd["courier"]);
    AwaitNotReady(rig.node(0));
    Await("the node knows that it is cut off",
          [&] { return rig.node(0).Metric("umwelt_peers_unreachable") == Rig::kNodes - 1; });
    const bots::Bot& courier = *crowd["courier"].bot;
    Await("the courier is sent to try again",
          [&] { return !courier.experience().interruptions.empty(); });
    crowd.AwaitKeepers();
    RequireShortQueues(rig);
    crowd.Rest();
    rig.node(0).from_peers.Mend();
    rig.AwaitSpread(Rig::kNodes);
  });
}

void CuttingOffFromDatabase(Drill& drill, Rig& rig) {
  Arrange(drill, rig);
  drill.Run({"a node cut off from the database", kFailoverGoal, EnteredBy(kVictim)}, [&] {
    StrandAWrite(drill, rig);
    AwaitNotReady(rig.node(kVictim));
    AwaitTakeover(drill, rig);
    RequireShortQueues(rig);
    rig.node(kVictim).to_database.Mend();
    rig.AwaitSpread(Rig::kNodes);
  });
}

void RestartingDatabase(Drill& drill, Rig& rig) {
  Outage(drill, rig, "PostgreSQL restarted", [&] { rig.postgres().Restart(); });
  Outage(drill, rig, "PostgreSQL crashed and restarted", [&] {
    rig.postgres().Crash();
    rig.postgres().Start();
  });
}

void DatabaseAway(Drill& drill, Rig& rig) {
  Outage(drill, rig, "PostgreSQL away for 30 s", [&] {
    const auto until = std::chrono::steady_clock::now() + 30s;
    rig.postgres().Stop();
    for (int node = 0; node < Rig::kNodes; ++node) AwaitNotReady(rig.node(node));
    for (const Member& member : drill.crowd().members()) AwaitPauseNotice(member);
    const bots::Bot& keeper = *drill.crowd()[kRegions[0].keeper].bot;
    const int successes = keeper.experience().successes;
    std::this_thread::sleep_until(until);
    Require(keeper.experience().successes == successes,
            "a change was acknowledged with no database");
    RequireShortQueues(rig);
    rig.postgres().Start();
  });
}

}  // namespace umwelt::drill

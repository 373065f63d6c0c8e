// Drills in which PostgreSQL's standby takes the place of its primary.
#include <string>
#include <thread>
#include <vector>

#include "loadtest/drills/faults.h"

namespace umwelt::load {
namespace {

// The pause counts from the order to promote.
constexpr Goals kPromotionGoals{.pause = Seconds(3)};
// By then each lease has run out, and each call to a silent host has timed out.
constexpr Seconds kTimeToGiveUp(4);
// Long enough for the nodes to give up on their commits, and to try them again.
constexpr std::chrono::seconds kStandbyOutage(10);

void RequireNoRollback(LocalCluster& cluster) {
  for (int node = 0; node < LocalCluster::kNodes; ++node) {
    Require(cluster.node(node).Rollbacks() == 0,
            cluster.node(node).name + " found commits missing");
  }
}

void RemoveAccount(const LocalCluster& cluster, const std::string& name) {
  v1::DeleteAccountRequest request;
  request.set_name(name);
  OrThrow(cluster.admin().Call<v1::DeleteAccountResponse>("DeleteAccount", request));
}

// The delay varies, so that the promotion meets the nodes at any point of their retries.
void PromoteAfter(Drill& drill, LocalCluster& cluster, Seconds least_delay) {
  std::this_thread::sleep_for(drill.TimeBetween(least_delay, least_delay + kTimeToGiveUp));
  drill.bots().RestartWaits();
  cluster.standby().Promote();
  drill.AwaitKeepers();
  cluster.AwaitRecovery();
  RequireNoEviction(cluster);
  RequireNoRollback(cluster);
}

}  // namespace

void DatabaseGoingBack(Drill& drill, LocalCluster& cluster) {
  SpreadOverThreeNodes(drill, cluster);
  drill.Run({"failover to a standby that lags"}, [&] {
    drill.StopBots();
    drill.AwaitIdle();
    const std::vector<TraderBot> earlier = drill.bots().All();
    cluster.postgres().WaitForStandbys(false);
    cluster.standby().Stop();

    cluster.IssueToken("latecomer", "");
    drill.StartBots();
    drill.AwaitProgress();
    drill.StopBots();
    drill.AwaitIdle();
    cluster.postgres().Crash();
    cluster.standby().Start();
    cluster.standby().Promote();

    cluster.AwaitRollback();
    for (const TraderBot& bot : earlier) {
      drill.AwaitBot(bot.number, "loses its session",
                     [](const TraderBot& now) { return !now.history.interruptions.empty(); });
    }
    cluster.AwaitSpread(LocalCluster::kNodes);
    // The bots' records are rolled back too.
    for (const TraderBot& bot : earlier) drill.Reconnect(bot, bot.server);
    Require(cluster.IssueToken("latecomer", "").created(), "a lost account is still known");
    RemoveAccount(cluster, "latecomer");
  });
  for (int node = 0; node < LocalCluster::kNodes; ++node) {
    Require(cluster.node(node).Rollbacks() == 1,
            cluster.node(node).name + " loaded again more than once");
  }
}

void KillingPrimary(Drill& drill, LocalCluster& cluster) {
  SpreadOverThreeNodes(drill, cluster);
  drill.Run({"the primary killed, and its standby promoted", kPromotionGoals}, [&] {
    cluster.postgres().Kill();
    PromoteAfter(drill, cluster, Seconds(0));
  });
}

void LosingPrimarysHost(Drill& drill, LocalCluster& cluster) {
  SpreadOverThreeNodes(drill, cluster);
  drill.Run({"the primary silent, and its standby promoted later", kPromotionGoals}, [&] {
    cluster.postgres().Freeze();
    PromoteAfter(drill, cluster, kTimeToGiveUp);
    // So that the checks need not wait for it.
    cluster.postgres().Kill();
  });
}

void StandbyAway(Drill& drill, LocalCluster& cluster) {
  SpreadOverThreeNodes(drill, cluster);
  const auto lose_standby = [&](const std::function<void()>& remedy) {
    const Instant until = SteadyClock::now() + kStandbyOutage;
    cluster.standby().Crash();
    for (int node = 0; node < LocalCluster::kNodes; ++node) AwaitNotReady(cluster.node(node));
    for (int keeper = 0; keeper < kKeepers; ++keeper) AwaitPauseNotice(drill, keeper);
    const int successes = drill.bots()[0].history.successes;
    std::this_thread::sleep_until(until);
    Require(drill.bots()[0].history.successes == successes,
            "a change was acknowledged that only the primary has");
    remedy();
    drill.AwaitKeepers();
    cluster.AwaitRecovery();
    RequireNoRollback(cluster);
  };
  drill.Run({"the synchronous standby away for 10 s"},
            [&] { lose_standby([&] { cluster.standby().Start(); }); });
  drill.Run({"the standby lost, and given up after 10 s"},
            [&] { lose_standby([&] { cluster.postgres().WaitForStandbys(false); }); });
}

void SilentFirstHost(Drill& drill, LocalCluster& cluster) {
  SpreadOverThreeNodes(drill, cluster);
  drill.Run({"the first host frozen, and its standby promoted"}, [&] {
    cluster.postgres().Freeze();
    cluster.standby().Promote();
    drill.AwaitKeepers();
    cluster.AwaitRecovery();
  });
  // The old primary takes writes, but is out of date. The checks read the second host.
  cluster.postgres().Thaw();
  cluster.postgres().WaitForStandbys(false);
  drill.Run({"the first host back, and the second restarted"}, [&] {
    cluster.standby().Restart();
    drill.AwaitKeepers();
    cluster.AwaitRecovery();
  });
  RequireNoRollback(cluster);
}

}  // namespace umwelt::load

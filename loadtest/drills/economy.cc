#include "loadtest/drills/economy.h"

#include <algorithm>
#include <csignal>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "loadtest/drills/local_cluster.h"
#include "loadtest/scenarios/trading/dealing.h"
#include "loadtest/scenarios/trading/trader_pool.h"
#include "services/store/audit.h"
#include "services/store/open.h"

namespace umwelt::load {
namespace {

// Longer than a lease.
constexpr std::chrono::seconds kEconomyOutage(5);
constexpr int kDealsAroundFault = 15;

class EconomyDrill {
 public:
  EconomyDrill(LocalCluster& cluster, unsigned seed, DrillReport& report)
      : cluster_(cluster), report_(report), bots_(cluster.GameAddresses(), kDealers.size()) {
    cluster.Scale(LocalCluster::kNodes);
    cluster.AwaitSpread(LocalCluster::kNodes);
    for (int number = 0; const char* name : kDealers) {
      const Trader dealer({.name = name, .ring = {""}, .deals = true}, seed + number);
      bots_.Join(number, dealer, cluster.IssueToken(name, name).token(), number);
      ++number;
    }
  }

  void Run(const std::string& name, const std::function<void()>& fault) {
    bots_.ClearHistories();
    Play(TraderPool::kForEver);
    AwaitDeals();
    fault();
    cluster_.AwaitSpread(LocalCluster::kNodes);
    AwaitDeals();
    Play(0);
    Await("the dealers have every result",
          [&] { return std::ranges::all_of(bots_.All(), &TraderBot::idle); });

    const std::vector<std::string> findings = Check();
    FaultResult result{.name = "economy: " + name, .failed = !findings.empty()};
    for (const TraderBot& bot : bots_.All()) {
      result.commands += bot.history.results;
      result.broken_streams += bot.history.interruptions.size();
      result.pause = std::max<Seconds>(result.pause, bot.history.longest_wait);
    }
    report_.Add(result);
    Require(findings.empty(), fmt::to_string(fmt::join(findings, "\n")));
  }

  void AwaitDeals() const {
    for (const TraderBot& before : bots_.All()) {
      Await("the " + before.name() + " can deal", [&] {
        return bots_[before.number].history.successes >=
               before.history.successes + kDealsAroundFault;
      });
    }
  }

 private:
  void Play(uint64_t commands) {
    for (const TraderBot& bot : bots_.All()) bots_.Play(bot.number, commands);
  }

  std::vector<std::string> Check() {
    const std::unique_ptr<Store> store = OrThrow(OpenStore(cluster_.store(), Access::kRead));
    std::vector<v1::Row> rows;
    Eventually([&] {
      rows.clear();
      const absl::Status read = store->ForEachRow([&](const v1::Row& row) { rows.push_back(row); });
      Require(read.ok(), read.ToString());
      return CheckTallies(rows).empty();
    });
    std::vector<std::string> findings;
    const auto add = [&](const auto& more) {
      findings.insert(findings.end(), more.begin(), more.end());
    };
    add(CheckGoods(rows));
    add(CheckTallies(rows));
    add(OrThrow(Audit(*store)).problems());
    add(cluster_.Problems());
    for (const TraderBot& bot : bots_.All()) add(bot.trader.record().problems);
    if (cluster_.Logs().find("script failed") != std::string::npos)
      findings.emplace_back("a script failed");
    return findings;
  }

  LocalCluster& cluster_;
  DrillReport& report_;
  TraderPool bots_;
};

void StrikeEconomy(EconomyDrill& drill, LocalCluster& cluster) {
  const auto cut = [](TcpProxy& link) {
    link.Cut();
    std::this_thread::sleep_for(kEconomyOutage);
    link.Restore();
  };
  drill.Run("a node cut off from its peers", [&] { cut(cluster.node(0).from_peers); });
  drill.Run("kill -9 of each node", [&] {
    for (int number = 0; number < LocalCluster::kNodes; ++number) {
      cluster.Stop(cluster.node(number), SIGKILL);
      cluster.Start(cluster.node(number));
    }
  });
  drill.Run("a frozen node", [&] {
    cluster.node(1).process->Signal(SIGSTOP);
    std::this_thread::sleep_for(kEconomyOutage);
    cluster.node(1).process->Signal(SIGCONT);
  });
  drill.Run("a node cut off from the database", [&] { cut(cluster.node(2).to_database); });
  drill.Run("PostgreSQL crashed", [&] {
    cluster.postgres().Crash();
    cluster.postgres().Start();
    cluster.AwaitRecovery();
  });
  drill.Run("rolling restart", [&] { cluster.Roll(); });
  drill.Run("reload", [&] {
    cluster.world().Put("moor.yaml", "places: {moor: {exits: {east: field}}}");
    const ProcessResult ending = Process(LocalCluster::Reload(cluster.node(0))).Wait();
    Require(ending.status == 0, ending.err);
  });
  drill.Run("the standby promoted", [&] {
    cluster.postgres().Kill();
    cluster.standby().Promote();
    cluster.AwaitRecovery();
  });
}

void TakeEconomyBack(EconomyDrill& drill, LocalCluster& cluster) {
  drill.Run("failover to a standby that lags", [&] {
    cluster.postgres().WaitForStandbys(false);
    cluster.standby().Stop();
    drill.AwaitDeals();
    cluster.postgres().Crash();
    cluster.standby().Start();
    cluster.standby().Promote();
    cluster.AwaitRollback();
  });
}

// A cluster has one standby to promote, so each part has a cluster of its own.
bool RunEconomyPart(void (*part)(EconomyDrill&, LocalCluster&), unsigned seed,
                    DrillReport& report) {
  LocalCluster cluster(/*with_standby=*/true,
                       {"loadtest/simulator/world", "loadtest/simulator/economy"});
  return Holds(cluster, seed, [&] {
    EconomyDrill drill(cluster, seed, report);
    part(drill, cluster);
  });
}

}  // namespace

bool DrillEconomy(unsigned seed, DrillReport& report) {
  return RunEconomyPart(StrikeEconomy, seed, report) &&
         RunEconomyPart(TakeEconomyBack, seed, report);
}

}  // namespace umwelt::load

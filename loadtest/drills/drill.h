// The bots of the trade ring on one deployment, put through faults.
#pragma once

#include <functional>
#include <optional>
#include <random>
#include <string>

#include "loadtest/drills/drill_report.h"
#include "loadtest/drills/trade_ring.h"

namespace umwelt::load {

struct FaultSpec {
  std::string name;
  Goals goals;
  // Whether a stream may break, given whose it is and why. Without this, none may.
  std::function<bool(const TraderBot&, const std::string& cause)> may_break;
};

class Drill {
 public:
  using Condition = std::function<bool(const TraderBot&)>;

  // The bots all join at the first game address, and are idle.
  Drill(Deployment& deployment, unsigned seed, DrillReport& report);

  Deployment& deployment() { return deployment_; }
  TraderPool& bots() { return bots_; }
  // As the seed has it.
  Seconds TimeBetween(Seconds least, Seconds most);

  // Starts the bots and runs `fault`, which returns once the cluster has recovered. Then it checks
  // the world, lets the bots play on, checks again, and reports. A failed check throws.
  void Run(const FaultSpec& spec, const std::function<void()>& fault);

  // These two give idle bots new streams. `server` indexes the deployment's game addresses.
  void Reconnect(const TraderBot& bot, int server);
  void SpreadTraders();

  // All but the courier.
  void StartBots();
  void StopBots();

  // Each of these throws as soon as the bot has given up.
  void AwaitBot(int number, const std::string& what, const Condition& done) const;
  void AwaitIdle() const;
  // Until each bot from `first` to `last` has had this many more OKs.
  void AwaitSuccesses(int first, int last, int successes) const;
  void AwaitKeepers() const { AwaitSuccesses(0, kKeepers - 1, 3); }
  // Until every keeper and trader has played on, and speech has crossed between shards.
  void AwaitProgress() const;
  // Until each playing bot of that game address has lost its stream, and has had an OK on a new
  // one. The time from `fault` is reported.
  void AwaitResumes(int server, Instant fault);

 private:
  void Check(const FaultSpec& spec);
  void Report(const FaultSpec& spec, bool failed) const;

  Deployment& deployment_;
  DrillReport& report_;
  TraderPool bots_;
  std::mt19937 random_;
  std::optional<Seconds> resume_;
};

}  // namespace umwelt::load

#include "loadtest/drills/drill.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

namespace umwelt::load {

Drill::Drill(Deployment& deployment, unsigned seed, DrillReport& report)
    : deployment_(deployment),
      report_(report),
      bots_(deployment.GameAddresses(), kCourier + 1),
      random_(seed) {
  deployment.AwaitSpread(1);
  int number = 0;
  for (const TraderConfig& config : RingBots()) {
    const std::string token = deployment.IssueToken(config.name, config.name).token();
    Reconnect({number++, Trader(config, random_()), token}, 0);
  }
}

Seconds Drill::TimeBetween(Seconds least, Seconds most) {
  return Seconds(std::uniform_real_distribution(least.count(), most.count())(random_));
}

void Drill::Run(const FaultSpec& spec, const std::function<void()>& fault) try {
  bots_.ClearHistories();
  resume_.reset();
  StartBots();
  AwaitProgress();
  fault();
  // At once, since further play might overwrite the evidence.
  Check(spec);
  StartBots();
  AwaitProgress();
  Check(spec);
  Report(spec, /*failed=*/false);
} catch (const std::exception&) {
  Report(spec, /*failed=*/true);
  throw;
}

void Drill::Reconnect(const TraderBot& bot, int server) {
  bots_.Join(bot.number, bot.trader, bot.token, server);
  AwaitBot(bot.number, "has joined", &TraderBot::idle);
}

void Drill::SpreadTraders() {
  for (int number = kKeepers; number < kCourier; ++number)
    Reconnect(bots_[number], number % kKeepers);
}

void Drill::StartBots() {
  for (int number = 0; number < kCourier; ++number) bots_.Play(number, TraderPool::kForEver);
}

void Drill::StopBots() {
  for (int number = 0; number <= kCourier; ++number) bots_.Play(number, 0);
}

void Drill::AwaitBot(int number, const std::string& what, const Condition& done) const {
  Await(fmt::format("the {} {}", bots_[number].name(), what), [&] {
    const TraderBot bot = bots_[number];
    if (!bot.gave_up) return done(bot);
    throw std::runtime_error(fmt::format("the {} gave up: {}", bot.name(), bot.gave_up->cause));
  });
}

void Drill::AwaitIdle() const {
  for (int number = 0; number <= kCourier; ++number)
    AwaitBot(number, "has every result", &TraderBot::idle);
}

void Drill::AwaitSuccesses(int first, int last, int successes) const {
  const std::vector<TraderBot> before = bots_.All();
  for (int number = first; number <= last; ++number) {
    const int goal = before[number].history.successes + successes;
    AwaitBot(number, "can play",
             [&](const TraderBot& bot) { return bot.history.successes >= goal; });
  }
}

void Drill::AwaitProgress() const {
  const std::vector<TraderBot> before = bots_.All();
  AwaitSuccesses(0, kCourier - 1, 10);
  for (int keeper = 0; keeper < kKeepers; ++keeper) {
    AwaitBot(keeper, "hears through the window", [&](const TraderBot& bot) {
      return bot.history.overheard > before[keeper].history.overheard;
    });
  }
}

void Drill::AwaitResumes(int server, Instant fault) {
  for (int number = 0; number < kCourier; ++number) {
    if (bots_[number].server != server) continue;
    AwaitBot(number, "resumes elsewhere", [&](const TraderBot& bot) {
      if (!bot.history.resumed) return false;
      resume_ = std::max<Seconds>(resume_.value_or(Seconds()), *bot.history.resumed - fault);
      return true;
    });
  }
  Require(resume_.has_value(), "the node had no clients");
}

void Drill::Check(const FaultSpec& spec) {
  StopBots();
  AwaitIdle();
  std::vector<std::string> findings = CheckWorld(deployment_, bots_);
  for (const std::string& problem : deployment_.Problems()) findings.push_back(problem);
  for (const TraderBot& bot : bots_.All()) {
    for (const std::string& cause : bot.history.interruptions) {
      if (spec.may_break && spec.may_break(bot, cause)) continue;
      findings.push_back(fmt::format("the {}'s stream broke: {}", bot.name(), cause));
    }
  }
  Require(findings.empty(), fmt::format("{}", fmt::join(findings, "\n")));
}

void Drill::Report(const FaultSpec& spec, bool failed) const {
  FaultResult result{.name = spec.name, .goals = spec.goals, .resume = resume_, .failed = failed};
  for (const TraderBot& bot : bots_.All()) {
    result.commands += bot.history.results;
    result.broken_streams += bot.history.interruptions.size();
    if (bot.number < kKeepers)
      result.pause = std::max<Seconds>(result.pause, bot.history.longest_wait);
  }
  report_.Add(result);
}

}  // namespace umwelt::load

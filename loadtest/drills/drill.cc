#include "loadtest/drills/drill.h"

#include <iostream>
#include <random>
#include <vector>

#include <fmt/format.h>

namespace umwelt::load {
namespace {

constexpr const char* kColumns = "{:<52}{:>9}{:>9}{:>9}{:>7}  {}\n";

}  // namespace

Drill::Drill(Deployment& deployment, unsigned seed)
    : deployment_(deployment), bots_(deployment.GameAddresses(), kCourier + 1) {
  deployment.AwaitSpread(1);
  std::mt19937 seeds(seed);
  int number = 0;
  for (const TraderConfig& config : RingBots()) {
    const std::string token = deployment.IssueToken(config.name, config.name).token();
    Reconnect({number++, Trader(config, seeds()), token}, 0);
  }
}

void Drill::PrintHeading() {
  std::cout << fmt::format(kColumns, "Fault", "Commands", "Resumes", "Pause", "Goal", "Checks")
            << std::flush;
}

void Drill::Run(const FaultSpec& spec, const std::function<void()>& fault) try {
  bots_.ClearHistories();
  StartBots();
  AwaitProgress();
  fault();
  // At once, since further play might overwrite the evidence.
  Check(spec);
  StartBots();
  AwaitProgress();
  Check(spec);
  PrintLine(spec, /*failed=*/false);
} catch (const std::exception&) {
  PrintLine(spec, /*failed=*/true);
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

void Drill::PrintLine(const FaultSpec& spec, bool failed) const {
  int results = 0;
  size_t resumes = 0;
  std::chrono::duration<double> pause{};
  for (const TraderBot& bot : bots_.All()) {
    results += bot.history.results;
    resumes += bot.history.interruptions.size();
    if (bot.number < kKeepers && bot.history.longest_wait > pause) pause = bot.history.longest_wait;
  }
  std::cout << (failed ? fmt::format(kColumns, spec.name, results, "", "", "", "FAILED")
                       : fmt::format(kColumns, spec.name, results, resumes,
                                     fmt::format("{:.2f} s", pause.count()),
                                     spec.goal ? fmt::format("{} s", spec.goal->count()) : "",
                                     spec.goal && pause > *spec.goal ? "hold, but slow" : "hold"))
            << std::flush;
}

}  // namespace umwelt::load

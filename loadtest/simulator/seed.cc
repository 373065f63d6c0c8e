#include "loadtest/simulator/seed.h"

#include <algorithm>
#include <utility>

#include "loadtest/simulator/cluster/rare_states.h"
#include "loadtest/simulator/faults.h"
#include "loadtest/simulator/settling.h"
#include "services/logging/log.h"

namespace umwelt::sim {
namespace {

constexpr Span kFaultTime = std::chrono::seconds(55);

void NoteLogLine(Deployment& deployment, std::string_view event,
                 std::initializer_list<log::Field> fields) {
  std::string line(event);
  for (const log::Field& field : fields) line += fmt::format(" {}=\"{}\"", field.name, field.value);
  Timeline& timeline = deployment.timeline;
  timeline.Note(deployment.scheduler.current().name(), line);
  if (std::ranges::count(state::kLogged, event) > 0) timeline.Reach(event);
  if (event == "rule fault" || event == "script failed") timeline.Fail(line);
}

void Play(Deployment& deployment) {
  Timeline& timeline = deployment.timeline;
  const auto passes = [&](const std::vector<std::string>& findings) {
    for (const std::string& finding : findings) timeline.Fail(finding);
    return timeline.problems().empty();
  };
  if (!passes(AwaitSettled(deployment))) return;
  for (Bot& bot : deployment.bots) bot.BeginPlay();
  InjectFaults(deployment, kFaultTime);
  timeline.Note("MENDED", "all");
  for (Bot& bot : deployment.bots) bot.EndPlay();
  if (passes(AwaitSettled(deployment))) passes(CheckOutcome(deployment));
}

// Up to the first failure, without the other bots if it names one.
std::vector<std::string> ShortTimeline(const Timeline& timeline) {
  const auto is_named = [&](const std::string& name) {
    return timeline.problems().front().find(name) != std::string::npos;
  };
  const bool names_any = std::ranges::any_of(ring::kCharacters, is_named, &ring::Character::name);
  std::vector<std::string> lines;
  for (const auto& [who, text] : timeline.lines()) {
    const bool bot = std::ranges::count(ring::kCharacters, who, &ring::Character::name) > 0;
    if (!bot || !names_any || is_named(who)) lines.push_back(text);
    if (who == "FAILED") break;
  }
  return lines;
}

}  // namespace

SeedOutcome RunSeed(uint64_t seed, const v1::World& world,
                    std::function<void(const std::string&)> watcher) {
  // Its threads never end, so it is never destroyed.
  static Deployment& deployment = *new Deployment(seed, world, std::move(watcher));
  log::Redirect([](log::Level /*level*/, std::string_view event, auto fields) {
    NoteLogLine(deployment, event, fields);
  });
  deployment.scheduler.Run([] { Play(deployment); });

  const Timeline& timeline = deployment.timeline;
  SeedOutcome outcome{
      .seed = seed,
      .simulated_seconds = std::chrono::duration<double>(deployment.scheduler.now()).count(),
      .faults = timeline.faults(),
      .states = timeline.states(),
      .problems = timeline.problems()};
  for (const Timeline::Line& line : timeline.lines())
    outcome.digest = StableHash(line.text, outcome.digest);
  if (!outcome.problems.empty()) outcome.timeline = ShortTimeline(timeline);
  return outcome;
}

}  // namespace umwelt::sim

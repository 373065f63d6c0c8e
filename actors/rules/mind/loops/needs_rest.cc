#include <algorithm>
#include <utility>

#include "actors/rules/core/causes_of_death.h"
#include "actors/rules/core/nutrition.h"
#include "actors/rules/mind/loops/loop_helpers.h"

namespace umwelt {
namespace {

using enum LoopSetting::Type;

// Raises hunger and fatigue, and kills the creature by starvation or old age.
struct Needs {
  static constexpr std::string_view kUpdatedAt = "needs.reckoned";
  static constexpr std::string_view kDeathAge = "needs.dies";
  // Higher than any weight that a builder is likely to write.
  static constexpr LoopPriority kDeath{"needs", 1e15};

  double hunger_s, meal, appetite, starve_s, fatigue_s, lifespan_s;

  void operator()(const Cycle& cycle) const {
    const double now = SecondsOf(cycle.mind.age);
    if (const auto updated_at = cycle.memory.Number(kUpdatedAt); updated_at != now) {
      UpdateNeeds(cycle, now - updated_at.value_or(now));
      cycle.memory.Set(kUpdatedAt, now);
      cycle.Sync("needs");
    }
    const bool starved =
        starve_s > 0 && hunger_s > 0 && cycle.memory.Number(kHunger) >= 1 + (starve_s / hunger_s);
    if (starved || (lifespan_s > 0 && now >= cycle.memory.Number(kDeathAge).value_or(now + 1))) {
      Decision death = DoVerb(cycle, kDeath, "die");
      death.brain_intent.cause_of_death = starved ? kStarvation : kOldAge;
      death.involuntary = true;
      cycle.Propose(std::move(death));
    }
  }

  double Digest(double hunger, const Cycle& cycle) const {
    const Nutrition had = std::exchange(cycle.mind.nutrition, {});
    const double share = ShareOfMeal(had.eaten_kg, cycle.mind.kind.bulk().mass().value(), appetite);
    return std::max(0.0, hunger - (had.ripeness * std::min(meal, share))) + had.spent;
  }

  // Each need starts at a random level, so that a world's first creatures do not all feed, sleep
  // and die together.
  void UpdateNeeds(const Cycle& cycle, double seconds) const {
    const auto level = [&](std::string_view path, double span) {
      const std::optional<double> before = cycle.memory.Number(path);
      return (before ? *before : cycle.random.Between(0, 0.5)) + (seconds / span);
    };
    if (hunger_s > 0) {
      if (cycle.scene().growth < 1 && cycle.memory.Find(kHunger) == nullptr)
        cycle.memory.Set(kHunger, kNewbornHunger);
      const double hunger = Digest(level(kHunger, hunger_s), cycle);
      cycle.memory.Set(kHunger, starve_s > 0 ? hunger : std::min(hunger, 1.0));
    }
    if (fatigue_s > 0) cycle.memory.Set(kFatigue, std::min(level(kFatigue, fatigue_s), 1.0));
    if (lifespan_s > 0 && cycle.memory.Find(kDeathAge) == nullptr) {
      const double unspent = cycle.scene().growth < 1 ? 1 : cycle.random.Between(0.2, 1);
      cycle.memory.Set(kDeathAge, SecondsOf(cycle.mind.age) +
                                      (lifespan_s * unspent * cycle.random.Between(0.5, 1.5)));
    }
  }
};

// A tired creature finds a seat if it can, and keeps still until its fatigue is gone.
struct Rest {
  static constexpr std::string_view kResting = "rest.resting";

  LoopPriority priority;
  double tired, takes_s;
  bool at_home;
  GoalPursuit pursuit;

  void operator()(const Cycle& cycle) {
    const double fatigue = cycle.memory.Number(kFatigue).value_or(0);
    if (fatigue > 0 && fatigue >= tired) cycle.Share(kResting, 1.0);
    if (cycle.memory.Number(kResting) != 1) return;
    if (!cycle.scene().seated) {
      if (at_home && HeadHome(cycle, priority)) return;
      if (pursuit.Advance(cycle, priority, IsSeat) == GoalPursuit::Progress::kUnderWay) return;
    }
    const double left = std::max(0.0, fatigue - (SecondsOf(cycle.elapsed) / takes_s));
    Decision rest = left == 0 && cycle.scene().seated ? DoVerb(cycle, priority, "stand")
                                                      : priority.Decide("rest");
    rest.on_win = [left](const Cycle& won) {
      won.Share(kFatigue, left);
      if (left == 0) won.Share(kResting, 0.0);
    };
    cycle.Propose(std::move(rest));
  }
};

}  // namespace

LoopSpec NeedsLoop() {
  return {"needs",
          {{"hunger", kDuration},
           {"meal", kChance, 1},
           {"appetite", kChance, kUsualAppetite},
           {"starve", kDuration},
           {"fatigue", kDuration},
           {"lifespan", kDuration}},
          [](const LoopSettings& settings) -> Loop {
            return Needs{settings["hunger"], settings["meal"],    settings["appetite"],
                         settings["starve"], settings["fatigue"], settings["lifespan"]};
          }};
}

LoopSpec RestLoop() {
  return {"rest",
          {{"tired", kChance, 0.8},
           {"takes", kDuration, 60},
           {"at_home", kSwitch},
           {"weight", kNumber, 2}},
          [](const LoopSettings& settings) -> Loop {
            return Rest{settings.priority(), settings["tired"], settings["takes"],
                        settings["at_home"] != 0};
          }};
}

}  // namespace umwelt

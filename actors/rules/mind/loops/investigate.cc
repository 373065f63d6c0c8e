#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "actors/rules/mind/loops/errand.h"
#include "actors/rules/mind/loops/loop_helpers.h"
#include "actors/rules/perception/perceived_position.h"
#include "actors/rules/perception/sense_model.h"
#include "actors/rules/stimuli/media.h"

namespace umwelt {
namespace {

// Walks to where a noise seemed to come from, and turns about there for a while.
struct Investigate {
  // It gives up on a spot that it has not reached in this time.
  static constexpr double kLongestWalkSeconds = 60;
  static constexpr double kDegreesPerTurn = 45;

  struct Noise {
    v1::Strength strength;
    Vec spot;
    // For a sound that goes on in one spot, its fascination. Otherwise zero.
    uint64_t habit = 0;
  };

  LoopPriority priority;
  std::string root;
  Keys ignored;
  v1::Strength faintest;
  double within, looks;
  // The last cycle in which it had its way.
  uint64_t last_won = 0;

  void operator()(const Cycle& cycle) {
    const Errand errand(cycle, root);
    if (const std::optional<Noise> noise = LoudestNoise(cycle)) {
      if (noise->habit != 0) cycle.mind.fascinations.Wear(noise->habit, cycle.mind.age);
      errand.Begin("walk", kLongestWalkSeconds);
      errand.SetSpot("noise", noise->spot);
    } else if (errand.stage().empty() || errand.IsOverdue() || last_won + 1 != cycle.number) {
      // After something more pressing, an old noise is no longer worth the walk.
      return errand.End();
    }

    std::optional<Decision> step;
    if (errand.stage() == "walk") {
      step = StepToward(cycle, priority, errand.Spot("noise"));
      if (!step) errand.Begin("look", looks);
    }
    if (!step) step = TurnTo(cycle, priority, cycle.scene().self->facing + kDegreesPerTurn);
    AddOnWin(*step, [this](const Cycle& won) { last_won = won.number; });
    cycle.Propose(*std::move(step));
  }

  std::optional<Noise> LoudestNoise(const Cycle& cycle) const {
    std::optional<Noise> loudest;
    const auto hear = [&](const Noise& noise) {
      constexpr double kWorthAnotherLook = 0.75;
      if (noise.strength < (loudest ? loudest->strength : faintest) ||
          Distance(noise.spot, cycle.position()) > within ||
          cycle.mind.fascinations.Of(noise.habit, cycle.mind.age) < kWorthAnotherLook) {
        return;
      }
      loudest = noise;
    };
    for (const ThingPtr& thing : cycle.scene().things) {
      if (thing->remote || thing->carried || IsExplained(cycle, thing.get())) continue;
      for (const Impression& heard : thing->impressions) {
        if (heard.medium->key() != kSound) continue;
        const Vec perceived = thing->motion.At(cycle.now);
        const Vec spot = thing->seen() ? perceived : MiddleOfSquare(cycle, perceived);
        const bool steps = heard.what.find("footsteps") != std::string::npos;
        hear({heard.strength, spot, steps ? 0 : HabitAt(spot)});
      }
    }
    for (const EventPtr& event : cycle.input.events) {
      const std::optional<Vec>& spot = event->position;
      if (spot && event->impression.medium->key() == kSound &&
          !IsExplained(cycle, event->subject.get())) {
        hear({event->impression.strength, MiddleOfSquare(cycle, *spot)});
      }
    }
    return loudest;
  }

  // Whether a sound's source is the creature itself, a fellow, or in plain sight.
  bool IsExplained(const Cycle& cycle, const Thing* source) const {
    if (source == nullptr || source->kind == nullptr) return false;
    return source->self || source->seen() || source->kind == &cycle.mind.kind ||
           SeemsAny(*source, ignored);
  }

  // The ear places a sound at the corner of a square that is nearest to the Place's centre.
  static Vec MiddleOfSquare(const Cycle& cycle, Vec corner) {
    const double half = Precision::ByEar(Distance(cycle.position(), corner)).grid / 2;
    const auto outward = [&](double at) { return at == 0 ? 0 : at + std::copysign(half, at); };
    return {outward(corner.x), outward(corner.y)};
  }

  static uint64_t HabitAt(Vec spot) {
    const auto whole = [](double metres) { return static_cast<uint64_t>(std::llround(metres)); };
    return Mix(Mix(StableHash("investigate"), whole(spot.x)), whole(spot.y));
  }
};

}  // namespace

LoopSpec InvestigateLoop() {
  using enum LoopSetting::Type;
  return {.name = "investigate",
          .settings = {{"loudness", kNumber, 0.01},
                       {"within", kLength, 20},
                       {"ignores", kKinds},
                       {"looks", kDuration, 8},
                       {"weight", kNumber, 5}},
          .make = [](const LoopSettings& settings) -> Loop {
            return Investigate{settings.priority(),      settings.memory_root(),
                               settings.keys("ignores"), StrengthOf(settings["loudness"]),
                               settings["within"],       settings["looks"]};
          },
          .replaceable = true};
}

}  // namespace umwelt

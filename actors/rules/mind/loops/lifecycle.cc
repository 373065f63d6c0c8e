// `grow`, `seed` and `breed`.
#include <algorithm>

#include "actors/rules/limits.h"
#include "actors/rules/mind/loops/library.h"

namespace umwelt {
namespace {

using enum LoopSetting::Type;

void ProposeWhenDue(const Cycle& cycle, const Urge& urge, const Rhythm& rhythm) {
  if (!rhythm.IsDue(cycle)) return;
  Decision decision = Do(cycle, urge, std::string(urge.loop));
  decision.then = [rhythm](const Cycle& won) { rhythm.Restart(won); };
  cycle.Propose(std::move(decision));
}

// It seeks a mate now and then, unless it is hungry or has met too many of its own kind since the
// last time. That is what keeps a population in proportion.
struct Breed {
  Urge urge;
  Rhythm rhythm;
  double hungry, crowd;
  bool at_home;
  Pursuit pursuit;
  std::vector<EntityId> met;
  size_t most_at_once = 0;

  void operator()(const Cycle& cycle) {
    if (cycle.scene().growth < 1) return;
    CountKin(cycle);
    const bool courted = std::ranges::any_of(cycle.awareness.events, [](const EventPtr& event) {
      return event->verb == "mate" && event->target != nullptr && event->target->self;
    });
    if (courted || cycle.Did("mate")) return StartOver(cycle);
    if (!rhythm.IsDue(cycle)) return;
    if (static_cast<double>(std::max(met.size(), most_at_once)) >= crowd) return StartOver(cycle);
    if (cycle.memory.Number(kHunger) > hungry || (at_home && HeadHome(cycle, urge))) return;

    const auto is_mate = [&](const v1::Opportunity& each, const Thing* other) {
      return each.verb() == "mate" && other->kind == &cycle.psyche.kind;
    };
    if (pursuit.Advance(cycle, urge, is_mate) == Pursuit::Progress::kNothingToHand && at_home)
      cycle.Propose(urge.To("wait"));
  }

  void CountKin(const Cycle& cycle) {
    size_t here = 0;
    for (const ThingPtr& thing : cycle.scene().things) {
      if (thing->kind != &cycle.psyche.kind || thing->self) continue;
      ++here;
      if (thing->identity != EntityId::kNone && static_cast<double>(met.size()) < crowd &&
          std::ranges::count(met, thing->identity) == 0) {
        met.push_back(thing->identity);
      }
    }
    most_at_once = std::max(most_at_once, here);
  }

  void StartOver(const Cycle& cycle) {
    rhythm.Restart(cycle);
    met.clear();
    most_at_once = 0;
  }
};

}  // namespace

LoopSpec GrowLoop() {
  return {"grow",
          {{"takes", kDuration, 600}, {"weight", kNumber, 6}},
          [](const LoopSettings& set) -> Loop {
            const Rhythm step{"grow.due", set["takes"] * kGrowthStep / (1 - kGrowthStep)};
            return [urge = set.urge(), step](const Cycle& cycle) {
              if (cycle.scene().growth < 1) return ProposeWhenDue(cycle, urge, step);
              // So that what is grazed does not spring back at once.
              if (step.IsDue(cycle)) step.Restart(cycle);
            };
          }};
}

LoopSpec SeedLoop() {
  return {"seed",
          {{"every", kDuration, 300}, {"weight", kNumber, 1}},
          [](const LoopSettings& set) -> Loop {
            return
                [urge = set.urge(), rhythm = Rhythm{"seed.due", set["every"]}](const Cycle& cycle) {
                  if (cycle.scene().growth >= 1) ProposeWhenDue(cycle, urge, rhythm);
                };
          },
          true};
}

LoopSpec BreedLoop() {
  return {"breed",
          {{"every", kDuration, 900},
           {"hungry", kChance, 0.6},
           {"crowd", kNumber, 8},
           {"at_home", kSwitch},
           {"weight", kNumber, 1.8}},
          [](const LoopSettings& set) -> Loop {
            return Breed{set.urge(),
                         {"breed.due", set["every"]},
                         set["hungry"],
                         set["crowd"],
                         set["at_home"] != 0};
          },
          true};
}

}  // namespace umwelt

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/core/limits.h"
#include "actors/rules/mind/loops/errand.h"
#include "actors/rules/mind/loops/loop_helpers.h"
#include "actors/rules/mind/loops/news.h"
#include "actors/rules/narration/noun_phrases.h"

namespace umwelt {
namespace {

// Strikes whoever it blames, a few times, and then counts the deed as avenged.
struct Avenge {
  LoopPriority priority;
  std::string verb;
  Keys spared;
  double blame, blows;
  // Who has had how many blows, and the cycle of the last.
  EntityId struck = EntityId::kNone;
  int landed = 0;
  uint64_t struck_in = 0;

  void operator()(const Cycle& cycle) {
    if (!cycle.mind.beliefs.has_deeds()) return;
    if (struck_in + 1 == cycle.number && cycle.Did(verb) && ++landed >= blows) Settle(cycle);
    const Thing* foe = cycle.Nearest([&](const Thing& thing) {
      const bool is_spared =
          spared.empty() ? thing.kind == &cycle.mind.kind : SeemsAny(thing, spared);
      return !is_spared && Unavenged(cycle, thing) >= std::max(blame, 1e-9);
    });
    if (foe == nullptr) return;

    const bool near =
        cycle.MetresTo(*foe) <= kStrikeRange - 1 && SeemsOpenTo(cycle, foe->motion.At(cycle.now));
    Decision decision = near ? DoVerb(cycle, priority, verb, foe)
                             : Approach(cycle, priority, *foe, BuiltInVerbName(cycle, "run"));
    if (near) {
      AddOnWin(decision, [this, who = foe->identity](const Cycle& won) {
        if (std::exchange(struck, who) != who) landed = 0;
        struck_in = won.number;
      });
    }
    decision.motive = fmt::format("went after {}, in revenge", Indefinite(*foe, "somebody"));
    decision.cause = CauseOfBlame(cycle, *foe);
    cycle.Propose(std::move(decision));
  }

  static double Unavenged(const Cycle& cycle, const Thing& thing) {
    double sum = 0;
    for (const v1::Belief& belief : cycle.mind.beliefs.all())
      sum += belief.avenged() ? 0 : BlameIn(belief, thing.identity);
    return sum;
  }

  void Settle(const Cycle& cycle) {
    cycle.mind.beliefs.EditDeeds([&](v1::Belief& belief) {
      if (BlameIn(belief, struck) > 0) belief.set_avenged(true);
    });
    landed = 0;
  }
};

// Runs to tell somebody of a grave deed, once.
struct ReportDeeds {
  // It does not set out, or go on looking, later than this after it has learnt of the deed.
  static constexpr Millis kUrgentFor = std::chrono::minutes(10);

  LoopPriority priority;
  Keys authorities, post;
  double blame;

  void operator()(const Cycle& cycle) const {
    if (!cycle.mind.beliefs.has_deeds() || FinishSpeaking(cycle, priority)) return;
    const v1::Belief* deed = Gravest(cycle.mind);
    if (deed == nullptr) return;
    const Thing* listener = cycle.Nearest([&](const Thing& thing) {
      return SeemsAny(thing, authorities) && BlameIn(*deed, thing.identity) == 0;
    });

    std::optional<Decision> step;
    if (listener == nullptr) {
      if (const v1::Place* place = PlaceMeant(cycle, post)) step = HeadFor(cycle, priority, *place);
    } else if (deed->teller() != 0 && EntityId{deed->teller()} == listener->identity) {
      return MarkReported(cycle, deed->entry());
    } else if (cycle.MetresTo(*listener) > kStrikeRange) {
      step = Approach(cycle, priority, *listener, BuiltInVerbName(cycle, "run"));
    } else {
      step = Say(cycle, priority, listener, v1::PURPOSE_STATEMENT, deed->information(), deed);
      AddOnWin(*step, [entry = deed->entry()](const Cycle& won) { MarkReported(won, entry); });
    }
    if (!step) return;
    step->motive = "ran to report that " + deed->information().text();
    step->cause = deed->entry();
    cycle.Propose(*std::move(step));
  }

  const v1::Belief* Gravest(const MindState& mind) const {
    const v1::Belief* gravest = nullptr;
    double most = std::max(blame, 1e-9);
    for (const v1::Belief& belief : mind.beliefs.all()) {
      const double weight = belief.weight() * belief.trust();
      if (weight < most || belief.reported() || belief.trust() < kEvenTrust ||
          mind.age - Age(belief.learnt_ms()) > kUrgentFor ||
          mind.beliefs.Freshness(belief, mind.age) == 0 || IsSecret(belief, mind)) {
        continue;
      }
      gravest = &belief;
      most = weight;
    }
    return gravest;
  }

  static void MarkReported(const Cycle& cycle, uint64_t entry) {
    cycle.mind.beliefs.EditDeeds([&](v1::Belief& belief) {
      if (belief.entry() == entry) belief.set_reported(true);
    });
  }
};

}  // namespace

LoopSpec AvengeLoop() {
  using enum LoopSetting::Type;
  return {.name = "avenge",
          .settings = {{"do", kVerb},
                       {"spares", kKinds},
                       {"blame", kChance, kGraveBlame},
                       {"blows", kNumber, 3},
                       {"weight", kNumber, 9}},
          .make = [](const LoopSettings& settings) -> Loop {
            const Keys verbs = settings.keys("do");
            return Avenge{settings.priority(), std::string(verbs.empty() ? "attack" : verbs[0]),
                          settings.keys("spares"), settings["blame"], settings["blows"]};
          },
          .replaceable = true};
}

LoopSpec ReportLoop() {
  using enum LoopSetting::Type;
  return {.name = "report",
          .settings = {{"to", kKinds},
                       {"at", kPlace},
                       {"blame", kChance, kGraveBlame},
                       {"weight", kNumber, 7}},
          .make = [](const LoopSettings& settings) -> Loop {
            return ReportDeeds{settings.priority(), settings.keys("to"), settings.keys("at"),
                               settings["blame"]};
          },
          .replaceable = true};
}

}  // namespace umwelt

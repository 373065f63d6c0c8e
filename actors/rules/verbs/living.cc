#include <algorithm>

#include "actors/rules/core/limits.h"
#include "actors/rules/place/life/life.h"
#include "actors/rules/place/context/speech.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// Between one blow and the next. It is under a beat, so that a creature can strike on each.
constexpr Millis kRecovery(900);

std::optional<Answer> CheckClose(const Deed& deed, const Named& other) {
  const Time now = deed.site.now;
  if (Distance(deed.actor.motion().At(now), other->motion().At(now)) <= kLunge) return std::nullopt;
  return Refuse(v1::OUTCOME_OUT_OF_REACH, "{} is too far away. Walk to it first.", other);
}

// Equals have an even chance, and one of a tenth the might has one in a hundred.
double ChanceOfKilling(const v1::Kind& attacker, const v1::Kind& victim) {
  if (!victim.has_life()) return 0;
  const double own = attacker.has_life() ? attacker.life().might() : attacker.bulk().mass().value();
  const double other = victim.life().might();
  return own * own / ((own * own) + (other * other));
}

}  // namespace

Verdict Attack(const Deed& deed) {
  Entity& victim = *deed.target;
  if (!victim.kind->creature() || &victim == &deed.actor) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot attack {}.", deed.target);
  }
  if (auto refusal = CheckClose(deed, deed.target)) return *refusal;
  Site& site = deed.site;
  if (site.now < deed.actor.recovers) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You have yet to recover from your last blow.");
  }
  deed.actor.recovers = site.now + kRecovery;
  CutShort(site, victim);
  Show(site, ActionOf(deed));
  if (site.random.Chance(ChanceOfKilling(*deed.actor.kind, *victim.kind))) return Slay{&victim};
  return Answer{};
}

Verdict Graze(const Deed& deed) {
  Entity& plant = *deed.object;
  const double bite = plant.kind->life().bite();
  if (bite <= 0) return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot graze on {}.", deed.object);
  Show(deed.site, ActionOf(deed));
  if (plant.state.immaturity() + bite >= 1) return Slay{&plant};
  Resize(deed.site, plant, -bite);
  return Answer{};
}

Verdict Grow(const Deed& deed) {
  Resize(deed.site, deed.actor, kGrowthStep);
  return Answer{};
}

Verdict Seed(const Deed& deed) {
  if (!deed.actor.kind->has_life()) return Refuse(v1::OUTCOME_IMPOSSIBLE, "You have no seed.");
  Sow(deed.site, *deed.actor.kind);
  return Answer{};
}

Verdict Mate(const Deed& deed) {
  const Entity& mate = *deed.target;
  const v1::Kind& kind = *deed.actor.kind;
  if (mate.kind != &kind || !kind.has_life() || &mate == &deed.actor || mate.player() ||
      std::max(mate.state.immaturity(), deed.actor.state.immaturity()) > 0) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "{} is no mate for you.", deed.target);
  }
  if (auto refusal = CheckClose(deed, deed.target)) return *refusal;
  Show(deed.site, ActionOf(deed));
  Bear(deed.site, kind, deed.actor.motion().At(deed.site.now));
  return Answer{};
}

Verdict Perish(const Deed& deed) {
  if (!deed.actor.kind->has_life()) return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot die.");
  return Slay{&deed.actor};
}

}  // namespace umwelt::verbs

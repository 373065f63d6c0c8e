#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/verbs/move_checks.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {

// How far off a seat may be for a creature that cannot walk.
constexpr double kLeanMetres = 1;

Verdict Sit(const Deed& deed) {
  if (!deed.object) return Refuse(v1::OUTCOME_BAD_SYNTAX, R"(Try "sit on <thing>".)");
  Entity& seat = *deed.object;
  if (seat.body.role() != v1::Bulk::ROLE_SEAT || seat.exit != nullptr) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot sit on {}.", deed.object);
  }
  if (deed.actor.seat == &seat) {
    return Refuse(v1::OUTCOME_ALREADY_SO, "You are already sitting on {}.", deed.object);
  }
  if (seat.holder != nullptr) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "Set {} on the ground first.", deed.object);
  }
  const Time now = deed.site.now;
  if (deed.actor.kind->speed() <= 0 &&
      Distance(deed.actor.motion().At(now), seat.motion().At(now)) > kLeanMetres) {
    return CannotMove();
  }
  if (auto refusal = CheckMove(deed, {&deed.actor, "you"}, &seat)) return *refusal;
  deed.site.Seat(deed.actor, &seat);
  Show(deed.site, {.verb = "sit", .subject = &deed.actor, .object = &seat});
  return Answer{};
}

Verdict Stand(const Deed& deed) {
  if (deed.actor.seat == nullptr) return Refuse(v1::OUTCOME_ALREADY_SO, "You are not sitting.");
  Rise(deed);
  return Answer{};
}

void Rise(const Deed& deed) {
  if (deed.actor.seat == nullptr) return;
  deed.site.Seat(deed.actor, nullptr);
  Show(deed.site, {.verb = "stand", .subject = &deed.actor});
}

}  // namespace umwelt::verbs

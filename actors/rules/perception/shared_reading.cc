#include "actors/rules/perception/shared_reading.h"

#include <algorithm>

namespace umwelt {

const Precedent* FindPrecedent(const Emission& emission, const Vantage& vantage, const Cast& cast) {
  if (vantage.likeness() == 0 || !cast.aliases.empty()) return nullptr;
  return emission.precedents.Find(vantage.likeness(), [&](const Precedent& precedent) {
    return precedent.subject < cast.readings.size() &&
           cast.readings[precedent.subject].get() == precedent.taken_for &&
           Distance(precedent.origin, vantage.body().motion.At(precedent.time)) <= precedent.near;
  });
}

void Anticipate(const Emission& emission, const Vantage& vantage,
                std::span<const ThingPtr> readings) {
  const Precedent* any = emission.precedents.Find(vantage.likeness(), [](auto&) { return true; });
  if (any != nullptr && any->subject < readings.size()) __builtin_prefetch(&readings[any->subject]);
}

void SetPrecedent(const Emission& emission, const Vantage& vantage, const Cast& cast,
                  const Reception& reception, const EventPtr& event) {
  if (vantage.likeness() == 0 || !cast.aliases.empty()) return;
  const v1::Stimulus& stimulus = emission.stimulus;
  const v1::Action& action = stimulus.action();
  const PerceptionState* origin = emission.origin.get();
  const bool in_the_open = origin != nullptr && origin->holder == nullptr &&
                           origin->outlet == nullptr && stimulus.hops() == 0 &&
                           !emission.medium->contact();
  const bool plain = !action.has_object() && !action.has_target() && !action.has_dialog();
  const bool clear = reception.path.metres <= emission.medium->near() &&
                     Reaches(reception.value, std::max(1.0, action.minimum()));
  const Thing* subject = event->subject.get();
  if (!in_the_open || !plain || !clear || subject == nullptr || subject->self ||
      subject->kind == nullptr || subject->identity == EntityId::kNone ||
      cast.Find(subject->handle).get() != subject) {
    return;
  }
  emission.precedents.Add(vantage.likeness(), [&] {
    return Precedent{.origin = origin->motion.At(event->time),
                     .time = event->time,
                     .near = emission.medium->near(),
                     .subject = cast.panorama.IndexOf(subject->handle),
                     .taken_for = subject,
                     .stimulus = stimulus.id(),
                     .sense = reception.sense,
                     .event = event};
  });
}

}  // namespace umwelt

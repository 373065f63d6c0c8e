#include "actors/rules/perception/shared_reading.h"

#include <algorithm>

namespace umwelt {

const SharedReading* FindSharedReading(const Emission& emission, const SenseModel& sense_model,
                                       const HandleResolver& resolver) {
  if (sense_model.share_key() == 0 || !resolver.aliases.empty()) return nullptr;
  return emission.shared_readings.Find(sense_model.share_key(), [&](const SharedReading& shared) {
    return shared.subject < resolver.readings.size() &&
           resolver.readings[shared.subject].get() == shared.taken_for &&
           Distance(shared.origin, sense_model.observer().motion.At(shared.time)) <= shared.near;
  });
}

void PrefetchSharedReading(const Emission& emission, const SenseModel& sense_model,
                           std::span<const ThingPtr> readings) {
  const SharedReading* any =
      emission.shared_readings.Find(sense_model.share_key(), [](auto&) { return true; });
  if (any != nullptr && any->subject < readings.size()) __builtin_prefetch(&readings[any->subject]);
}

void ShareReading(const Emission& emission, const SenseModel& sense_model,
                  const HandleResolver& resolver, const Reception& reception,
                  const EventPtr& event) {
  if (sense_model.share_key() == 0 || !resolver.aliases.empty()) return;
  const v1::Stimulus& stimulus = emission.stimulus;
  const v1::Action& action = stimulus.action();
  const PerceptionState* origin = emission.origin.get();
  const bool in_the_open = origin != nullptr && origin->holder == nullptr &&
                           origin->relay_end == nullptr && stimulus.hops() == 0 &&
                           !emission.medium->contact();
  const bool plain = !action.has_object() && !action.has_target() && !action.has_dialog();
  const bool clear = reception.path.metres <= emission.medium->near() &&
                     Reaches(reception.value, std::max(1.0, action.minimum()));
  const Thing* subject = event->subject.get();
  if (!in_the_open || !plain || !clear || subject == nullptr || subject->self ||
      subject->kind == nullptr || subject->identity == EntityId::kNone ||
      resolver.Find(subject->handle).get() != subject) {
    return;
  }
  emission.shared_readings.Add(sense_model.share_key(), [&] {
    return SharedReading{.origin = origin->motion.At(event->time),
                         .time = event->time,
                         .near = emission.medium->near(),
                         .subject = resolver.snapshot.IndexOf(subject->handle),
                         .taken_for = subject,
                         .stimulus = stimulus.id(),
                         .sense = reception.sense,
                         .event = event};
  });
}

}  // namespace umwelt

#include "actors/rules/perception/shared_reading.h"

#include <algorithm>

namespace umwelt {
namespace {

// How far an observer may be from a speaker who is not in its scene, and still read the speaker as
// another did. Zero if it could have read the speaker otherwise at any distance.
double ReadAlikeWithin(const SenseModel& sense_model, const PerceptionState& speaker) {
  double near = kFinestGridWithin;
  for (const EncodedStimulus& stimulus : *speaker.stimuli) {
    if (!sense_model.MayReceive(speaker, stimulus)) continue;
    const Reception reception = sense_model.Of(&speaker, stimulus);
    if (reception.path.falloff < 1 || !Reaches(reception.value, stimulus.misread_below)) return 0;
    near = std::min(near, stimulus.medium->near());
  }
  return near;
}

}  // namespace

const SharedReading* FindSharedReading(const Emission& emission, const SenseModel& sense_model,
                                       const AttributeReader& reader,
                                       const HandleResolver& resolver) {
  if (sense_model.share_key() == 0) return nullptr;
  return emission.shared_readings.Find(sense_model.share_key(), [&](const SharedReading& shared) {
    return resolver.scene.Find(shared.subject, shared.position).get() == shared.taken_for &&
           Distance(shared.origin, sense_model.ObserverAt(shared.time).motion.At(shared.time)) <=
               shared.near &&
           !resolver.aliases.contains(shared.subject) &&
           (shared.taken_for != nullptr ||
            (resolver.scene.overflowed() &&
             StableHash(reader.NameOf(shared.identity)) == shared.name_hash));
  });
}

void PrefetchSubject(const Emission& emission, const SenseModel& sense_model,
                     const SceneTracker& scene) {
  const SharedReading* any =
      emission.shared_readings.Find(sense_model.share_key(), [](const auto&) { return true; });
  if (any != nullptr && any->position < scene.entries().size())
    __builtin_prefetch(&scene.entries()[any->position].thing);
}

void ShareReading(const Emission& emission, const SenseModel& sense_model,
                  const AttributeReader& reader, const HandleResolver& resolver,
                  const Reception& reception, const EventPtr& event) {
  if (sense_model.share_key() == 0) return;
  const v1::Stimulus& stimulus = emission.stimulus;
  const v1::Action& action = stimulus.action();
  const PerceptionState* origin = emission.origin.get();
  const bool in_the_open = origin != nullptr && origin->holder == nullptr &&
                           origin->exit == nullptr && stimulus.hops() == 0 &&
                           !emission.medium->contact() && !IsVisual(emission.medium->key());
  const bool plain = !action.has_object() && !action.has_target() && !action.has_dialog();
  const Thing* subject = event->subject.get();
  if (!in_the_open || !plain || !Reaches(reception.value, std::max(1.0, action.minimum())) ||
      subject == nullptr || subject->self || subject->kind == nullptr ||
      subject->identity == EntityId::kNone || resolver.aliases.contains(origin->handle)) {
    return;
  }
  const Thing* in_scene = resolver.scene.Find(origin->handle).get();
  if (in_scene != nullptr ? in_scene != subject : !origin->motion.resting()) return;
  const double near =
      std::min(emission.medium->near(),
               in_scene != nullptr ? kFinestGridWithin : ReadAlikeWithin(sense_model, *origin));
  if (reception.path.metres > near) return;
  emission.shared_readings.Add(sense_model.share_key(), [&] {
    return SharedReading{.origin = reception.path.from.spot,
                         .time = event->time,
                         .near = near,
                         .subject = origin->handle,
                         .position = resolver.scene.IndexOf(origin->handle),
                         .taken_for = in_scene,
                         .identity = subject->identity,
                         .name_hash = StableHash(reader.NameOf(subject->identity)),
                         .stimulus = stimulus.id(),
                         .sense = reception.sense,
                         .event = event};
  });
}

}  // namespace umwelt

#include "actors/rules/perception/sighting.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

namespace umwelt {
namespace {

// A creature disguised as a thing, or the reverse. How it holds things would reveal the disguise.
bool IsDisguisedHolder(const PerceptionState& holder) {
  return holder.apparent_kind->creature() != holder.kind->creature();
}

// Two receptions of a stimulus with the same grade give the same reading.
uint64_t GradeOf(const SenseModel& sense_model, const EncodedStimulus& stimulus,
                 const Reception& reception) {
  // A guess gets better by degrees, and is made again after each of these steps.
  constexpr double kStepsPerDoubling = 1;
  const double value = reception.value;
  uint64_t grade = 0;
  if (!Reaches(value, stimulus.guessed_below))
    grade = static_cast<uint64_t>(
        std::ceil(kStepsPerDoubling * std::log2(stimulus.guessed_below / value)));
  for (const double intensity : stimulus.attribute_intensities) {
    const bool misread =
        !Reaches(value, stimulus.misread_below) && !Reaches(value * intensity, kFarBelow);
    grade = (grade * 3) + (Reaches(value * intensity, 1) ? 0 : misread ? 2 : 1);
  }
  const bool noticed =
      !stimulus.visual && Reaches(value, sense_model.AttentionThreshold(reception));
  return (((grade * 2) + (noticed ? 1 : 0)) * v1::Strength_ARRAYSIZE) + StrengthOf(value);
}

// The result names no holder or relay that is not perceived itself.
void Locate(const SenseModel& sense_model, const PerceptionState& source,
            const PerceptionState* barrier, Sighting& sighting) {
  if (source.holder != nullptr &&
      (IsWithin(source, sense_model.observer().handle) || !IsDisguisedHolder(*source.holder)) &&
      Perceives(sense_model, *source.holder)) {
    sighting.holder = source.holder->handle;
  }
  if (const PerceptionState* relay = source.relay_end ? source.relay_end.get() : barrier) {
    sighting.through = ThroughOf(*relay, Perceives(sense_model, *relay));
    sighting.looks = Mix(sighting.looks, Raw(sighting.through->relay));
  }
  if (source.holder != nullptr)
    sighting.looks = Mix(Mix(sighting.looks, Raw(sighting.holder) + source.holding),
                         IsWithin(source, sense_model.observer().handle) ? 1 : 0);

  if (source.count > 1 && IsWithin(source, sense_model.observer().handle))
    sighting.looks = Mix(sighting.looks, source.count);
  sighting.place = std::bit_cast<uint64_t>(sighting.precision.code());
  if (sighting.precision.grid == 0) return;
  const Vec square = sighting.precision.Place(source.motion.At(sense_model.now()), 0);
  sighting.place = Mix(Mix(sighting.place, std::bit_cast<uint64_t>(square.x)),
                       std::bit_cast<uint64_t>(square.y));
}

Handle KnownAs(const SenseModel& sense_model, const PerceptionState& source, const Thing& thing) {
  if (thing.self || source.exit != nullptr) return source.handle;
  if (thing.identity == EntityId::kNone) return Handle::kNone;
  if (source.relay_end == nullptr) return source.known_as;
  return Handle{Mix(Mix(sense_model.secret(), Raw(thing.identity)), Raw(source.handle))};
}

Thing ReadLooks(const SenseModel& sense_model, const AttributeReader& reader,
                const PerceptionState& source, const Sighting& sighting) {
  const Handle self = sense_model.observer().handle;
  Thing thing{
      .handle = source.handle,
      .holder = sighting.holder,
      .holding = sighting.holder != Handle::kNone ? source.holding : v1::HOLDING_UNSPECIFIED,
      .self = source.handle == self,
      .carried = IsWithin(source, self),
      .through = sighting.through,
      .remote = source.relay_end != nullptr};
  if (source.exit != nullptr && !source.exit->hidden()) thing.direction = source.exit->direction();

  std::vector<v1::Stimulus> stimuli;
  std::vector<Evidence> evidence;
  stimuli.reserve(sighting.received.size());
  thing.impressions.reserve(sighting.received.size());
  for (const auto& [encoded, reception] : sighting.received) {
    evidence.push_back({&stimuli.emplace_back(encoded->Decode()).source(), reception, encoded->id});
    thing.impressions.push_back(reader.ImpressionOf(*encoded->medium, evidence.back()));
  }
  reader.Read(evidence, thing);
  if (thing.carried && std::exchange(thing.estimated, false)) thing.count = source.count;
  if (thing.self) {
    // An observer always knows its own name and kind.
    if (!source.name.empty()) thing.name = source.name;
    if (thing.kind == nullptr) thing.kind = source.kind;
  }
  const bool unsupported = source.holder != nullptr && thing.holder == Handle::kNone &&
                           !IsDisguisedHolder(*source.holder);
  if (unsupported && thing.seen()) thing.attributes.emplace(kPostureAttribute, "floating");
  thing.known_as = KnownAs(sense_model, source, thing);
  return thing;
}

}  // namespace

Through ThroughOf(const PerceptionState& relay, bool perceived) {
  const bool listed = relay.exit != nullptr && !relay.exit->hidden();
  return {perceived ? relay.handle : Handle::kNone, listed ? relay.exit->direction() : ""};
}

bool Perceives(const SenseModel& sense_model, const PerceptionState& source) {
  return source.handle == sense_model.observer().handle ||
         std::ranges::any_of(*source.stimuli, [&](const EncodedStimulus& stimulus) {
           return sense_model.MayReceive(source, stimulus) &&
                  sense_model.Perceptible(sense_model.Of(&source, stimulus).value);
         });
}

std::optional<Sighting> Sight(const SenseModel& sense_model, const PerceptionState& source,
                              const v1::Medium* handled) {
  std::optional<Sighting> found(std::in_place);
  Sighting& sighting = *found;
  const bool self = source.handle == sense_model.observer().handle;
  const PerceptionState* barrier = nullptr;
  double seen = 0;
  bool felt = self;
  sighting.metres = Distance(source.motion.At(sense_model.now()), sense_model.position());
  for (const EncodedStimulus& stimulus : *source.stimuli) {
    if (stimulus.medium != handled && !sense_model.MayReceive(source, stimulus, sighting.metres))
      continue;
    const Reception reception = sense_model.Of(&source, stimulus, stimulus.medium == handled);
    if (!sense_model.Perceptible(reception.value)) continue;
    sighting.received.push_back({&stimulus, reception.value});
    sighting.best_reception = std::max(sighting.best_reception, reception.value);
    sighting.shines |= stimulus.shine > 0 && Reaches(reception.value, kLightToSeeBy);
    sighting.looks = Mix(sighting.looks + stimulus.id + GradeOf(sense_model, stimulus, reception));
    barrier = reception.path.barrier;
    if (stimulus.visual) seen = std::max(seen, reception.value);
    felt = felt || stimulus.medium->contact();
  }
  if (sighting.received.empty() && !self) {
    found.reset();
    return found;
  }
  if (!felt) {
    sighting.precision =
        seen > 0 ? Precision::BySight(seen, sighting.metres) : Precision::ByEar(sighting.metres);
  }
  Locate(sense_model, source, barrier, sighting);
  return found;
}

ThingPtr ReadThing(const SenseModel& sense_model, const AttributeReader& reader,
                   const PerceptionState& source, const Sighting& sighting, const Thing* alike) {
  const bool own = source.outermost().handle == sense_model.observer().outermost().handle;
  const auto read = [&] {
    Thing thing = alike != nullptr ? *alike : ReadLooks(sense_model, reader, source, sighting);
    const Precision& precision = sighting.precision;
    thing.motion = own ? source.motion
                       : precision.Follow(source.motion, sense_model.now(),
                                          ErrorSeed(source, sense_model.secret()));
    thing.facing = source.holder == nullptr && !thing.remote ? precision.Face(source.facing) : 0;
    return thing;
  };

  // Bystanders share one Thing if none of them can be mistaken, and they name it alike.
  bool shareable = !own && !sighting.through;
  uint64_t share_key = Mix(sighting.looks, sighting.place);
  for (const auto& [encoded, reception] : sighting.received) {
    shareable = shareable && Reaches(reception, encoded->misread_below);
    if (shareable) share_key = Mix(share_key, StableHash(reader.NameOf(encoded->identity)));
  }
  return shareable ? source.readings.Get(share_key, read) : std::make_shared<const Thing>(read());
}

ThingPtr PerceiveThing(const SenseModel& sense_model, const AttributeReader& reader,
                       const PerceptionState& source, const v1::Medium* handled) {
  const std::optional<Sighting> sighting = Sight(sense_model, source, handled);
  return sighting ? ReadThing(sense_model, reader, source, *sighting) : nullptr;
}

bool SeesGround(const SenseModel& sense_model, const StimulusSnapshot& snapshot, Vec spot) {
  const double light = snapshot.lights->At({spot}).Sum().intensity;
  return light > 0 && Reaches(sense_model.OfGround(spot, light), kLightToSeeBy);
}

}  // namespace umwelt

#include "actors/rules/perception/recognition.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace umwelt {
namespace {

const ThingPtr kNothing;

Through ThroughOf(const PerceptionState& relay, bool perceived) {
  const bool listed = relay.exit != nullptr && !relay.exit->hidden();
  return {perceived ? relay.handle : Handle::kNone, listed ? relay.exit->direction() : ""};
}

// A thing that is only heard or smelt has an approximate position, and no perceptible motion.
Motion RoughPosition(const Motion& motion) {
  constexpr double kGridMetres = 4;
  const Vec spot = motion.resting() ? motion.to : motion.from;
  const auto rough = [](double metres) { return std::trunc(metres / kGridMetres) * kGridMetres; };
  return Motion::Resting({rough(spot.x), rough(spot.y), 0});
}

// A creature disguised as a thing, or the reverse. How it holds things would reveal the disguise.
bool IsDisguisedHolder(const PerceptionState& holder) {
  return holder.apparent_kind->creature() != holder.kind->creature();
}

// Works out where a thing is. The result names no holder or relay that is not perceived itself.
Thing Locate(const SenseModel& sense_model, const PerceptionState& source) {
  const Handle self = sense_model.observer().handle;
  Thing thing{.handle = source.handle,
              .motion = source.motion,
              .self = source.handle == self,
              .carried = IsWithin(source, self),
              .remote = source.relay_end != nullptr};
  if (source.holder != nullptr && (thing.carried || !IsDisguisedHolder(*source.holder)) &&
      Perceives(sense_model, *source.holder)) {
    thing.holder = source.holder->handle;
    thing.holding = source.holding;
  }
  if (source.exit != nullptr && !source.exit->hidden()) thing.direction = source.exit->direction();
  if (thing.remote)
    thing.through = ThroughOf(*source.relay_end, Perceives(sense_model, *source.relay_end));
  return thing;
}

// Returns the thing in the scene, if the party can be identified as one. Otherwise makes a thing
// from what the action shows, with no handle, since that would link it to something perceived at
// another time. `made` owns that thing.
const ThingPtr& PerceiveParty(const AttributeReader& reader, const Evidence& evidence,
                              const HandleResolver& resolver, ThingPtr& made) {
  const Handle handle{evidence.party->handle()};
  const ThingPtr* found = &kNothing;
  if (handle == resolver.scene.self->handle ||
      Reaches(evidence.reception, evidence.party->minimum())) {
    const auto alias = resolver.aliases.find(handle);
    found = alias != resolver.aliases.end() ? &alias->second : &resolver.Find(handle);
  }
  const ThingPtr& present = *found;
  if (present != nullptr && present->kind != nullptr && present->identity != EntityId::kNone) {
    return present;
  }
  // A voice may identify a speaker who is barely seen.
  Thing thing = present != nullptr ? *present : Thing();
  reader.Read({&evidence, 1}, thing);
  if (present != nullptr && thing == *present) return present;
  return made = std::make_shared<const Thing>(std::move(thing));
}

void ReadWords(const AttributeReader& reader, const v1::Stimulus& stimulus, double reception,
               double distinct, Event& event) {
  const v1::Action& action = stimulus.action();
  (action.verb() == "occur" ? event.impression.what : event.words) =
      reader.ReadWords(action, reception, stimulus.id(), distinct);
  if (!action.has_dialog()) return;
  event.speech = reader.ReadSpeech(action, event.words);
  event.dialog = std::make_shared<const v1::Dialog>(action.dialog());
  event.clarity = distinct * Intelligibility(reception);
}

// If the verb was misread, clears the parts of the event that belong to the true verb.
void FitToVerb(const v1::Action& truth, const Scene& scene, Event& event) {
  if (event.verb == truth.verb()) return;
  event.words.clear();
  event.speech.reset();
  event.dialog = nullptr;
  event.rapport = nullptr;
  event.direction.clear();
  event.impression.what.clear();
  event.target = event.verb == "threaten" ? scene.self : nullptr;
}

}  // namespace

bool Perceives(const SenseModel& sense_model, const PerceptionState& source) {
  return source.handle == sense_model.observer().handle ||
         std::ranges::any_of(*source.stimuli, [&](const EncodedStimulus& stimulus) {
           return sense_model.Perceptible(sense_model.Of(&source, stimulus).value);
         });
}

ThingPtr PerceiveThing(const SenseModel& sense_model, const AttributeReader& reader,
                       const PerceptionState& source, const v1::Medium* handled) {
  struct Received {
    const EncodedStimulus* stimulus;
    double reception;
  };
  std::vector<Received> received;
  received.reserve(source.stimuli->size());
  const PerceptionState* barrier = nullptr;
  for (const EncodedStimulus& stimulus : *source.stimuli) {
    const Reception reception = sense_model.Of(&source, stimulus, stimulus.medium == handled);
    if (!sense_model.Perceptible(reception.value)) continue;
    received.push_back({&stimulus, reception.value});
    barrier = reception.path.barrier;
  }
  if (received.empty() && source.handle != sense_model.observer().handle) return nullptr;

  Thing thing = Locate(sense_model, source);
  if (barrier != nullptr && !thing.remote)
    thing.through = ThroughOf(*barrier, Perceives(sense_model, *barrier));
  const auto read = [&] {
    std::vector<v1::Stimulus> stimuli;
    std::vector<Evidence> evidence;
    stimuli.reserve(received.size());
    thing.impressions.reserve(received.size());
    bool felt = false;
    for (const auto& [encoded, reception] : received) {
      evidence.push_back(
          {&stimuli.emplace_back(encoded->Decode()).source(), reception, encoded->id});
      thing.impressions.push_back(reader.ImpressionOf(*encoded->medium, evidence.back()));
      felt |= encoded->medium->contact();
    }
    reader.Read(evidence, thing);
    if (thing.self) {
      // An observer always knows its own name and kind.
      if (!source.name.empty()) thing.name = source.name;
      if (thing.kind == nullptr) thing.kind = source.kind;
    }
    const bool unsupported = source.holder != nullptr && thing.holder == Handle::kNone &&
                             !IsDisguisedHolder(*source.holder);
    if (unsupported && thing.seen()) thing.attributes.emplace(kPostureAttribute, "floating");
    const bool located = thing.self || thing.seen() || felt;
    if (!located) thing.motion = RoughPosition(thing.motion);
    if (located && source.holder == nullptr && !thing.remote) thing.facing = source.facing;
    return std::move(thing);
  };

  // Bystanders share one Thing if they receive it clearly, about as strongly, and name it alike.
  bool shareable = !thing.self && !thing.carried && !thing.through;
  uint64_t share_key = Raw(thing.holder);
  for (const auto& [encoded, reception] : received) {
    shareable = shareable && Reaches(reception * encoded->faintest, 1);
    if (!shareable) break;
    share_key = Mix(share_key, encoded->id + StrengthOf(reception));
    share_key = Mix(share_key, StableHash(reader.NameOf(encoded->identity)));
  }
  return shareable ? source.readings.Get(share_key, read) : std::make_shared<const Thing>(read());
}

const ThingPtr& HandleResolver::Find(Handle handle) const {
  const size_t index = snapshot.IndexOf(handle);
  return index < readings.size() ? readings[index] : kNothing;
}

EventPtr PerceiveEvent(const AttributeReader& reader, const Emission& emission, double reception,
                       const HandleResolver& resolver) {
  const Scene& scene = resolver.scene;
  const v1::Stimulus& stimulus = emission.stimulus;
  const v1::Action& action = stimulus.action();
  const bool own = Handle{stimulus.source().handle()} == scene.self->handle;
  // An observer who misreads a command on many things misreads all its events alike.
  const uint64_t action_id = stimulus.series() != 0 ? stimulus.series() : stimulus.id();
  std::array<ThingPtr, 3> made;
  const auto party = [&](const v1::Party& who, ThingPtr& owner) -> const ThingPtr& {
    // The subject of an action always knows what it acted on.
    const Evidence evidence{&who, own ? std::max(reception, who.minimum()) : reception, action_id};
    return PerceiveParty(reader, evidence, resolver, owner);
  };
  const ThingPtr& subject = stimulus.has_source() ? party(stimulus.source(), made[0]) : kNothing;
  const ThingPtr& object = action.has_object() ? party(action.object(), made[1]) : kNothing;
  const ThingPtr& target = action.has_target() ? party(action.target(), made[2]) : kNothing;
  const bool relayed = stimulus.hops() > 0;
  const ThingPtr& relay =
      relayed && emission.origin != nullptr ? resolver.Find(emission.origin->handle) : kNothing;
  const v1::Strength strength = StrengthOf(reception);
  const double distinct = action.has_dialog() && !own ? action.dialog().clarity() : 1;

  const auto read = [&] {
    Event event{.time = TimeOf(action.time_ms()),
                .verb = own ? action.verb() : reader.ReadVerb(action, reception, action_id),
                .subject = subject,
                .object = object,
                .target = target,
                .direction = action.direction(),
                .relay = relay,
                .impression = {emission.medium, strength}};
    ReadWords(reader, stimulus, reception, distinct, event);
    if (action.has_rapport()) event.rapport = std::make_shared<const v1::Rapport>(action.rapport());
    if (relayed) {
      event.through =
          emission.origin != nullptr ? ThroughOf(*emission.origin, relay != nullptr) : Through();
    }
    FitToVerb(action, scene, event);
    return event;
  };
  if (distinct < 1 || !Reaches(reception, std::max(1.0, action.minimum())))
    return std::make_shared<const Event>(read());
  return emission.readings.Get({strength, subject.get(), object.get(), target.get(), relay.get()},
                               read);
}

ExitView PerceiveExitView(const World& world, const SenseModel& sense_model,
                          const AttributeReader& reader, const v1::Glimpse& glimpse) {
  std::map<std::string_view, double> strongest;
  for (const v1::Stimulus& stimulus : glimpse.stimuli()) {
    strongest[stimulus.medium()] = std::max(strongest[stimulus.medium()], stimulus.intensity());
  }
  ExitView view;
  std::vector<std::shared_ptr<Thing>> things;
  uint64_t last_source = 0;
  for (const v1::Stimulus& stimulus : glimpse.stimuli()) {
    const v1::Medium& medium = world.medium(stimulus.medium());
    const Evidence evidence{
        &stimulus.source(),
        sense_model.Beyond(medium, stimulus.intensity(), strongest[stimulus.medium()]),
        stimulus.id()};
    if (!sense_model.Perceptible(evidence.reception)) continue;
    view.lit |= medium.key() == kLight && Reaches(evidence.reception, kLightToSeeBy);
    if (stimulus.source().handle() == 0) continue;
    if (std::exchange(last_source, stimulus.source().handle()) != stimulus.source().handle()) {
      things.push_back(std::make_shared<Thing>(Thing{.remote = true}));
    }
    things.back()->impressions.push_back(reader.ImpressionOf(medium, evidence));
    reader.Read({&evidence, 1}, *things.back());
  }
  view.things.assign(things.begin(), things.end());
  return view;
}

}  // namespace umwelt

#include "actors/rules/perception/recognition.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "actors/rules/bulk/counts.h"
#include "actors/rules/stimuli/revealed.h"

namespace umwelt {
namespace {

const ThingPtr kNothing;

// The source of an action, as it looks, if it is out of the scene only for want of room. It has no
// handle, since a client would not know that.
ThingPtr Glance(const SenseModel& sense_model, const AttributeReader& reader,
                const PerceptionState& source) {
  const ThingPtr thing = PerceiveThing(sense_model, reader, source);
  if (thing == nullptr) return nullptr;
  Thing unattended = *thing;
  unattended.handle = unattended.holder = unattended.known_as = Handle::kNone;
  unattended.through.reset();
  return std::make_shared<const Thing>(std::move(unattended));
}

struct PartyReader {
  const SenseModel& sense_model;
  const AttributeReader& reader;
  const HandleResolver& resolver;
  // Where the action comes from. May be null.
  const PerceptionState* origin;

  // Returns the thing in the scene, if the party can be identified as one. Otherwise makes a thing
  // from what the action shows, with no handle, since that would link it to something perceived at
  // another time. `made` owns that thing.
  const ThingPtr& Read(const Evidence& evidence, ThingPtr& made) const {
    const Handle handle{evidence.party->handle()};
    const ThingPtr* found = &kNothing;
    if (handle == sense_model.observer().handle ||
        Reaches(evidence.reception, evidence.party->minimum())) {
      const auto alias = resolver.aliases.find(handle);
      found = alias != resolver.aliases.end() ? &alias->second : &resolver.scene.Find(handle);
      if (*found == nullptr && origin != nullptr && origin->handle == handle &&
          resolver.scene.overflowed()) {
        found = &(made = Glance(sense_model, reader, *origin));
      }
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
};

// The object of an action, with the count that it had then: the scene has it as it is after any
// merge. `handles` is for the subject, and for whoever is given it. `made` owns any new thing.
const ThingPtr& AsCounted(const World& world, const v1::Party& party, const ThingPtr* read,
                          bool handles, ThingPtr& made) {
  const ThingPtr& thing = *read;
  const v1::Property* handled = handles ? FindRevealed(party, kHandledAttribute) : nullptr;
  const v1::Property* rough = FindRevealed(party, kRoughCountAttribute);
  if (handled == nullptr && (rough == nullptr || thing->count == 0)) return thing;
  Thing counted = *thing;
  if (handled != nullptr) {
    if (counted.kind == nullptr) counted.kind = world.FindKind(handled->text());
    if (counted.kind != nullptr) counted.count = handled->integer();
    counted.estimated = false;
  } else if (const auto count = static_cast<uint64_t>(rough->number());
             RoughCount(thing->count) != count && thing->handle != Handle::kNone) {
    counted.count = count;
    counted.estimated = count >= kEstimatedFrom;
  }
  if (counted == *thing) return thing;
  return made = std::make_shared<const Thing>(std::move(counted));
}

// How exactly the observer can tell where an action happened. Nothing if it cannot at all.
std::optional<Precision> PrecisionOf(const Emission& emission, const Reception& reception,
                                     const HandleResolver& resolver, bool own) {
  const PerceptionState* origin = emission.origin.get();
  if (origin == nullptr) return std::nullopt;
  // A relay may be hidden, and where an exit is would tell the size of the Place.
  if (emission.stimulus.hops() > 0 || origin->exit != nullptr) {
    const ThingPtr& relay = resolver.scene.Find(origin->handle);
    if (relay == nullptr || !relay->seen()) return std::nullopt;
  }
  if (own) return Precision();
  if (IsVisual(emission.medium->key()))
    return Precision::BySight(reception.value, reception.path.metres);
  // A touch, or a word at the ear, has no path.
  return Precision::ByEar(reception.path.metres);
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
void FitToVerb(const v1::Action& truth, const ThingPtr& self, Event& event) {
  if (event.verb == truth.verb()) return;
  event.words.clear();
  event.speech.reset();
  event.dialog = nullptr;
  event.rapport = nullptr;
  event.direction.clear();
  event.impression.what.clear();
  event.target = event.verb == "threaten" ? self : nullptr;
}

}  // namespace

EventPtr PerceiveEvent(const SenseModel& sense_model, const AttributeReader& reader,
                       const Emission& emission, const Reception& received,
                       const HandleResolver& resolver) {
  const double reception = received.value;
  const Handle self = sense_model.observer().handle;
  const v1::Stimulus& stimulus = emission.stimulus;
  const v1::Action& action = stimulus.action();
  const bool own = Handle{stimulus.source().handle()} == self;
  // An observer who misreads a command on many things misreads all its events alike.
  const uint64_t action_id = stimulus.series() != 0 ? stimulus.series() : stimulus.id();
  std::array<ThingPtr, 3> made;
  const auto party = [&](const v1::Party& who, const std::optional<LineEnd>& at,
                         ThingPtr& owner) -> const ThingPtr& {
    // The subject of an action always knows what it acted on.
    Evidence evidence{&who, own ? std::max(reception, who.minimum()) : reception, action_id};
    if (at && !own && Handle{who.handle()} != self) {
      evidence.reception = sense_model.OfParty(emission, received, *at);
      if (!sense_model.Perceptible(evidence.reception))
        return owner = std::make_shared<const Thing>();
    }
    return PartyReader{sense_model, reader, resolver, emission.origin.get()}.Read(evidence, owner);
  };
  const ThingPtr& subject =
      stimulus.has_source() ? party(stimulus.source(), std::nullopt, made[0]) : kNothing;
  const bool handles = own || (Handle{action.target().handle()} == self && action.verb() == "give");
  const ThingPtr& object =
      action.has_object()
          ? AsCounted(reader.world(), action.object(),
                      &party(action.object(), emission.object_at, made[1]), handles, made[1])
          : kNothing;
  const ThingPtr& target =
      action.has_target() ? party(action.target(), emission.target_at, made[2]) : kNothing;
  const bool relayed = stimulus.hops() > 0;
  const ThingPtr& relay = relayed && emission.origin != nullptr
                              ? resolver.scene.Find(emission.origin->handle)
                              : kNothing;
  const v1::Strength strength = StrengthOf(reception);
  const std::optional<Precision> precision = PrecisionOf(emission, received, resolver, own);
  const double distinct = action.has_dialog() && !own ? action.dialog().clarity() : 1;

  const auto read = [&] {
    Event event{.time = TimeOf(action.time_ms()),
                .verb = own ? action.verb() : reader.ReadVerb(action, reception, action_id),
                .subject = subject,
                .object = object,
                .target = target,
                .direction = action.direction(),
                .relay = relay,
                .impression = {emission.medium, strength},
                .stimulus = stimulus.id(),
                .reception = std::min(reception, 1.0)};
    ReadWords(reader, stimulus, reception, distinct, event);
    if (action.has_rapport()) event.rapport = std::make_shared<const v1::Rapport>(action.rapport());
    if (relayed) {
      event.through =
          emission.origin != nullptr ? ThroughOf(*emission.origin, relay != nullptr) : Through();
    }
    if (precision) {
      // Where the scene has it. With an error of its own, each event would help to average that
      // out.
      const Motion& truth = emission.origin->motion;
      event.position =
          precision->Follow(truth, event.time, ErrorSeed(*emission.origin, sense_model.secret()))
              .At(std::min(event.time, truth.end));
    }
    FitToVerb(action, resolver.scene.Find(self), event);
    return event;
  };
  // No other observer has the parties that were made for this one.
  const bool own_parties = std::ranges::count(made, nullptr) < std::ssize(made);
  if (distinct < 1 || own_parties || !Reaches(reception, std::max(1.0, action.minimum())))
    return std::make_shared<const Event>(read());
  return emission.readings.Get({strength, precision.value_or(Precision{.blur = -1}).code(),
                                subject.get(), object.get(), target.get(), relay.get()},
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

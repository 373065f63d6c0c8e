// The part of Perceiver that lets a character's next actor go on with its scene and its memory.
#include <algorithm>
#include <memory>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "actors/rules/core/find.h"
#include "actors/rules/perception/perceiver.h"

namespace umwelt {
namespace {

using RememberedParty = v1::Continuation::Party;

RememberedParty PartyOf(const Thing& thing, const Perceiver& senses) {
  RememberedParty party;
  if (thing.kind != nullptr) party.set_kind(thing.kind->key());
  party.set_name(thing.name);
  for (const auto& [name, value] : thing.attributes)
    *party.add_attributes() = MakeProperty(name, value);
  party.set_self(thing.self);
  party.set_count(thing.count);
  const ThingPtr& present = senses.Find(thing.handle);
  if (present != nullptr && thing.known_as != Handle::kNone && present->known_as == thing.known_as)
    party.set_id(Raw(senses.IdOf(thing.handle)));
  return party;
}

ThingPtr ThingOf(const RememberedParty& party, const World& world, const Perceiver& senses) {
  Thing thing{.kind = world.FindKind(party.kind()),
              .name = party.name(),
              .self = party.self(),
              .count = party.count()};
  for (const v1::Property& each : party.attributes()) thing.attributes[each.name()] = ValueOf(each);
  if (const ThingPtr& present = senses.Find(senses.HandleOf(EntityId{party.id()}))) {
    thing.handle = present->handle;
    thing.known_as = present->known_as;
  }
  return std::make_shared<const Thing>(std::move(thing));
}

void SaveEvent(const Event& event, const Perceiver& senses, v1::Continuation::Memory& memory) {
  memory.set_stimulus(event.stimulus);
  memory.set_time_ms(MillisOf(event.time));
  if (event.subject != nullptr) *memory.mutable_subject() = PartyOf(*event.subject, senses);
  if (event.object != nullptr) *memory.mutable_object() = PartyOf(*event.object, senses);
  if (event.target != nullptr) *memory.mutable_target() = PartyOf(*event.target, senses);
  v1::Event& rest = *memory.mutable_event();
  rest.set_verb(event.verb);
  rest.set_words(event.words);
  rest.set_direction(event.direction);
  if (event.through) rest.mutable_through()->set_direction(event.through->direction);
  if (event.position) *rest.mutable_position() = ToProto(*event.position);
  if (event.speech) *rest.mutable_speech() = *event.speech;
  rest.mutable_impression()->set_medium(event.impression.medium->key());
  rest.mutable_impression()->set_strength(event.impression.strength);
  rest.mutable_impression()->set_what(event.impression.what);
}

Event EventOf(const v1::Continuation::Memory& memory, const World& world, const Perceiver& senses) {
  const v1::Event& rest = memory.event();
  Event event{.time = TimeOf(memory.time_ms()),
              .verb = rest.verb(),
              .words = rest.words(),
              .direction = rest.direction(),
              .impression = {world.FindMedium(rest.impression().medium()),
                             rest.impression().strength(), rest.impression().what()},
              .stimulus = memory.stimulus()};
  if (memory.has_subject()) event.subject = ThingOf(memory.subject(), world, senses);
  if (memory.has_object()) event.object = ThingOf(memory.object(), world, senses);
  if (memory.has_target()) event.target = ThingOf(memory.target(), world, senses);
  if (rest.has_through()) event.through = Through{.direction = rest.through().direction()};
  if (rest.has_position()) event.position = FromProto(rest.position());
  if (rest.has_speech()) event.speech = rest.speech();
  return event;
}

}  // namespace

EntityId Perceiver::IdOf(Handle handle) const {
  const size_t index = tracker_.IndexOf(handle);
  if (index == tracker_.entries().size()) return EntityId::kNone;
  const PerceptionState& source = *tracker_.entries()[index].source;
  return source.relay_end == nullptr ? source.id : EntityId::kNone;
}

Handle Perceiver::HandleOf(EntityId id) const {
  const auto* found = FindIf(tracker_.entries(), [id](const SceneTracker::Entry& entry) {
    return entry.source->id == id && entry.source->relay_end == nullptr;
  });
  return found != nullptr && id != EntityId::kNone ? found->handle : Handle::kNone;
}

void Perceiver::Save(v1::Continuation& continuation,
                     absl::FunctionRef<Handle(Handle)> to_client) const {
  for (const SceneTracker::Entry& entry : tracker_.entries()) {
    if (entry.thing == nullptr) continue;
    v1::Continuation::Sighted& sighted = *continuation.add_things();
    sighted.set_id(Raw(IdOf(entry.handle)));
    sighted.set_handle(Raw(to_client(entry.handle)));
  }
  continuation.set_focus(Raw(IdOf(focus_)));
  for (const auto& [sense, event] : memory_.Events()) {
    v1::Continuation::Memory& memory = *continuation.add_memories();
    memory.set_sense(sense->name());
    SaveEvent(*event, *this, memory);
  }
}

std::map<Handle, Handle> Perceiver::Resume(const v1::Continuation& continuation) {
  absl::flat_hash_map<uint64_t, Handle> by_id;
  for (const SceneTracker::Entry& entry : tracker_.entries()) {
    if (entry.thing != nullptr && entry.source->relay_end == nullptr)
      by_id[Raw(entry.source->id)] = entry.handle;
  }
  std::vector<Handle> order;
  std::map<Handle, Handle> given;
  for (const v1::Continuation::Sighted& sighted : continuation.things()) {
    const auto found = by_id.find(sighted.id());
    if (found != by_id.end() && given.try_emplace(found->second, Handle{sighted.handle()}).second)
      order.push_back(found->second);
  }
  // So that a name picks the same thing from several as it would have.
  tracker_.Reorder(order);
  scene_ = nullptr;
  focus_ = HandleOf(EntityId{continuation.focus()});
  stale_ |= focus_ != Handle::kNone;
  stepped_at_ = time_;

  // What was perceived here before the client had followed comes after what it remembers.
  const auto fresh = memory_.Events();
  for (const auto& [sense, event] : fresh) memory_.Forget(event->stimulus);
  for (const v1::Continuation::Memory& memory : continuation.memories()) {
    const v1::Sense* sense = FindBy(kind_.senses(), memory.sense(), &v1::Sense::name);
    const auto event = std::make_shared<const Event>(EventOf(memory, world_, *this));
    if (sense == nullptr || event->impression.medium == nullptr) continue;
    memory_.Add(*sense, event->stimulus, event, event->time);
    recent_.Add(event->stimulus);
  }
  for (const auto& [sense, event] : fresh) memory_.Add(*sense, event->stimulus, event, event->time);
  return given;
}

}  // namespace umwelt

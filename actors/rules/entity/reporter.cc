#include "actors/rules/entity/reporter.h"

#include <algorithm>
#include <set>
#include <utility>

#include "actors/rules/language/narration.h"
#include "actors/rules/language/prose.h"
#include "actors/rules/limits.h"
#include "actors/rules/verbs/verb.h"
#include "umwelt/v1/game.pb.h"

namespace umwelt {
namespace {

void Encode(const Impression& impression, v1::Impression& out) {
  out.set_medium(impression.medium->key());
  out.set_strength(impression.strength);
}

// Who or what it is, which is all that an event says of its parties.
void EncodeParty(const Thing& thing, v1::Thing& out) {
  out.set_handle(Raw(thing.handle));
  out.set_name(thing.name);
  out.set_self(thing.self);
  if (thing.kind == nullptr) return;
  out.set_noun(thing.kind->noun());
  *out.mutable_adjectives() = thing.kind->adjectives();
  out.set_creature(thing.kind->creature());
}

void Encode(const Thing& thing, v1::Thing& out) {
  EncodeParty(thing, out);
  for (const auto& [name, value] : thing.attributes)
    *out.add_attributes() = MakeProperty(name, value);
  for (const Impression& impression : thing.impressions) Encode(impression, *out.add_impressions());
  if (thing.holder == Handle::kNone) *out.mutable_motion() = ToProto(thing.motion);
  out.set_holder(Raw(thing.holder));
  out.set_holding(thing.holding);
}

void Encode(const Scene& scene, v1::Surroundings& out) {
  out.set_name(scene.place->name());
  out.set_description(scene.place->description());
  *out.mutable_extent() = scene.place->extent();
  for (const Way& way : scene.ways) {
    v1::Way& exit = *out.add_exits();
    exit.set_direction(way.exit->direction());
    *exit.mutable_position() = ToProto(PositionOf(*scene.place, *way.exit));
    if (way.door != nullptr) exit.set_door(Raw(way.door->handle));
  }
}

std::string AsFrame(v1::Percept percept) {
  v1::PlayResponse frame;
  *frame.add_percepts() = std::move(percept);
  return frame.SerializeAsString();
}

}  // namespace

void Reporter::View(const Scene& scene, Time now) {
  const size_t count = scene.things.size();
  for (size_t first = 0; first < count; first += kViewChunkThings) {
    const size_t last = std::min(count, first + kViewChunkThings);
    v1::Percept percept;
    v1::View& view = *percept.mutable_view();
    view.set_first(first == 0);
    view.set_last(last == count);
    if (first == 0) {
      Encode(scene, *view.mutable_place());
      if (text_) percept.set_text(DescribeScene({scene, now, world_.settings().reach()}));
    }
    for (size_t i = first; i < last; ++i) Encode(*scene.things[i], *view.add_things());
    Add(std::move(percept), now);
  }
}

// In this order, every handle in an event is in the client's scene when the event comes.
void Reporter::Tell(const News& news, const Scene& scene, Time now) {
  if (news.entered) View(scene, now);
  for (const auto& [things, appeared] : {std::pair(&news.appeared, true), {&news.changed, false}}) {
    for (const ThingPtr& thing : *things) {
      v1::Percept percept;
      Encode(*thing, appeared ? *percept.mutable_appeared() : *percept.mutable_changed());
      Add(std::move(percept), now);
    }
  }
  for (const EventPtr& event : news.events) {
    percepts_.push_back(event->encoded.Get(text_, [&] { return AsFrame(PerceptOf(*event)); }));
  }
  if (text_) TellAppearances(news, scene, now);
  for (const ThingPtr& thing : news.vanished) {
    v1::Percept percept;
    percept.set_vanished(Raw(thing->handle));
    Add(std::move(percept), now);
  }
}

// A line for whatever has come into the scene with no event to tell of it, as when a lid is lifted.
void Reporter::TellAppearances(const News& news, const Scene& scene, Time now) {
  if (news.appeared.empty()) return;
  std::set<Handle> told;
  std::set<Handle> appeared;
  for (const EventPtr& event : news.events) {
    for (const ThingPtr& party : {event->subject, event->object}) {
      if (party != nullptr) told.insert(party->handle);
    }
  }
  for (const ThingPtr& thing : news.appeared) appeared.insert(thing->handle);
  std::vector<ThingPtr> untold = news.appeared;
  std::erase_if(untold, [&](const ThingPtr& thing) {
    return told.contains(thing->handle) || appeared.contains(thing->holder);
  });
  if (untold.empty()) return;
  v1::Percept percept;
  percept.set_text(DescribePresence({scene, now, world_.settings().reach()}, untold));
  Add(std::move(percept), now);
}

void Reporter::Recall(const std::vector<EventPtr>& events) {
  for (const EventPtr& event : events) {
    v1::Percept percept = PerceptOf(*event);
    percept.mutable_event()->set_recalled(true);
    Add(std::move(percept), event->time);
  }
}

void Reporter::Describe(const Scene& scene, const Thing* thing, const std::string& prose,
                        const std::string& text, Time now) {
  v1::Percept percept;
  v1::Description& description = *percept.mutable_description();
  description.set_prose(prose);
  if (thing != nullptr) {
    Encode(*thing, *description.mutable_thing());
    for (const ThingPtr& held : scene.things) {
      if (std::cmp_greater_equal(description.contents_size(), kViewChunkThings)) break;
      if (scene.IsWithin(*held, thing->handle)) Encode(*held, *description.add_contents());
    }
  }
  if (text_) percept.set_text(text);
  Add(std::move(percept), now);
}

void Reporter::Add(v1::Percept percept, Time time) {
  percept.set_time_ms(MillisOf(time));
  percepts_.push_back(std::make_shared<const std::string>(AsFrame(std::move(percept))));
}

v1::Percept Reporter::PerceptOf(const Event& event) const {
  v1::Percept percept;
  percept.set_time_ms(MillisOf(event.time));
  if (text_) percept.set_text(Narrate(FindVerb(event.verb)->narration, event));
  v1::Event& out = *percept.mutable_event();
  out.set_verb(event.verb);
  EncodeParty(*event.subject, *out.mutable_subject());
  if (event.object != nullptr) EncodeParty(*event.object, *out.mutable_object());
  if (event.target != nullptr) EncodeParty(*event.target, *out.mutable_target());
  out.set_words(event.words);
  out.set_direction(event.direction);
  out.set_through(event.through);
  Encode(event.impression, *out.mutable_impression());
  return percept;
}

}  // namespace umwelt

#include "actors/rules/percepts/percept_writer.h"

#include <algorithm>
#include <set>

#include "actors/rules/core/limits.h"
#include "actors/rules/core/verb.h"
#include "actors/rules/narration/event_text.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/percepts/percept_encoding.h"

namespace umwelt {
namespace {

std::string SentenceOf(const World& world, const Event& event) {
  const Verb* verb = world.FindVerb(event.verb);
  return Narrate(verb != nullptr ? verb->narration : "", event);
}

// Skips duplicates, so that three loaves give one line about the smell of bread.
void AddLine(std::string line, std::vector<std::string>& lines) {
  if (std::ranges::count(lines, line) == 0) lines.push_back(std::move(line));
}

// Lines for the changes to the scene that no event explains, as when a lid is lifted.
std::string DescribeUnexplained(const SceneChanges& changes, const Scene& scene, Time now) {
  if (changes.appeared.empty() && changes.changed.empty() && changes.vanished.empty()) return "";
  std::set<Handle> explained;
  for (const EventPtr& event : changes.events) {
    // The event of putting on a ring does not explain that its wearer has become invisible.
    const bool moved =
        event->object == nullptr ||
        scene.Find(event->subject != nullptr ? event->subject->handle : Handle::kNone);
    if (event->subject != nullptr && moved) explained.insert(event->subject->handle);
    if (event->object != nullptr) explained.insert(event->object->handle);
    for (const ThingPtr& object : event->objects) explained.insert(object->handle);
  }
  std::set<Handle> appeared;
  for (const ThingPtr& thing : changes.appeared) appeared.insert(thing->handle);

  std::vector<ThingPtr> arrived = changes.appeared;
  arrived.insert(arrived.end(), changes.recognised.begin(), changes.recognised.end());
  std::erase_if(arrived, [&](const ThingPtr& thing) {
    return explained.contains(thing->handle) || appeared.contains(thing->holder);
  });
  std::vector<std::string> lines = {DescribePresence(scene, arrived, now)};

  for (const auto& [before, after] : changes.reclassified) {
    Thing apparent = *after;
    if (before->name == after->name) apparent.name.clear();
    const std::string subject = after->self ? "you now seem" : Definite(*before) + " now seems";
    AddLine(Capitalize(fmt::format("{} to be {}.", subject, Indefinite(apparent))), lines);
  }

  std::vector<ThingPtr> gone = changes.vanished;
  std::erase_if(gone, [&](const ThingPtr& thing) {
    return explained.contains(thing->handle) || thing->holder != Handle::kNone || thing->remote ||
           !thing->seen() || thing->kind == nullptr;
  });
  if (!gone.empty()) lines.push_back(fmt::format("You lose sight of {}.", ListThings(gone)));
  return JoinLines(std::move(lines));
}

}  // namespace

void PerceptWriter::WriteView(const Perceiver& senses, Time now, Length length) {
  const Scene& scene = *senses.scene();
  const size_t count = scene.things.size();
  for (size_t first = 0; first < count; first += kViewChunkThings) {
    const size_t last = std::min(count, first + kViewChunkThings);
    v1::Percept percept;
    v1::View& view = *percept.mutable_view();
    view.set_first(first == 0);
    view.set_last(last == count);
    for (size_t i = first; i < last; ++i) Encode(*scene.things[i], *view.add_things());
    if (first == 0) {
      Encode(scene, *view.mutable_place());
      std::vector<std::string> lines = {text_ ? DescribeScene(scene, now, length) : ""};
      for (const Sensation& sensation : senses.Noticed(now)) {
        Encode(sensation, *view.add_sensations());
        if (text_) AddLine(DescribeSensation(sensation, &scene), lines);
      }
      percept.set_text(JoinLines(std::move(lines)));
    }
    Add(std::move(percept), now);
  }
}

// In this order, every handle in an event is in the client's scene when the event comes.
void PerceptWriter::WriteChanges(const SceneChanges& changes, const Perceiver& senses, Time now) {
  const Scene& scene = *senses.scene();
  if (changes.entered) WriteView(senses, now);
  for (const auto& [things, appeared] :
       {std::pair(&changes.appeared, true), {&changes.changed, false}}) {
    for (const ThingPtr& thing : *things) {
      v1::Percept percept;
      Encode(*thing, appeared ? *percept.mutable_appeared() : *percept.mutable_changed());
      Add(std::move(percept), now);
    }
  }
  if (percepts_.empty()) percepts_.reserve(changes.events.size());
  for (const EventPtr& event : changes.events) {
    percepts_.push_back(
        event->encoded.Get(text_, [&] { return SerializePercept(PerceptOf(*event)); }));
  }
  if (!changes.entered && !changes.sight_changed) WriteOtherChanges(changes, scene, now);
  for (const ThingPtr& thing : changes.vanished) {
    v1::Percept percept;
    percept.set_vanished(Raw(thing->handle));
    Add(std::move(percept), now);
  }
  if (changes.sight_changed) WriteView(senses, now);
}

void PerceptWriter::WriteOtherChanges(const SceneChanges& changes, const Scene& scene, Time now) {
  if (changes.surroundings_changed) {
    v1::Percept percept;
    Encode(scene, *percept.mutable_surroundings());
    Add(std::move(percept), now);
  }
  if (std::string text = text_ ? DescribeUnexplained(changes, scene, now) : ""; !text.empty()) {
    v1::Percept percept;
    percept.set_text(std::move(text));
    Add(std::move(percept), now);
  }
  std::vector<std::string> lines;
  for (const Sensation& sensation : changes.noticed) {
    v1::Percept percept;
    Encode(sensation, *percept.mutable_sensation());
    const size_t count_before = lines.size();
    if (text_) AddLine(DescribeSensation(sensation, &scene), lines);
    if (lines.size() > count_before) percept.set_text(lines.back());
    Add(std::move(percept), now);
  }
}

void PerceptWriter::WriteMemories(const std::vector<SensoryMemory::Content>& memories) {
  for (const SensoryMemory::Content& memory : memories) {
    const auto* event = std::get_if<EventPtr>(&memory);
    if (event == nullptr) continue;  // Sensations are in the view.
    v1::Percept percept = PerceptOf(**event);
    percept.mutable_event()->set_recalled(true);
    Add(std::move(percept), (*event)->time);
  }
}

void PerceptWriter::WriteDescription(const SenseResults& results, const Scene& scene, Time now) {
  v1::Percept percept;
  v1::Description& description = *percept.mutable_description();
  description.set_prose(results.prose);
  if (results.thing != nullptr) Encode(*results.thing, *description.mutable_thing());
  for (size_t i = 0; i < std::min(results.contents.size(), kViewChunkThings); ++i) {
    Encode(*results.contents[i], *description.add_contents());
  }
  std::vector<std::string> lines = {results.text};
  for (const EventPtr& event : results.events) {
    Encode(*event, *description.add_events());
    lines.push_back(SentenceOf(world_, *event));
  }
  for (size_t i = 0; i < std::min(results.sensations.size(), kViewChunkThings); ++i) {
    Encode(results.sensations[i], *description.add_sensations());
    AddLine(DescribeSensation(results.sensations[i], &scene), lines);
  }
  if (text_) percept.set_text(JoinLines(std::move(lines)));
  Add(std::move(percept), now);
}

void PerceptWriter::Add(v1::Percept percept, Time time) {
  percept.set_time_ms(MillisOf(time));
  percepts_.push_back(std::make_shared<const std::string>(SerializePercept(std::move(percept))));
}

v1::Percept PerceptWriter::PerceptOf(const Event& event) const {
  v1::Percept percept;
  percept.set_time_ms(MillisOf(event.time));
  if (text_) percept.set_text(SentenceOf(world_, event));
  Encode(event, *percept.mutable_event());
  return percept;
}

}  // namespace umwelt

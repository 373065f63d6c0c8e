#include "actors/rules/percepts/percept_writer.h"

#include <algorithm>
#include <set>

#include "actors/rules/core/limits.h"
#include "actors/rules/core/verb.h"
#include "actors/rules/narration/event_text.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/perception/ground_sight.h"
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
  std::set<Handle> explained(changes.jostled.begin(), changes.jostled.end());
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

PerceptEncoder PerceptWriter::EncoderAt(Time now) const {
  return PerceptEncoder(now, [this](Handle handle) { return handles_.ToPlayer(handle); });
}

// The thing that has a party's handle now may have been out of the scene since. So the party keeps
// its handle only if it was recognised then as what is recognised now.
PerceptEncoder PerceptWriter::EncoderForPast(const Event& event) const {
  return PerceptEncoder(event.time, [this, &event](Handle handle) {
    const ThingPtr& present = senses_.Find(handle);
    if (present == nullptr || present->known_as == Handle::kNone) return Handle::kNone;
    const auto is_present = [&](const ThingPtr& party) {
      return party != nullptr && party->handle == handle && party->known_as == present->known_as;
    };
    const bool same = is_present(event.subject) || is_present(event.object) ||
                      is_present(event.target) || is_present(event.relay) ||
                      std::ranges::any_of(event.objects, is_present);
    return same ? handles_.ToPlayer(handle) : Handle::kNone;
  });
}

void PerceptWriter::WriteView(Time now, Length length, bool arrived) {
  const Scene& scene = *senses_.scene();
  const PerceptEncoder encoder = EncoderAt(now);
  const size_t count = scene.things.size();
  motions_.Clear();
  told_place_ = scene.place;
  for (size_t first = 0; first < count; first += kViewChunkThings) {
    const size_t last = std::min(count, first + kViewChunkThings);
    v1::Percept percept;
    v1::View& view = *percept.mutable_view();
    view.set_first(first == 0);
    view.set_last(last == count);
    for (size_t i = first; i < last; ++i) {
      encoder.Encode(*scene.things[i], *view.add_things());
      motions_.OnSent(scene.things[i], now);
    }
    if (first == 0) {
      view.set_full(scene.full);
      view.set_arrived(arrived);
      const FieldOfSight sight = FieldOfSightOf(senses_.sense_model().observer());
      view.set_sight_arc(static_cast<float>(sight.arc));
      view.set_sight_range(static_cast<float>(sight.range));
      encoder.Encode(scene, *view.mutable_place());
      std::vector<std::string> lines = {options_.text ? DescribeScene(scene, now, length) : ""};
      for (const Sensation& sensation : senses_.Noticed(now)) {
        encoder.Encode(sensation, *view.add_sensations());
        if (options_.text) AddLine(DescribeSensation(sensation, &scene), lines);
      }
      percept.set_text(JoinLines(std::move(lines)));
    }
    Add(std::move(percept), now);
  }
  if (arrived) StartGround(now);
}

void PerceptWriter::StartGround(Time now) {
  const StimulusSnapshot& snapshot = *senses_.snapshot();
  ground_ = snapshot.ground != nullptr ? std::make_unique<GroundWriter>(world_, senses_) : nullptr;
  if (ground_ == nullptr) return;
  // Batches keep coming while anything moves.
  const bool moving = std::ranges::any_of(snapshot.trees(), [](const SourceTree* tree) {
    return tree->root() != nullptr && tree->root()->summary.moving;
  });
  ground_->Write(now, moving, percepts_);
}

void PerceptWriter::WriteSince(const v1::Continuation& continuation, Time now) {
  std::set<uint64_t> had;
  for (const v1::Continuation::Sighted& sighted : continuation.things())
    had.insert(sighted.handle());
  for (const ThingPtr& thing : senses_.scene()->things)
    WriteThing(thing, had.erase(Raw(handles_.ToPlayer(thing->handle))) == 0, now);
  for (const uint64_t handle : had) {
    v1::Percept percept;
    percept.set_vanished(handle);
    Add(std::move(percept), now);
  }
  told_place_ = world_.FindPlace(EntityId{continuation.place()});
  WriteSurroundings(now);
  ground_ = std::make_unique<GroundWriter>(world_, senses_);
  ground_->Resume(continuation);
  ground_->Write(now, false, percepts_);
}

void PerceptWriter::WriteSurroundings(Time now) {
  const Scene& scene = senses_.surroundings();
  v1::Percept percept;
  EncoderAt(now).Encode(scene, *percept.mutable_surroundings());
  const bool elsewhere = !IsSamePlace(std::exchange(told_place_, scene.place), scene.place);
  if (elsewhere && scene.sees && options_.text)
    percept.set_text(JoinLines({scene.place->name(), scene.place->description()}));
  Add(std::move(percept), now);
}

// In this order, every handle in an event is in the client's scene when the event comes.
void PerceptWriter::WriteChanges(const SceneChanges& changes, Time now) {
  if (changes.entered) WriteView(now, Length::kShort, true);
  if (changes.stepped) ground_->OnStepped();
  for (const ThingPtr& thing : changes.appeared) motions_.Spend(WriteThing(thing, true, now));
  for (const ThingPtr& thing : changes.changed) motions_.Spend(WriteThing(thing, false, now));
  for (const ThingPtr& thing : changes.moved) {
    if (thing->self) {
      WriteThing(thing, false, now);
    } else if (thing->holder == Handle::kNone && !thing->IsUnseenDoor()) {
      motions_.OnMoved(thing, now);
    }
  }
  if (percepts_.empty()) percepts_.reserve(changes.events.size());
  for (const EventPtr& event : changes.events) WriteEvent(*event);
  if (!changes.entered && !changes.sight_changed) WriteOtherChanges(changes, now);
  for (const ThingPtr& thing : changes.vanished) {
    v1::Percept percept;
    percept.set_vanished(Raw(handles_.ToPlayer(thing->handle)));
    Add(std::move(percept), now);
    motions_.OnVanished(thing->handle);
  }
  if (changes.sight_changed) WriteView(now);
}

size_t PerceptWriter::WriteThing(const ThingPtr& thing, bool appeared, Time now) {
  v1::Percept percept;
  EncoderAt(now).Encode(*thing,
                        appeared ? *percept.mutable_appeared() : *percept.mutable_changed());
  motions_.OnSent(thing, now);
  return Add(std::move(percept), now);
}

void PerceptWriter::Advance(Time now) {
  if (ground_ != nullptr) ground_->Advance(now, percepts_);
}

std::optional<Time> PerceptWriter::NextDue() const {
  return ground_ != nullptr ? ground_->NextDue() : std::nullopt;
}

void PerceptWriter::WriteMotions(Time now, std::optional<Time> next) {
  if (ground_ != nullptr) ground_->Write(now, next.has_value(), percepts_);
  if (motions_.idle()) return;
  const Vec here = senses_.surroundings().self->motion.At(now);
  const std::vector<ThingPtr> things = motions_.Take(here, now, next);
  if (things.empty()) return;
  if (!options_.compact_motion) {
    for (const ThingPtr& thing : things) WriteThing(thing, false, now);
    return;
  }
  const PerceptEncoder encoder = EncoderAt(now);
  v1::Percept percept;
  for (const ThingPtr& thing : things)
    encoder.Encode(*thing, *percept.mutable_moves()->add_things());
  Add(std::move(percept), now);
}

// Observers who know the parties by the Place's own handles share one encoding.
void PerceptWriter::WriteEvent(const Event& event) {
  const auto is_plain = [&](const ThingPtr& party) {
    return party == nullptr || handles_.IsPlain(party->handle);
  };
  const auto encode = [&] { return SerializePercept(PerceptOf(event, EncoderAt(event.time))); };
  const bool plain = !handles_.has_aliases() ||
                     (is_plain(event.subject) && is_plain(event.object) && is_plain(event.target) &&
                      is_plain(event.relay) && event.objects.empty());
  percepts_.push_back(plain ? event.encoded.Get(options_.text, encode)
                            : std::make_shared<const std::string>(encode()));
}

void PerceptWriter::WriteOtherChanges(const SceneChanges& changes, Time now) {
  if (changes.surroundings_changed) WriteSurroundings(now);
  const bool may_need_words = !changes.appeared.empty() || !changes.vanished.empty() ||
                              !changes.recognised.empty() || !changes.reclassified.empty();
  if (options_.text && may_need_words) {
    v1::Percept percept;
    percept.set_text(DescribeUnexplained(changes, *senses_.scene(), now));
    if (!percept.text().empty()) Add(std::move(percept), now);
  }
  std::vector<std::string> lines;
  for (const Sensation& sensation : changes.noticed) {
    v1::Percept percept;
    EncoderAt(now).Encode(sensation, *percept.mutable_sensation());
    const size_t count_before = lines.size();
    if (options_.text) AddLine(DescribeSensation(sensation, senses_.scene().get()), lines);
    if (lines.size() > count_before) percept.set_text(lines.back());
    Add(std::move(percept), now);
  }
}

void PerceptWriter::WriteMemories(const std::vector<SensoryMemory::Content>& memories) {
  for (const SensoryMemory::Content& memory : memories) {
    const auto* event = std::get_if<EventPtr>(&memory);
    if (event == nullptr) continue;  // Sensations are in the view.
    v1::Percept percept = PerceptOf(**event, EncoderForPast(**event));
    percept.mutable_event()->set_recalled(true);
    Add(std::move(percept), (*event)->time);
  }
}

void PerceptWriter::WriteDescription(const SenseResults& results, Time now) {
  const PerceptEncoder encoder = EncoderAt(now);
  v1::Percept percept;
  v1::Description& description = *percept.mutable_description();
  description.set_prose(results.prose);
  if (results.thing != nullptr) encoder.Encode(*results.thing, *description.mutable_thing());
  for (size_t i = 0; i < std::min(results.contents.size(), kViewChunkThings); ++i)
    encoder.Encode(*results.contents[i], *description.add_contents());

  std::vector<std::string> lines = {results.text};
  for (const EventPtr& event : results.events) {
    EncoderForPast(*event).Encode(*event, *description.add_events());
    lines.push_back(SentenceOf(world_, *event));
  }
  for (size_t i = 0; i < std::min(results.sensations.size(), kViewChunkThings); ++i) {
    encoder.Encode(results.sensations[i], *description.add_sensations());
    AddLine(DescribeSensation(results.sensations[i], senses_.scene().get()), lines);
  }
  if (options_.text) percept.set_text(JoinLines(std::move(lines)));
  Add(std::move(percept), now);
}

size_t PerceptWriter::Add(v1::Percept percept, Time time) {
  percept.set_time_ms(MillisOf(time));
  percepts_.push_back(std::make_shared<const std::string>(SerializePercept(std::move(percept))));
  return percepts_.back()->size();
}

v1::Percept PerceptWriter::PerceptOf(const Event& event, const PerceptEncoder& encoder) const {
  v1::Percept percept;
  percept.set_time_ms(MillisOf(event.time));
  if (options_.text) percept.set_text(SentenceOf(world_, event));
  encoder.Encode(event, *percept.mutable_event());
  return percept;
}

}  // namespace umwelt

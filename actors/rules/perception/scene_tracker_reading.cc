// The part of SceneTracker that reads the entries that it has chosen, and notes what is new.
#include <algorithm>
#include <cmath>
#include <utility>

#include "actors/rules/perception/scene_tracker.h"

namespace umwelt {
namespace {

// A walk has many stretches. Where one merely carries on from the last, there is nothing to tell.
bool CarriesOn(const Thing& before, const Thing& after, Time now) {
  constexpr double kSameMetres = 0.02;
  constexpr double kSameMetresASecond = 0.01;
  constexpr double kSameDegrees = 0.5;
  return !after.self && !after.carried && !before.motion.resting() && !after.motion.resting() &&
         std::abs(before.facing - after.facing) < kSameDegrees &&
         Distance(before.motion.velocity(), after.motion.velocity()) < kSameMetresASecond &&
         Distance(before.motion.At(now), after.motion.At(now)) < kSameMetres;
}

void NoteChange(const ThingPtr& before, ThingPtr& after, bool same_looks, Time now,
                SceneChanges& changes) {
  if (before == after) return;
  if (before == nullptr) return changes.appeared.push_back(after);
  if (!same_looks && !before->LooksLike(*after)) {
    changes.changed.push_back(after);
    if (before->kind == nullptr && after->kind != nullptr && after->seen())
      changes.recognised.push_back(after);
    if (before->kind != after->kind && before->kind != nullptr && after->kind != nullptr)
      changes.reclassified.emplace_back(before, after);
  } else if (CarriesOn(*before, *after, now)) {
    after = before;
  } else if (before->motion != after->motion || before->facing != after->facing) {
    changes.moved.push_back(after);
  }
}

}  // namespace

class SceneTracker::Reader {
 public:
  Reader(SceneTracker& tracker, const Input& input, Attention& attention, SceneChanges& changes)
      : tracker_(tracker),
        entries_(tracker.entries_),
        input_(input),
        model_(input.senses.sense_model),
        attention_(attention),
        changes_(changes) {}

  Turnover Run() {
    DropUnperceived();
    Read();
    return turnover_;
  }

 private:
  void DropUnperceived() {
    for (const Entry& entry : entries_) {
      if (entry.score > 0 || entry.fresh) continue;
      turnover_.dropped = true;
      attention_.Drop(*entry.source, input_.senses);
      if (entry.thing == nullptr) continue;
      changes_.vanished.push_back(entry.thing);
      came_or_went_.emplace_back(entry.group, entry.handle);
      if (entry.group == kImages) changes_.aliases.emplace(entry.source->original, entry.thing);
    }
    reordered_ = std::erase_if(entries_, [](const Entry& entry) { return entry.score == 0; }) > 0;
  }

  ThingPtr ReadEntry(const Entry& entry) const {
    const std::optional<Sighting> sighting = Sight(model_, *entry.source);
    if (!sighting || entry.source->IsRelayedAmbience()) return nullptr;
    return ReadThing(model_, input_.senses.reader, *entry.source, *sighting,
                     entry.new_looks ? nullptr : entry.thing.get());
  }

  // The order of arrival would tell an observer which of the things that it does not recognise it
  // has met before. So those come last, in the order of sighting, and then the nearest first.
  void OrderFresh() {
    const auto fresh = std::ranges::find(entries_, true, &Entry::fresh);
    if (fresh == entries_.end()) return;
    const uint64_t salt = Mix(model_.secret(), MillisOf(model_.now()));
    for (Entry& entry : std::span(fresh, entries_.end())) entry.thing = ReadEntry(entry);
    std::ranges::sort(fresh, entries_.end(), {}, [&](const Entry& entry) {
      const Vec spot = entry.thing != nullptr ? entry.thing->motion.At(model_.now()) : Vec();
      return std::pair(Distance(spot, model_.position()), Mix(salt, Raw(entry.handle)));
    });
    for (Entry& entry : std::span(fresh, entries_.end())) {
      const Thing* thing = entry.thing.get();
      const bool known = thing == nullptr || thing->carried || thing->known_as != Handle::kNone;
      entry.visit = known ? entry.source->visit : input_.snapshot.visits;
      entry.sighted = known ? 0 : ++tracker_.sightings_;
    }
    const auto order = [](const Entry& entry) { return std::pair(entry.visit, entry.sighted); };
    std::ranges::sort(fresh, entries_.end(), {}, order);
    std::ranges::inplace_merge(entries_, fresh, {}, order);
    reordered_ = true;
  }

  void Read() {
    const std::array<bool, 2> was_full = {tracker_.full(kCreatures), tracker_.full(kThings)};
    OrderFresh();
    if (reordered_) tracker_.Reindex();
    tracker_.shines_ = false;
    tracker_.farthest_creature_ = 0;
    for (GroupState& state : tracker_.groups_) state.size = 0;
    for (Entry& entry : entries_) {
      if (entry.new_looks || entry.new_place) ReadChanged(entry);
      tracker_.shines_ |= entry.shines;
      if (entry.group < kKept) ++tracker_.groups_[entry.group].size;
      if (entry.group == kCreatures || entry.group == kKept)
        tracker_.farthest_creature_ = std::max(tracker_.farthest_creature_, entry.metres);
    }
    for (const auto& [group, handle] : came_or_went_) {
      if (group < kKept && (was_full[group] || tracker_.full(group)))
        changes_.jostled.push_back(handle);
    }
  }

  void ReadChanged(Entry& entry) {
    const ThingPtr before = entry.fresh ? nullptr : std::exchange(entry.thing, ReadEntry(entry));
    if (entry.thing != nullptr)
      NoteChange(before, entry.thing, !entry.new_looks, model_.now(), changes_);
    const PerceptionState& source = *entry.source;
    if (entry.new_looks && source.handle != model_.observer().handle) {
      attention_.Update(&source, *source.stimuli,
                        source.IsRelayedAmbience()
                            ? PerceiveThing(model_, input_.senses.reader, *source.relay_end)
                            : entry.thing,
                        input_.senses);
    }
    if (entry.fresh) came_or_went_.emplace_back(entry.group, entry.handle);
    turnover_.added_creature |= entry.fresh && entry.group == kCreatures;
    entry.fresh = entry.new_looks = entry.new_place = false;
  }

  SceneTracker& tracker_;
  std::vector<Entry>& entries_;
  const Input& input_;
  const SenseModel& model_;
  Attention& attention_;
  SceneChanges& changes_;
  absl::InlinedVector<std::pair<Group, Handle>, 16> came_or_went_;
  Turnover turnover_;
  bool reordered_ = false;
};

SceneTracker::Turnover SceneTracker::Read(const Input& input, Attention& attention,
                                          SceneChanges& changes) {
  return Reader(*this, input, attention, changes).Run();
}

}  // namespace umwelt

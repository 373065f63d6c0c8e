#include "actors/rules/perception/scene_tracker.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "actors/rules/core/limits.h"
#include "actors/rules/core/prefetch.h"

namespace umwelt {
namespace {

const ThingPtr kNotInScene;

// A newcomer must be this much better received to displace a thing, or the two would take turns.
constexpr float kIncumbency = 1.25;

constexpr double kCloseMetres = 10;

// Things within a medium's near range are all received alike, and there the nearer comes first.
double Closeness(double metres) { return 2 - (std::min(metres, kCloseMetres) / kCloseMetres); }

}  // namespace

// One update. It scores what might be in the scene, cuts that down to the limits, and only then
// reads what is left, since reading costs far more than scoring.
class SceneTracker::Updater {
 public:
  Updater(SceneTracker& tracker, const Input& input, Attention& attention, SceneChanges& changes)
      : tracker_(tracker),
        entries_(tracker.entries_),
        input_(input),
        model_(input.senses.sense_model),
        attention_(attention),
        changes_(changes),
        known_(entries_.size()) {}

  void Run() {
    tracker_.observer_changed_ |= input_.observer_changed || input_.reread;
    tracker_.observer_moved_ |= input_.observer_moved;
    Prefetch(entries_);
    ListKept();
    ReviewKnown();
    OfferUnindexed();
    if (input_.extent != Extent::kMentioned) {
      SearchTree(kCreatures, input_.snapshot.creatures);
      SearchTree(kThings, input_.snapshot.things);
    }
    Cut(kCreatures);
    Cut(kThings);
    CutOrphans();
    ReviewImages();
    const Turnover turnover = tracker_.Read(input_, attention_, changes_);
    tracker_.scores_changed_ |= turnover.dropped;
    if (input_.extent == Extent::kAll) FinishWhole(turnover);
  }

 private:
  // A thing is in no scene without its holder, nor an image without its relay.
  void ListKept() {
    const auto keep = [&](const PerceptionState* source) {
      for (; source != nullptr; source = source->holder.get()) kept_.push_back(source->handle);
    };
    for (const Handle handle : input_.kept) {
      if (const SourcePtr* source = input_.snapshot.Find(handle)) keep(source->get());
    }
    for (const SourcePtr& image : *input_.snapshot.images) keep(image->relay_end.get());
    std::ranges::sort(kept_);
    kept_.erase(std::ranges::unique(kept_).begin(), kept_.end());
  }

  // Scores an entry by the source's current state.
  void Score(Entry& entry, const SourcePtr& source) {
    // A holder outranks what it holds, and the contents of the container in question the rest.
    constexpr double kHeld = 0.99;
    constexpr double kInQuestion = 100;
    const std::optional<Sighting> sighting = Sight(model_, *source);
    tracker_.scores_changed_ |= !entry.fresh;
    if (!sighting) {
      entry.score = 0;
      return;
    }
    double score = std::max(sighting->best_reception, model_.floor()) * Closeness(sighting->metres);
    if (source->holder != nullptr) {
      held_ = true;
      score *= IsWithin(*source, input_.container) ? kInQuestion : kHeld;
    }
    entry.score = std::max(static_cast<float>(score), std::numeric_limits<float>::min());
    entry.metres = static_cast<float>(sighting->metres);
    entry.shines = sighting->shines;
    entry.moving = !source->motion.resting();
    const bool own = source->outermost().handle == model_.observer().outermost().handle;
    entry.steady = own || (sighting->metres <= kCloseMetres && model_.IsSteady(*source));
    entry.pinned =
        !own && source->exit == nullptr && std::ranges::binary_search(kept_, entry.handle);
    entry.group = source->relay_end != nullptr                     ? kImages
                  : own || entry.pinned || source->exit != nullptr ? kKept
                  : source->SeemsCreature()                        ? kCreatures
                                                                   : kThings;
    entry.new_looks |=
        std::exchange(entry.looks, sighting->looks) != sighting->looks || input_.reread;
    entry.new_place |= std::exchange(entry.place, sighting->place) != sighting->place;
    if (entry.source == source) return;
    entry.new_place |= entry.source == nullptr || entry.source->motion != source->motion ||
                       entry.source->facing != source->facing;
    entry.source = source;
  }

  void Review(Entry& entry) {
    const SourcePtr* source = input_.snapshot.Find(entry.handle);
    if (source == nullptr) {
      entry.score = 0;
    } else if (*source != entry.source || tracker_.observer_changed_ || entry.pinned ||
               ((entry.moving || tracker_.observer_moved_) && !entry.steady)) {
      Score(entry, *source);
      if (entry.group < kKept) distances_[entry.group].push_back(entry.metres);
    }
  }

  // How far from the observer a group is brought up to date.
  float RadiusOf(Group group) const {
    if (input_.extent == Extent::kAll) return kEverywhere;
    return input_.extent == Extent::kNear ? tracker_.groups_[group].near_metres : -1;
  }

  void ReviewKnown() {
    for (Entry& entry : entries_) {
      if (entry.group == kKept || (entry.group < kKept && entry.metres <= RadiusOf(entry.group)))
        Review(entry);
    }
  }

  // Makes an entry for a source that has none, if it is perceived. Returns its score, or zero.
  float Add(const SourcePtr& source) {
    Entry entry{source->handle};
    Score(entry, source);
    if (entry.score == 0) return 0;
    // Doubling would waste much, since there is a scene for each of thousands of observers.
    if (entries_.size() == entries_.capacity()) entries_.reserve(1 + (entries_.size() * 5 / 4));
    entries_.push_back(std::move(entry));
    if (!tracker_.index_.empty()) {
      tracker_.index_.emplace(source->handle, entries_.size() - 1);
    } else if (entries_.size() > kFewEntries) {
      tracker_.Reindex();
    }
    return entries_.back().score;
  }

  void Offer(const SourcePtr& source) {
    const size_t index = tracker_.IndexOf(source->handle);
    if (index == entries_.size()) {
      Add(source);
    } else if (index < known_ && entries_[index].group < kKept) {
      Score(entries_[index], source);
    }
  }

  void OfferUnindexed() {
    const StimulusSnapshot& snapshot = input_.snapshot;
    const auto offer = [&](Handle handle) {
      if (const SourcePtr* source = snapshot.Find(handle)) {
        Offer(*source);
      } else if (const size_t index = tracker_.IndexOf(handle);
                 index < known_ && entries_[index].group != kImages) {
        entries_[index].score = 0;
      }
    };
    if (known_ == 0) offer(model_.observer().handle);
    for (const Sources* sources : {input_.at_hand, snapshot.doors.get()}) {
      if (sources == nullptr) continue;
      for (const SourcePtr& source : *sources) Offer(source);
    }
    std::ranges::for_each(kept_, offer);
    std::ranges::for_each(input_.mentioned, offer);
    if (input_.container == Handle::kNone || !input_.reread || !tracker_.overflowed(kThings))
      return;
    snapshot.sources.ForEach([&](const SourceByHandle& each) {
      if (IsWithin(*each.source, input_.container)) Offer(each.source);
    });
  }

  static float Standing(const Entry& entry) {
    return entry.score * (entry.fresh ? 1 : kIncumbency);
  }

  // Looks for sources that are better received than the worst that would be kept.
  void SearchTree(Group group, const SourceTree& tree) {
    GroupState& state = tracker_.groups_[group];
    const bool whole = input_.extent == Extent::kAll;
    // What was passed over last time is still no better, unless the observer or its scene differ.
    const bool afresh = tracker_.observer_changed_ || tracker_.observer_moved_ ||
                        (state.overflowed && tracker_.scores_changed_);
    TreeSearch search{model_.position(), afresh ? 0 : state.searched, model_.floor() * (1 - 1e-6)};
    if (whole) state.searched = tree.version();
    if (whole && afresh) state.overflowed = false;
    if (tree.root() == nullptr) return;

    // A heap of the best scores so far, with the worst of them on top.
    absl::InlinedVector<float, kCreatureSceneLimit + 1> best;
    const auto count = [&](float score) {
      best.push_back(score);
      std::ranges::push_heap(best, std::greater());
      if (best.size() > tracker_.limit_) {
        std::ranges::pop_heap(best, std::greater());
        best.pop_back();
      }
      if (best.size() < tracker_.limit_) return;
      search.least = std::max<double>(search.least, best.front());
      state.overflowed = true;
    };
    const bool may_overflow = tree.size() > tracker_.limit_;
    for (size_t i = 0; may_overflow && i < entries_.size(); ++i) {
      if (entries_[i].group == group && entries_[i].score > 0) count(Standing(entries_[i]));
    }

    const float within = RadiusOf(group);
    const size_t effort = input_.patient ? kPatience : 1;
    size_t left = kSearchedPerThing * tracker_.limit_ * effort;
    Search(
        tree, search,
        [&](const PeakIntensities& peaks, double metres) {
          return metres <= within ? model_.BestReception(peaks, metres) * Closeness(metres) : 0;
        },
        [&](const IndexedSource& each) {
          const size_t index = tracker_.IndexOf(each.handle);
          if (index == entries_.size()) {
            distances_[group].push_back(static_cast<float>(each.box.MetresFrom(search.centre)));
            if (const float score = Add(each.source); score > 0 && may_overflow) count(score);
          } else if (index < known_ && entries_[index].metres > within) {
            Review(entries_[index]);  // It has come near.
          }
          left -= std::min(left, index < entries_.size() ? effort : 1);
          state.overflowed |= left == 0;
          return left > 0;
        });
  }

  void Cut(Group group) {
    const auto counts = [group](const Entry& each) {
      return each.group == group && each.score > 0;
    };
    if (std::cmp_less_equal(std::ranges::count_if(entries_, counts), tracker_.limit_)) return;
    std::vector<Entry*> ranked;
    for (Entry& entry : entries_) {
      if (counts(entry)) ranked.push_back(&entry);
    }
    const auto cut = ranked.begin() + static_cast<ptrdiff_t>(tracker_.limit_);
    std::ranges::nth_element(ranked, cut, {}, [](const Entry* entry) {
      return std::pair(-Standing(*entry), entry->source->visit);
    });
    for (auto each = cut; each != ranked.end(); ++each) (*each)->score = 0;
    tracker_.groups_[group].overflowed = true;
    held_ = true;
  }

  bool IsInScene(Handle handle) const {
    const size_t index = tracker_.IndexOf(handle);
    return index < entries_.size() && entries_[index].score > 0;
  }

  // Drops what is held by something that can be perceived, but has no room in the scene.
  void CutOrphans() {
    if (!held_ || (!tracker_.overflowed() && input_.extent == Extent::kAll)) return;
    for (Entry& entry : entries_) {
      if (entry.score == 0 || entry.group >= kKept) continue;
      for (auto* outer = entry.source->holder.get(); outer != nullptr;
           outer = outer->holder.get()) {
        if (IsInScene(outer->handle) || !Perceives(model_, *outer)) continue;
        entry.score = 0;
        tracker_.groups_[entry.group].overflowed = true;
      }
    }
  }

  // Nothing is perceived twice, so each image depends on the earlier ones.
  void ReviewImages() {
    for (Entry& entry : entries_) {
      if (entry.group == kImages) entry.score = 0;
    }
    std::vector<Handle> imaged;
    for (const SourcePtr& image : *input_.snapshot.images) {
      if (image->original != Handle::kNone) {
        const SourcePtr* original = input_.snapshot.Find(image->original);
        if (std::ranges::count(imaged, image->original) > 0 ||
            (original != nullptr && Perceives(model_, **original))) {
          continue;
        }
      }
      const size_t index = tracker_.IndexOf(image->handle);
      index < entries_.size() ? Score(entries_[index], image) : void(Add(image));
      if (IsInScene(image->handle)) imaged.push_back(image->original);
    }
  }

  void FinishWhole(Turnover turnover) {
    tracker_.observer_changed_ = tracker_.observer_moved_ = false;
    // What has gone may have made room, and a creature that has come may hold something.
    tracker_.scores_changed_ = turnover.dropped || turnover.added_creature;
    tracker_.effort_ = distances_[kCreatures].size() + distances_[kThings].size();
    for (const Group group : {kCreatures, kThings}) {
      auto& distances = distances_[group];
      tracker_.groups_[group].near_metres = kEverywhere;
      if (distances.size() <= std::max(kBusySightings, tracker_.limit_ / 2)) continue;
      auto* const last_near = distances.begin() + (tracker_.limit_ / 4);
      std::ranges::nth_element(distances, last_near);
      tracker_.groups_[group].near_metres = *last_near;
    }
  }

  SceneTracker& tracker_;
  std::vector<Entry>& entries_;
  const Input& input_;
  const SenseModel& model_;
  Attention& attention_;
  SceneChanges& changes_;
  // How many entries there were before this update. The rest are fresh.
  const size_t known_;
  // Sorted.
  std::vector<Handle> kept_;
  // To each source that has had to be sighted.
  std::array<absl::InlinedVector<float, 256>, 2> distances_;
  // Some entry may have a holder that is not in the scene.
  bool held_ = false;
};

void SceneTracker::Update(const Input& input, Attention& attention, SceneChanges& changes) {
  Updater(*this, input, attention, changes).Run();
  // A search may have scored many times what is kept.
  if (entries_.capacity() > kFewEntries + (entries_.size() * 3 / 2)) entries_.shrink_to_fit();
}

void SceneTracker::Reorder(std::span<const Handle> first) {
  const auto listed = static_cast<uint32_t>(first.size());
  sightings_ = listed;
  for (Entry& entry : entries_) {
    entry.visit = 0;
    entry.sighted = ++sightings_;
  }
  for (uint32_t rank = 0; rank < listed; ++rank) {
    if (const size_t index = IndexOf(first[rank]); index < entries_.size())
      entries_[index].sighted = rank;
  }
  std::ranges::sort(entries_, {}, &Entry::sighted);
  Reindex();
}

size_t SceneTracker::IndexOf(Handle handle) const {
  if (index_.empty()) return std::ranges::find(entries_, handle, &Entry::handle) - entries_.begin();
  const auto found = index_.find(handle);
  return found != index_.end() ? found->second : entries_.size();
}

const ThingPtr& SceneTracker::Find(Handle handle) const {
  const size_t index = IndexOf(handle);
  return index < entries_.size() ? entries_[index].thing : kNotInScene;
}

void SceneTracker::Reindex() {
  index_ = {};
  if (entries_.size() <= kFewEntries) return;
  index_.reserve(entries_.size());
  for (uint32_t i = 0; i < entries_.size(); ++i) index_.emplace(entries_[i].handle, i);
}

}  // namespace umwelt

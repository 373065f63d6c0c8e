#include "actors/rules/mind/state/known_routes.h"

#include <algorithm>

namespace umwelt {
namespace {

// In a Place with more than 64 exits, some share a bit and are learnt together.
uint64_t BitOf(const v1::Place& place, const v1::Exit& exit) {
  const auto& exits = place.exits();
  const auto index = std::find(exits.pointer_begin(), exits.pointer_end(), &exit);
  return uint64_t{1} << ((index - exits.pointer_begin()) % 64);
}

}  // namespace

KnownRoutes::KnownRoutes(const World& world, const v1::Mentality& mentality,
                         const v1::MindState& state)
    : world_(&world), mentality_(&mentality), home_(world.FindPlace(EntityId{state.home()})) {
  for (const v1::KnownPlace& known : state.places()) {
    here_ = world.FindPlace(EntityId{known.place()});
    if (here_ != nullptr) known_.push_back({here_, known.exits()});
  }
}

void KnownRoutes::Visit(const v1::Place& place) {
  if (home_ == nullptr) home_ = &place;
  if (here_ == &place) return;
  if (here_ != nullptr) Join(*here_, place);
  Touch(*(here_ = &place));
}

void KnownRoutes::Learn(const google::protobuf::RepeatedField<uint64_t>& way) {
  for (int step = std::min<int>(way.size(), kMaxPlaces / 2) - 1; step > 0; --step) {
    const v1::Place* from = world_->FindPlace(EntityId{way[step - 1]});
    const v1::Place* to = world_->FindPlace(EntityId{way[step]});
    if (from != nullptr && to != nullptr) Join(*from, *to);
  }
  Touch(*here_);
}

void KnownRoutes::MarkBlocked(const v1::Exit& exit, Age now) {
  std::erase_if(blocked_,
                [&](const auto& entry) { return entry.first == &exit || entry.second <= now; });
  blocked_.emplace_back(&exit, now + kBlockedFor);
}

const v1::Place* KnownRoutes::Beyond(const v1::Place& from, const v1::Exit& exit) const {
  const auto known = std::ranges::find(known_, &from, &Known::place);
  const bool taken = known != known_.end() && (known->exits & BitOf(from, exit)) != 0;
  return taken || IsNative(from) ? &world_->place(exit.to()) : nullptr;
}

bool KnownRoutes::MayTake(const v1::Place& from, const v1::Exit& exit, Age now) const {
  const v1::Mentality::Range range = mentality_->range();
  if (exit.hidden() || range == v1::Mentality::RANGE_PLACE) return false;
  if (range == v1::Mentality::RANGE_REGION &&
      WholeRegionOf(world_->place(exit.to())) != WholeRegionOf(from))
    return false;
  return std::ranges::none_of(
      blocked_, [&](const auto& entry) { return entry.first == &exit && entry.second > now; });
}

bool KnownRoutes::MayRoam(const v1::Place& place) const {
  const v1::Mentality::Range range = mentality_->range();
  return range == v1::Mentality::RANGE_PLACE ? IsSamePlace(&place, home_)
                                             : range != v1::Mentality::RANGE_REGION ||
                                                   WholeRegionOf(place) == WholeRegionOf(*home_);
}

KnownRoutes::Route KnownRoutes::WayTo(const v1::Place& goal, bool explore, const AvoidPlace& avoid,
                                      Age now) const {
  struct Step {
    const v1::Place* place;
    const v1::Exit* by;
    size_t after;
  };
  std::vector<Step> steps = {{here_, nullptr, 0}};
  const auto retrace = [&](size_t last, const v1::Exit& exit) {
    Route way = {&exit};
    for (size_t at = last; steps[at].by != nullptr; at = steps[at].after)
      way.push_back(steps[at].by);
    std::ranges::reverse(way);
    return way;
  };

  Route untried;
  for (size_t next = 0; next < steps.size() && !ShareFloor(*here_, goal); ++next) {
    const Step step = steps[next];
    const v1::Place& from = *step.place;
    // The rest of a landscape is reached by the same exits, and then on foot.
    for (const v1::Place* other :
         from.has_plot() ? world_->LandscapeOf(from).places() : std::vector<const v1::Place*>()) {
      if (!other->exits().empty() && steps.size() < kMaxSearched && MayRoam(*other) &&
          std::ranges::count(steps, other, &Step::place) == 0) {
        steps.push_back({other, step.by, step.after});
      }
    }
    for (const v1::Exit& exit : from.exits()) {
      if (!MayTake(from, exit, now)) continue;
      const v1::Place* beyond = Beyond(from, exit);
      if (beyond != nullptr && ShareFloor(*beyond, goal)) return retrace(next, exit);
      if (beyond == nullptr) {
        if (explore && untried.empty()) untried = retrace(next, exit);
      } else if (steps.size() < kMaxSearched &&
                 std::ranges::count(steps, beyond, &Step::place) == 0 && !avoid(*beyond)) {
        steps.push_back({beyond, &exit, next});
      }
    }
  }
  return untried;
}

void KnownRoutes::Save(v1::MindState& state) const {
  if (home_ != nullptr) state.set_home(Raw(PlaceId(home_->key())));
  for (const Known& known : known_) {
    v1::KnownPlace& place = *state.add_places();
    place.set_place(Raw(PlaceId(known.place->key())));
    place.set_exits(known.exits);
  }
}

KnownRoutes::Known& KnownRoutes::Touch(const v1::Place& place) {
  const auto known = std::ranges::find(known_, &place, &Known::place);
  if (known != known_.end()) {
    std::rotate(known, known + 1, known_.end());
    return known_.back();
  }
  if (known_.size() >= kMaxPlaces) known_.erase(known_.begin());
  return known_.emplace_back(Known{&place, 0});
}

void KnownRoutes::Join(const v1::Place& a, const v1::Place& b) {
  for (const auto& [from, to] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    for (const v1::Exit& exit : from->exits()) {
      if (exit.to() == to->key()) Touch(*from).exits |= BitOf(*from, exit);
    }
  }
}

bool KnownRoutes::IsNative(const v1::Place& place) const {
  return (mentality_->knows_region() && WholeRegionOf(place) == WholeRegionOf(*home_)) ||
         std::ranges::count(mentality_->knows(), WholeKeyOf(place)) > 0;
}

}  // namespace umwelt

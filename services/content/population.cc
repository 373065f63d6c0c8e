#include "services/content/population.h"

#include <algorithm>

#include <fmt/format.h>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/bulk/fit_diagnosis.h"
#include "actors/rules/core/limits.h"
#include "actors/rules/core/population_limit.h"

namespace umwelt::content {
namespace {

// Each part sends to every other.
constexpr size_t kMaxChannelParts = 16;
constexpr int kMaxPlacements = 1'000'000;
// Each placement has its own copy of its area.
constexpr int kMaxPlacedCorners = 2'000'000;

// A count that is too large is reported with the entry's other faults.
int PlacementsOf(const PopulationEntry& entry, const v1::Kind& kind) {
  return kind.stacks() || entry.count > kMaxEntryCount ? 1 : entry.count;
}

}  // namespace

void Populator::CheckKinds(Kinds& kinds, Problems& problems) {
  Populator trial(kinds, problems);
  for (const auto& [key, flat] : kinds.all()) {
    if (flat.contents.empty()) continue;
    if (!flat.kind.container() && !flat.kind.creature() && !flat.has_errors && !flat.has_subkinds) {
      problems.Add(flat.source, fmt::format("{} has contents, but is no container", Quote(key)),
                   "Add `container: true`, or remove the contents.");
    }
    Holder holder{.contents = kinds.ContentsOf(key), .depth = 2};
    // A base kind may leave its size to its subkinds.
    if (!flat.has_subkinds) InitBody(flat, holder);
    trial.Fill(flat, {}, holder);
  }
}

void Populator::Populate(std::span<PopulationEntry> entries, const FloorPlan* floor,
                         v1::Place& place) {
  if (floor != nullptr) {
    for (PopulationEntry& entry : entries) Locate(entry, *floor);
  }
  if (!CheckCounts(entries, place)) {
    // The other parts of a channel, for one, may be among these.
    problems_.SkipUnknownText();
    return;
  }
  Holder holder{.contents = *place.mutable_population()};
  holder.key = place.key();
  holder.body.emplace(place.bulk());
  for (const PopulationEntry& entry : entries) Add(entry, holder);
}

void Populator::Locate(PopulationEntry& entry, const FloorPlan& floor) {
  const v1::Kind& kind = kinds_.Use(entry.pattern.kind()).kind;
  if (const auto spot = entry.at ? floor.Locate(*entry.at) : std::nullopt) {
    *entry.pattern.mutable_position() = ToProto(*spot);
    if (kind.creature()) floor.CheckWalkable(*spot, Quote(kind.key()), entry.source);
  }
  if (const auto area = entry.area ? floor.Locate(*entry.area) : std::nullopt) {
    *entry.pattern.mutable_area() = *area;
    if (kind.creature()) floor.FindWalkable(*area, Quote(kind.key()), entry.source);
  }
}

// Refuses what is beyond a limit before any of it is made.
bool Populator::CheckCounts(std::span<const PopulationEntry> entries, const v1::Place& place) {
  if (placed_ > kMaxPlacements || corners_ > kMaxPlacedCorners) return false;
  int creatures = 0;
  int things = placed_;
  for (const PopulationEntry& entry : entries) {
    const v1::Kind& kind = kinds_.Use(entry.pattern.kind()).kind;
    const int count = PlacementsOf(entry, kind);
    if (kind.creature()) creatures += count;
    things += count;
    corners_ += int64_t{count} * entry.pattern.area().corners_size();
    if (creatures > kMaxCreaturesInPlace) {
      problems_.Add(entry.source,
                    fmt::format("{} would begin with more than {} creatures", Quote(place.key()),
                                kMaxCreaturesInPlace),
                    "Lower the counts, or split it into several Places.");
    } else if (things > kMaxPlacements) {
      ReportTooManyThings(entry.source);
    } else if (corners_ > kMaxPlacedCorners) {
      problems_.Add(entry.source,
                    fmt::format("the areas of the world's things have more than {} corners in all",
                                kMaxPlacedCorners),
                    "Lower the counts, or use simpler areas. An area counts once for each thing.");
    } else {
      continue;
    }
    return false;
  }
  return true;
}

void Populator::ReportTooManyThings(SourceLocation source) {
  placed_ = kMaxPlacements + 1;
  problems_.Add(source,
                fmt::format("the world would begin with more than {} things", kMaxPlacements),
                "Lower the counts. Those of a holder and its contents multiply.");
}

void Populator::FillKit(std::span<const PopulationEntry> kit, const v1::Place* start,
                        SourceLocation source, v1::Playable& playable) {
  Holder holder{.contents = *playable.mutable_kit(), .depth = 2, .in_kit = true};
  const FlatKind& flat = kinds_.Use(playable.kind());
  InitBody(flat, holder);
  Fill(flat, kit, holder);
  CheckParts();
  if (start == nullptr) return;
  Repeated<v1::Placement> unused;
  Holder place{.contents = unused, .key = start->key(), .body = bulk::Body(start->bulk())};
  Pack(holder, source, place);
}

void Populator::CheckChannels(const v1::World& world) {
  const auto note = [&](const Repeated<v1::Gain>& gains) {
    for (const v1::Gain& gain : gains) {
      if (gain.as() != gain.medium()) received_.insert(gain.medium());
    }
  };
  for (const auto& [key, flat] : kinds_.all()) {
    const v1::Kind& kind = flat.kind;
    for (const v1::Sense& sense : kind.senses()) received_.insert(sense.medium());
    for (const auto* gains :
         {&kind.relays(), &kind.lens(), &kind.passes_open(), &kind.passes_closed()})
      note(*gains);
  }
  for (const v1::Place& place : world.places()) {
    for (const v1::Exit& exit : place.exits()) note(exit.passes());
  }
  CheckParts();
}

void Populator::CheckReceived(const std::string& channel, const Part& part) {
  for (const v1::Gain& gain : part.kind->relays()) {
    if (gain.as() == gain.medium() || gain.as().empty() || received_.contains(gain.as())) continue;
    problems_.Add(part.source,
                  fmt::format("{} sends {} on the channel {}, and nothing senses or converts that",
                              Quote(part.kind->key()), Quote(gain.as()), Quote(channel)),
                  fmt::format("Add `{}: {}` to the `relays` of the part at the other end.",
                              gain.as(), gain.medium()));
  }
}

void Populator::CheckParts() {
  for (const auto& [channel, parts] : std::exchange(channels_, {})) {
    if (parts.size() == 1 && !problems_.skipped_any()) {
      problems_.Add(parts.front().source,
                    fmt::format("nothing else is on the channel {}", Quote(channel)),
                    "Give its other part the same `channel`, or remove this one.");
    } else if (parts.size() > kMaxChannelParts) {
      problems_.Add(
          parts.back().source,
          fmt::format("the channel {} has more than {} parts", Quote(channel), kMaxChannelParts),
          "Use several channels.");
    } else if (!problems_.skipped_any()) {
      for (const Part& part : parts) CheckReceived(channel, part);
    }
  }
}

void Populator::Fill(const FlatKind& flat, std::span<const PopulationEntry> extra, Holder& holder) {
  holder.creature = flat.kind.creature();
  filling_.push_back(flat.kind.key());
  for (const PopulationEntry& entry : flat.contents) Add(entry, holder);
  filling_.pop_back();
  for (const PopulationEntry& entry : extra) Add(entry, holder);
}

void Populator::Add(const PopulationEntry& entry, Holder& holder) {
  const std::string& key = entry.pattern.kind();
  const FlatKind& flat = kinds_.Use(key);
  const size_t problems_before = problems_.count();
  const bool valid = placed_ <= kMaxPlacements && CheckEntry(entry, flat, holder);
  // An invalid entry must not be reported again as not fitting.
  if (holder.depth > 1 && (!valid || problems_.count() > problems_before)) holder.body.reset();
  if (!valid) return;
  for (int n = 1; n <= PlacementsOf(entry, flat.kind) && placed_ <= kMaxPlacements; ++n) {
    if (++placed_ > kMaxPlacements) return ReportTooManyThings(entry.source);
    std::string id = entry.id;
    if (id.empty()) {
      id = fmt::format("{}#{}", key, ++holder.numbers[key]);
    } else if (entry.count > 1) {
      id = fmt::format("{}#{}", id, n);
    }
    if (!holder.ids.insert(id).second) {
      problems_.Add(entry.source, fmt::format("the id {} is taken by a neighbour", Quote(id)),
                    "Give one of them another `id`.");
      return;
    }
    v1::Placement& placement = *holder.contents.Add();
    placement = entry.pattern;
    placement.set_id(holder.prefix + id);
    if (flat.kind.stacks()) placement.set_amount(entry.count);
    // A kit is given once, and has no Place to come back to.
    if (holder.in_kit) placement.clear_respawn_ms();
    Holder inside{*placement.mutable_contents(), placement.id() + '/', holder.depth + 1,
                  holder.in_kit, holder.respawns || placement.respawn_ms() != 0};
    if (!placement.channel().empty())
      channels_[placement.channel()].push_back({entry.source, &flat.kind});
    const size_t before = problems_.count();
    InitBody(flat, inside);
    if (inside.body && inside.body->size().fluid != nullptr && placement.amount() > 0)
      inside.body->SetAmount(placement.amount());
    if (inside.body && flat.kind.stacks()) inside.body->SetCount(entry.count);
    Fill(flat, entry.contents, inside);
    // Further copies of the entry would only repeat the problems.
    if (problems_.count() > before || !Pack(inside, entry.source, holder)) return;
  }
}

bool Populator::CheckEntry(const PopulationEntry& entry, const FlatKind& flat,
                           const Holder& holder) {
  const v1::Kind& kind = flat.kind;
  const auto forbid = [&](bool found, std::string_view fault, const char* remedy) {
    if (found) problems_.Add(entry.source, fmt::format("{} {}", Quote(kind.key()), fault), remedy);
    return found;
  };
  const bool held = holder.depth > 1;
  forbid(held && entry.at, "is held, so it has no position of its own", "Remove `at`.");
  forbid(held && (entry.area || entry.pattern.has_facing()),
         "is held, so it has no area or facing of its own", "Remove `area` and `facing`.");
  forbid(held && kind.creature(), "is a creature, so nothing can hold it",
         "Put it in a Place's `population`.");
  forbid(holder.in_kit && filling_.empty() && entry.pattern.respawn_ms() != 0,
         "is in a kit, so it cannot respawn", "Remove `respawn`.");
  const bool part = !entry.pattern.channel().empty();
  forbid(part && (holder.respawns || entry.pattern.respawn_ms() != 0),
         "is on a channel, so there can be only one of it",
         "Remove `respawn`, here and from whatever holds it.");
  forbid(entry.pattern.worn() && !holder.creature, "is worn, but not by a creature",
         "Remove `worn`.");
  if (!flat.has_errors) {
    forbid(!kind.stacks() && entry.count > kMaxEntryCount,
           fmt::format("does not stack, so a count above {} is out of range", kMaxEntryCount),
           "Lower the count, or add `stacks: true` to its kind.");
    forbid(part && kind.relays().empty(), "is on a channel, but relays nothing",
           "Add `relays` to its kind.");
    forbid(entry.pattern.worn() && !kind.wearable(), "cannot be worn",
           "Add `wearable: true` to its kind.");
    forbid(entry.pattern.amount() > 0 && !bulk::IsFluid(kind.bulk()),
           "is no liquid or gas, so it has no `amount`", "Use `count`.");
    const bool filled = !entry.contents.empty() || (flat.has_subkinds && !flat.contents.empty());
    forbid(filled && !kind.container() && !kind.creature(), "has contents, but is no container",
           "Add `container: true` to its kind, or remove the contents.");
    forbid(entry.pattern.closure() != v1::CLOSURE_UNSPECIFIED &&
               kind.closure() == v1::CLOSURE_UNSPECIFIED,
           "has no lid to open, close or lock", "Give its kind a `state`, or remove this one.");
  }
  return !IsInsideItself(entry) &&
         !forbid(holder.depth > kMaxContainmentDepth,
                 fmt::format("is nested more than {} deep", kMaxContainmentDepth),
                 "Put fewer things inside one another.");
}

void Populator::InitBody(const FlatKind& flat, Holder& holder) {
  holder.key = flat.kind.key();
  if (!flat.has_errors) holder.body.emplace(flat.kind.bulk());
}

// Adds a thing and its contents to the holder's load. If it does not fit, reports that.
bool Populator::Pack(const Holder& thing, SourceLocation source, Holder& holder) {
  // Contents in a thing that holds nothing have been reported already.
  if (!thing.body || !holder.body || holder.body->role() == v1::Bulk::ROLE_UNSPECIFIED ||
      holder.body->role() == v1::Bulk::ROLE_SEAT) {
    return true;
  }
  const bulk::Size& size = thing.body->size();
  std::optional<bulk::FitFailure> failure = bulk::CheckFit(size, nullptr, *holder.body);
  if (!failure && size.fluid != nullptr && holder.body->load().fluid() != nullptr) {
    failure = {bulk::Limit::kMixing, &*holder.body};
  }
  if (!failure) {
    holder.body->Reserve(size);
    return true;
  }
  const auto [fault, remedy] = bulk::Diagnose(*failure, size);
  problems_.Add(
      source, fmt::format("{} does not fit in {}: {}", Quote(thing.key), Quote(holder.key), fault),
      remedy);
  return false;
}

bool Populator::IsInsideItself(const PopulationEntry& entry) {
  const std::string& key = entry.pattern.kind();
  const auto first = std::ranges::find(filling_, key);
  if (first == filling_.end()) return false;
  // Each kind in the loop finds it, and the first by key reports it.
  if (key == *std::min_element(first, filling_.end())) {
    problems_.Add(entry.source,
                  fmt::format("containment loop: {} contains {}",
                              fmt::join(first, filling_.end(), " contains "), key),
                  "Take one of them out of its holder's `contents`.");
  }
  return true;
}

}  // namespace umwelt::content

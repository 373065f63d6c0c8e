#include "services/store/core/removal_plan.h"

#include <algorithm>
#include <set>
#include <utility>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "actors/rules/core/hosting.h"
#include "actors/rules/core/landscape.h"
#include "services/store/core/sql_error.h"

namespace umwelt {
namespace {

// For Places and for kinds, so that the error fits in a gRPC status.
constexpr size_t kMaxStrandedListed = 10;

using Successors = google::protobuf::RepeatedPtrField<v1::Removed::Item>;

const v1::Removed::Item* SuccessorOf(const Successors& successors, const std::string& key) {
  const auto found = std::ranges::find(successors, key, &v1::Removed::Item::key);
  return found == successors.end() ? nullptr : &*found;
}

template <typename Entry>
std::map<std::string, const Entry*> ByKey(const google::protobuf::RepeatedPtrField<Entry>& list) {
  std::map<std::string, const Entry*> entries;
  for (const Entry& entry : list) entries[entry.key()] = &entry;
  return entries;
}

template <typename Key>
int64_t CountIn(const std::map<Key, int64_t>& counts, const Key& key) {
  const auto found = counts.find(key);
  return found == counts.end() ? 0 : found->second;
}

// As in `kind "human": 3 entities (2 characters)`.
std::string DescribeCount(const std::string& what, int64_t entities, int64_t characters) {
  std::string line =
      fmt::format("{}: {} {}", what, entities, entities == 1 ? "entity" : "entities");
  if (characters == 0) return line;
  return line + fmt::format(" ({} character{})", characters, characters == 1 ? "" : "s");
}

std::string ListStranded(const std::vector<std::string>& lines) {
  std::string list;
  const size_t listed = std::min(lines.size(), kMaxStrandedListed);
  for (size_t i = 0; i < listed; ++i) list += "\n  " + lines[i];
  if (listed < lines.size()) list += fmt::format("\n  and {} more", lines.size() - listed);
  return list;
}

class RemovalPlanner {
 public:
  RemovalPlanner(const EntityCounts& counts, const v1::World& previous, const v1::World& next)
      : counts_(counts), previous_(previous), next_(next) {}

  RemovalPlan Run() && {
    CheckCuts();
    PlanPlaces();
    PlanKinds();
    if (stranded_places_.empty() && stranded_kinds_.empty()) return std::move(plan_);
    throw sql::Error(absl::FailedPreconditionError(
        fmt::format("these world files would strand stored entities:{}{}\n"
                    "Put those back, or say in world.yaml what takes the place of each:\n"
                    "  removed:{}{}\n"
                    "`none` destroys entities, but never a character. The store is unchanged.",
                    ListStranded(stranded_places_), ListStranded(stranded_kinds_),
                    example_of_places_, example_of_kinds_)));
  }

 private:
  // Each piece remembers its own placements, so other pieces would make them all again.
  void CheckCuts() const {
    const auto pieces_of = [](const v1::World& world) {
      std::map<std::string, std::set<std::string>> pieces;
      for (const v1::Place& place : world.places()) pieces[WholeKeyOf(place)].insert(place.key());
      return pieces;
    };
    const auto after = pieces_of(next_);
    for (const auto& [whole, pieces] : pieces_of(previous_)) {
      const auto now = after.find(whole);
      if (now == after.end() || now->second == pieces) continue;
      throw sql::Error(absl::FailedPreconditionError(fmt::format(
          "the Place \"{0}\" was stored in {1}, and these world files cut it otherwise.\n"
          "Put that back, or give the Place a new key and say in world.yaml what becomes of what "
          "it holds:\n  removed:\n    places: {{{0}: none}}\n"
          "`none` destroys entities, but never a character. The store is unchanged.",
          whole, pieces.size() == 1 ? "one piece" : fmt::format("{} pieces", pieces.size()))));
    }
  }

  void PlanPlaces() {
    const auto before = ByKey(previous_.places());
    const auto after = ByKey(next_.places());
    const auto regions = ByKey(next_.regions());
    std::set<std::string> renamed_to;
    for (const auto& [key, place] : before) {
      if (after.contains(key)) continue;
      const EntityId id = PlaceId(key);
      const int64_t held = CountIn(counts_.by_place, id);
      const int64_t characters = CountIn(counts_.characters_by_place, id);
      const bool with_region = !regions.contains(WholeRegionOf(*place));
      const std::string line = DescribeCount(
          fmt::format("Place \"{}\"{}", key,
                      with_region ? fmt::format(" of region \"{}\"", place->region()) : ""),
          held, characters);

      const v1::Removed::Item* own = SuccessorOf(next_.removed().places(), WholeKeyOf(*place));
      const v1::Removed::Item* item =
          own != nullptr ? own : SuccessorOf(next_.removed().regions(), WholeRegionOf(*place));
      if (item == nullptr) {
        if (held == 0) continue;
        if (stranded_places_.empty()) {
          example_of_places_ =
              fmt::format("\n    {}: {{{}: PLACE}}", with_region ? "regions" : "places",
                          with_region ? WholeRegionOf(*place) : WholeKeyOf(*place));
        }
        stranded_places_.push_back(line);
      } else if (const std::string& to = item->successor(); to.empty()) {
        plan_.places.push_back({id});
        AddNote(held, line,
                characters > 0 ? "destroyed, but characters go to the start" : "destroyed");
      } else {
        const bool renamed = own != nullptr && key == WholeKeyOf(*place) && !before.contains(to) &&
                             renamed_to.insert(to).second;
        plan_.places.push_back({id, after.at(to), renamed});
        AddNote(held, line, fmt::format("moved to \"{}\"", to));
      }
    }
  }

  void PlanKinds() {
    const auto after = ByKey(next_.kinds());
    // A kind with no entity left may still have placements, such as of food that was eaten.
    for (const v1::Kind& kind : previous_.kinds()) {
      const std::string& key = kind.key();
      if (after.contains(key)) continue;
      // A kind that the loader derives, such as "carcass/hare", follows its source kind.
      const size_t base = key.starts_with(kServiceKindPrefix) ? 0 : key.find('/') + 1;
      if (const auto* own = SuccessorOf(next_.removed().kinds(), key)) {
        plan_.kinds[key] = own->successor();
      } else if (const auto* source = SuccessorOf(next_.removed().kinds(), key.substr(base))) {
        const std::string derived = key.substr(0, base) + source->successor();
        plan_.kinds[key] = after.contains(derived) ? derived : "";
      }
    }
    const auto before = ByKey(previous_.kinds());
    for (const auto& [key, count] : counts_.by_kind) {
      const int64_t characters = CountIn(counts_.characters_by_kind, key);
      const std::string line = DescribeCount(fmt::format("kind \"{}\"", key), count, characters);
      const auto successor = plan_.kinds.find(key);
      const bool replaced = successor != plan_.kinds.end();
      const auto becomes = after.find(replaced ? successor->second : key);
      const bool played = characters > 0 && before.contains(key) && before.at(key)->creature();
      if (!replaced && becomes == after.end()) {
        AddStrandedKind(key, line);
      } else if (played && (becomes == after.end() || !becomes->second->creature())) {
        AddStrandedKind(key, line + ", and a character must stay a creature");
      } else if (replaced) {
        AddNote(count, line,
                becomes == after.end() ? "destroyed"
                                       : fmt::format("turned into \"{}\"", becomes->first));
      }
    }
  }

  void AddStrandedKind(const std::string& kind, const std::string& line) {
    if (stranded_kinds_.empty())
      example_of_kinds_ = fmt::format("\n    kinds: {{{}: {}}}", kind,
                                      kind.starts_with(kServiceKindPrefix) ? "none" : "KIND");
    stranded_kinds_.push_back(line);
  }

  void AddNote(int64_t entities, const std::string& line, const std::string& outcome) {
    if (entities > 0) plan_.notes.push_back(fmt::format("{}, {}", line, outcome));
  }

  const EntityCounts& counts_;
  const v1::World& previous_;
  const v1::World& next_;
  RemovalPlan plan_;
  std::vector<std::string> stranded_places_;
  std::vector<std::string> stranded_kinds_;
  std::string example_of_places_;
  std::string example_of_kinds_;
};

void ListPlacements(const google::protobuf::RepeatedPtrField<v1::Placement>& placements,
                    std::set<std::string>& ids) {
  for (const v1::Placement& placement : placements) {
    ids.insert(placement.id());
    ListPlacements(placement.contents(), ids);
  }
}

}  // namespace

std::string PlacementIdWith(const std::map<std::string, std::string>& kinds,
                            const std::string& id) {
  std::vector<std::string> steps = absl::StrSplit(id, '/');
  for (std::string& step : steps) {
    const size_t mark = step.find('#');
    const auto successor = kinds.find(step.substr(0, mark));
    if (mark != std::string::npos && successor != kinds.end())
      step.replace(0, mark, successor->second);
  }
  return fmt::format("{}", fmt::join(steps, "/"));
}

RemovalPlan PlanRemovals(const EntityCounts& counts, const v1::World& previous,
                         const v1::World& next) {
  return RemovalPlanner(counts, previous, next).Run();
}

bool RenamePlacements(const std::map<std::string, std::string>& kinds, const v1::Place& place,
                      v1::PlaceState& state) {
  std::set<std::string> unmade;
  ListPlacements(place.population(), unmade);
  for (const v1::PlacementState& made : state.placements()) unmade.erase(made.id());
  bool renamed = false;
  for (v1::PlacementState& made : *state.mutable_placements()) {
    const std::string id = PlacementIdWith(kinds, made.id());
    if (unmade.erase(id) == 0) continue;
    made.set_id(id);
    renamed = true;
  }
  return renamed;
}

}  // namespace umwelt

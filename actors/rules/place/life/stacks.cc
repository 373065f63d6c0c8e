#include "actors/rules/place/life/stacks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

namespace umwelt {
namespace {

// Stacks on the floor merge within this distance.
constexpr double kMergeMetres = 0.5;
// With more changed stacks on the floor than this, one pass over the Place costs less than a search
// around each.
constexpr size_t kMaxStackSearches = 16;

// Equal for stacks that differ only in their counts, in where they are and in how they got there.
std::string LikenessOf(const Entity& stack) {
  v1::EntityState state = stack.state;
  state.clear_count();
  state.clear_motion();
  state.clear_facing();
  state.clear_holding();
  state.clear_came_from();
  v1::ScriptState& script = *state.mutable_script();
  // It follows from the rest, and perhaps from the count.
  script.clear_described();
  const auto by_name = [](const auto& a, const auto& b) { return a.name() < b.name(); };
  std::sort(script.mutable_properties()->begin(), script.mutable_properties()->end(), by_name);
  std::sort(script.mutable_timers()->begin(), script.mutable_timers()->end(), by_name);
  return state.SerializeAsString();
}

// Its kind may have been a container when it was stored.
bool IsMergeable(const Entity& entity) { return entity.kind->stacks() && entity.contents.empty(); }

// Such a stack is never merged away: its Place would make another, with none having been taken.
bool FillsRespawn(PlaceContext& place, const Entity& stack) {
  return place.respawns().filled.contains(stack.id);
}

// For stacks that are alike and have one holder. On ground they must be in one cell, or a stack
// that vanished would tell of another behind a wall.
bool CanJoin(const PlaceContext& place, const Entity& stack, const Entity& part) {
  if (stack.count() + part.count() > kMaxStackCount) return false;
  if (stack.holder != nullptr) return true;
  const Ground* ground = place.ground();
  return place.MetresBetween(stack, part) <= kMergeMetres &&
         (ground == nullptr ||
          ground->CellAt(place.SpotOf(stack)) == ground->CellAt(place.SpotOf(part)));
}

// The stacks that those, which have one holder, might merge with, and themselves.
std::vector<Entity*> StacksAround(PlaceContext& place, const std::vector<Entity*>& stacks) {
  std::vector<Entity*> around;
  if (const Entity* holder = stacks.front()->holder) {
    around.assign(holder->contents.begin(), holder->contents.end());
  } else if (stacks.size() > kMaxStackSearches) {
    for (Entity& entity : place.entities()) {
      if (entity.holder == nullptr) around.push_back(&entity);
    }
  } else {
    for (const Entity* stack : stacks) {
      const std::vector<Entity*> near = place.lasting().Near(place.SpotOf(*stack), kMergeMetres);
      around.insert(around.end(), near.begin(), near.end());
    }
  }
  std::set<const v1::Kind*> kinds;
  for (const Entity* stack : stacks) kinds.insert(stack->kind);
  std::erase_if(around, [&](const Entity* each) {
    return !kinds.contains(each->kind) || !IsMergeable(*each);
  });
  std::ranges::sort(around, {}, &Entity::visit);
  around.erase(std::ranges::unique(around).begin(), around.end());
  return around;
}

// The stacks of one holder that have been kept so far, by likeness and by square of the floor.
class KeptStacks {
 public:
  explicit KeptStacks(PlaceContext& place) : place_(place) {}

  // Merges the stack into one that has been kept, and returns that. Failing that, keeps it.
  Entity* MergeOrKeep(Entity& stack) {
    Squares& squares = by_likeness_[LikenessOf(stack)];
    const Vec spot = stack.holder == nullptr ? place_.SpotOf(stack) : Vec();
    const Square square(std::llround(std::floor(spot.x / kMergeMetres)),
                        std::llround(std::floor(spot.y / kMergeMetres)));
    Entity* kept = FillsRespawn(place_, stack) ? nullptr : Find(squares, square, stack);
    if (kept != nullptr) {
      JoinStack(place_, *kept, stack);
    } else {
      squares[square].push_back(&stack);
    }
    return kept;
  }

 private:
  using Square = std::pair<int64_t, int64_t>;
  using Squares = std::map<Square, std::vector<Entity*>>;

  Entity* Find(const Squares& squares, Square centre, const Entity& part) const {
    for (const int east : {0, -1, 1}) {
      for (const int north : {0, -1, 1}) {
        const auto square = squares.find({centre.first + east, centre.second + north});
        if (square == squares.end()) continue;
        for (Entity* stack : square->second) {
          if (CanJoin(place_, *stack, part)) return stack;
        }
      }
    }
    return nullptr;
  }

  PlaceContext& place_;
  std::map<std::string, Squares> by_likeness_;
};

}  // namespace

void SetCount(PlaceContext& place, Entity& stack, uint64_t count) {
  stack.state.set_count(count);
  stack.body.SetCount(count);
  place.MarkChanged(stack, Durability::kHard);
}

Entity& SplitStack(PlaceContext& place, Entity& stack, uint64_t count) {
  v1::EntityState state = stack.state;
  state.set_count(count);
  SetCount(place, stack, stack.count() - count);
  Entity& part = place.CreateBeside(stack, std::move(state));
  // Its kind may have stopped stacking, and been given senses.
  place.Activate(part);
  return part;
}

void JoinStack(PlaceContext& place, Entity& stack, Entity& part) {
  SetCount(place, stack, stack.count() + part.count());
  place.Destroy(part);
}

Entity& MergeNewStack(PlaceContext& place, Entity& stack) {
  const std::string likeness = LikenessOf(stack);
  for (Entity* other : StacksAround(place, {&stack})) {
    if (other == &stack || !CanJoin(place, *other, stack) || LikenessOf(*other) != likeness)
      continue;
    JoinStack(place, *other, stack);
    return *other;
  }
  return stack;
}

std::vector<Entity*> MergeStacks(PlaceContext& place) {
  // By visit, so that one seed gives one outcome. The floor's is zero.
  std::map<uint64_t, Entity*> changed;
  std::map<uint64_t, std::vector<Entity*>> by_holder;
  const auto note = [&](Entity* entity) {
    if (entity != nullptr && IsMergeable(*entity) && changed.emplace(entity->visit, entity).second)
      by_holder[entity->holder != nullptr ? entity->holder->visit : 0].push_back(entity);
  };
  for (const Handle handle : place.TakeAddedStacks()) note(place.contents().Find(handle));
  for (const EntityId id : place.writes().changed()) note(place.contents().Find(id));

  for (const auto& [holder, stacks] : by_holder) {
    std::vector<Entity*> around = StacksAround(place, stacks);
    if (around.size() < 2) continue;
    // What was there already stays, with its id and its handle.
    std::ranges::sort(around, {}, [&](const Entity* each) {
      return std::tuple(!FillsRespawn(place, *each), changed.contains(each->visit), each->visit);
    });
    KeptStacks kept(place);
    for (Entity* stack : around) {
      const uint64_t visit = stack->visit;
      if (Entity* grown = kept.MergeOrKeep(*stack)) {
        changed.erase(visit);
        changed.emplace(grown->visit, grown);
      }
    }
  }
  std::vector<Entity*> remaining;
  remaining.reserve(changed.size());
  for (const auto& [visit, stack] : changed) remaining.push_back(stack);
  return remaining;
}

}  // namespace umwelt

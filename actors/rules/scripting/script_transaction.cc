#include "actors/rules/scripting/script_transaction.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/core/erase_if.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/context/ambience.h"
#include "actors/rules/place/context/spots.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/place/life/fluids.h"
#include "actors/rules/place/life/population.h"
#include "actors/rules/place/life/stacks.h"
#include "actors/rules/place/life/timed_states.h"
#include "actors/rules/place/travel/positioning.h"
#include "actors/rules/scripting/reactions.h"
#include "actors/rules/scripting/script_timers.h"
#include "actors/rules/verbs/move_checks.h"

namespace umwelt::scripting {
namespace {

NamedEntity NamedOf(const ScriptTransaction::EntityRef& ref) {
  return {ref.entity, ref.phrase.empty() ? "that" : ref.phrase};
}

}  // namespace

ScriptTransaction::ScriptTransaction(PlaceContext& place, Mode mode, const VerbContext* context)
    : place_(place), mode_(mode), context_(context), refs_(1), tentative_(place) {
  if (context == nullptr) return;
  for (const NamedEntity& named :
       {context->object, context->target, NamedEntity{&context->actor, "you"}}) {
    if (named) refs_[AddRef(named.entity)].phrase = named.phrase;
  }
}

int ScriptTransaction::AddRef(Entity* entity) {
  if (entity == nullptr) return kPlace;
  const auto [known, fresh] = ref_numbers_.try_emplace(entity, refs_.size());
  if (fresh) {
    refs_.push_back({.entity = entity,
                     .gone = place_.contents().Find(entity->handle) != entity,
                     .handle = entity->handle});
  }
  return known->second;
}

std::vector<Entity*> ScriptTransaction::TopLevelEntities() {
  std::vector<Entity*> standing;
  const auto consider = [&](Entity& entity) {
    const bool door = entity.exit != nullptr && !entity.exit->door().empty();
    if (entity.holder == nullptr && (door || entity.body.holder() != nullptr))
      standing.push_back(&entity);
  };
  for (Entity& entity : place_.entities()) consider(entity);
  for (Entity& entity : created_) consider(entity);
  return standing;
}

std::vector<Entity*> ScriptTransaction::Near(Vec spot, double metres) {
  std::vector<Entity*> near = place_.lasting().Near(spot, metres);
  // The index knows nothing of what the script has moved or made.
  std::erase_if(near, [&](const Entity* each) { return ref_numbers_.contains(each); });
  for (const EntityRef& ref : refs_) {
    Entity* entity = ref.entity;
    if (entity != nullptr && !ref.gone && entity->holder == nullptr && entity->exit == nullptr &&
        Distance(place_.SpotOf(*entity), spot) <= metres) {
      near.push_back(entity);
    }
  }
  std::ranges::stable_sort(near, {}, [&](const Entity* each) {
    const bool made = each->handle == Handle::kNone;
    return std::tuple(Distance(place_.SpotOf(*each), spot), made, each->visit);
  });
  return near;
}

TerrainId ScriptTransaction::TerrainOf(Cell cell) const {
  const auto set = cells_.find(cell);
  return set != cells_.end() ? set->second : place_.own_ground()->bare().IdAt(cell);
}

Entity* ScriptTransaction::Find(const EntityRef* ref) const {
  return ref != nullptr ? place_.contents().Find(ref->handle) : nullptr;
}

std::optional<Answer> ScriptTransaction::CheckMove(const EntityRef& thing,
                                                   const EntityRef& holder) const {
  const Entity& entity = *thing.entity;
  const bool stands = entity.body.holder() != nullptr;
  // A creature or a fluid can be made where it belongs, but must then walk or be poured.
  const bool misplaced = entity.kind->creature()              ? stands || holder.entity != nullptr
                         : bulk::IsFluid(entity.kind->bulk()) ? stands || holder.entity == nullptr
                                                              : entity.exit != nullptr;
  if (misplaced) return Refuse(v1::OUTCOME_IMPOSSIBLE, "{} cannot be moved so.", NamedOf(thing));
  if (const Entity* into = holder.entity;
      into != nullptr && !into->kind->container() && !into->kind->creature()) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "Nothing can go in {}.", NamedOf(holder));
  }
  const auto failure = bulk::CheckFit(entity.body, place_.contents().BodyOf(holder.entity));
  if (!failure) return std::nullopt;
  if (context_ == nullptr) {
    // This is for the log, as no player gave a command.
    const char* fault =
        failure->limit == bulk::Limit::kWeight ? "is too heavy for" : "cannot go in";
    return Answer{v1::OUTCOME_IMPOSSIBLE, fmt::format(R"("{}" {} "{}")", entity.kind->key(), fault,
                                                      KeyOf(place_, holder.entity))};
  }
  return verbs::RefuseFitFailure(*context_, NamedOf(thing), *failure);
}

std::optional<Answer> ScriptTransaction::CheckRemoval(const EntityRef& thing) const {
  const Entity& entity = *thing.entity;
  if (entity.exit != nullptr)
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "{} cannot be moved so.", NamedOf(thing));
  if (entity.body.role() == v1::Bulk::ROLE_SEAT && !entity.body.load().empty())
    return Refuse(v1::OUTCOME_OCCUPIED, "Somebody is sitting on {}.", NamedOf(thing));
  return std::nullopt;
}

void ScriptTransaction::Detach(EntityRef& thing) {
  for (Entity* held : TreeOf(*thing.entity)) refs_[AddRef(held)].gone = true;
  tentative_.Move(*thing.entity, nullptr);
  thing.entity->body.MoveTo(nullptr);
}

void ScriptTransaction::EditScriptState(EntityRef& owner,
                                        const std::function<void(v1::ScriptState&)>& edit,
                                        std::function<void(Entity*)> on_applied) {
  edit(tentative_.EditScriptState(owner.entity));
  changes_.emplace_back([this, &owner, edit, on_applied = std::move(on_applied)] {
    Entity* entity = Find(&owner);
    if (entity != nullptr) {
      edit(*entity->state.mutable_script());
      place_.MarkDirty(entity->id, Durability::kHard);
    } else if (owner.entity == nullptr) {
      edit(*place_.EditOwnState(Durability::kHard).mutable_script());
    } else {
      return;
    }
    on_applied(entity);
  });
}

void ScriptTransaction::Edit(EntityRef& owner, const std::function<void(v1::ScriptState&)>& edit) {
  EditScriptState(owner, edit, [this](Entity* entity) {
    if (entity == nullptr) return;
    place_.lasting().OnChanged(*entity);
    altered_.push_back(entity->handle);
  });
}

void ScriptTransaction::MarkStarted(EntityRef& owner) {
  EditScriptState(owner, [](v1::ScriptState& state) { state.set_started(true); }, [](Entity*) {});
}

void ScriptTransaction::SetTimer(EntityRef& owner, const std::string& name,
                                 std::optional<Time> due) {
  const auto edit = [name, due](v1::ScriptState& state) {
    EraseIf(*state.mutable_timers(),
            [&](const v1::ScriptTimer& each) { return each.name() == name; });
    if (!due) return;
    v1::ScriptTimer& timer = *state.add_timers();
    timer.set_name(name);
    timer.set_due_ms(MillisOf(*due));
  };
  EditScriptState(owner, edit, [this, name](Entity* entity) {
    ScheduleTimer(place_, entity, name);
    // `describe` may depend on the time, and rely on a timer to be called again.
    if (entity != nullptr) altered_.push_back(entity->handle);
  });
}

void ScriptTransaction::SetClosure(EntityRef& thing, v1::Closure closure) {
  const bool was_shut = thing.entity->shut();
  tentative_.EditState(*thing.entity).set_closure(closure);
  const char* verb = was_shut == thing.entity->shut() ? "" : was_shut ? "open" : "close";
  changes_.emplace_back([this, &thing, closure, verb] {
    if (Entity* entity = Find(&thing)) {
      umwelt::SetClosure(place_, *entity, closure, verb);
      altered_.push_back(entity->handle);
    }
  });
}

void ScriptTransaction::Influence(EntityRef& entity, const std::string& influence, Millis span) {
  auto& influences = *tentative_.EditState(*entity.entity).mutable_influences();
  EraseIf(influences, [&](const v1::InfluenceState& each) { return each.key() == influence; });
  if (span >= Millis(0)) influences.Add()->set_key(influence);
  changes_.emplace_back([this, &entity, &influence, span] {
    if (Entity* found = Find(&entity)) ApplyInfluence(place_, *found, influence, span);
  });
}

int ScriptTransaction::CreateDetached(const v1::Kind& kind, uint64_t count) {
  Entity& entity = created_.emplace_back();
  entity.kind = &kind;
  entity.state.set_closure(kind.closure());
  entity.body = bulk::Body(kind.bulk(), &entity.state);
  if (count > 1) {
    entity.state.set_count(count);
    entity.body.SetCount(count);
  }
  for (const v1::Placement& inner : kind.contents())
    entity.body.Reserve(SizePlaced(place_.world(), inner));
  const int number = AddRef(&entity);
  refs_[number].gone = false;
  return number;
}

void ScriptTransaction::Insert(EntityRef& made, EntityRef& holder, std::optional<Vec> spot) {
  const v1::Kind& kind = *made.entity->kind;
  tentative_.Move(*made.entity, holder.entity);
  // Chosen now, so that the script can read them.
  if (holder.entity == nullptr && !spot)
    spot = RandomWalkableSpot(place_, FrontalAreaOf(*made.entity));
  *made.entity->state.mutable_motion() = ToProto(Motion::Resting(spot.value_or(Vec())));
  const auto facing = static_cast<float>(place_.random().Below(360));
  made.entity->state.set_facing(facing);
  // A fluid merges with any that is already there, so the reference does not stay valid.
  const bool fluid = made.gone = bulk::IsFluid(kind.bulk());
  changes_.emplace_back(
      [this, &made, &holder, &kind, fluid, spot, facing, count = made.entity->count()] {
        Entity* into = Find(&holder);
        if (fluid) return void(AddFluid(place_, kind, bulk::Body(kind.bulk()).amount(), *into));
        place_.UseReservedId(made.entity->id);
        Entity& entity = CreateFilled(place_, kind, into, spot);
        umwelt::SetFacing(place_, entity, facing);
        if (count > 1) umwelt::SetCount(place_, entity, count);
        made.handle = entity.handle;
        if (into == nullptr) EmitVisible(place_, {.verb = "appear", .subject = &entity});
        place_.Activate(entity);
      });
}

void ScriptTransaction::Move(EntityRef& thing, EntityRef& holder) {
  if (thing.entity->holder == holder.entity) return;
  v1::EntityState& state = tentative_.EditState(*thing.entity);
  *state.mutable_motion() = ToProto(Motion::Resting(thing.entity->motion().At(place_.now())));
  state.clear_holding();
  tentative_.Move(*thing.entity, holder.entity);
  changes_.emplace_back([this, &thing, &holder] {
    Entity& entity = *Find(&thing);
    BeginRespawn(place_, entity.id);
    place_.Move(entity, Find(&holder));
  });
}

void ScriptTransaction::SetCount(EntityRef& stack, uint64_t count) {
  tentative_.SetCount(*stack.entity, count);
  Defer([this, &stack, count] {
    umwelt::SetCount(place_, *Find(&stack), count);
    altered_.push_back(stack.handle);
  });
}

int ScriptTransaction::Split(EntityRef& stack, uint64_t count) {
  Entity& whole = *stack.entity;
  const int number = CreateDetached(*whole.kind, count);
  EntityRef& part = refs_[number];
  part.phrase = stack.phrase;
  part.entity->state = whole.state;
  part.entity->state.set_count(count);
  tentative_.SetCount(whole, whole.count() - count);
  tentative_.Move(*part.entity, whole.holder);
  Defer([this, &stack, &part, count] {
    place_.UseReservedId(part.entity->id);
    part.handle = SplitStack(place_, *Find(&stack), count).handle;
  });
  return number;
}

void ScriptTransaction::SetPosition(EntityRef& entity, Vec spot) {
  *tentative_.EditState(*entity.entity).mutable_motion() = ToProto(Motion::Resting(spot));
  changes_.emplace_back(
      [this, &entity, spot] { umwelt::SetPosition(place_, *Find(&entity), spot); });
}

void ScriptTransaction::SetFacing(EntityRef& entity, double degrees) {
  tentative_.EditState(*entity.entity).set_facing(static_cast<float>(degrees));
  changes_.emplace_back(
      [this, &entity, degrees] { umwelt::SetFacing(place_, *Find(&entity), degrees); });
}

void ScriptTransaction::SetSpeed(EntityRef& entity, std::optional<double> speed) {
  v1::EntityState& state = tentative_.EditState(*entity.entity);
  speed ? state.set_speed(*speed) : state.clear_speed();
  changes_.emplace_back(
      [this, &entity, speed] { umwelt::SetSpeed(place_, *Find(&entity), speed); });
}

bool ScriptTransaction::SetCell(Cell cell, TerrainId terrain) {
  const PlaceGround& own = *place_.own_ground();
  const TerrainId before = TerrainOf(cell);
  if (terrain == before) return true;
  const TerrainId mapped = own.map().IdAt(cell);
  const int64_t more = more_changed_cells_ + (before == mapped ? 1 : terrain == mapped ? -1 : 0);
  if (std::cmp_greater(static_cast<int64_t>(own.changed_cells()) + more,
                       PlaceGround::kMaxChangedCells)) {
    return false;
  }
  more_changed_cells_ = more;
  cells_[cell] = terrain;
  // Once it has been shared, the copy no longer writes to the Place's chunks.
  if (!ground_) ground_.emplace(own.cells()).Share();
  const bool blocked = own.cells().IdAt(cell) != own.bare().IdAt(cell);
  if (!blocked && ground_) ground_->Set(cell, terrain);
  changes_.emplace_back([this, cell, terrain] { place_.SetCell(cell, terrain); });
  return true;
}

void ScriptTransaction::Destroy(EntityRef& entity) {
  const bool creature = entity.entity->kind->creature();
  if (!creature) Detach(entity);
  changes_.emplace_back([this, &entity, creature] {
    Entity& found = *Find(&entity);
    if (creature) return QueueRemoval(place_, found, false);
    for (const Entity* held : TreeOf(found)) BeginRespawn(place_, held->id);
    place_.Destroy(found);
  });
}

void ScriptTransaction::Kill(EntityRef& creature) {
  changes_.emplace_back([this, &creature] { QueueRemoval(place_, *Find(&creature), true); });
}

void ScriptTransaction::Teleport(EntityRef& entity, const v1::Place& to) {
  const bool creature = entity.entity->kind->creature();
  if (!creature) Detach(entity);
  changes_.emplace_back([this, &entity, &to, creature] {
    Entity& found = *Find(&entity);
    if (creature) return QueueDeparture(place_, found, to);
    if (found.holder == nullptr) EmitVisible(place_, {.verb = "vanish", .subject = &found});
    BeginRespawn(place_, found.id);
    found.state.set_chain(place_.script_queue().chain);
    place_.Export(found, to);
  });
}

void ScriptTransaction::Show(const Verb& verb, EntityRef& subject, EntityRef* object,
                             EntityRef* target, std::string words) {
  shown_.insert(verb.name);
  changes_.emplace_back([this, &verb, &subject, object, target, words = std::move(words)] {
    RedescribeAltered();
    EmitVisible(place_, {verb.name, Find(&subject), Find(object), Find(target), words});
  });
}

void ScriptTransaction::Emit(EntityRef& source, v1::Signal signal) {
  changes_.emplace_back([this, &source, signal = std::move(signal)] {
    RedescribeAltered();
    Broadcast(place_, signal, Find(&source));
    if (signal.lasts_ms() > 0) place_.MarkDirty(place_.id(), Durability::kHard);
  });
}

void ScriptTransaction::Apply() {
  Undo();
  for (const auto& change : std::exchange(changes_, {})) change();
  RedescribeAltered();
}

void ScriptTransaction::RedescribeAltered() {
  std::set<Handle> done;
  for (const Handle handle : std::exchange(altered_, {})) {
    Entity* entity = place_.contents().Find(handle);
    if (entity != nullptr && done.insert(handle).second) Redescribe(place_, *entity);
  }
}

}  // namespace umwelt::scripting

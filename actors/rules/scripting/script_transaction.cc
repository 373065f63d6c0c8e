#include "actors/rules/scripting/script_transaction.h"

#include <algorithm>
#include <utility>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/core/erase_if.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/context/ambience.h"
#include "actors/rules/place/life/timed_states.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/place/life/fluids.h"
#include "actors/rules/place/life/population.h"
#include "actors/rules/scripting/reactions.h"
#include "actors/rules/scripting/script_timers.h"
#include "actors/rules/verbs/move_checks.h"

namespace umwelt::scripting {
namespace {

Named NamedOf(const Draft::Piece& piece) {
  return {piece.entity, piece.phrase.empty() ? "that" : piece.phrase};
}

}  // namespace

Draft::Draft(Site& site, Licence licence, const Deed* deed)
    : site_(site), licence_(licence), deed_(deed), pieces_(1) {
  if (deed == nullptr) return;
  for (const Named& named : {deed->object, deed->target, Named{&deed->actor, "you"}}) {
    if (named) pieces_[Enlist(named.entity)].phrase = named.phrase;
  }
}

int Draft::Enlist(Entity* entity) {
  if (entity == nullptr) return kPlace;
  const auto [known, fresh] = numbers_.try_emplace(entity, pieces_.size());
  if (fresh) {
    pieces_.push_back({.entity = entity, .gone = site_.contents.Find(entity->handle) != entity});
    handles_[&pieces_.back()] = entity->handle;
  }
  return known->second;
}

const v1::ScriptState& Draft::StateOf(const Piece& piece) const {
  return piece.entity != nullptr ? piece.entity->state.script() : site_.state.script();
}

std::vector<Entity*> Draft::Standing() {
  std::vector<Entity*> standing;
  const auto consider = [&](Entity& entity) {
    const bool door = entity.exit != nullptr && !entity.exit->door().empty();
    if (entity.holder == nullptr && (door || entity.body.holder() != nullptr))
      standing.push_back(&entity);
  };
  for (auto& [visit, entity] : site_.contents.all()) consider(entity);
  for (Entity& entity : conceived_) consider(entity);
  return standing;
}

Entity* Draft::Find(const Piece* piece) const {
  const auto handle = handles_.find(piece);
  return handle == handles_.end() ? nullptr : site_.contents.Find(handle->second);
}

std::optional<Answer> Draft::CheckMove(const Piece& thing, const Piece& holder) const {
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
  const auto misfit = bulk::CheckFit(entity.body, site_.contents.BodyOf(holder.entity));
  if (!misfit) return std::nullopt;
  if (deed_ == nullptr) {
    // This is for the log, as no player gave a command.
    const char* fault = misfit->limit == bulk::Limit::kWeight ? "is too heavy for" : "cannot go in";
    const Entity* into = holder.entity;
    return Answer{v1::OUTCOME_IMPOSSIBLE,
                  fmt::format(R"("{}" {} "{}")", entity.kind->key(), fault,
                              into != nullptr ? into->kind->key() : site_.place.key())};
  }
  return verbs::RefuseMisfit(*deed_, NamedOf(thing), *misfit);
}

std::optional<Answer> Draft::CheckRemoval(const Piece& thing) const {
  const Entity& entity = *thing.entity;
  if (entity.exit != nullptr)
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "{} cannot be moved so.", NamedOf(thing));
  if (entity.body.role() == v1::Bulk::ROLE_SEAT && !entity.body.load().empty())
    return Refuse(v1::OUTCOME_OCCUPIED, "Somebody is sitting on {}.", NamedOf(thing));
  return std::nullopt;
}

void Draft::Keep(const Piece& piece) {
  Entity* entity = piece.entity;
  if (!kept_.insert(entity).second) return;
  if (entity != nullptr) {
    undoings_.emplace_back([entity, was = entity->state] { entity->state = was; });
  } else {
    undoings_.emplace_back(
        [this, was = site_.state.script()] { *site_.state.mutable_script() = was; });
  }
}

void Draft::Shift(Entity& entity, Entity* holder) {
  Entity* from = entity.holder;
  const bool placed = entity.body.holder() != nullptr;
  const Entity* next = entity.NextHeld();
  undoings_.emplace_back([this, &entity, from, placed, next] {
    site_.contents.Move(entity, from, next);
    if (!placed) entity.body.MoveTo(nullptr);
  });
  site_.contents.Move(entity, holder);
}

void Draft::TakeAway(Piece& thing) {
  for (Entity* held : TreeOf(*thing.entity)) pieces_[Enlist(held)].gone = true;
  Shift(*thing.entity, nullptr);
  thing.entity->body.MoveTo(nullptr);
}

void Draft::Write(Piece& owner, const std::function<void(v1::ScriptState&)>& edit,
                  std::function<void(Entity*)> then) {
  const auto state_of = [this](Entity* entity) -> v1::ScriptState& {
    return entity != nullptr ? *entity->state.mutable_script() : *site_.state.mutable_script();
  };
  Keep(owner);
  edit(state_of(owner.entity));
  changes_.emplace_back([this, &owner, edit, state_of, then = std::move(then)] {
    Entity* entity = Find(&owner);
    if (entity == nullptr && owner.entity != nullptr) return;
    edit(state_of(entity));
    site_.ledger.Touch(entity != nullptr ? entity->id : site_.id, Durability::kHard);
    then(entity);
  });
}

void Draft::Edit(Piece& owner, const std::function<void(v1::ScriptState&)>& edit) {
  Write(owner, edit, [this](Entity* entity) {
    if (entity == nullptr) return;
    site_.scenery.Altered(*entity);
    altered_.push_back(entity->handle);
  });
}

void Draft::MarkStarted(Piece& owner) {
  Write(owner, [](v1::ScriptState& state) { state.set_started(true); }, [](Entity*) {});
}

void Draft::SetTimer(Piece& owner, const std::string& name, std::optional<Time> due) {
  const auto edit = [name, due](v1::ScriptState& state) {
    EraseIf(*state.mutable_timers(),
            [&](const v1::ScriptTimer& each) { return each.name() == name; });
    if (!due) return;
    v1::ScriptTimer& timer = *state.add_timers();
    timer.set_name(name);
    timer.set_due_ms(MillisOf(*due));
  };
  Write(owner, edit, [this, name](Entity* entity) {
    AwaitTimer(site_, entity, name);
    // `describe` may go by the time, and count on a timer to be called again.
    if (entity != nullptr) altered_.push_back(entity->handle);
  });
}

void Draft::SetClosure(Piece& thing, v1::Closure closure) {
  const bool was_shut = thing.entity->shut();
  Keep(thing);
  thing.entity->state.set_closure(closure);
  const char* verb = was_shut == thing.entity->shut() ? "" : was_shut ? "open" : "close";
  changes_.emplace_back([this, &thing, closure, verb] {
    if (Entity* entity = Find(&thing)) {
      umwelt::SetClosure(site_, *entity, closure, verb);
      altered_.push_back(entity->handle);
    }
  });
}

void Draft::Influence(Piece& entity, const std::string& influence, Millis span) {
  Keep(entity);
  auto& laid = *entity.entity->state.mutable_influences();
  EraseIf(laid, [&](const v1::InfluenceState& each) { return each.key() == influence; });
  if (span >= Millis(0)) laid.Add()->set_key(influence);
  changes_.emplace_back([this, &entity, &influence, span] {
    if (Entity* found = Find(&entity)) LayInfluence(site_, *found, influence, span);
  });
}

int Draft::Conceive(const v1::Kind& kind) {
  Entity& entity = conceived_.emplace_back();
  entity.kind = &kind;
  entity.state.set_closure(kind.closure());
  entity.body = bulk::Body(kind.bulk(), &entity.state);
  for (const v1::Placement& inner : kind.contents())
    entity.body.Expect(SizePlaced(site_.world, inner));
  const int number = Enlist(&entity);
  pieces_[number].gone = false;
  return number;
}

void Draft::Settle(Piece& made, Piece& holder) {
  const v1::Kind& kind = *made.entity->kind;
  Shift(*made.entity, holder.entity);
  // It will be one body with any that is there.
  const bool fluid = made.gone = bulk::IsFluid(kind.bulk());
  changes_.emplace_back([this, &made, &holder, &kind, fluid] {
    Entity* into = Find(&holder);
    if (fluid) return void(AddFluid(site_, kind, bulk::Body(kind.bulk()).amount(), *into));
    Entity& entity = CreateFilled(site_, kind, into);
    handles_[&made] = entity.handle;
    if (into == nullptr) umwelt::Show(site_, {.verb = "appear", .subject = &entity});
    site_.Awaken(entity);
    site_.Join(entity);
  });
}

void Draft::Move(Piece& thing, Piece& holder) {
  if (thing.entity->holder == holder.entity) return;
  Keep(thing);
  v1::EntityState& state = thing.entity->state;
  *state.mutable_motion() = ToProto(Motion::Resting(thing.entity->motion().At(site_.now)));
  state.clear_holding();
  Shift(*thing.entity, holder.entity);
  changes_.emplace_back([this, &thing, &holder] {
    Entity& entity = *Find(&thing);
    Vacate(site_, entity.id);
    site_.Move(entity, Find(&holder));
  });
}

void Draft::Destroy(Piece& entity) {
  const bool creature = entity.entity->kind->creature();
  if (!creature) TakeAway(entity);
  changes_.emplace_back([this, &entity, creature] {
    Entity& found = *Find(&entity);
    if (creature) return Doom(site_, found, false);
    for (const Entity* held : TreeOf(found)) Vacate(site_, held->id);
    site_.Destroy(found);
  });
}

void Draft::Kill(Piece& creature) {
  changes_.emplace_back([this, &creature] { Doom(site_, *Find(&creature), true); });
}

void Draft::Teleport(Piece& entity, const v1::Place& to) {
  const bool creature = entity.entity->kind->creature();
  if (!creature) TakeAway(entity);
  changes_.emplace_back([this, &entity, &to, creature] {
    Entity& found = *Find(&entity);
    if (creature) return SendOff(site_, found, to);
    if (found.holder == nullptr) umwelt::Show(site_, {.verb = "vanish", .subject = &found});
    Vacate(site_, found.id);
    found.state.set_chain(site_.agenda.chain);
    site_.Export(found, to);
  });
}

void Draft::Show(const Verb& verb, Piece& subject, Piece* object, Piece* target,
                 std::string words) {
  shown_.insert(verb.name);
  changes_.emplace_back([this, &verb, &subject, object, target, words = std::move(words)] {
    RedescribeAltered();
    umwelt::Show(site_, {verb.name, Find(&subject), Find(object), Find(target), words});
  });
}

void Draft::Emit(Piece& source, v1::Signal signal) {
  changes_.emplace_back([this, &source, signal = std::move(signal)] {
    RedescribeAltered();
    Broadcast(site_, signal, Find(&source));
    if (signal.lasts_ms() > 0) site_.ledger.Touch(site_.id, Durability::kHard);
  });
}

void Draft::Undo() {
  for (; !undoings_.empty(); undoings_.pop_back()) undoings_.back()();
}

void Draft::Apply() {
  Undo();
  for (const auto& change : std::exchange(changes_, {})) change();
  RedescribeAltered();
}

void Draft::RedescribeAltered() {
  std::set<Handle> done;
  for (const Handle handle : std::exchange(altered_, {})) {
    Entity* entity = site_.contents.Find(handle);
    if (entity != nullptr && done.insert(handle).second) Redescribe(site_, *entity);
  }
}

}  // namespace umwelt::scripting

// One call's changes to a Place, which happen together or not at all.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/ground/ground.h"
#include "actors/rules/place/context/tentative_changes.h"
#include "actors/rules/scripting/address_book.h"
#include "actors/rules/scripting/open_tables.h"
#include "actors/rules/scripting/owners.h"
#include "actors/rules/scripting/scripts.h"
#include "actors/rules/verbs/verb_context.h"

namespace umwelt::scripting {

// Each change is first made tentatively, so that the script reads what it wrote and bulk is checked
// against its earlier changes. If the script succeeds, the tentative changes are undone and made
// again for real, with the same functions that the built-in verbs use.
class ScriptTransaction {
 public:
  enum class Mode { kReadOnly, kReadWrite };

  // Something that the script has a reference to.
  struct EntityRef {
    // Null for the Place.
    Entity* entity = nullptr;
    // What the actor calls the entity. Empty if the command did not name it.
    std::string_view phrase;
    // The entity is a copy, or has been removed. It can still be read.
    bool gone = false;
    // The script has converted the reference to a string.
    bool mentioned = false;
    // Finds the real entity when the changes are applied.
    Handle handle = Handle::kNone;
  };

  // The number of the reference to the Place.
  static constexpr int kPlace = 0;

  // `context` is null unless the call is about a command.
  ScriptTransaction(PlaceContext& place, Mode mode, const VerbContext* context = nullptr);
  ScriptTransaction(const ScriptTransaction&) = delete;
  ScriptTransaction& operator=(const ScriptTransaction&) = delete;

  // See Scripts::Run. Several calls may share a transaction, and each has its own count of changes.
  template <typename Call>
  std::optional<Answer> Run(const LuaFunction& handler, const Call& call) {
    earlier_changes_ = changes_.size();
    const CallContext context{.notes = place_.script_notes(),
                              .random = &place_.random(),
                              .now = place_.now(),
                              .transaction = this};
    return place_.world().scripts()->Run(handler, context, [&](lua_State* lua) {
      call(lua);
      tables_.Close(lua);
    });
  }

  PlaceContext& place() const { return place_; }
  Mode mode() const { return mode_; }
  OpenTables& tables() { return tables_; }
  AddressBook& addresses() { return addresses_; }
  // Null unless the call is in a service, which can reach nothing but what it holds.
  const Entity* service() const { return service_; }
  void set_service(const Entity* service) { service_ = service; }
  size_t changes() const { return changes_.size() - earlier_changes_; }
  bool HasShown(std::string_view verb) const { return shown_.contains(verb); }

  // Returns the reference's number. An entity that is not in the Place's tree is marked `gone`.
  int AddRef(Entity* entity);
  EntityRef& operator[](int number) { return refs_.at(number); }
  const std::deque<EntityRef>& refs() const { return refs_; }
  const v1::ScriptState& StateOf(const EntityRef& ref) const {
    return ScriptStateOf(place_, ref.entity);
  }
  // What is directly in the Place, including doors.
  std::vector<Entity*> TopLevelEntities();
  // What stands within `metres` of a spot, nearest first, and then in order of arrival.
  std::vector<Entity*> Near(Vec spot, double metres);
  // With the cells that have been set, and what blocked cells before the call. Null if the Place
  // has none.
  const Ground* ground() const { return ground_ ? &*ground_ : place_.ground(); }
  // Whatever stands on it.
  TerrainId TerrainOf(Cell cell) const;

  // The refusal, if any, in words that reveal no more than trying would.
  std::optional<Answer> CheckMove(const EntityRef& thing, const EntityRef& holder) const;
  std::optional<Answer> CheckRemoval(const EntityRef& thing) const;

  void Edit(EntityRef& owner, const std::function<void(v1::ScriptState&)>& edit);
  void MarkStarted(EntityRef& owner);
  // With no `due`, cancels the timer.
  void SetTimer(EntityRef& owner, const std::string& name, std::optional<Time> due);
  void SetClosure(EntityRef& thing, v1::Closure closure);
  void Influence(EntityRef& entity, const std::string& influence, Millis span);
  // Returns a reference that is good only for CheckMove until it is passed to Insert.
  int CreateDetached(const v1::Kind& kind, uint64_t count = 1);
  // Without a spot, what goes in the Place itself is put anywhere.
  void Insert(EntityRef& made, EntityRef& holder, std::optional<Vec> spot);
  void Move(EntityRef& thing, EntityRef& holder);
  // From 1 to kMaxStackCount.
  void SetCount(EntityRef& stack, uint64_t count);
  // Returns a reference to `count` of the stack, which has more.
  int Split(EntityRef& stack, uint64_t count);
  // The entity must be directly in the Place.
  void SetPosition(EntityRef& entity, Vec spot);
  void SetFacing(EntityRef& entity, double degrees);
  void SetSpeed(EntityRef& entity, std::optional<double> speed);
  // Returns false, and changes nothing, if too many cells would differ from the map.
  bool SetCell(Cell cell, TerrainId terrain);
  void Destroy(EntityRef& entity);
  void Kill(EntityRef& creature);
  void Teleport(EntityRef& entity, const v1::Place& to);
  // `object` and `target` may be null.
  void Show(const Verb& verb, EntityRef& subject, EntityRef* object, EntityRef* target,
            std::string words);
  void Emit(EntityRef& source, v1::Signal signal);

  // For a change that has no method here. `change` is called in its turn, if the call succeeds.
  void Defer(std::function<void()> change) { changes_.push_back(std::move(change)); }
  // The same, but it does not count against the call's limit.
  void DeferFree(std::function<void()> change) {
    Defer(std::move(change));
    ++earlier_changes_;
  }
  TentativeChanges& tentative() { return tentative_; }
  // Takes a thing out of the Place, tentatively.
  void Detach(EntityRef& thing);
  // The real entity, while changes are applied. Null if it has gone.
  Entity* Find(const EntityRef* ref) const;

  // Undoes the tentative changes.
  void Undo() { tentative_.Undo(); }
  // Makes the changes. They are hard, so the Place's turn commits them in one transaction.
  void Apply();

 private:
  // `on_applied` is called after the real change, with the owner or null for the Place.
  void EditScriptState(EntityRef& owner, const std::function<void(v1::ScriptState&)>& edit,
                       std::function<void(Entity*)> on_applied);
  void RedescribeAltered();

  PlaceContext& place_;
  const Mode mode_;
  const VerbContext* context_;
  // Deques, because the changes point into them.
  std::deque<EntityRef> refs_;
  std::deque<Entity> created_;
  std::map<const Entity*, int> ref_numbers_;
  std::set<std::string_view> shown_;
  std::vector<std::function<void()>> changes_;
  size_t earlier_changes_ = 0;
  std::vector<Handle> altered_;
  OpenTables tables_;
  AddressBook addresses_;
  const Entity* service_ = nullptr;
  // The cells that have been set, and a copy of the ground that has them.
  std::map<Cell, TerrainId> cells_;
  std::optional<Ground> ground_;
  // How many more cells differ from the map than before the call.
  int64_t more_changed_cells_ = 0;
  // Last, so that it is undone while `created_` still exists.
  TentativeChanges tentative_;
};

}  // namespace umwelt::scripting

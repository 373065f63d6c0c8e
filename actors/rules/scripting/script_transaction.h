// One call's changes to a Place, which happen together or not at all.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/place/context/place_context.h"
#include "actors/rules/verbs/verb_context.h"

namespace umwelt::scripting {

// A change is first rehearsed, on the tree and the entities' states alone, so that the script reads
// what it wrote and bulk is checked against what came before. No sense, actor or store learns of a
// rehearsal, and it is always undone. Only then, if the script has succeeded, is each change made
// for real, by the same means as a built-in verb's.
class ScriptTransaction {
 public:
  enum class Mode { kReadOnly, kReadWrite };

  // Something that the script has a reference to.
  struct EntityRef {
    // Null for the Place.
    Entity* entity = nullptr;
    // What the actor calls it. Empty if it did not name it.
    std::string_view phrase;
    // It is a stand-in, or has been taken away. It can still be looked at.
    bool gone = false;
    // The script has turned it into a text.
    bool mentioned = false;
  };

  // The number of the Place's piece.
  static constexpr int kPlace = 0;

  // `deed` is null unless the call is about a command.
  ScriptTransaction(PlaceContext& place, Mode mode, const VerbContext* context = nullptr);
  ScriptTransaction(const ScriptTransaction&) = delete;
  ScriptTransaction& operator=(const ScriptTransaction&) = delete;
  ~ScriptTransaction() { Undo(); }

  PlaceContext& place() const { return place_; }
  Mode mode() const { return mode_; }
  // Several calls may share a draft, and each has its own count of changes.
  void BeginCall() { earlier_changes_ = changes_.size(); }
  size_t changes() const { return changes_.size() - earlier_changes_; }
  bool HasShown(std::string_view verb) const { return shown_.contains(verb); }

  // Returns its number. One that is not in the Place's tree is a stand-in.
  int AddRef(Entity* entity);
  EntityRef& operator[](int number) { return refs_.at(number); }
  const std::deque<EntityRef>& refs() const { return refs_; }
  const v1::ScriptState& StateOf(const EntityRef& ref) const;
  // What has no holder but the Place, doors included.
  std::vector<Entity*> Standing();

  // Why it cannot be done, in words that tell no more than trying would.
  std::optional<Answer> CheckMove(const EntityRef& thing, const EntityRef& holder) const;
  std::optional<Answer> CheckRemoval(const EntityRef& thing) const;

  void Edit(EntityRef& owner, const std::function<void(v1::ScriptState&)>& edit);
  void MarkStarted(EntityRef& owner);
  // With no time, it is cancelled.
  void SetTimer(EntityRef& owner, const std::string& name, std::optional<Time> due);
  void SetClosure(EntityRef& thing, v1::Closure closure);
  void Influence(EntityRef& entity, const std::string& influence, Millis span);
  // It is nowhere until it is given to Settle, and only for CheckMove.
  int CreateDetached(const v1::Kind& kind);
  void Insert(EntityRef& made, EntityRef& holder);
  void Move(EntityRef& thing, EntityRef& holder);
  void Destroy(EntityRef& entity);
  void Kill(EntityRef& creature);
  void Teleport(EntityRef& entity, const v1::Place& to);
  // `object` and `target` may be null.
  void Show(const Verb& verb, EntityRef& subject, EntityRef* object, EntityRef* target,
            std::string words);
  void Emit(EntityRef& source, v1::Signal signal);

  // Ends the rehearsal, and leaves the Place as it was.
  void Undo();
  // Makes the changes. They are hard, so the Place's turn commits them in one transaction.
  void Apply();

 private:
  // Has the rehearsal's changes to its state undone.
  void Keep(const EntityRef& ref);
  // Rehearses a change to what scripts keep on it. Once that is made for real, `then` gets the
  // owner, which is null for the Place.
  void Write(EntityRef& owner, const std::function<void(v1::ScriptState&)>& edit,
             std::function<void(Entity*)> then);
  // Takes it out of its holder, until the rehearsal is undone.
  void Shift(Entity& entity, Entity* holder);
  void TakeAway(EntityRef& thing);
  // For real. Null if it has gone.
  Entity* Find(const EntityRef* ref) const;
  void RedescribeAltered();

  PlaceContext& place_;
  const Mode mode_;
  const VerbContext* context_;
  // Deques, because the changes point into them.
  std::deque<EntityRef> refs_;
  std::deque<Entity> created_;
  std::map<const Entity*, int> numbers_;
  std::map<const EntityRef*, Handle> handles_;
  std::set<const Entity*> kept_;
  std::set<std::string_view> shown_;
  std::vector<std::function<void()>> undo_steps_;
  std::vector<std::function<void()>> changes_;
  size_t earlier_changes_ = 0;
  std::vector<Handle> altered_;
};

}  // namespace umwelt::scripting

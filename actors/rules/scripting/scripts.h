// The scripts of one revision of the world.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "actors/rules/scripting/lua/sandbox.h"
#include "actors/rules/scripting/manifest.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::scripting {

// Thread-safe. Sandboxes keep no state, so a call borrows any idle one from a pool, which grows
// only to the most that were ever in use at once.
class Scripts {
 public:
  // Runs the files. `content` must outlive it.
  explicit Scripts(const v1::World& content);

  // What the files printed, and their errors. After an error the manifest may be incomplete.
  const ScriptNotes& notes() const { return notes_; }
  const Manifest& manifest() const { return manifest_; }
  // The built-in ones, and then the scripts'. One that a script's displaces is left for brains.
  std::span<const Verb> verbs() const { return verbs_; }

  // Null if there is none.
  const VerbScript* FindVerb(std::string_view name) const;
  const LoopScript* FindLoop(std::string_view name) const;
  const ConditionScript* FindCondition(std::string_view name) const;

  // A kind's own come before those that it inherits.
  using Reactions = std::span<const Reaction* const>;
  Reactions ReactionsOf(const v1::Kind& kind) const { return Indexed(&kind); }
  Reactions ReactionsOf(const v1::Place& place) const { return Indexed(&place); }
  // Whether any kind or Place has an `on` handler for the verb.
  bool HasListenerFor(std::string_view verb) const { return listened_verbs_.contains(verb); }
  bool HandlesLetter(std::string_view name) const { return letters_.contains(name); }
  bool has_letters() const { return !letters_.empty(); }
  // Whether there is anything for TellControllers to look for.
  bool tells_controllers() const { return tells_controllers_; }
  // Whether some file calls a method of that name, on anything.
  bool CallsMethod(std::string_view name) const { return called_methods_.contains(name); }
  // Whether any kind has the name among its `properties`.
  bool IsListedProperty(std::string_view name) const { return listed_properties_.contains(name); }

  // `call` finds the function on top of the stack. See Sandbox::Run.
  template <typename Call>
  std::optional<Answer> Run(const LuaFunction& handler, CallContext context,
                            const Call& call) const {
    return RunTask(handler, context, Sandbox::Task(call));
  }

 private:
  std::unique_ptr<Sandbox> Load(Manifest& manifest, ScriptNotes& notes) const;
  void AddVerb(const VerbScript& script);
  void Index();
  Reactions Indexed(const void* owner) const;
  std::optional<Answer> RunTask(const LuaFunction& handler, CallContext& context,
                                Sandbox::Task call) const;

  const v1::World& content_;
  ScriptNotes notes_;
  Manifest manifest_;
  std::vector<Verb> verbs_;
  std::deque<std::string> spare_names_;
  std::unordered_map<const void*, std::vector<const Reaction*>> reactions_;
  std::set<std::string_view> listened_verbs_;
  std::set<std::string_view> listed_properties_;
  std::set<std::string_view> letters_;
  std::set<std::string_view> called_methods_;
  bool tells_controllers_ = false;

  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Sandbox>> idle_;
};

}  // namespace umwelt::scripting

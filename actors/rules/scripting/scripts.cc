#include "actors/rules/scripting/scripts.h"

#include <map>
#include <utility>

#include "actors/rules/core/later_names.h"
#include "actors/rules/scripting/declarations.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/ids_api.h"
#include "actors/rules/scripting/lua/freezer.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/lua/standard_library.h"
#include "actors/rules/scripting/mind_api.h"
#include "actors/rules/scripting/reach_api.h"
#include "actors/rules/scripting/service_api.h"
#include "actors/rules/scripting/verb_scripts.h"
#include "actors/rules/verbs/verb_table.h"

namespace umwelt::scripting {
namespace {

// For the engine's own set-up, whose cost the files' budget already bounds.
constexpr Budget kNoBudget{int64_t{1} << 60, int64_t{1} << 60};

template <typename Script>
const Script* FindNamed(const std::vector<Script>& all, const ScriptIndex& index,
                        std::string_view name) {
  const auto found = index.find(name);
  return found == index.end() ? nullptr : &all[found->second];
}

Verb RowOf(const VerbScript& script) {
  return {.name = script.name,
          .forms = {script.forms.begin(), script.forms.end()},
          .help = script.forms.empty() || script.secret ? std::string_view() : script.help,
          .narration = script.narration,
          .place_rule = script.run ? RunVerb : nullptr,
          .channel = script.channel ? &*script.channel : nullptr,
          .speech = script.speech ? Speech::kAlways : Speech::kNever,
          .object = script.object,
          .target = script.target,
          .range = script.range,
          .secret = script.secret};
}

void ListCalledMethods(std::string_view source, std::set<std::string_view>& names) {
  for (size_t colon = source.find(':'); colon != std::string_view::npos;
       colon = source.find(':', colon + 1)) {
    const size_t start = std::min(source.find_first_not_of(" \t\n", colon + 1), source.size());
    const size_t end =
        std::min(source.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", start), source.size());
    const size_t next = source.find_first_not_of(" \t", end);
    if (next != std::string_view::npos &&
        std::string_view("({\"'").find(source[next]) != std::string_view::npos)
      names.insert(source.substr(start, end - start));
  }
}

void OpenAll(lua_State* lua) {
  OpenLibrary(lua);
  OpenDeclarations(lua);
  OpenEntityApi(lua);
  OpenIdsApi(lua);
  OpenServiceApi(lua);
  OpenChannelApi(lua);
  OpenMindApi(lua);
}

void RunFile(lua_State* lua, const v1::Script& file) {
  const std::string name = '=' + file.path();
  if (luaL_loadbufferx(lua, file.source().data(), file.source().size(), name.c_str(), "t") !=
      LUA_OK)
    lua_error(lua);
  lua_call(lua, 0, 0);
}

void FreezeAll(lua_State* lua, const v1::World& content) {
  lua_newtable(lua);
  lua_pushglobaltable(lua);
  lua_rawseti(lua, -2, 1);
  PushHandlers(lua);
  for (lua_Integer number = 1; lua_rawgeti(lua, -1, number) != LUA_TNIL; ++number)
    lua_rawseti(lua, -3, number + 1);
  lua_pop(lua, 2);
  Freeze(lua, content);
}

}  // namespace

Scripts::Scripts(const v1::World& content)
    : content_(content), verbs_(BuiltInVerbs().begin(), BuiltInVerbs().end()) {
  idle_.push_back(Load(manifest_, notes_));
  for (const VerbScript& verb : manifest_.verbs) AddVerb(verb);
  Index();
}

void Scripts::AddVerb(const VerbScript& script) {
  Verb row = RowOf(script);
  for (Verb& built_in : std::span(verbs_).first(BuiltInVerbs().size())) {
    if (!Displaces(row.name, row.forms, built_in)) continue;
    built_in.brain_only = true;
    built_in.help = {};
    if (built_in.name == row.name) built_in.name = spare_names_.emplace_back(SpareNameOf(row.name));
  }
  verbs_.push_back(std::move(row));
}

std::unique_ptr<Sandbox> Scripts::Load(Manifest& manifest, ScriptNotes& notes) const {
  auto sandbox = std::make_unique<Sandbox>();
  CallContext context{.notes = notes, .manifest = &manifest};
  const auto run = [&](Budget& budget, const std::string& file, const auto& task) {
    return !sandbox->Run(context, budget, {file}, Sandbox::Task(task));
  };
  Budget own = kNoBudget;
  run(own, "scripts", [](lua_State* lua) { OpenAll(lua); });
  Budget budget = kLoadBudget;
  bool all_ran = true;
  for (const v1::Script& file : content_.scripts()) {
    if (run(budget, file.path(), [&](lua_State* lua) { RunFile(lua, file); })) continue;
    all_ran = false;
    // A file that exhausts the budget must not make the others fail too.
    budget = kLoadBudget;
  }
  const size_t earlier_notes = notes.size();
  for (const auto& [name, where] : manifest.unfinished)
    notes.push_back(
        {ScriptNote::Cause::kError, where, fmt::format("\"{}\" needs a table after it", name)});
  run(own, "scripts", [&](lua_State* lua) { FreezeAll(lua, content_); });
  // After a file has failed, errors about what it had yet to define would only be noise.
  if (!all_ran) notes.resize(earlier_notes);
  return sandbox;
}

void Scripts::Index() {
  std::multimap<std::pair<bool, std::string_view>, const Reaction*> by_owner;
  for (const Reaction& reaction : manifest_.reactions) {
    by_owner.emplace(std::pair<bool, std::string_view>(reaction.of_place, reaction.owner),
                     &reaction);
    if (reaction.trigger == Trigger::kOn) listened_verbs_.insert(reaction.name);
    if (reaction.trigger == Trigger::kLetter) letters_.insert(reaction.name);
    tells_controllers_ |= reaction.trigger == Trigger::kKnows;
  }
  tells_controllers_ |= !manifest_.channels.empty();
  for (const v1::Script& file : content_.scripts())
    ListCalledMethods(file.source(), called_methods_);
  const auto add = [&](const void* owner, bool of_place, std::string_view key) {
    for (auto [each, end] = by_owner.equal_range({of_place, key}); each != end; ++each)
      reactions_[owner].push_back(each->second);
  };
  for (const v1::Place& place : content_.places()) {
    add(&place, true, WholeKeyOf(place));
    // A Place that is cut starts once, in the piece that has its key.
    if (place.key() == WholeKeyOf(place)) continue;
    std::erase_if(reactions_[&place],
                  [](const Reaction* each) { return each->trigger == Trigger::kStart; });
  }
  for (const v1::Kind& kind : content_.kinds()) {
    add(&kind, false, kind.key());
    for (const std::string& ancestor : kind.lineage()) add(&kind, false, ancestor);
    if (kind.creature()) add(&kind, false, kEveryPlayer);
    for (const v1::Property& listed : kind.properties()) listed_properties_.insert(listed.name());
  }
}

const VerbScript* Scripts::FindVerb(std::string_view name) const {
  return FindNamed(manifest_.verbs, manifest_.verb_index, name);
}

const LoopScript* Scripts::FindLoop(std::string_view name) const {
  return FindNamed(manifest_.loops, manifest_.loop_index, name);
}

const ConditionScript* Scripts::FindCondition(std::string_view name) const {
  return FindNamed(manifest_.conditions, manifest_.condition_index, name);
}

Scripts::Reactions Scripts::Indexed(const void* owner) const {
  const auto found = reactions_.find(owner);
  return found == reactions_.end() ? Reactions() : found->second;
}

std::optional<Answer> Scripts::RunTask(const LuaFunction& handler, CallContext& context,
                                       Sandbox::Task call) const {
  std::unique_ptr<Sandbox> sandbox;
  if (const std::lock_guard guard(mutex_); !idle_.empty()) {
    sandbox = std::move(idle_.back());
    idle_.pop_back();
  }
  if (sandbox == nullptr) {
    // The first load has reported these already.
    Manifest manifest;
    ScriptNotes notes;
    sandbox = Load(manifest, notes);
  }
  const auto task = [&](lua_State* lua) {
    PushHandlers(lua);
    lua_rawgeti(lua, -1, handler.number);
    call(lua);
  };
  Budget budget = kCallBudget;
  std::optional<Answer> stop = sandbox->Run(context, budget, handler.where, Sandbox::Task(task));
  const std::lock_guard guard(mutex_);
  idle_.push_back(std::move(sandbox));
  return stop;
}

}  // namespace umwelt::scripting

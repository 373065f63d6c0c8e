#include "actors/rules/scripting/lua/freezer.h"

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "actors/rules/core/find.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/lua/standard_library.h"
#include "actors/rules/scripting/lua/variable_uses.h"

namespace umwelt::scripting {
namespace {

std::string FrozenGlobal(std::string_view name) {
  return fmt::format("\"{}\" is a global, and those are frozen; use a local, or a property", name);
}

int RefuseWrite(lua_State* lua) {
  lua_pushglobaltable(lua);
  if (lua_rawequal(lua, 1, -1) != 0 && lua_type(lua, 2) == LUA_TSTRING)
    Raise(lua, "{}", FrozenGlobal(lua_tostring(lua, 2)));
  Raise(lua, "this table was made when the files were loaded, so it is frozen; use a property");
}

int FrozenLength(lua_State* lua) {
  PushFields(lua, 1);
  lua_pushinteger(lua, static_cast<lua_Integer>(lua_rawlen(lua, -1)));
  return 1;
}

class Freezer {
 public:
  Freezer(lua_State* lua, const v1::World& content)
      : lua_(lua), content_(content), queue_(lua_gettop(lua)), count_(luaL_len(lua, queue_)) {}

  // Uses a queue and not recursion, as tables may be nested to any depth.
  void Run() {
    for (lua_Integer next = 1; next <= count_; ++next) {
      const int type = lua_rawgeti(lua_, queue_, next);
      if (seen_.insert(lua_topointer(lua_, -1)).second)
        type == LUA_TTABLE ? FreezeTable() : CheckFunction();
      lua_settop(lua_, queue_);
    }
    lua_pop(lua_, 1);
  }

 private:
  void Enqueue(int index) {
    if (!lua_istable(lua_, index) && !lua_isfunction(lua_, index)) return;
    lua_pushvalue(lua_, index);
    lua_rawseti(lua_, queue_, ++count_);
  }

  // Lua consults a metatable only for a missing field, so the fields move to another table. The
  // original stays, empty, for whatever refers to it.
  void FreezeTable() {
    const int table = lua_gettop(lua_);
    const int fields = table + 1;
    lua_newtable(lua_);
    for (lua_pushnil(lua_); lua_next(lua_, table) != 0;) {
      Enqueue(-2);
      Enqueue(-1);
      lua_pushvalue(lua_, -2);
      lua_insert(lua_, -2);
      lua_rawset(lua_, fields);
      lua_pushvalue(lua_, -1);
      lua_pushnil(lua_);
      lua_rawset(lua_, table);
    }
    if (lua_getmetatable(lua_, table) != 0) lua_setmetatable(lua_, fields);
    lua_createtable(lua_, 0, 3);
    lua_pushvalue(lua_, fields);
    lua_setfield(lua_, -2, "__index");
    lua_pushcfunction(lua_, RefuseWrite);
    lua_setfield(lua_, -2, "__newindex");
    lua_pushcfunction(lua_, FrozenLength);
    lua_setfield(lua_, -2, "__len");
    lua_setmetatable(lua_, table);
  }

  void CheckFunction() {
    const int function = lua_gettop(lua_);
    if (lua_iscfunction(lua_, function) != 0) {
      if (IsStateful(lua_, function))
        Report({"scripts"}, "an iterator from pairs or gmatch is kept after the files are loaded");
      return;
    }
    std::set<std::string_view> upvalues;
    for (int upvalue = 1; const char* name = lua_getupvalue(lua_, function, upvalue); ++upvalue) {
      upvalues.insert(name);
      Enqueue(-1);
      lua_pop(lua_, 1);
    }
    lua_Debug info;
    lua_getinfo(lua_, ">Su", &info);
    // Functions that cannot be told apart are all checked with the first. A line may have
    // thousands.
    if (!checked_
             .emplace(info.source, info.linedefined, info.lastlinedefined, info.nparams, upvalues)
             .second)
      return;
    const v1::Script& file = *FindBy(content_.scripts(), info.source + 1, &v1::Script::path);
    const VariableUses& uses = files_.try_emplace(&file, file.source()).first->second;
    for (const VariableUse& use : uses.OuterUsesIn(info, upvalues)) {
      if (std::string fault = FaultIn(use); !fault.empty())
        Report({file.path(), use.line}, std::move(fault));
    }
  }

  // Empty if the use is allowed.
  std::string FaultIn(const VariableUse& use) {
    if (use.assigns && use.global) return FrozenGlobal(use.name);
    if (use.assigns) {
      return fmt::format("\"{}\" outlives the call that assigns to it; use a property or a memory",
                         use.name);
    }
    if (!use.global) return "";
    lua_pushglobaltable(lua_);
    PushFields(lua_, -1);
    PushText(lua_, use.name);
    const bool defined = lua_rawget(lua_, -2) != LUA_TNIL;
    lua_pop(lua_, 3);
    return defined ? "" : WhyUndefined(use.name);
  }

  void Report(ScriptLine where, std::string text) {
    ContextOf(lua_).notes.push_back({ScriptNote::Cause::kError, std::move(where), std::move(text)});
  }

  lua_State* lua_;
  const v1::World& content_;
  std::map<const v1::Script*, VariableUses> files_;
  const int queue_;
  lua_Integer count_;
  std::unordered_set<const void*> seen_;
  std::set<std::tuple<std::string_view, int, int, int, std::set<std::string_view>>> checked_;
};

}  // namespace

void Freeze(lua_State* lua, const v1::World& content) { Freezer(lua, content).Run(); }

}  // namespace umwelt::scripting

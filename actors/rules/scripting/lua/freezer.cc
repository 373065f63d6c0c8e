#include "actors/rules/scripting/lua/freezer.h"

#include <string>
#include <unordered_set>

#include "actors/rules/scripting/lua/bytecode.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/lua/standard_library.h"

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
  explicit Freezer(lua_State* lua)
      : lua_(lua), waiting_(lua_gettop(lua)), count_(luaL_len(lua, waiting_)) {}

  // By a list and not by recursion, as tables may be nested to any depth.
  void Run() {
    for (lua_Integer next = 1; next <= count_; ++next) {
      const int type = lua_rawgeti(lua_, waiting_, next);
      if (seen_.insert(lua_topointer(lua_, -1)).second)
        type == LUA_TTABLE ? FreezeTable() : CheckFunction();
      lua_settop(lua_, waiting_);
    }
    lua_pop(lua_, 1);
  }

 private:
  void Reach(int index) {
    if (!lua_istable(lua_, index) && !lua_isfunction(lua_, index)) return;
    lua_pushvalue(lua_, index);
    lua_rawseti(lua_, waiting_, ++count_);
  }

  // Lua asks a metatable only about a field that is missing, so the fields move out, to another
  // table. The first stays where all that refers to it can find it.
  void FreezeTable() {
    const int table = lua_gettop(lua_);
    const int fields = table + 1;
    lua_newtable(lua_);
    for (lua_pushnil(lua_); lua_next(lua_, table) != 0;) {
      Reach(-2);
      Reach(-1);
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
    std::string dump;
    lua_dump(
        lua_,
        [](lua_State*, const void* bytes, size_t size, void* out) {
          static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
          return 0;
        },
        &dump, 0);
    for (int upvalue = 1; lua_getupvalue(lua_, function, upvalue) != nullptr; ++upvalue) {
      Reach(-1);
      lua_pop(lua_, 1);
    }
    lua_Debug about;
    lua_getinfo(lua_, ">S", &about);
    for (const OuterUse& use : OuterUsesIn(dump)) {
      if (std::string fault = FaultIn(use); !fault.empty())
        Report({about.source + 1, use.line}, std::move(fault));
    }
  }

  // Empty if it has none.
  std::string FaultIn(const OuterUse& use) {
    if (use.sort == OuterUse::Sort::kAssignsGlobal) return FrozenGlobal(use.variable);
    if (use.sort == OuterUse::Sort::kAssignsLocal) {
      return fmt::format("\"{}\" outlives the call that assigns to it; use a property or a memory",
                         use.variable);
    }
    lua_pushglobaltable(lua_);
    PushFields(lua_, -1);
    PushText(lua_, use.variable);
    const bool defined = lua_rawget(lua_, -2) != LUA_TNIL;
    lua_pop(lua_, 3);
    return defined ? "" : WhyUndefined(use.variable);
  }

  void Report(ScriptLine where, std::string text) {
    ContextOf(lua_).notes.push_back({ScriptNote::Cause::kError, std::move(where), std::move(text)});
  }

  lua_State* lua_;
  const int waiting_;
  lua_Integer count_;
  std::unordered_set<const void*> seen_;
};

}  // namespace

void Freeze(lua_State* lua) { Freezer(lua).Run(); }

}  // namespace umwelt::scripting

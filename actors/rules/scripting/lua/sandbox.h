// One Lua state, and the budgets that it runs under.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include <absl/functional/function_ref.h>

#include "actors/rules/core/random.h"
#include "actors/rules/core/script_note.h"
#include "actors/rules/core/verb.h"
#include "actors/rules/scripting/lua/budgets.h"
#include "actors/rules/scripting/lua/iteration.h"

struct lua_State;

namespace umwelt::scripting {

class ScriptTransaction;
struct MindCall;
struct Manifest;

// All that one call can reach. Exactly one of `manifest`, `transaction` and `mind_call` is set.
struct CallContext {
  ScriptNotes& notes;
  // Null while the files are loaded, when `now` is not set either.
  Random* random = nullptr;
  Time now;
  Manifest* manifest = nullptr;
  ScriptTransaction* transaction = nullptr;
  MindCall* mind_call = nullptr;
};

// Lua is built as C++, so its errors unwind through our functions as exceptions do.
class Sandbox {
 public:
  // Work to run within a budget. It may raise Lua errors.
  using Task = absl::FunctionRef<void(lua_State*)>;

  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  static Sandbox& Of(lua_State* lua);
  // The creation order of a table or a closure, given its address from lua_topointer.
  static int64_t SerialOf(const void* object);

  // Returns why the task did not finish: a refusal, or a fault, which is also added to the
  // context's notes. A fault outside any Lua line is reported at `where`. The task's cost is
  // deducted from `budget`.
  std::optional<Answer> Run(CallContext& context, Budget& budget, const ScriptLine& where,
                            Task task);

  // The rest is for functions that Lua calls.
  CallContext& context() { return *context_; }
  KeyIndexes& key_indexes() { return key_indexes_; }
  void Charge(lua_State* lua, int64_t instructions);
  int64_t instructions_left() const { return budget_->instructions; }
  [[noreturn]] void Refuse(lua_State* lua, Answer refusal);
  void Print(lua_State* lua, std::string text);
  // Whether an error is one that `pcall` must let through.
  bool IsUncatchable(int status) const;

 private:
  static void* Allocate(void* self, void* block, size_t before, size_t after);
  // Charges an allocation's change of size to the budget. Returns whether it is allowed.
  bool Account(int64_t growth, bool of_this_run);
  void NoteString(size_t bytes);
  void OnHook(lua_State* lua);
  ScriptNote Diagnose(int status, const ScriptLine& where);
  void CollectGarbageIfDue();
  void SetHook();

  // Null between runs.
  CallContext* context_ = nullptr;
  Budget* budget_ = nullptr;
  const Task* task_ = nullptr;
  std::optional<Answer> refusal_;
  // Where the instructions ran out.
  std::optional<ScriptTrace> exhausted_at_;
  // The run has allocated more than its budget, of which some may be garbage.
  bool must_collect_ = false;
  bool out_of_memory_ = false;
  size_t prints_ = 0;
  KeyIndexes key_indexes_;
  // The longest string that this run can reach, and the longest that was made while loading.
  size_t longest_string_ = 0;
  size_t longest_loaded_ = 0;

  int64_t last_serial_ = 0;
  int64_t last_serial_before_run_ = 0;
  int64_t bytes_ = 0;
  int64_t bytes_after_collection_ = 0;
  lua_State* main_;
  // Tasks run on a coroutine, because one that fails keeps its stack. That gives the line even when
  // memory has run out, for which Lua calls no message handler.
  lua_State* thread_;
};

// The innermost Lua line that is running. The file is empty if there is none.
ScriptLine CurrentLine(lua_State* lua);
ScriptTrace CurrentTrace(lua_State* lua);

}  // namespace umwelt::scripting

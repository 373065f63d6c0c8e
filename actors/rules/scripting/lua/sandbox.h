// One Lua state, and the budgets that it runs under.
#pragma once

#include <memory>
#include <optional>
#include <string>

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

// All that one call can reach. It has a manifest, a draft or a thought, and no two of them.
struct CallContext {
  ScriptNotes& notes;
  // Null while the files are loaded, as is the time.
  Random* random = nullptr;
  Time now;
  Manifest* manifest = nullptr;
  ScriptTransaction* transaction = nullptr;
  MindCall* mind_call = nullptr;
};

// Lua is built as C++, so its errors unwind through our functions as exceptions do.
class Sandbox {
 public:
  // What is done within the budget. It may raise Lua's errors.
  class Task {
   public:
    template <typename Function>
    explicit Task(const Function& function)
        : function_(&function), call_([](const void* erased, lua_State* lua) {
            (*static_cast<const Function*>(erased))(lua);
          }) {}

    void operator()(lua_State* lua) const { call_(function_, lua); }

   private:
    const void* function_;
    void (*call_)(const void*, lua_State*);
  };

  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  static Sandbox& Of(lua_State* lua);
  // Of a table or a closure, as lua_topointer gives it. One that was made later has a higher one.
  static int64_t SerialOf(const void* object);

  // Returns why the task did not finish: a refusal, or a fault, which is also added to the
  // context's notes. `where` is blamed for one that is on no line of Lua. What the task spends is
  // taken from `budget`.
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
  bool IsFinal(int status) const;

 private:
  static void* Allocate(void* self, void* block, size_t before, size_t after);
  // Counts a block that grows or shrinks against the budget. Returns whether it may.
  bool Account(int64_t growth, bool of_this_run);
  void NoteString(size_t bytes);
  void OnHook(lua_State* lua);
  ScriptNote Diagnose(int status, const ScriptLine& where);
  void Sweep();
  void SetHook();

  // Null between runs.
  CallContext* context_ = nullptr;
  Budget* budget_ = nullptr;
  const Task* task_ = nullptr;
  std::optional<Answer> refusal_;
  // Where the instructions ran out.
  std::optional<ScriptLine> exhausted_;
  // The run has allocated more than its budget, of which some may be garbage.
  bool must_collect_ = false;
  bool out_of_memory_ = false;
  size_t prints_ = 0;
  KeyIndexes key_indexes_;
  // Of the strings that this run can reach, and of those that the files made as they were loaded.
  size_t longest_string_ = 0;
  size_t longest_loaded_ = 0;

  int64_t last_serial_ = 0;
  int64_t last_serial_before_run_ = 0;
  int64_t bytes_ = 0;
  int64_t bytes_after_sweep_ = 0;
  lua_State* main_;
  // Tasks run on a coroutine, because one that fails keeps its stack. That gives the line even when
  // memory has run out, for which Lua calls no message handler.
  lua_State* thread_;
};

// The innermost line of Lua that is running. Its file is empty if there is none.
ScriptLine CurrentLine(lua_State* lua);

}  // namespace umwelt::scripting

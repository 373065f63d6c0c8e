#include "actors/rules/scripting/lua/sandbox.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <lua.hpp>
#include <new>
#include <utility>

namespace umwelt::scripting {
namespace {

constexpr int kInstructionsPerHook = 1000;
// One instruction can compare a whole string, or parse it as a number. So each is charged once for
// every so many bytes of the longest string.
constexpr size_t kStringBytesPerWeight = 8192;
constexpr int64_t kAllocatedBytesPerInstruction = 1024;
// A run may exceed its budget by this much before a collection finds out what is in use. An
// allocation that would exceed it by twice as much fails.
constexpr int64_t kGarbageBytesInRun = int64_t{1} << 20;
constexpr int64_t kInstructionsPerMegabyteKept = 5000;
// Garbage is also collected between runs, once it exceeds both this and the live memory.
constexpr int64_t kMinGarbageBytes = int64_t{256} << 10;

// Precedes each block that Lua allocates.
struct alignas(std::max_align_t) BlockHeader {
  int64_t serial;
};

// Removes the "file:line: " with which Lua begins a message, in which a long path is truncated.
// Returns the line, or 0 if there is no such prefix.
int TakeLine(std::string& message, std::string_view file) {
  const size_t colon = std::min<size_t>(file.size(), LUA_IDSIZE - 1);
  if (!message.starts_with(fmt::format("{}:", file.substr(0, colon)))) return 0;
  int line = 0;
  const char* end =
      std::from_chars(message.data() + colon + 1, message.data() + message.size(), line).ptr;
  if (line > 0) message.erase(0, end - message.data() + std::strlen(": "));
  return line;
}

std::string NameOfFrame(const lua_Debug& frame) {
  if (frame.linedefined == 0) return "the file";
  if (frame.name == nullptr || std::strcmp(frame.name, "?") == 0)
    return fmt::format("the function at line {}", frame.linedefined);
  // A field's name can be any string in the file.
  return Sanitize(std::string_view(frame.name).substr(0, kMaxNameBytes));
}

}  // namespace

ScriptTrace CurrentTrace(lua_State* lua) {
  ScriptTrace trace;
  lua_Debug frame;
  for (int level = 0; !trace.cut_short && lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sln", &frame);
    if (frame.currentline <= 0) continue;
    trace.cut_short = trace.frames.size() == ScriptTrace::kMaxFrames;
    if (!trace.cut_short)
      trace.frames.push_back({{frame.source + 1, frame.currentline}, NameOfFrame(frame)});
  }
  return trace;
}

ScriptLine CurrentLine(lua_State* lua) {
  lua_Debug frame;
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    // A chunk's name is its path after a "=".
    if (frame.currentline > 0) return {frame.source + 1, frame.currentline};
  }
  return {};
}

Sandbox::Sandbox() : main_(lua_newstate(Allocate, this)) {
  if (main_ == nullptr) throw std::bad_alloc();
  *static_cast<Sandbox**>(lua_getextraspace(main_)) = this;
  lua_gc(main_, LUA_GCSTOP);
  thread_ = lua_newthread(main_);
}

Sandbox::~Sandbox() { lua_close(main_); }

Sandbox& Sandbox::Of(lua_State* lua) { return **static_cast<Sandbox**>(lua_getextraspace(lua)); }

int64_t Sandbox::SerialOf(const void* object) {
  return (static_cast<const BlockHeader*>(object) - 1)->serial;
}

void* Sandbox::Allocate(void* self, void* block, size_t before, size_t after) {
  Sandbox& sandbox = *static_cast<Sandbox*>(self);
  BlockHeader* header = block != nullptr ? static_cast<BlockHeader*>(block) - 1 : nullptr;
  const int64_t serial = header != nullptr ? header->serial : ++sandbox.last_serial_;
  // For a new block, `before` is its type.
  const auto growth = static_cast<int64_t>(after - (block != nullptr ? before : 0));
  if (sandbox.budget_ != nullptr) {
    if (!sandbox.Account(growth, serial > sandbox.last_serial_before_run_)) return nullptr;
    if (block == nullptr && before == LUA_TSTRING) sandbox.NoteString(after);
  }
  sandbox.bytes_ += growth;
  if (after == 0) {
    std::free(header);
    return nullptr;
  }
  void* moved = std::realloc(header, sizeof(BlockHeader) + after);
  return moved != nullptr ? new (moved) BlockHeader{serial} + 1 : nullptr;
}

// Freeing an earlier run's garbage adds nothing to the budget, so the outcome does not depend on
// earlier runs.
bool Sandbox::Account(int64_t growth, bool of_this_run) {
  if (growth <= 0) {
    if (of_this_run) budget_->bytes -= growth;
    return true;
  }
  if (growth > budget_->bytes + 2 * kGarbageBytesInRun) return false;
  budget_->bytes -= growth;
  budget_->instructions -= growth / kAllocatedBytesPerInstruction;
  // The collector cannot be run from here.
  if (budget_->bytes < -kGarbageBytesInRun && !std::exchange(must_collect_, true)) SetHook();
  return true;
}

void Sandbox::NoteString(size_t bytes) {
  if (bytes <= longest_string_) return;
  const bool costs_more = bytes / kStringBytesPerWeight > longest_string_ / kStringBytesPerWeight;
  longest_string_ = bytes;
  if (costs_more) SetHook();
}

std::optional<Answer> Sandbox::Run(CallContext& context, Budget& budget, const ScriptLine& where,
                                   Task task) {
  context_ = &context;
  budget_ = &budget;
  task_ = &task;
  prints_ = 0;
  must_collect_ = out_of_memory_ = false;
  last_serial_before_run_ = last_serial_;
  longest_string_ = longest_loaded_;
  SetHook();
  lua_pushcfunction(thread_, [](lua_State* lua) {
    (*Of(lua).task_)(lua);
    return 0;
  });
  int results = 0;
  const int status = lua_resume(thread_, main_, 0, &results);
  if (context.manifest != nullptr) longest_loaded_ = longest_string_;
  context_ = nullptr;
  budget_ = nullptr;
  task_ = nullptr;

  std::optional<Answer> stop = std::exchange(refusal_, std::nullopt);
  if (status != LUA_OK) {
    if (!stop) {
      context.notes.push_back(Diagnose(status, where));
      stop = {v1::OUTCOME_SCRIPT_FAILED, "Something went wrong with the world's rules."};
    }
    lua_pop(main_, 1);
    thread_ = lua_newthread(main_);
  }
  ForgetKeyIndexes(main_, key_indexes_);
  CollectGarbageIfDue();
  return stop;
}

void Sandbox::SetHook() {
  const size_t weight =
      std::clamp<size_t>(longest_string_ / kStringBytesPerWeight, 1, kInstructionsPerHook);
  lua_sethook(
      thread_, [](lua_State* lua, lua_Debug*) { Of(lua).OnHook(lua); }, LUA_MASKCOUNT,
      must_collect_ ? 1 : kInstructionsPerHook / static_cast<int>(weight));
}

void Sandbox::OnHook(lua_State* lua) {
  Charge(lua, kInstructionsPerHook);
  if (!must_collect_) return;
  lua_gc(lua, LUA_GCCOLLECT);
  must_collect_ = false;
  SetHook();
  if (budget_->bytes < 0) {
    out_of_memory_ = true;
    lua_pushnil(lua);
    lua_error(lua);
  }
  Charge(lua, (bytes_ >> 20) * kInstructionsPerMegabyteKept);
}

ScriptNote Sandbox::Diagnose(int status, const ScriptLine& where) {
  using enum ScriptNote::Cause;
  ScriptNote note{.where = where, .trace = exhausted_at_ ? *exhausted_at_ : CurrentTrace(thread_)};
  if (!note.trace.frames.empty()) note.where = note.trace.frames.front().where;
  if (std::exchange(exhausted_at_, std::nullopt)) {
    note.cause = kInstructions;
    note.text = "it ran out of instructions";
  } else if (status == LUA_ERRMEM || out_of_memory_) {
    note.cause = kMemory;
    note.text = "it ran out of memory";
  } else if (status == LUA_ERRRUN && lua_type(thread_, -1) == LUA_TSTRING) {
    note.text = lua_tostring(thread_, -1);
    if (const int line = TakeLine(note.text, note.where.file)) note.where.line = line;
    note.text = Sanitize(note.text.substr(0, kMaxTextBytes));
  } else {
    note.text = "it raised an error that is not a text";
  }
  return note;
}

void Sandbox::CollectGarbageIfDue() {
  if (bytes_ - bytes_after_collection_ < std::max(kMinGarbageBytes, bytes_after_collection_))
    return;
  lua_gc(main_, LUA_GCCOLLECT);
  bytes_after_collection_ = bytes_;
}

void Sandbox::Charge(lua_State* lua, int64_t instructions) {
  if (instructions <= budget_->instructions) {
    budget_->instructions -= std::max<int64_t>(instructions, 0);
    return;
  }
  exhausted_at_ = CurrentTrace(lua);
  lua_pushnil(lua);
  lua_error(lua);
}

void Sandbox::Refuse(lua_State* lua, Answer refusal) {
  refusal_ = std::move(refusal);
  lua_pushnil(lua);
  lua_error(lua);
  std::abort();
}

void Sandbox::Print(lua_State* lua, std::string text) {
  if (++prints_ > kMaxPrints) return;
  text.resize(std::min(text.size(), kMaxTextBytes));
  context_->notes.push_back({ScriptNote::Cause::kPrint, CurrentLine(lua), Sanitize(text)});
}

bool Sandbox::IsUncatchable(int status) const {
  return status != LUA_ERRRUN || refusal_ || exhausted_at_ || out_of_memory_;
}

}  // namespace umwelt::scripting

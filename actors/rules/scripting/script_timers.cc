#include "actors/rules/scripting/script_timers.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "actors/rules/core/calendar.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/owners.h"
#include "actors/rules/scripting/reactions.h"
#include "actors/rules/scripting/script_transaction.h"
#include "actors/rules/scripting/service_api.h"

namespace umwelt::scripting {
namespace {

// One `start` or timer that has yet to succeed.
struct PendingCall {
  Handle owner;
  // Empty for `start`.
  std::string timer;
  // The reaction chain that created the owner, which its `start` continues.
  uint32_t chain = 0;
  Millis retry = kFirstRetry;

  Timers::Key key() const {
    return timer.empty() ? Timers::Key{owner, Timers::Purpose::kScriptStart}
                         : Timers::Key{owner, Timers::Purpose::kScriptTimer, StableHash(timer)};
  }
};

void NoteFault(PlaceContext& place, ScriptNote::Cause cause, ScriptLine where, const Entity* owner,
               const PendingCall& call, std::string_view what) {
  place.script_notes().push_back(
      {cause, std::move(where),
       fmt::format("{} of \"{}\" {}",
                   call.timer.empty() ? "`start`" : fmt::format("the timer \"{}\"", call.timer),
                   KeyOf(place, owner), what)});
}

// The handlers share one transaction. If one were applied and another failed, a retry would repeat
// it.
bool TryHandlers(PlaceContext& place, Entity* owner, const PendingCall& call,
                 const std::vector<const LuaFunction*>& handlers) {
  ScriptTransaction transaction(place, ScriptTransaction::Mode::kReadWrite);
  ScriptTransaction::EntityRef& self = transaction[transaction.AddRef(owner)];
  const auto& timers = ScriptStateOf(place, owner).timers();
  const auto timer = std::ranges::find(timers, call.timer, &v1::ScriptTimer::name);
  if (call.timer.empty()) {
    transaction.MarkStarted(self);
  } else if (timer != timers.end() && !timer->every().empty()) {
    SetRepeatingTimer(transaction, self, call.timer, std::string(timer->every()));
  } else {
    transaction.SetTimer(self, call.timer, std::nullopt);
  }
  for (const LuaFunction* handler : handlers) {
    if (self.gone) break;
    const auto stop =
        RunFor(owner, transaction, *handler, [](lua_State* lua) { lua_call(lua, 1, 0); });
    if (!stop) continue;
    // A fault has been noted already.
    if (stop->outcome != v1::OUTCOME_SCRIPT_FAILED) {
      NoteFault(place, ScriptNote::Cause::kRefused, handler->where, owner, call,
                "was refused: " + Sanitize(stop->message));
    }
    return false;
  }
  transaction.Apply();
  return true;
}

void RunPending(PlaceContext& place, PendingCall call);

void Schedule(PlaceContext& place, const PendingCall& call, Time when) {
  place.timers().Set(call.key(), when, [&place, call] { RunPending(place, call); });
}

void RunPending(PlaceContext& place, PendingCall call) {
  const std::optional<Entity*> owner = FindOwner(place, call.owner);
  if (!owner) return;
  const std::vector<const LuaFunction*> handlers =
      HandlersOf(place, *owner, call.timer.empty() ? Trigger::kStart : Trigger::kTimer, call.timer);
  if (handlers.empty()) {
    // Scripts change only with a new load of the Place, which tries it again.
    return NoteFault(place, ScriptNote::Cause::kError, {"scripts"}, *owner, call,
                     "is due, and waits until a script declares it");
  }
  place.script_queue().chain = call.chain;
  if (TryHandlers(place, *owner, call, handlers)) {
    // Another timer may commit before the turn ends.
    RunRemovals(place);
  } else {
    const Millis wait = std::exchange(call.retry, std::min(2 * call.retry, kLongestRetry));
    call.chain = 0;
    Schedule(place, call, place.now() + wait);
  }
  place.script_queue().chain = 0;
}

}  // namespace

void ScheduleStartAndTimers(PlaceContext& place, Entity* owner) {
  const v1::ScriptState& state = ScriptStateOf(place, owner);
  Time earliest = Time::min();
  if (!state.started() && (owner == nullptr || owner->exit == nullptr) &&
      !HandlersOf(place, owner, Trigger::kStart).empty()) {
    // Not in this turn, which would never end if each `start` created another entity with a
    // `start`.
    earliest = place.now() + Millis(1);
    Schedule(place, {HandleOf(owner), "", place.script_queue().chain}, earliest);
  }
  for (const v1::ScriptTimer& timer : state.timers())
    Schedule(place, {HandleOf(owner), timer.name()}, std::max(TimeOf(timer.due_ms()), earliest));
}

void RunStartNow(PlaceContext& place, const Entity& owner) {
  if (owner.state.script().started() || HandlersOf(place, &owner, Trigger::kStart).empty()) return;
  const PendingCall call{owner.handle};
  place.timers().Cancel(call.key());
  RunPending(place, call);
}

void SetRepeatingTimer(ScriptTransaction& transaction, ScriptTransaction::EntityRef& owner,
                       const std::string& name, const std::string& every) {
  transaction.SetTimer(owner, name, NextByCalendar(every, transaction.place().now()));
  transaction.Edit(owner, [name, every](v1::ScriptState& state) {
    for (v1::ScriptTimer& timer : *state.mutable_timers()) {
      if (timer.name() == name) timer.set_every(every);
    }
  });
}

void ScheduleTimer(PlaceContext& place, Entity* owner, const std::string& name) {
  const PendingCall call{HandleOf(owner), name};
  const auto& timers = ScriptStateOf(place, owner).timers();
  const auto timer = std::ranges::find(timers, name, &v1::ScriptTimer::name);
  timer != timers.end() ? Schedule(place, call, TimeOf(timer->due_ms()))
                        : place.timers().Cancel(call.key());
}

}  // namespace umwelt::scripting

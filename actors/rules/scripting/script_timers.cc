#include "actors/rules/scripting/script_timers.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "actors/rules/scripting/script_transaction.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/owners.h"
#include "actors/rules/scripting/reactions.h"
#include "actors/rules/scripting/scripts.h"
#include "actors/rules/scripting/lua/stack.h"

namespace umwelt::scripting {
namespace {

// One `start` or timer that has yet to succeed.
struct PendingCall {
  Handle owner;
  // Empty for `start`.
  std::string timer;
  // That of whatever made the owner, since its `start` follows at once.
  uint32_t chain = 0;
  Millis retry = kFirstRetry;

  Timers::Key key() const {
    return timer.empty() ? Timers::Key{owner, Timers::Purpose::kScriptStart}
                         : Timers::Key{owner, Timers::Purpose::kScriptTimer, StableHash(timer)};
  }
};

const v1::ScriptState& ScriptStateOf(const Site& site, const Entity* owner) {
  return owner != nullptr ? owner->state.script() : site.state.script();
}

void NoteFault(Site& site, ScriptNote::Cause cause, ScriptLine where, const Entity* owner,
               const PendingCall& call, std::string_view what) {
  site.effects.script_notes.push_back(
      {cause, std::move(where),
       fmt::format("{} of \"{}\" {}",
                   call.timer.empty() ? "`start`" : fmt::format("the timer \"{}\"", call.timer),
                   owner != nullptr ? owner->kind->key() : site.place.key(), what)});
}

// The handlers share one draft. If one stood while another failed, the next try would repeat it.
bool Attempt(Site& site, Entity* owner, const PendingCall& call,
             const std::vector<const Handler*>& handlers) {
  Draft draft(site, Draft::Licence::kChange);
  Draft::Piece& self = draft[draft.Enlist(owner)];
  call.timer.empty() ? draft.MarkStarted(self) : draft.SetTimer(self, call.timer, std::nullopt);
  for (const Handler* handler : handlers) {
    if (self.gone) break;
    draft.BeginCall();
    const auto stop = site.world.scripts()->Run(*handler, ContextFor(draft), [&](lua_State* lua) {
      PushEntity(lua, owner);
      lua_call(lua, 1, 0);
    });
    if (!stop) continue;
    // A fault has been noted already.
    if (stop->outcome != v1::OUTCOME_SCRIPT_FAILED) {
      NoteFault(site, ScriptNote::Cause::kRefused, handler->where, owner, call,
                "was refused: " + Sanitize(stop->message));
    }
    return false;
  }
  draft.Apply();
  return true;
}

void RunPending(Site& site, PendingCall call);

void Schedule(Site& site, const PendingCall& call, Time when) {
  site.timers.Set(call.key(), when, [&site, call] { RunPending(site, call); });
}

void RunPending(Site& site, PendingCall call) {
  const std::optional<Entity*> owner = FindOwner(site, call.owner);
  if (!owner) return;
  const std::vector<const Handler*> handlers =
      HandlersOf(site, *owner, call.timer.empty() ? Trigger::kStart : Trigger::kTimer, call.timer);
  if (handlers.empty()) {
    // Scripts change only with a new load of the Place, which tries it again.
    return NoteFault(site, ScriptNote::Cause::kError, {"scripts"}, *owner, call,
                     "is due, and waits until a script declares it");
  }
  site.agenda.chain = call.chain;
  if (Attempt(site, *owner, call, handlers)) {
    // Another timer may commit before the turn ends.
    SeeOffTheDoomed(site);
  } else {
    const Millis wait = std::exchange(call.retry, std::min(2 * call.retry, kLongestRetry));
    call.chain = 0;
    Schedule(site, call, site.now + wait);
  }
  site.agenda.chain = 0;
}

}  // namespace

void AwaitStartAndTimers(Site& site, Entity* owner) {
  const v1::ScriptState& state = ScriptStateOf(site, owner);
  Time earliest = Time::min();
  if (!state.started() && (owner == nullptr || owner->exit == nullptr) &&
      !HandlersOf(site, owner, Trigger::kStart).empty()) {
    // Not in this turn, which would never end if each that starts made another.
    earliest = site.now + Millis(1);
    Schedule(site, {HandleOf(owner), "", site.agenda.chain}, earliest);
  }
  for (const v1::ScriptTimer& timer : state.timers())
    Schedule(site, {HandleOf(owner), timer.name()}, std::max(TimeOf(timer.due_ms()), earliest));
}

void AwaitTimer(Site& site, Entity* owner, const std::string& name) {
  const PendingCall call{HandleOf(owner), name};
  const auto& timers = ScriptStateOf(site, owner).timers();
  const auto timer = std::ranges::find(timers, name, &v1::ScriptTimer::name);
  timer != timers.end() ? Schedule(site, call, TimeOf(timer->due_ms()))
                        : site.timers.Cancel(call.key());
}

}  // namespace umwelt::scripting

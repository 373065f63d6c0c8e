// Runs scripts' `start` and `timers`. Each stays in its owner's row until it has succeeded. The
// retry delay is not stored, so after a reload that fixes the script, the call runs at once.
#pragma once

#include <string>

#include "actors/rules/place/context/place_context.h"
#include "actors/rules/scripting/script_transaction.h"

namespace umwelt::scripting {

// For an owner that has just come into the Place. Null is the Place.
void ScheduleStartAndTimers(PlaceContext& place, Entity* owner);

// Without waiting for another turn, if it has yet to run.
void RunStartNow(PlaceContext& place, const Entity& owner);
// Sets it for the next such time. See NextByCalendar.
void SetRepeatingTimer(ScriptTransaction& transaction, ScriptTransaction::EntityRef& owner,
                       const std::string& name, const std::string& every);
// For a timer that a script has just set or cancelled.
void ScheduleTimer(PlaceContext& place, Entity* owner, const std::string& name);

}  // namespace umwelt::scripting

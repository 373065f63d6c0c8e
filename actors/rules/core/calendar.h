// Times that come round by the calendar, in UTC.
#pragma once

#include <optional>
#include <string_view>

#include "actors/rules/core/ids.h"

namespace umwelt {

// The first after `now`. `every` is "hour :30", "day 04:00", "monday 04:00" or "month 1 04:00", in
// any case, and the time may be left out. Nothing if it is none of those.
std::optional<Time> NextByCalendar(std::string_view every, Time now);

}  // namespace umwelt

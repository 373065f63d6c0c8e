// Deadlines for a completion queue, which does not accept std::chrono's steady clock.
#pragma once

#include <chrono>

#include <grpc/support/time.h>

#include "actors/platform/clock.h"

namespace umwelt {

// An alarm with this deadline goes straight into its queue. The current time would be rounded up,
// and wait for gRPC's timer thread.
inline gpr_timespec QueueNow() { return gpr_inf_past(GPR_CLOCK_MONOTONIC); }

inline gpr_timespec QueueTimeIn(std::chrono::nanoseconds wait) {
  return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                      gpr_time_from_nanos(wait.count(), GPR_TIMESPAN));
}

}  // namespace umwelt

#include "services/system/thread_load.h"

#include <sys/resource.h>

#include <fstream>
#include <utility>

namespace umwelt {

double ThreadLoad::TakeBusyFraction() {
  int64_t running_ns = 0;
  int64_t waiting_ns = 0;
  if (!(std::ifstream("/proc/thread-self/schedstat") >> running_ns >> waiting_ns)) return 0;
  const std::chrono::nanoseconds busy(running_ns + waiting_ns);
  const Instant now = SteadyClock::now();
  return std::chrono::duration<double>(busy - std::exchange(busy_, busy)) /
         (now - std::exchange(sampled_at_, now));
}

bool ThreadLoad::TakeSlept() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return std::exchange(voluntary_switches_, usage.ru_nvcsw) != usage.ru_nvcsw;
}

}  // namespace umwelt

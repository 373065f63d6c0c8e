#include "services/gateway/play/poller_load.h"

#include <algorithm>

namespace umwelt {
namespace {

// A poller is saturated once it has been this busy for so many sweeps.
constexpr double kSaturation = 0.9;
constexpr int kSaturatedSweeps = 2;

}  // namespace

void PollerLoad::Sample() {
  const bool busy = load_.TakeBusyFraction() >= kSaturation;
  SetBusySweeps(busy ? std::min(busy_sweeps_ + 1, kSaturatedSweeps) : 0);
}

void PollerLoad::SetBusySweeps(int count) {
  const bool was_saturated = busy_sweeps_ == kSaturatedSweeps;
  busy_sweeps_ = count;
  if (was_saturated != (busy_sweeps_ == kSaturatedSweeps))
    *options_.saturated_pollers += was_saturated ? -1 : 1;
}

}  // namespace umwelt

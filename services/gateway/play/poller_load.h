// How busy a poller's thread is, and when it should sleep.
#pragma once

#include "actors/platform/clock.h"
#include "services/gateway/config/options.h"
#include "services/system/thread_load.h"

namespace umwelt {

// For the poller's thread.
class PollerLoad {
 public:
  explicit PollerLoad(const GatewayOptions& options) : options_(options) {}
  PollerLoad(const PollerLoad&) = delete;
  PollerLoad& operator=(const PollerLoad&) = delete;
  ~PollerLoad() { SetBusySweeps(0); }

  // At each sweep. Keeps GatewayOptions::saturated_pollers up to date.
  void Sample();

  // A wake-up costs several times as much as reading a request. So if wake-ups come often, this
  // calls `sleep` with a span in which several requests can arrive.
  template <typename Sleep>
  void BatchReads(Instant woken_at, const Sleep& sleep) {
    const auto slack = options_.read_batch_delay;
    if (slack.count() == 0 || busy_sweeps_ > 0 || !load_.TakeSlept()) return;
    if (woken_at - last_woken_at_ < slack) {
      sleep(slack);
      load_.TakeSlept();
    }
    last_woken_at_ = SteadyClock::now();
  }

 private:
  void SetBusySweeps(int count);

  const GatewayOptions& options_;
  ThreadLoad load_;
  // How many sweeps in a row have found the thread saturated.
  int busy_sweeps_ = 0;
  Instant last_woken_at_;
};

}  // namespace umwelt

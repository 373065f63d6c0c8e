// A call that a Poller runs. It has no thread of its own.
#pragma once

#include "actors/platform/clock.h"

namespace umwelt {

// A new call waits for a client. Its first tag says that one has called, or that none will.
class AsyncCall {
 public:
  // What comes out of the completion queue.
  struct Tag {
    template <typename Call>
    Tag(Call* call, void (Call::*handle)(bool))
        : call(call), handle(static_cast<void (AsyncCall::*)(bool)>(handle)) {}

    AsyncCall* call;
    void (AsyncCall::*handle)(bool ok);
  };

  virtual ~AsyncCall() = default;

  // Applies the time limits.
  virtual void Sweep(Instant /*now*/) {}
  // The node is stopping. With `wait_for_results`, commands in flight are answered first.
  virtual void Stop(bool /*wait_for_results*/) {}

  // True once the call has no tag in the queue, and will add none.
  virtual bool IsFinished() const = 0;
};

}  // namespace umwelt

// A call that a poller's thread runs. It has no thread of its own.
#pragma once

#include "actors/platform/clock.h"

namespace umwelt {

class AsyncCall {
 public:
  virtual ~AsyncCall() = default;

  // Applies the time limits.
  virtual void Sweep(Instant /*now*/) {}
  // The node is stopping. With `wait_for_results`, commands in flight are answered first.
  virtual void Stop(bool /*wait_for_results*/) {}
  // Ends the call without waiting for its client.
  virtual void Cancel() = 0;

  // True once the call waits for no event, and will cause none.
  virtual bool IsFinished() const = 0;
};

// What comes out of a gRPC completion queue. A new call waits for a client, and its first tag says
// that one has called, or that none will.
struct CallTag {
  template <typename Call>
  CallTag(Call* call, void (Call::*handle)(bool))
      : call(call), handle(static_cast<void (AsyncCall::*)(bool)>(handle)) {}

  AsyncCall* call;
  void (AsyncCall::*handle)(bool ok);
};

}  // namespace umwelt

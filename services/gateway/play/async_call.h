// A call that a Poller runs. It has no thread of its own.
#pragma once

#include "services/system/clock.h"

namespace umwelt {

// Once made, it waits for a client. The first tag to come says that one has called, or that none
// will.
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
  // The node is stopping. With `patient`, commands in flight are answered first.
  virtual void Stop(bool /*patient*/) {}

  // It has no tag in the queue, and will add none.
  virtual bool Over() const = 0;
};

}  // namespace umwelt

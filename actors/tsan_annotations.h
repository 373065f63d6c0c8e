// Debian's CAF is not instrumented, so ThreadSanitizer cannot see that a message is sent before it
// is handled, or that an actor's turns follow each other. This tells it. In any other build it is
// empty.
#pragma once

#include <cstddef>
#include <utility>

#include <caf/mailbox_element.hpp>
#include <caf/resumable.hpp>

#ifdef UMWELT_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace umwelt {

template <typename Actor>
class TsanAnnotated : public Actor {
 public:
  using Actor::Actor;

#ifdef UMWELT_TSAN
  using Actor::enqueue;
  void enqueue(caf::mailbox_element_ptr envelope, caf::execution_unit* unit) override {
    Release();
    Actor::enqueue(std::move(envelope), unit);
  }
  caf::resumable::resume_result resume(caf::execution_unit* unit, size_t most) override {
    Acquire();
    return Actor::resume(unit, most);
  }

  void Acquire() { __tsan_acquire(this); }
  void Release() { __tsan_release(this); }
#else
  void Acquire() {}
  void Release() {}
#endif
};

}  // namespace umwelt

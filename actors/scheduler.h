// A scheduler for CAF that keeps a Place's turn on one thread.
#pragma once

#include <chrono>

#include <caf/fwd.hpp>

namespace umwelt {

// A turn is a chain of short messages, from a Place to its entities, their brains and back. CAF's
// schedulers hand each message to another thread, and each timer to a thread of its own, which
// costs several times the work itself. Here an actor runs on the thread that woke it, and the
// workers keep the timers. Delayed messages and one timeout per actor work, but requests do not.
// Only a turn that would hold one thread for long is shared with another.
//
// A thread that wakes finds its caches cold, so it is cheaper to wake rarely and work in batches. A
// timer, or a message from outside that closely follows another, may therefore wait for up to
// `slack`. A timer that is set far ahead may be four times as late.
void UseLocalScheduler(caf::actor_system_config& config, std::chrono::microseconds slack);

}  // namespace umwelt

// One alarm for an actor. A delayed message cannot be cancelled, and keeps its actor in memory
// until it is due. CAF's timeouts can be cancelled, but CAF does not pass them to a behaviour.
#pragma once

#include <cstdint>
#include <utility>

#include <caf/actor_clock.hpp>
#include <caf/atom.hpp>
#include <caf/local_actor.hpp>
#include <caf/mailbox_element.hpp>
#include <caf/system_messages.hpp>

namespace umwelt {

// An actor that gets the message `kMessageFor(tag)` when its alarm rings.
template <typename Actor, auto kMessageFor>
class WithAlarm : public Actor {
 public:
  using Actor::Actor;
  using Actor::enqueue;

  void enqueue(caf::mailbox_element_ptr envelope, caf::execution_unit* unit) override {
    if (envelope->content().match_elements<caf::timeout_msg>()) {
      const uint64_t tag = envelope->content().get_as<caf::timeout_msg>(0).timeout_id;
      envelope = caf::make_mailbox_element(nullptr, caf::make_message_id(), {}, kMessageFor(tag));
    }
    Actor::enqueue(std::move(envelope), unit);
  }
};

// Replaces any pending alarm. The alarm is cancelled when the actor ends.
inline void SetAlarm(caf::local_actor& actor, caf::actor_clock::duration_type wait, uint64_t tag) {
  caf::actor_clock& clock = actor.clock();
  clock.set_ordinary_timeout(clock.now() + wait, &actor, caf::atom("alarm"), tag);
}

}  // namespace umwelt

// How Places reach each other.
#pragma once

#include <memory>

#include "umwelt/v1/peer.pb.h"

namespace umwelt {

// Safe to call from any thread; never blocks.
class MessageRouter {
 public:
  virtual ~MessageRouter() = default;

  // To `message.to`, on whichever node it runs. In order, and at most once.
  virtual void Send(std::shared_ptr<const v1::PlaceMessage> message) = 0;
};

}  // namespace umwelt

// The Game service for browsers and game engines, and the page that plays it.
#pragma once

#include <memory>

#include <absl/status/statusor.h>

#include "services/gateway/play/play_context.h"
#include "services/net/address.h"

namespace umwelt {

// Its players, anonymous calls and connections count against the same limits as the game port's.
class WebPort {
 public:
  // Listens on the options' `web_listen`, which must be set.
  static absl::StatusOr<std::unique_ptr<WebPort>> Open(PlayContext& context);
  // Calls Close.
  virtual ~WebPort() = default;

  // With the port that was bound.
  virtual const Address& address() const = 0;

  // See Poller.
  virtual void Drain(Instant drain_deadline) = 0;
  virtual void AwaitDrained(Instant deadline) = 0;
  // Frees the port, closes every connection, and waits for running handlers to return.
  virtual void Close() = 0;
};

}  // namespace umwelt

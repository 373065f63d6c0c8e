// A node's ports for clients: the Game service over gRPC and on the web, and the Admin service.
#pragma once

#include <memory>
#include <optional>

#include <absl/status/statusor.h>

#include "actors/meter.h"
#include "services/cluster/sessions/world_service.h"
#include "services/gateway/config/options.h"
#include "services/net/address.h"
#include "services/store/core/writer.h"

namespace umwelt {

// Whether a port could be bound now.
absl::Status ProbePort(const Address& address);

class Gateway {
 public:
  // Listens on each port. The references must stay valid until Stop has returned.
  static absl::StatusOr<std::unique_ptr<Gateway>> Start(GatewayOptions options,
                                                        WorldService& world_service, Writer& writer,
                                                        Meter& meter, ReloadFiles reload = {});
  // Calls Stop.
  virtual ~Gateway() = default;

  // With the ports that were bound.
  virtual Address address() const = 0;
  virtual Address admin_address() const = 0;
  virtual std::optional<Address> web_address() const = 0;

  // An error if another player would be refused: the node is full, or out of descriptors.
  virtual absl::Status Readiness() const = 0;

  // gRPC health checks answer SERVING, on both gRPC ports, while this is true and Readiness is OK.
  // It is true at the start.
  virtual void SetServing(bool serving) = 0;

  // Reads no more commands, waits briefly for those in flight, closes every stream as UNAVAILABLE
  // and ends every session. No client can delay this.
  virtual void Stop() = 0;
};

}  // namespace umwelt

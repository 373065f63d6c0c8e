// A node's two public doors: the Game service for players, and the Admin service for operators.
#pragma once

#include <memory>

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
  // Listens on both ports. The realm, the writer and the meter must last until Stop has returned.
  static absl::StatusOr<std::unique_ptr<Gateway>> Start(GatewayOptions options,
                                                        WorldService& world_service, Writer& writer,
                                                        Meter& meter, ReloadFiles reload = {});
  // Stops.
  ~Gateway();

  // With the ports that were bound.
  Address address() const;
  Address admin_address() const;

  // Why the gateway would turn another player away, if it would: it is full, or out of descriptors.
  absl::Status Readiness() const;

  // gRPC health checks answer SERVING, on both ports, while this is set and Readiness is OK. At
  // first it is set.
  void SetServing(bool serving);

  // Reads no more commands, gives those in flight a short while, closes every stream as UNAVAILABLE
  // and ends every session. No client can hold it up.
  void Stop();

 private:
  struct Parts;
  explicit Gateway(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace umwelt

// A crowd over NATS's text protocol, with a subject for each room, to measure Umwelt against.
#pragma once

#include <cstdint>

#include "loadtest/swarm/crowd.h"

namespace umwelt::load {

// Against a nats-server on this loopback port.
absl::StatusOr<v1::LoadReport> RunNatsCrowd(uint16_t port, const CrowdOptions& options,
                                            Spectator& spectator);

}  // namespace umwelt::load

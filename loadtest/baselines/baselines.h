// What Umwelt is measured against: a room's broadcast with no rules at all, over gRPC or NATS.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "loadtest/scenarios/crowd/crowd.h"

namespace umwelt::load {

// Speaks just enough of Game.Play, on a free loopback port, until the process is ended. A hello's
// token names a room. Once in each interval, all that was said in a room goes to all its members as
// one shared frame. There are no results, no accounts and no store, and one thread does it all.
// Returns only if it cannot listen.
void ServeBareRooms(std::chrono::milliseconds flush_interval,
                    const std::function<void(int port)>& listening);

// A crowd over NATS's text protocol, with a subject for each room. `port` is on loopback.
absl::StatusOr<v1::LoadReport> RunNatsCrowd(uint16_t port, const CrowdOptions& options,
                                            RunObserver& observer);

}  // namespace umwelt::load

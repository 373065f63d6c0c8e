// What a room's broadcast costs over gRPC with no rules at all, to measure Umwelt against.
#pragma once

#include <chrono>
#include <functional>

namespace umwelt::load {

// Speaks just enough of Game.Play, on a free loopback port, until the process is ended. A hello's
// token names a room. Once in each interval, all that was said in a room goes to all its members as
// one shared frame. There are no results, no accounts and no store, and one thread does it all.
// Returns only if it cannot listen.
void ServeBareRooms(std::chrono::milliseconds flush_interval,
                    const std::function<void(int port)>& listening);

}  // namespace umwelt::load

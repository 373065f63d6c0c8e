// What a line costs to deliver to a room: in Umwelt, in a bare gRPC broadcast, and in NATS.
#pragma once

#include <set>
#include <string>

#include "loadtest/bench/bench.h"

namespace umwelt::load {

struct CrowdSize {
  int room_size = 0;
  int rooms = 0;
};

inline constexpr int kCrowdFlushMs = 100;

// `servers` are among "umwelt", "varied", "bare" and "nats". The second is Umwelt with listeners
// that differ.
void BenchCrowd(const BenchOptions& options, CrowdSize size, const std::set<std::string>& servers,
                Sheet& sheet);

}  // namespace umwelt::load

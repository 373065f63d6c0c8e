// The versions of cluster.proto that this release speaks.
#pragma once

#include <cstdint>

#include <absl/status/status.h>
#include <fmt/format.h>

#include "umwelt/v1/cluster.pb.h"

namespace umwelt::peer {

// A release that changes what a message means raises the newest version. If it raises the oldest
// too, upgrading to it needs a full stop, and the changelog says so.
inline constexpr uint32_t kOldestProtocol = 2;
inline constexpr uint32_t kNewestProtocol = 2;

inline absl::Status CheckProtocol(const v1::PeerGreeting& ours, const v1::PeerGreeting& theirs) {
  if (theirs.oldest_protocol() <= ours.newest_protocol() &&
      ours.oldest_protocol() <= theirs.newest_protocol()) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(fmt::format(
      "node \"{}\" speaks peer protocol {} to {}, and node \"{}\" speaks {} to {}; stop every "
      "node of the older release first",
      ours.name(), ours.oldest_protocol(), ours.newest_protocol(), theirs.name(),
      theirs.oldest_protocol(), theirs.newest_protocol()));
}

}  // namespace umwelt::peer

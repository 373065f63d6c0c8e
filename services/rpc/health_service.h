// gRPC's standard health check.
#pragma once

#include <functional>
#include <string>

#include "services/rpc/service.h"

namespace umwelt {

// The library's own uses the callback API, whose threads compete with the poller for every socket
// in the process, and make each frame dearer. This one has Check and no Watch, which the standard
// allows.
class HealthService final : public Service {
 public:
  // It answers for `service`, and for the server as a whole.
  HealthService(const Service& service, const std::function<bool()>& serving);
};

}  // namespace umwelt

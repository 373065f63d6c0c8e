// gRPC's standard health check.
#pragma once

#include <atomic>
#include <string>

#include "services/gateway/service.h"

namespace umwelt {

// The library's own uses the callback API, whose threads compete with the poller for every socket
// in the process, and make each frame dearer. This one has Check and no Watch, which the standard
// allows.
class HealthService final : public Service {
 public:
  // It answers for `service`, and for the server as a whole.
  explicit HealthService(const std::string& service);

  void SetServing(bool serving) { serving_ = serving; }

 private:
  std::atomic<bool> serving_ = true;
};

}  // namespace umwelt

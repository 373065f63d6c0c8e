// What a load balancer believes of one node.
#pragma once

#include <functional>
#include <string>
#include <thread>

namespace umwelt::load {

// Polls /readyz as HAProxy does, with the times and counts that it reads from deploy/haproxy.cfg.
class HealthCheck {
 public:
  // `changed` is called on the check's own thread, with each new verdict. The node starts out down.
  HealthCheck(std::string http_address, std::function<void(bool up)> changed);

 private:
  std::jthread thread_;
};

}  // namespace umwelt::load

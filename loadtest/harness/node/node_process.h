// `umwelt serve` as a child process, on free loopback ports.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include "loadtest/harness/process.h"
#include "umwelt/v1/admin.pb.h"
#include "umwelt/v1/report.pb.h"

namespace umwelt::load {

// Both the admin token and the cluster secret.
inline constexpr const char* kLoopbackSecret = "only-for-nodes-on-loopback";
inline const std::string kAdminTokenVariable = std::string("UMWELT_ADMIN_TOKEN=") + kLoopbackSecret;

class NodeProcess : public Process {
 public:
  // `extra` has any further flags and variables. Returns once the node has printed its ports.
  NodeProcess(const std::filesystem::path& world, Invocation extra);

  const v1::ServeReport ports;
};

struct HttpReply {
  // 0 if there is no answer.
  int status = 0;
  std::string body;
};

HttpReply HttpGet(const std::string& address, const std::string& path,
                  std::chrono::milliseconds timeout = std::chrono::seconds(5));

// Reads a series from the body of /metrics. Throws if it is missing.
double MetricIn(const std::string& metrics, const std::string& series);

// Whether there are this many nodes, all ready, and the shards are spread over them.
bool ShardsAreSpread(const v1::StatusResponse& status, int nodes);

}  // namespace umwelt::load

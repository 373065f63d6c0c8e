// A whole node, from its store to its ports.
#pragma once

#include <functional>
#include <string>

#include <absl/status/status.h>

#include "actors/actor_runtime.h"
#include "services/cli/serve/live_folder.h"
#include "services/cluster/mesh/options.h"
#include "services/gateway/config/options.h"
#include "umwelt/v1/report.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::cli {

struct ServerOptions {
  WorldSource source;
  std::string store;
  GatewayOptions gateway;
  // A lone node uses only the name, and leaves the port unbound.
  peer::Options peer;
  Address http_listen = {"127.0.0.1", 7703};
  RuntimeOptions runtime;
  // Empty for none.
  std::string dialog_trace;
};

// Serves until SIGTERM, SIGINT or SIGHUP, then stops cleanly. Call it before any thread is started.
absl::Status RunServer(v1::World world, ServerOptions options,
                       const std::function<void(const v1::ServeReport&)>& ready);

}  // namespace umwelt::cli

// Real `umwelt serve` processes on loopback, with a durable store of their own.
#pragma once

#include <filesystem>
#include <list>
#include <optional>

#include "loadtest/bench/benchmarks.h"
#include "loadtest/bench/server_monitor.h"
#include "loadtest/bots/bot_admin.h"
#include "loadtest/harness/files.h"
#include "loadtest/harness/node/node_process.h"
#include "loadtest/harness/node/require.h"
#include "loadtest/harness/postgres/private_postgres.h"

namespace umwelt::load {

class Nodes {
 public:
  // One node has SQLite, and more have PostgreSQL. Returns once they share all the shards.
  Nodes(const BenchOptions& options, const std::filesystem::path& world, int count = 1,
        const Words& variables = {});
  // Prints the nodes' warnings.
  ~Nodes();

  LoadTarget target() const;
  ServerMonitor Monitor(bool with_metrics = true) const;

 private:
  TempDir folder_;
  std::optional<PrivatePostgres> postgres_;
  std::list<NodeProcess> processes_;
};

// A world that `umwelt generate` has written, in a temporary folder.
class GeneratedWorld {
 public:
  GeneratedWorld(const BenchOptions& options, int places, int creatures);
  GeneratedWorld(const BenchOptions& options, FieldSize field);

  std::filesystem::path path() const { return folder_ / "world"; }

 private:
  TempDir folder_;
};

// Runs another subcommand to its end.
void RunUmwelt(const BenchOptions& options, const Words& arguments);

}  // namespace umwelt::load

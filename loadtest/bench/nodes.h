// Real `umwelt serve` processes on loopback, with a durable store of their own.
#pragma once

#include <filesystem>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "loadtest/bench/bench.h"
#include "loadtest/harness/files.h"
#include "loadtest/harness/postgres/private_postgres.h"
#include "loadtest/harness/process.h"
#include "loadtest/swarm/bot_admin.h"
#include "umwelt/v1/report.pb.h"

namespace umwelt::load {

class Nodes {
 public:
  // One node has SQLite, and more have PostgreSQL. Returns once they share all the shards.
  Nodes(const BenchOptions& options, const std::filesystem::path& world, int count = 1,
        const Words& variables = {});
  // Passes on what they have warned of.
  ~Nodes();

  Target target() const;
  std::vector<pid_t> pids() const;
  std::vector<std::string> http_addresses() const;

 private:
  bool Ready() const;

  TempDir folder_;
  std::optional<PrivatePostgres> postgres_;
  std::list<Process> processes_;
  std::vector<v1::ServeReport> ports_;
};

// A world that `umwelt generate` has written, for as long as this lasts.
class GeneratedWorld {
 public:
  GeneratedWorld(const BenchOptions& options, int places, int creatures);

  std::filesystem::path path() const { return folder_ / "world"; }

 private:
  TempDir folder_;
};

// Runs another subcommand to its end.
void RunUmwelt(const BenchOptions& options, const Words& arguments);

}  // namespace umwelt::load

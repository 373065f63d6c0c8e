#include "loadtest/harness/node/node_process.h"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <utility>

#include <httplib.h>

#include "loadtest/harness/node/require.h"

namespace umwelt::load {
namespace {

Invocation ServeOnLoopback(const std::filesystem::path& world, Invocation serve) {
  serve.arguments.insert(
      serve.arguments.begin(),
      {"serve", world, "--json", "--listen=127.0.0.1:0", "--admin-listen=127.0.0.1:0",
       "--peer-listen=127.0.0.1:0", "--http-listen=127.0.0.1:0"});
  serve.variables.push_back(kAdminTokenVariable);
  serve.variables.push_back(std::string("UMWELT_CLUSTER_SECRET=") + kLoopbackSecret);
  return serve;
}

}  // namespace

NodeProcess::NodeProcess(const std::filesystem::path& world, Invocation extra)
    : Process(ServeOnLoopback(world, std::move(extra))),
      ports(FromJson<v1::ServeReport>(FirstLine())) {}

HttpReply HttpGet(const std::string& address, const std::string& path,
                  std::chrono::milliseconds timeout) {
  httplib::Client client("http://" + address);
  client.set_read_timeout(timeout);
  const httplib::Result result = client.Get(path, {{"Accept-Encoding", "identity"}});
  return result ? HttpReply{result->status, result->body} : HttpReply{};
}

double MetricIn(const std::string& metrics, const std::string& series) {
  const std::string start = '\n' + series + ' ';
  const size_t found = metrics.find(start);
  Require(found != std::string::npos, "a node does not report " + series);
  return std::strtod(&metrics[found + start.size()], nullptr);
}

bool ShardsAreSpread(const v1::StatusResponse& status, int nodes) {
  std::set<std::string> owners;
  for (const v1::ShardStatus& shard : status.shards()) owners.insert(shard.node());
  return status.nodes_size() == nodes &&
         std::ranges::all_of(status.nodes(), &v1::NodeStatus::ready) && !owners.contains("") &&
         std::ssize(owners) == std::min(nodes, status.shards_size());
}

}  // namespace umwelt::load

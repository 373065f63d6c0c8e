// Real nodes on a real PostgreSQL.
#pragma once

#include <deque>
#include <map>
#include <string>

#include <gmock/gmock.h>

#include "loadtest/harness/postgres/private_postgres.h"
#include "tests/e2e/client.h"

namespace umwelt {

// Three shards of one Place each, in a ring to the east. The hall and the yard have a door between
// them, and the hall and the mill a telephone line.
class ClusterTest : public testing::Test {
 protected:
  static constexpr const char* kSecret = "sixteen-or-more-characters";

  void SetUp() override {
    if (!PrivatePostgres::Installed()) GTEST_SKIP() << "PostgreSQL is not installed";
    url = PrivatePostgres::Shared().NewDatabase();
    world.Put("world.yaml", R"(
format: 1
name: Ring
playable: [{kind: human, start: hall}]
kinds:
  ruby: {is: item}
  telephone: {relays: {sound: electric, electric: sound}}
  wire: {relays: {electric: 1}}
doors: {gate: {noun: gate, state: open}}
region: hall
places:
  hall:
    size: [1, 1]
    exits: {east: {to: yard, door: gate}}
    population: [ruby, telephone, {kind: wire, channel: line}]
)");
    world.Put("yard.yaml",
              "places: {yard: {size: [1, 1], exits: {west: {to: hall, door: gate}, east: mill}}}");
    world.Put("mill.yaml", R"(
places:
  mill: {size: [1, 1], exits: {east: hall}, population: [telephone, {kind: wire, channel: line}]}
)");
  }

  Invocation Serving(const Server& server, const std::string& name, Words flags = {}) const {
    flags.insert(flags.end(), {"--store", url, "--node-name", name, "--flush-ms=1"});
    Invocation invocation = server.Serve(flags);
    invocation.variables.push_back(std::string("UMWELT_CLUSTER_SECRET=") + kSecret);
    invocation.variables.emplace_back("UMWELT_ADMIN_TOKEN=the-admin-token");
    return invocation;
  }

  Server& Add(const std::string& name, const Words& flags = {}) {
    Server& server = nodes.emplace_back(world.path());
    server.Start(Serving(server, name, flags));
    return server;
  }

  // Nodes "hall", "yard" and "mill", each with the shard of its name.
  void AddThree() {
    for (const char* name : {"hall", "yard", "mill"}) Add(name);
    for (const char* name : {"hall", "yard", "mill"}) Move(name, name);
  }

  void Move(const std::string& shard, const std::string& node) {
    ProcessResult moved;
    // The node may have yet to be linked to the one that is asked.
    ASSERT_TRUE(Eventually([&] {
      moved = nodes.front().Admin({"move", shard, node});
      return moved.err.find("cannot be reached") == std::string::npos;
    }));
    ASSERT_EQ(moved.status, 0) << moved.err;
  }

  static v1::StatusResponse StatusAt(const Server& server) {
    return FromJson<v1::StatusResponse>(server.Admin({"status", "--json"}).out);
  }

  // The node of each shard.
  static std::map<std::string, std::string> PlacementAt(const Server& server) {
    std::map<std::string, std::string> placement;
    const v1::StatusResponse status = StatusAt(server);
    for (const v1::ShardStatus& shard : status.shards()) placement[shard.name()] = shard.node();
    return placement;
  }

  static std::string TokenIn(const Server& server, const std::string& name,
                             const std::string& place) {
    const std::string line = server.Admin({"token", name, "--place", place}).out;
    return line.substr(0, line.find('\n'));
  }

  TempDir world;
  std::string url;
  std::deque<Server> nodes;
};

}  // namespace umwelt

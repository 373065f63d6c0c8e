// pg_restore adds the keys after the rows, and no node may write in between.
#include <filesystem>
#include <string>
#include <vector>

#include "services/store/postgres/connection.h"
#include "services/store/postgres/schema.h"
#include "tests/e2e/cluster/cluster.h"

namespace umwelt {
namespace {

using testing::HasSubstr;

class HalfRestored : public ClusterTest {
 protected:
  static std::string RunTool(const std::string& program, const Words& arguments) {
    const ProcessResult ending = Process({.arguments = arguments, .program = program}).Wait();
    EXPECT_EQ(ending.status, 0) << ending.err;
    return ending.out;
  }

  void Dump() const { RunTool("pg_dump", {"--format=custom", "--file", dump, url}); }

  void Restore(const std::string& items) const {
    RunTool("pg_restore", {"--use-list", safe.Put("items", items), "--dbname", url, dump});
  }

  // Into a new database of the same name. Returns the items that are left, from `item` on.
  std::string RestoreUpTo(const std::string& item) const {
    const std::string name = url.substr(url.rfind('/') + 1);
    pg::Connection server(url.substr(0, url.rfind('/')) + "/postgres", pg::kLongTimeout);
    server.Script("DROP DATABASE " + name + " WITH (FORCE)");
    server.Script("CREATE DATABASE " + name);
    const std::string items = RunTool("pg_restore", {"--list", dump});
    const size_t cut = items.rfind('\n', items.find(item)) + 1;
    Restore(items.substr(0, cut));
    return items.substr(cut);
  }

  TempDir safe;
  const std::filesystem::path dump = safe / "world.dump";
};

TEST_F(HalfRestored, ARunningNodeWaitsAndAStartingOneIsRefused) {
  Server& node = Add("a");
  const std::string ann = TokenIn(node, "Ann", "hall");
  Dump();
  TokenIn(node, "Bob", "hall");
  const std::string rest = RestoreUpTo("cluster_shards_pkey");
  ASSERT_TRUE(Eventually([&] {
    return node.Get("/readyz").body.find("half restored") != std::string::npos;
  })) << node.process().Log();

  const Server other(world.path());
  const ProcessResult refused = Process(Serving(other, "b")).Wait();
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("half restored"));

  Restore(rest);
  ASSERT_TRUE(Eventually([&] { return node.Get("/readyz").status == 200; }));
  EXPECT_EQ(Client(node, ann).Do("take ruby"), v1::OUTCOME_OK);
  EXPECT_EQ(Umwelt({"audit", "--store", url}).status, 0);
}

TEST_F(HalfRestored, EveryKeyOfTheSchemaIsMissed) {
  ASSERT_EQ(Add("a").Stop().status, 0);
  pg::Connection db(url, pg::kLongTimeout);
  std::vector<std::string> drops;
  for (pg::Rows keys = db.Query(
           "SELECT format('ALTER TABLE %s DROP CONSTRAINT %I CASCADE', conrelid::regclass, conname)"
           " FROM pg_constraint"
           " WHERE connamespace = 'public'::regnamespace AND contype IN ('p', 'u', 'f')");
       keys.Next();) {
    drops.emplace_back(keys.Bytes(0));
  }
  ASSERT_FALSE(drops.empty());
  for (const std::string& drop : drops) {
    const absl::Status status = db.Transact(pg::Connection::Kind::kWrite, [&] {
      db.Script(drop);
      pg::RequireFullyRestored(db);
      return absl::OkStatus();
    });
    EXPECT_THAT(status.ToString(), HasSubstr("half restored")) << drop;
  }
  EXPECT_NO_THROW(pg::RequireFullyRestored(db));
}

}  // namespace
}  // namespace umwelt

#include "services/store/copy.h"

#include <filesystem>
#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "loadtest/harness/files.h"
#include "services/store/postgres/connection.h"
#include "tests/services/store/fixtures.h"

namespace umwelt {
namespace {

using absl::StatusCode;

// Every column of every table that the file has, so that none can be added and left out of a copy.
// `last_commit` is about a run of a node, and not about the world.
std::map<std::string, std::string> Dump(const std::string& file) {
  sqlite::Connection db(file, SQLITE_OPEN_READWRITE, file);
  std::map<std::string, std::string> queries;
  for (auto column = db.Query("SELECT t.name, c.name FROM sqlite_master t, "
                              "pragma_table_info(t.name) c WHERE t.type = 'table'");
       column.Next();) {
    queries[fmt::format("{}.{}", column.Bytes(0), column.Bytes(1))] =
        fmt::format("SELECT group_concat(quote({})) FROM {}", column.Bytes(1), column.Bytes(0));
  }
  std::map<std::string, std::string> dump;
  for (const auto& [column, query] : queries) {
    auto values = db.Query(query.c_str());
    if (values.Next() && !column.starts_with("sqlite_") && !column.starts_with("last_commit.")) {
      dump[column] = values.Bytes(0);
    }
  }
  return dump;
}

class CopyTest : public testing::Test {
 protected:
  CopyTest() {
    const Served served(file);
    Store& store = *served.store;
    std::vector<v1::Row> rows = {PlaceRow("inn")};
    for (uint64_t id = 100; id < 2200; ++id) rows.push_back(RowOf(id, "loaf", kInn));
    served.Put(rows);
    const Account ann = Must(store.CreateAccount("Émile", "hash", NewbornRow()));
    const Account bob = Must(store.CreateAccount("Bob", "", NewbornRow()));
    v1::Letter letter;
    letter.mutable_to()->set_id(Raw(kInn));
    v1::World world = Hamlet();
    world.set_name("Renamed");
    for (const absl::Status& status :
         {store.QueueOnce(letter, "order", 7, TimeOf(0)).status(),
          store.DeleteCharacter(bob.character),
          store.Link(ann, {"key", "issuer", "subject", TimeOf(1)}),
          store.AddAdminToken({"shop", "hash", {"Send"}, TimeOf(1), TimeOf(2)}),
          store.SetBan(ann.id, {Time::max(), "spam"}),
          store.AddToken(std::string("\0\xff", 2), ann, TimeOf(0), TimeOf(9)),
          store.Publish(world).status()}) {
      EXPECT_THAT(status, IsOk());
    }
  }

  TempDir folder;
  std::string file = folder / "w.db";
  std::string back = folder / "back.db";
  std::string url = NewDatabase();
};

TEST_F(CopyTest, AWorldGoesToPostgresAndBackUnchanged) {
  const v1::CopyReport report = Must(CopyStore(file, url));
  EXPECT_EQ(report.ShortDebugString(), "world: \"Renamed\" revision: 2 entities: 2101 accounts: 1");
  const std::string second = NewDatabase();
  ASSERT_THAT(CopyStore(url, second), IsOk());
  ASSERT_THAT(CopyStore(second, back), IsOk());
  const auto original = Dump(file);
  for (const auto& [column, values] : original) EXPECT_FALSE(values.empty()) << column;
  EXPECT_TRUE(Dump(back) == original);

  const auto store = Must(OpenStore(url, Access::kServe));
  EXPECT_EQ(Must(store->LoadShard(kVillage)).fence.epoch, 2);
  EXPECT_EQ(Must(store->CreateAccount("Cy", "", NewbornRow())).character, CharacterId(3));
}

TEST_F(CopyTest, RefusesASourceInUseAndADestinationThatIsNotEmpty) {
  {
    const auto server = Must(OpenStore(file, Access::kServe));
    EXPECT_THAT(CopyStore(file, url), Fails(StatusCode::kFailedPrecondition, "another server"));
  }
  EXPECT_THAT(CopyStore(url, back), Fails(StatusCode::kFailedPrecondition, "is empty"));
  ASSERT_THAT(CopyStore(file, url), IsOk());
  EXPECT_THAT(CopyStore(file, url), Fails(StatusCode::kFailedPrecondition, "already holds"));
  EXPECT_THAT(CopyStore(url, file), Fails(StatusCode::kAlreadyExists, "never replaces"));
  const auto node = Must(OpenStore(url, Access::kServe));
  EXPECT_THAT(CopyStore(url, back), Fails(StatusCode::kFailedPrecondition, "in use"));
  EXPECT_FALSE(std::filesystem::exists(back));
}

TEST_F(CopyTest, AFailureNearTheEndLeavesNothing) {
  Tamper(file, "UPDATE bans SET reason = x'ff'");
  EXPECT_THAT(CopyStore(file, url), Fails(StatusCode::kInvalidArgument, "UTF8"));
  EXPECT_EQ(
      pg::Connection(url).Number("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), 0);
}

}  // namespace
}  // namespace umwelt

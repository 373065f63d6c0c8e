// What operators and accidents do to the store of a lone node.
#include <filesystem>
#include <optional>
#include <string>

#include <gmock/gmock.h>

#include "tests/e2e/client.h"

namespace umwelt {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Words FilesNamed(const fs::path& folder, const std::string& part) {
  Words files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().find(part) != std::string::npos) {
      files.push_back(entry.path());
    }
  }
  return files;
}

// Ann is in the older copy, and Bob is not.
class StoreFaults : public testing::Test {
 protected:
  void SetUp() override {
    server.Start();
    ann = server.Token("Ann");
    ASSERT_EQ(server.Admin({"backup", older}).status, 0);
    bob.emplace(server, server.Token("Bob"));
    ASSERT_EQ(bob->Do("take opal"), v1::OUTCOME_OK);
  }

  void AwaitReload() {
    ASSERT_TRUE(Eventually([&] {
      return server.Metric("umwelt_store_rollbacks_total") == 1 &&
             server.Get("/readyz").status == 200;
    })) << server.process().Log();
  }

  void DeleteStore() const {
    for (const std::string& file : FilesNamed(server.dir().path(), "world.db")) fs::remove(file);
  }

  Server server;
  const fs::path older = server.dir() / "older.db";
  std::string ann;
  std::optional<Client> bob;
};

TEST_F(StoreFaults, AnOlderCopyIsLoadedInThePlaceOfMemory) {
  const double places = server.Metric("umwelt_places");
  fs::copy_file(older, server.store(), fs::copy_options::overwrite_existing);
  EXPECT_EQ(bob->Do("take ruby"), v1::OUTCOME_UNSPECIFIED);
  EXPECT_EQ(bob->closed, v1::CLOSE_REASON_UNAVAILABLE);
  AwaitReload();
  EXPECT_EQ(server.Metric("umwelt_world_revision"), 1);
  EXPECT_EQ(server.Metric("umwelt_places"), places);
  EXPECT_EQ(server.Metric("umwelt_players"), 0);
  EXPECT_EQ(server.Play("Cat", "take ruby\n").status, 0);
  EXPECT_EQ(Client(server, ann).Do("take opal"), v1::OUTCOME_OK);
  const ProcessResult stopped = server.Stop();
  EXPECT_EQ(stopped.status, 0);
  EXPECT_THAT(stopped.err, HasSubstr("level=error event=\"store went back\""));
  EXPECT_THAT(server.Audit().problems(), IsEmpty());
}

TEST_F(StoreFaults, AStopWritesNothingOverAnOlderCopy) {
  server.process().Signal(SIGSTOP);
  fs::rename(older, server.store());
  server.process().Signal(SIGTERM);
  const ProcessResult stopped = server.Stop(SIGCONT);
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.err, HasSubstr("store went back"));
  EXPECT_THAT(server.Audit().problems(), IsEmpty());
  server.Start();
  EXPECT_EQ(server.Play("Bob", "take opal\n").status, 0);
}

TEST_F(StoreFaults, DeletedFilesPauseTheWorldUntilItsBackupIsPutThere) {
  DeleteStore();
  const uint64_t taking = bob->Send("take ruby");
  ASSERT_TRUE(bob->ReadUntil([&] { return bob->paused; }));
  EXPECT_FALSE(bob->results.contains(taking));
  const Page readiness = server.Get("/readyz");
  EXPECT_EQ(readiness.status, 503);
  EXPECT_THAT(readiness.body, AllOf(HasSubstr("has been deleted"), HasSubstr("admin backup")));

  ASSERT_EQ(server.Admin({"backup", server.store()}).status, 0);
  ASSERT_TRUE(Eventually([&] {
    return server.process().Log().find("store replaced") != std::string::npos &&
           server.Get("/readyz").status == 200;
  })) << server.process().Log();
  EXPECT_EQ(server.Metric("umwelt_store_rollbacks_total"), 0);
  EXPECT_EQ(Client(server, server.Token("Bob")).Do("drop opal"), v1::OUTCOME_OK);
  EXPECT_EQ(server.Stop().status, 0);
}

TEST_F(StoreFaults, AStopWithDeletedFilesFailsAndSavesTheWorld) {
  DeleteStore();
  const ProcessResult stopped = server.Stop();
  EXPECT_EQ(stopped.status, 1);
  const Words saved = FilesNamed(server.dir().path(), "world.db");
  ASSERT_THAT(saved, ElementsAre(HasSubstr("world.db.saved-")));
  EXPECT_THAT(stopped.err, AllOf(HasSubstr("has been deleted"), HasSubstr(saved[0])));
  server.Start(server.Serve({"--store", saved[0]}));
  EXPECT_EQ(Client(server, server.Token("Bob")).Do("drop opal"), v1::OUTCOME_OK);
}

TEST(AbandonedBackups, ANodeClearsThoseOfAKilledOneFromItsTemporaryFolder) {
  const TempDir temporary;
  for (const char* file : {"umwelt-backup-a1b2c3/store.partial-umwelt-d4e5f6",
                           "umwelt-backup-g7h8i9/store", "umwelt-backup-monday/world.db"}) {
    fs::permissions(temporary.Put(file, "x").parent_path(), fs::perms::owner_all);
  }
  Server server;
  Invocation serve = server.Serve();
  serve.variables.push_back("TMPDIR=" + temporary.path().string());
  server.Start(serve);
  EXPECT_THAT(FilesNamed(temporary.path(), "umwelt"), ElementsAre(HasSubstr("monday")));
}

TEST_F(StoreFaults, RepairLeavesASoundStoreAloneAndRefusesOneInUse) {
  EXPECT_THAT(Umwelt({"repair", "--store", server.store()}).err, HasSubstr("another server"));
  const ProcessResult repaired = Umwelt({"repair", "--store", older, "--json"});
  EXPECT_EQ(repaired.status, 0);
  EXPECT_EQ(repaired.out, "{\"changes\":[],\"problems\":[]}\n");
}

}  // namespace
}  // namespace umwelt

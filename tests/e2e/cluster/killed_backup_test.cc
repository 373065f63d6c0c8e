// What a backup or a copy leaves when it is killed is cleared away.
#include <filesystem>

#include "services/store/postgres/connection.h"
#include "tests/e2e/cluster/cluster.h"

namespace umwelt {
namespace {

// A lock on the last table that is copied holds each backup halfway.
class KilledBackup : public ClusterTest {
 protected:
  void Start(Server& node) {
    Invocation serve = Serving(node, "a");
    serve.variables.push_back("TMPDIR=" + temporary.path().string());
    node.Start(serve);
  }

  Invocation BackUp(const Server& node, const std::string& name) const {
    return {{"admin", "--server", node.ports().admin_listen(), "backup", safe / name},
            {"UMWELT_ADMIN_TOKEN=the-admin-token"}};
  }

  static Words FilesIn(const TempDir& folder) {
    Words names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
      names.push_back(entry.path().filename());
    }
    return names;
  }

  TempDir temporary;
  TempDir safe;
};

TEST_F(KilledBackup, TheNextClearsItAndSparesOneThatIsRunning) {
  using testing::StartsWith;
  using testing::UnorderedElementsAre;
  Server& node = nodes.emplace_back(world.path());
  Start(node);
  ASSERT_EQ(Process(BackUp(node, "sunday")).Wait().status, 0);
  safe.Put("notes.partial-backup", "a file of the user's");
  pg::Connection holder(url, pg::kLongTimeout);
  holder.Script("BEGIN; LOCK TABLE bans");

  Process killed(BackUp(node, "monday"));
  Process running(BackUp(node, "tuesday"));
  ASSERT_TRUE(Eventually([&] { return FilesIn(temporary).size() == 2; }));
  killed.Signal(SIGKILL);
  killed.Wait();
  EXPECT_THAT(FilesIn(safe), testing::Contains(StartsWith("monday.partial")));
  ASSERT_EQ(Umwelt({"copy", safe / "sunday", safe / "copy"}).status, 0);
  EXPECT_THAT(FilesIn(safe), UnorderedElementsAre("sunday", "copy", "notes.partial-backup",
                                                  StartsWith("tuesday.partial")));

  node.Stop(SIGKILL);
  EXPECT_EQ(running.Wait().status, 1);
  holder.Script("ROLLBACK");
  EXPECT_EQ(FilesIn(temporary).size(), 2);
  Start(node);
  EXPECT_THAT(FilesIn(temporary), testing::IsEmpty());
  EXPECT_THAT(FilesIn(safe), UnorderedElementsAre("sunday", "copy", "notes.partial-backup"));
}

}  // namespace
}  // namespace umwelt

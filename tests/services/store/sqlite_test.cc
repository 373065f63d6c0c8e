// What is specific to SQLite: files, locks, crashes and disks.
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <map>

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "loadtest/harness/files.h"
#include "services/store/core/revision.h"
#include "services/store/open.h"
#include "tests/services/store/fixtures.h"

namespace umwelt {
namespace {

namespace fs = std::filesystem;
using absl::StatusCode;
using testing::ElementsAre;
using testing::IsEmpty;

class SqliteStoreTest : public testing::Test {
 protected:
  // Every file's bytes, but for SQLite's index of the log, which is only a cache.
  std::map<std::string, size_t> Files() const {
    std::map<std::string, size_t> files;
    for (const auto& entry : fs::directory_iterator(folder.path())) {
      const std::string name = entry.path().filename();
      files[name] = name.ends_with("-shm") ? 0 : std::hash<std::string>()(ReadWholeFile(entry));
    }
    return files;
  }

  void ExpectRefused(StatusCode code, const std::string& words) const {
    const auto before = Files();
    EXPECT_THAT(OpenStore(file, Access::kServe), Fails(code, words));
    EXPECT_THAT(OpenStore(file, Access::kRead), Fails(code, words));
    EXPECT_EQ(Files(), before);
  }

  void MakeStore() const { Served(file).Put({RowOf(10, "loaf", kInn)}); }

  TempDir folder;
  std::string file = folder / "our world%3F é.db";
};

TEST_F(SqliteStoreTest, CreatesAPrivateFileThatLasts) {
  MakeStore();
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(Files().size(), 1);
  const Served again(file);
  EXPECT_EQ(again.village.epoch, 2);
  EXPECT_THAT(Ids(AllRows(*again.store)), ElementsAre(10));
}

TEST_F(SqliteStoreTest, WhatIsNoPathIsRefusedWithoutItsPassword) {
  for (const char* url :
       {"mysql://ann:hunter2@db/w", "postgresql:/ann:hunter2@db/w", "host=db password=hunter2"}) {
    const auto store = OpenStore(url, Access::kServe);
    EXPECT_THAT(store, Fails(StatusCode::kInvalidArgument, "begins with postgresql://"));
    EXPECT_THAT(store.status().ToString(), testing::Not(testing::HasSubstr("hunter2")));
  }
}

TEST_F(SqliteStoreTest, ASecondServerIsKeptOutUnderAnyName) {
  {
    const Served first(file);
    fs::create_symlink(file, folder / "soft");
    fs::create_hard_link(file, folder / "hard");
    for (const fs::path& name : {fs::path(file), folder / "soft", folder / "hard"}) {
      EXPECT_THAT(OpenStore(name, Access::kServe),
                  Fails(StatusCode::kFailedPrecondition, "locked"));
    }
    first.Put({RowOf(10, "loaf", kInn)});
  }
  EXPECT_THAT(Ids(AllRows(*Served(folder / "soft").store)), ElementsAre(10));
}

TEST_F(SqliteStoreTest, HonoursTheLockOfAnotherProcess) {
  MakeStore();
  const int other = open(file.c_str(), O_RDONLY);
  ASSERT_EQ(flock(other, LOCK_EX | LOCK_NB), 0);
  EXPECT_THAT(OpenStore(file, Access::kServe), Fails(StatusCode::kFailedPrecondition, "locked"));
  close(other);
  EXPECT_THAT(OpenStore(file, Access::kServe), IsOk());
}

TEST_F(SqliteStoreTest, RefusesWhatIsNotADatabase) {
  for (const size_t bytes : {1, 100, 10'000}) {
    folder.Put(file, std::string(bytes, 'x'));
    ExpectRefused(StatusCode::kFailedPrecondition, "is not a database");
  }
}

TEST_F(SqliteStoreTest, RefusesAnotherProgramsDatabase) {
  Tamper(file, "CREATE TABLE recipes (name)");
  ExpectRefused(StatusCode::kFailedPrecondition, "another program's database");
}

TEST_F(SqliteStoreTest, RefusesANewerSchema) {
  MakeStore();
  Tamper(file, "PRAGMA user_version = 99");
  ExpectRefused(StatusCode::kFailedPrecondition, "schema version 99");
}

TEST_F(SqliteStoreTest, RefusesASchemaFromBeforeTheFirstRelease) {
  MakeStore();
  Tamper(file, "PRAGMA user_version = 1");
  ExpectRefused(StatusCode::kFailedPrecondition, "schema version 1; serve it once with release");
}

TEST_F(SqliteStoreTest, AReleasedStoreOpensAndHasTheSchemaOfANewOne) {
  const auto schema_of = [](const std::string& path) {
    Must(OpenStore(path, Access::kServe));
    sqlite::Connection db(path, SQLITE_OPEN_READWRITE, path);
    std::vector<std::string> schema = {std::to_string(db.Number("PRAGMA user_version"))};
    for (auto row = db.Query("SELECT name || sql FROM sqlite_master ORDER BY name"); row.Next();) {
      schema.emplace_back(row.Bytes(0));
    }
    return schema;
  };
  const std::string released = ReadWholeFile(SourcePath("tests/e2e/released/5583036/world.sqlite"));
  EXPECT_EQ(schema_of(folder.Put("released.db", released)), schema_of(file));
}

TEST_F(SqliteStoreTest, AFailureToOpenGivesTheSystemsReason) {
  const absl::Status status = sql::CatchAsStatus(
      [&] { const sqlite::Connection db(folder / "no" / "w.db", SQLITE_OPEN_READWRITE, "w.db"); });
  EXPECT_THAT(status, Fails(StatusCode::kUnavailable, "cannot use w.db"));
  EXPECT_THAT(status, Fails(StatusCode::kUnavailable, "No such file"));
}

TEST_F(SqliteStoreTest, RefusesADamagedFile) {
  constexpr size_t kPage = 4096;
  MakeStore();
  std::string bytes = ReadWholeFile(file);
  folder.Put(file, bytes.substr(0, 3 * kPage));
  ExpectRefused(StatusCode::kDataLoss, "is damaged");
  folder.Put(file, bytes.replace(4 * kPage, kPage, kPage, 'x'));
  ExpectRefused(StatusCode::kDataLoss, "is damaged");
}

TEST_F(SqliteStoreTest, RefusesPathsThatCannotBeAStore) {
  EXPECT_THAT(OpenStore(folder.path(), Access::kServe),
              Fails(StatusCode::kFailedPrecondition, "is a folder"));
  EXPECT_THAT(OpenStore(folder / "no" / "w.db", Access::kServe),
              Fails(StatusCode::kNotFound, "there is no folder"));
  EXPECT_THAT(OpenStore(file, Access::kRead), Fails(StatusCode::kNotFound, "does not exist"));
  EXPECT_THAT(OpenStore("", Access::kServe), Fails(StatusCode::kInvalidArgument, "path"));
  EXPECT_THAT(Files(), IsEmpty());
}

TEST_F(SqliteStoreTest, AReadOnlyStoreCanBeReadButNotServed) {
  constexpr uid_t kNobody = 65534;
  MakeStore();
  fs::permissions(file, fs::perms{0444});
  fs::permissions(folder.path(), fs::perms{0555});
  const uid_t user = geteuid();
  const absl::Cleanup restore = [&] {
    EXPECT_EQ(seteuid(user), 0);
    fs::permissions(folder.path(), fs::perms::owner_all);
  };
  if (user == 0 && seteuid(kNobody) != 0) GTEST_SKIP() << "nothing is read-only to root";

  EXPECT_THAT(OpenStore(file, Access::kServe), Fails(StatusCode::kPermissionDenied, "read-only"));
  EXPECT_THAT(Ids(AllRows(*Must(OpenStore(file, Access::kRead)))), ElementsAre(10));
}

TEST_F(SqliteStoreTest, RefusesAWorldOfANewerFormat) {
  const Served served(file);
  Tamper(file, "UPDATE revisions SET world = x'0802'");
  EXPECT_THAT(served.store->NewestRevision(), Fails(StatusCode::kFailedPrecondition, "format 2"));
  EXPECT_THAT(served.store->Publish(Hamlet()), Fails(StatusCode::kFailedPrecondition, "format 2"));
}

TEST_F(SqliteStoreTest, RefusesAnEpochThatIdsHaveNoRoomFor) {
  const Served served(file);
  Tamper(file, fmt::format("UPDATE shards SET epoch = {}", (1 << kEpochBits) - 2));
  EXPECT_THAT(served.store->LoadShard(kVillage), IsOk());
  EXPECT_THAT(served.store->LoadShard(kVillage), Fails(StatusCode::kResourceExhausted, "shard 1"));
}

TEST_F(SqliteStoreTest, AnUndecodableRowIsNeverMadeLive) {
  Served served(file);
  served.Put({RowOf(10, "loaf", kInn), RowOf(11, "loaf", kInn, kVillage, v1::PRESENCE_ARRIVING)});
  Tamper(file, "UPDATE entities SET state = x'ff'");
  const LoadedShard loaded = Must(served.store->LoadShard(kVillage));
  EXPECT_THAT(loaded.rows, ElementsAre(testing::Property(&v1::Row::has_state, false)));
  served.village = loaded.fence;
  const WriteResult result =
      CommitOne(*served.store, {.fence = served.village, .claim = Claim{EntityId{11}, kInn}});
  EXPECT_THAT(result.status, IsOk());
  EXPECT_THAT(result.claimed, IsEmpty());

  served.Put({PlaceRow("inn")});
  Tamper(file, "UPDATE entities SET state = x'ff'");
  EXPECT_THAT(
      served.store->LoadShard(kVillage),
      Fails(StatusCode::kDataLoss, R"(Place "inn" cannot be decoded, which `umwelt repair`)"));
}

TEST_F(SqliteStoreTest, RevisionsThatWereStoredWithNoRecordAreKnownAsEarlier) {
  MakeStore();
  v1::World second = Hamlet();
  second.set_name("Second");
  sqlite::Connection(file, SQLITE_OPEN_READWRITE, file)
      .Run("REPLACE INTO revisions VALUES (1, ?), (2, ?)", sql::Blob{Hamlet().SerializeAsString()},
           sql::Blob{second.SerializeAsString()});
  const auto store = Must(OpenStore(file, Access::kServe));
  ASSERT_THAT(store->RecordWorldFolder({"host", "/srv/world"}, 2), IsOk());
  const Revision newest = Must(store->Publish(second));
  EXPECT_EQ(newest.number, 2);
  EXPECT_EQ(newest.record.folder(), "/srv/world");
  EXPECT_THAT(newest.record.earlier(), ElementsAre(HashOfWorld(Hamlet())));
}

TEST_F(SqliteStoreTest, AReaderChangesNothing) {
  MakeStore();
  const auto before = Files();
  EXPECT_FALSE(Must(OpenStore(file, Access::kRead))->LoadShard(kVillage).ok());
  EXPECT_EQ(Files(), before);
}

TEST_F(SqliteStoreTest, AReaderBesideAServerSeesOneSnapshot) {
  const Served served(file);
  served.Put({RowOf(10, "loaf", kInn)});
  const auto reader = Must(OpenStore(file, Access::kRead));
  const absl::Status status = reader->InReadTransaction([&] {
    EXPECT_THAT(Ids(AllRows(*reader)), ElementsAre(10));
    Must(served.store->CreateAccount("Ann", "", NewbornRow()));
    EXPECT_THAT(Must(reader->Characters()), IsEmpty());
  });
  EXPECT_THAT(status, IsOk());
  EXPECT_THAT(Ids(AllRows(*reader)), ElementsAre(1, 10));
}

TEST_F(SqliteStoreTest, WhatWasCommittedSurvivesAKill) {
  const auto die = [&] {
    const Served served(file);
    served.Put({RowOf(10, "loaf", kInn)});
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(die(), testing::KilledBySignal(SIGKILL), "");
  const auto before = Files();
  ASSERT_TRUE(fs::exists(file + "-wal"));
  EXPECT_THAT(Ids(AllRows(*Must(OpenStore(file, Access::kRead)))), ElementsAre(10));
  EXPECT_EQ(Files(), before);
  EXPECT_THAT(Ids(AllRows(*Served(file).store)), ElementsAre(10));
}

TEST_F(SqliteStoreTest, ABarrierWritesNothing) {
  const Served served(file);
  const uintmax_t before = fs::file_size(file + "-wal");
  EXPECT_THAT(CommitOne(*served.store, {.fence = served.village}).status, IsOk());
  EXPECT_EQ(fs::file_size(file + "-wal"), before);
}

TEST_F(SqliteStoreTest, AFullDiskLeavesNoHalfMadeStore) {
  const auto open_with_room = [&](rlim_t bytes) {
    const FullDisk full(bytes);
    return OpenStore(file, Access::kServe).status();
  };
  for (const rlim_t bytes : {0, 5000, 33'000}) {
    EXPECT_THAT(open_with_room(bytes), Fails(StatusCode::kUnavailable, "full"));
    EXPECT_THAT(Files(), IsEmpty());
  }
}

TEST_F(SqliteStoreTest, AFullDiskFailsAWholeGroupAndLeavesNoHalfMadeBackup) {
  const Served served(file);
  served.Put({RowOf(10, "loaf", kInn)});
  const std::vector<Write> writes = {{.fence = served.village, .deletes = {EntityId{10}}},
                                     {.fence = served.village, .puts = {RowOf(11, "loaf", kInn)}}};
  absl::Status commit;
  absl::Status backup;
  {
    const FullDisk full(5000);
    commit = served.store->Commit(writes).status();
    backup = served.store->Backup(folder / "copy.db");
  }
  EXPECT_THAT(commit, Fails(StatusCode::kUnavailable, "full"));
  EXPECT_THAT(backup, Fails(StatusCode::kUnavailable, "copy.db"));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 3);
  EXPECT_THAT(Ids(AllRows(*served.store)), ElementsAre(10));
  EXPECT_THAT(served.store->Commit(writes), IsOk());
  EXPECT_THAT(Ids(AllRows(*served.store)), ElementsAre(11));
}

}  // namespace
}  // namespace umwelt

// What a SQLite store does when its files are changed while it is served.
#include <filesystem>

#include <gmock/gmock.h>

#include "loadtest/harness/files.h"
#include "loadtest/harness/process.h"
#include "services/store/audit.h"
#include "services/store/core/writer.h"
#include "tests/services/store/fixtures.h"

namespace umwelt {
namespace {

namespace fs = std::filesystem;
using absl::StatusCode;
using testing::ElementsAre;
using testing::IsEmpty;

// Loaf 101 is in the older copy. Loaf 102 and Bob came after it.
class SqliteFilesTest : public testing::Test {
 protected:
  SqliteFilesTest() {
    served.Put({RowOf(101, "loaf", kInn)});
    EXPECT_THAT(served.store->Backup(older), IsOk());
    for (const char* suffix : {"", "-wal", "-shm"}) CopyOver(file + suffix, raw + suffix);
    served.Put({RowOf(102, "loaf", kInn)});
    bob = Must(served.store->CreateAccount("Bob", "", NewbornRow())).character;
    served.village = Must(served.store->LoadShard(kVillage)).fence;
  }

  // By another process, since closing a file drops the locks that this one has on it.
  static void CopyOver(const std::string& from, const std::string& to) {
    ASSERT_EQ(Process({.arguments = {from, to}, .program = "cp"}).Wait().status, 0);
  }

  void RemoveFiles() const {
    for (const char* suffix : {"", "-wal", "-shm"}) fs::remove(file + suffix);
  }

  absl::Status WriteLoaf() const {
    const Write write = {.fence = served.village, .puts = {RowOf(103, "loaf", kInn)}};
    return served.store->Commit({&write, 1}).status();
  }

  void ExpectGoneBack() {
    EXPECT_THAT(WriteLoaf(), Fails(StatusCode::kUnavailable, "has gone back"));
    EXPECT_THAT(served.store->SetBan(AccountId{1}, {}),
                Fails(StatusCode::kUnavailable, "has gone back"));
    const std::shared_ptr<CommitHistory> lost = served.store->history();
    served.store = nullptr;

    const auto store = Must(ReopenStore(file, *lost));
    EXPECT_THAT(Ids(AllRows(*store)), ElementsAre(101));
    EXPECT_GT(Must(store->CreateAccount("Cat", "", NewbornRow())).character, bob);
    EXPECT_GT(Must(store->LoadShard(kVillage)).fence.epoch, served.village.epoch);
    EXPECT_THAT(Must(Audit(*store)).problems(), IsEmpty());
  }

  static void ExpectComplete(const std::string& copy) {
    EXPECT_THAT(Ids(AllRows(*Must(OpenStore(copy, Access::kRead)))), ElementsAre(1, 101, 102));
  }

  TempDir dir;
  const std::string file = dir / "world.db";
  const std::string older = dir / "older.db";
  const std::string raw = dir / "raw.db";
  Served served{file};
  EntityId bob{};
};

TEST_F(SqliteFilesTest, ABackupThatIsMovedOverItHasGoneBack) {
  fs::rename(older, file);
  EXPECT_THAT(served.store->Verify(), Fails(StatusCode::kUnavailable, "has gone back"));
  ExpectComplete(Must(served.store->SaveIfDeleted()));
  ExpectGoneBack();
}

TEST_F(SqliteFilesTest, ABackupThatIsCopiedOverItHasGoneBack) {
  CopyOver(older, file);
  ExpectGoneBack();
}

TEST_F(SqliteFilesTest, AllItsFilesCopiedOverHaveGoneBack) {
  for (const char* suffix : {"", "-wal", "-shm"}) CopyOver(raw + suffix, file + suffix);
  ExpectGoneBack();
}

TEST_F(SqliteFilesTest, ItsDatabaseAndLogCopiedOverHaveGoneBack) {
  for (const char* suffix : {"", "-wal"}) CopyOver(raw + suffix, file + suffix);
  ExpectGoneBack();
}

TEST_F(SqliteFilesTest, ItsLogAloneCopiedOverHasGoneBack) {
  CopyOver(raw + "-wal", file + "-wal");
  ExpectGoneBack();
}

TEST_F(SqliteFilesTest, AnOlderLogOverOneThatWasCheckpointedIsNeverReplayed) {
  Tamper(file, "PRAGMA wal_checkpoint");
  ASSERT_THAT(served.store->Verify(), IsOk());
  CopyOver(raw + "-wal", file + "-wal");
  EXPECT_THAT(served.store->Verify(), IsOk());
  const std::string crashed = dir / "crashed.db";
  for (const char* suffix : {"", "-wal"}) CopyOver(file + suffix, crashed + suffix);
  ExpectComplete(crashed);
}

TEST_F(SqliteFilesTest, TouchedFilesAreAllowed) {
  for (const char* suffix : {"-wal", "", "-shm"}) {
    fs::last_write_time(file + suffix, fs::file_time_type::clock::now() + std::chrono::hours(1));
    EXPECT_THAT(served.store->Verify(), IsOk()) << suffix;
    EXPECT_THAT(WriteLoaf(), IsOk()) << suffix;
  }
}

TEST_F(SqliteFilesTest, AnotherProgramsRollbackIsAllowed) {
  const uintmax_t before = fs::file_size(file + "-wal");
  Tamper(file,
         "BEGIN IMMEDIATE; CREATE TABLE scratch (x); "
         "INSERT INTO scratch VALUES (zeroblob(5000000)); ROLLBACK");
  ASSERT_GT(fs::file_size(file + "-wal"), before);
  EXPECT_THAT(WriteLoaf(), IsOk());
}

TEST_F(SqliteFilesTest, AllItsFilesMayBeMovedAwayAndBack) {
  const std::string aside = dir / "aside.db";
  for (const char* suffix : {"", "-wal", "-shm"}) fs::rename(file + suffix, aside + suffix);
  EXPECT_THAT(WriteLoaf(), Fails(StatusCode::kUnavailable, "has been moved"));
  for (const char* suffix : {"", "-wal", "-shm"}) fs::rename(aside + suffix, file + suffix);
  EXPECT_THAT(WriteLoaf(), IsOk());
  EXPECT_THAT(Ids(AllRows(*served.store)), ElementsAre(1, 101, 102, 103));
}

TEST_F(SqliteFilesTest, ACopyThatHasTheLastCommitHasNotGoneBack) {
  ASSERT_THAT(served.store->Backup(dir / "latest.db"), IsOk());
  CopyOver(dir / "latest.db", file);
  EXPECT_THAT(WriteLoaf(), Fails(StatusCode::kUnavailable, "has all of its commits"));
  EXPECT_TRUE(served.store->history()->replaced());
  served.store = nullptr;
  ExpectComplete(file);
}

TEST_F(SqliteFilesTest, ItIsSavedThoughItsFolderIsDeleted) {
  fs::remove_all(dir.path());
  ExpectComplete(Must(served.store->SaveIfDeleted()));
}

TEST_F(SqliteFilesTest, OlderFilesInThePlaceOfDeletedOnesHaveGoneBack) {
  RemoveFiles();
  for (const char* suffix : {"", "-wal"}) CopyOver(raw + suffix, file + suffix);
  ExpectGoneBack();
}

TEST_F(SqliteFilesTest, ARestoreThroughSqliteHasGoneBack) {
  sqlite3* from = nullptr;
  sqlite3* to = nullptr;
  sqlite3_open(older.c_str(), &from);
  sqlite3_open(file.c_str(), &to);
  sqlite3_backup* restore = sqlite3_backup_init(to, "main", from, "main");
  EXPECT_EQ(sqlite3_backup_step(restore, -1), SQLITE_DONE);
  sqlite3_backup_finish(restore);
  sqlite3_close(from);
  sqlite3_close(to);
  ExpectGoneBack();
}

TEST_F(SqliteFilesTest, AnotherProgramsCommitsAndCheckpointsAreAllowed) {
  for (const char* script :
       {"PRAGMA wal_checkpoint", "CREATE TABLE notes (text)", "PRAGMA wal_checkpoint(TRUNCATE)",
        "VACUUM", "PRAGMA wal_checkpoint"}) {
    Tamper(file, script);
    EXPECT_THAT(served.store->Verify(), IsOk()) << script;
    EXPECT_THAT(WriteLoaf(), IsOk()) << script;
  }
  fs::last_write_time(file, fs::file_time_type::clock::now() + std::chrono::hours(1));
  EXPECT_THAT(WriteLoaf(), IsOk());
}

TEST_F(SqliteFilesTest, ACheckpointThatAReaderHoldsBackIsAllowed) {
  std::vector<v1::Row> rows;
  for (uint64_t id = 1000; id < 2000; ++id) rows.push_back(RowOf(id, "loaf", kInn));
  served.Put(rows);
  sqlite::Connection reader(file, SQLITE_OPEN_READONLY, file);
  reader.Script("BEGIN; SELECT count(*) FROM entities");
  for (v1::Row& row : rows) row = RowOf(row.id(), "bags", kSquare);
  served.Put(rows);
  Tamper(file, "PRAGMA wal_checkpoint");
  EXPECT_THAT(WriteLoaf(), IsOk());
}

TEST_F(SqliteFilesTest, AFirstCommitThatAReaderKeepsInTheLogIsAllowed) {
  const std::string fresh = dir / "fresh.db";
  const auto store = Must(OpenStore(fresh, Access::kServe));
  sqlite::Connection reader(fresh, SQLITE_OPEN_READONLY, fresh);
  reader.Script("BEGIN; SELECT count(*) FROM entities");
  Must(store->Publish(Hamlet()));
  reader.Script("COMMIT; BEGIN; SELECT count(*) FROM entities");
  Must(store->LoadShard(kVillage));
  Tamper(fresh, "PRAGMA wal_checkpoint");
  EXPECT_THAT(store->LoadShard(kVillage), IsOk());
}

TEST_F(SqliteFilesTest, DeletedFilesTakeNoWritesButGiveABackup) {
  RemoveFiles();
  EXPECT_THAT(WriteLoaf(), Fails(StatusCode::kUnavailable, "has been deleted"));
  EXPECT_THAT(served.store->CreateAccount("Cat", "", NewbornRow()),
              Fails(StatusCode::kUnavailable, "admin backup"));
  EXPECT_THAT(served.store->Backup(dir / "saved.db"), IsOk());
  ExpectComplete(dir / "saved.db");
  EXPECT_FALSE(fs::exists(file));
}

TEST_F(SqliteFilesTest, AMovedDatabaseGetsAllItsCommitsAndMayBeMovedBack) {
  const std::string aside = dir / "aside.db";
  fs::rename(file, aside);
  EXPECT_THAT(WriteLoaf(), Fails(StatusCode::kUnavailable, "has been moved"));
  CopyOver(aside, dir / "alone.db");
  ExpectComplete(dir / "alone.db");
  EXPECT_EQ(Must(served.store->SaveIfDeleted()), "");
  fs::rename(aside, file);
  EXPECT_THAT(WriteLoaf(), IsOk());
}

TEST_F(SqliteFilesTest, ADeletedLogLosesNoCommit) {
  fs::remove(file + "-wal");
  EXPECT_THAT(WriteLoaf(), Fails(StatusCode::kUnavailable, "-wal"));
  CopyOver(file, dir / "alone.db");
  ExpectComplete(dir / "alone.db");
}

TEST_F(SqliteFilesTest, WhatIsNotThisWorldIsNotLoadedInItsPlace) {
  v1::World other = Hamlet();
  other.set_born_ms(1);
  Must(Must(OpenStore(dir / "other.db", Access::kServe))->Publish(other));
  for (const fs::path& replacement : {dir / "other.db", dir.Put("junk", std::string(4096, 'x'))}) {
    const std::string bytes = ReadWholeFile(replacement);
    fs::rename(replacement, file);
    EXPECT_THAT(WriteLoaf(), Fails(StatusCode::kUnavailable, "has been replaced"));
    EXPECT_EQ(ReadWholeFile(file), bytes);
  }
  EXPECT_THAT(served.store->Backup(dir / "saved.db"), IsOk());
  ExpectComplete(dir / "saved.db");
}

TEST_F(SqliteFilesTest, AnIdleWriterReportsAnErrorUntilTheFilesAreBack) {
  Meter meter;
  Writer writer(std::move(served.store), Writer::Mode::kThreaded, meter);
  fs::rename(file, dir / "aside.db");
  EXPECT_FALSE(writer.Verify().ok());
  EXPECT_THAT(writer.Health(), Fails(StatusCode::kUnavailable, "has been moved"));
  fs::rename(dir / "aside.db", file);
  EXPECT_TRUE(Eventually([&] { return writer.Health().ok(); }));
}

TEST_F(SqliteFilesTest, NoStoreIsMadeWhereACopyIsAwaited) {
  EXPECT_THAT(ReopenStore(dir / "awaited.db", CommitHistory()),
              Fails(StatusCode::kNotFound, "not exist"));
  EXPECT_FALSE(fs::exists(dir / "awaited.db"));
}

TEST_F(SqliteFilesTest, AFlippedBitInAnyIndexIsFound) {
  const std::string sound = ReadWholeFile(older);
  for (const char* index :
       {"entities_by_shard", "entities_by_parent", "sqlite_autoindex_shards_1"}) {
    sqlite::Connection db(older, SQLITE_OPEN_READONLY, older);
    const int64_t page_end =
        db.Number("PRAGMA page_size") *
        db.Number("SELECT rootpage FROM sqlite_master WHERE name = ?", std::string(index));
    std::string flipped = sound;
    flipped[page_end - 1] ^= 4;
    const std::string damaged = dir.Put("damaged.db", flipped);
    for (const Access access : {Access::kRead, Access::kServe}) {
      EXPECT_THAT(OpenStore(damaged, access), Fails(StatusCode::kDataLoss, index));
    }
  }
}

}  // namespace
}  // namespace umwelt

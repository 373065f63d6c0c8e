// What any database must do to hold a world.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "actors/rules/core/write.h"
#include "services/store/core/history.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

enum class Access {
  // Creates the store if it is missing, brings its schema up to date, and keeps other servers out
  // of a file.
  kServe,
  // Changes nothing, and works beside a server or after a crash.
  kRead,
  // Changes nothing, and refuses a store that a server is using.
  kReadAlone,
};

// A store that lasts as long as its object.
inline constexpr const char* kInMemory = ":memory:";

struct Revision {
  uint32_t number = 0;
  v1::World world;
  // By region. A region keeps its number for good.
  std::map<std::string, ShardId> shards;
  // From the call that has made it the newest: what became of the entities that it has no Place or
  // no kind for.
  std::vector<std::string> resettled;
  v1::StoreRecord record;
};

// Where a node has read its world files.
struct WorldFolder {
  std::string host;
  // Absolute.
  std::string path;
};

struct LoadedShard {
  FencingToken fence;
  // The live ones, by id. An entity whose state cannot be decoded has none, and its Place sets it
  // aside.
  std::vector<v1::Row> rows;
};

// How one write of a group fared. It is made whole or not at all.
struct WriteResult {
  absl::Status status;
  std::vector<v1::Row> claimed;
};

struct Ban {
  // Time::max() for good.
  Time until;
  std::string reason;
};

struct Account {
  // As it was registered.
  std::string name;
  // Empty if only an admin can let it in.
  std::string password_hash;
  EntityId character = EntityId::kNone;
  // It has none, or has served it, once `until` has passed.
  Ban ban;
};

// For one thread at a time. UNAVAILABLE means that trying again may help: the disk is full, or the
// database is busy. Every message names its cause, for an operator to read.
//
// A store that is served makes sure before each write that it has not gone back. If it has, every
// write fails from then on, and `history` says why.
class Store {
 public:
  virtual ~Store() = default;

  // Makes `world` the newest revision, unless it already is. The rows of a Place that has changed
  // region follow it, and those of one that is gone do as `world.removed` says.
  // FAILED_PRECONDITION, with a list, if stored entities would lose their Place or their kind.
  virtual absl::StatusOr<Revision> Publish(const v1::World& world) = 0;
  // What Publish would give now as `resettled`, or why it would refuse. It changes nothing. The
  // caller has the `newest` revision at hand, which is slow to read.
  virtual absl::StatusOr<std::vector<std::string>> PreviewPublish(const v1::World& newest,
                                                                  const v1::World& world) = 0;
  // Zero if there is none.
  virtual absl::StatusOr<uint32_t> NewestNumber() = 0;
  virtual absl::StatusOr<std::optional<Revision>> NewestRevision() = 0;
  // Records that a node has started on the files in `folder`, if they are the newest `revision`.
  virtual absl::Status NoteStart(const WorldFolder& folder, uint32_t revision) = 0;

  // Raises the shard's epoch, then reads it. In a store that nodes share, it is FAILED_PRECONDITION
  // if there is a newer revision than this object last gave.
  virtual absl::StatusOr<LoadedShard> LoadShard(ShardId shard) = 0;

  // Makes the writes in order, in one transaction. A write whose lease is stale, or that can never
  // be made, fails alone, with those after it under the same lease. After an error, all or none of
  // them have been made: call it next with the same writes, and they are made exactly once.
  virtual absl::StatusOr<std::vector<WriteResult>> Commit(std::span<const Write> writes) = 0;

  // The entities that wait for a Place of this shard to claim them, by id.
  virtual absl::StatusOr<std::vector<Claim>> Arrivals(ShardId shard) = 0;

  // The row of an entity, then those of its holders, up to the one that stands in a Place.
  // NOT_FOUND if there is no such entity.
  virtual absl::StatusOr<std::vector<v1::Row>> Locate(EntityId entity) = 0;

  // The row of an entity and of all that it holds, holders first. A held row that cannot be decoded
  // is left out, with all that is within it.
  virtual absl::StatusOr<std::vector<v1::Row>> Tree(EntityId entity) = 0;

  // Changes the Place, the shard or the state of a parked character, which needs no lease. What it
  // holds follows it. ABORTED if it is not parked. `alter` may be called more than once.
  virtual absl::Status AlterParked(EntityId character,
                                   const std::function<void(v1::Row&)>& alter) = 0;

  // Visits every row, by id, as of one moment. A row whose state cannot be decoded has none.
  virtual absl::Status ForEachRow(const std::function<void(const v1::Row&)>& visit) = 0;

  // Runs `reads`, whose calls to this store all see it as of one moment.
  virtual absl::Status AtOneMoment(const std::function<absl::Status()>& reads) = 0;

  // Makes an account and its character's row together, and gives the row its id. ALREADY_EXISTS if
  // the name is taken, in any case.
  virtual absl::StatusOr<Account> CreateAccount(const std::string& name,
                                                const std::string& password_hash,
                                                v1::Row character) = 0;
  // Both give NOT_FOUND if there is none.
  virtual absl::StatusOr<Account> FindAccount(const std::string& name) = 0;
  virtual absl::StatusOr<Account> FindAccountByToken(const std::string& token_hash, Time now) = 0;
  virtual absl::StatusOr<std::vector<Account>> Accounts() = 0;

  // Also forgets the tokens that have expired. NOT_FOUND if the account is gone, or has had a new
  // password since it was read.
  virtual absl::Status AddToken(const std::string& token_hash, const Account& account, Time now,
                                Time expires) = 0;

  // These give NOT_FOUND if the character has no account.
  virtual absl::Status SetBan(EntityId character, const Ban& ban) = 0;
  // Also revokes its tokens.
  virtual absl::Status SetPassword(EntityId character, const std::string& password_hash) = 0;
  // With its tokens, its character and all that it holds. ABORTED unless the character is parked.
  // The name is free again, but the id is never given out again.
  virtual absl::Status DeleteAccount(EntityId character) = 0;

  // Writes a consistent copy to a new SQLite file. Unlike the rest, any thread may call it at any
  // time, and it holds up no write.
  virtual absl::Status Backup(const std::filesystem::path& file) = 0;

  // Any thread may call this too.
  virtual std::shared_ptr<History> history() const = 0;
  // Makes the check that comes before a write.
  virtual absl::Status Verify() = 0;
  // For a store that is opened in the place of one that had gone back. No id that was issued in the
  // lost history is issued again, and no node that still has it in memory can write.
  virtual absl::Status Recover(const History& lost) = 0;
  // If the store's file has been deleted, so that closing it would lose the world, makes a backup
  // where it was. Gives the name of that, or an empty one.
  virtual absl::StatusOr<std::filesystem::path> SaveIfDeleted() = 0;
};

}  // namespace umwelt

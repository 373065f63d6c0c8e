// What any database must do to hold a world.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "actors/rules/core/world.h"
#include "actors/rules/core/write.h"
#include "services/store/core/account.h"
#include "services/store/core/commit_history.h"
#include "services/store/core/revision.h"

namespace umwelt {

enum class Access {
  // Creates the store if it is missing, brings its schema up to date, and locks other servers out
  // of a file.
  kServe,
  // Changes nothing, and works beside a server or after a crash.
  kRead,
  // Changes nothing, and refuses a store that a server is using.
  kReadAlone,
};

// The location of a store that lasts only as long as its object.
inline constexpr const char* kInMemory = ":memory:";

// Where a node has read its world files.
struct WorldFolder {
  std::string host;
  // Absolute.
  std::string path;
};

struct LoadedShard {
  FencingToken fence;
  // The live rows, by id. A row that cannot be decoded has no state, and its Place sets it aside.
  std::vector<v1::Row> rows;
};

// The result of one write of a group. Each write is made whole or not at all.
struct WriteResult {
  absl::Status status;
  std::vector<v1::Row> claimed;
};

// What a node has found out about some letters' recipients.
struct SortedLetters {
  struct Mailbox {
    v1::Address recipient;
    EntityId place = EntityId::kNone;
  };

  std::vector<Mailbox> mailboxes;
  // Those to whom letters are going back.
  std::vector<v1::Address> senders;
  uint64_t undeliverable = 0;
};

// For one thread at a time. UNAVAILABLE means that a retry may help: the disk is full, or the
// database is busy. Every message names its cause, for an operator to read.
//
// A store that is served checks before each write that it has not been rolled back. If it has,
// every write fails from then on, and `history` says why.
class Store {
 public:
  virtual ~Store() = default;

  // Makes `world` the newest revision, unless it already is. The rows of a Place that has changed
  // region follow it, and `world.removed` says what becomes of those of a removed Place.
  // FAILED_PRECONDITION, with a list, if stored entities would lose their Place or their kind.
  virtual absl::StatusOr<Revision> Publish(const v1::World& world) = 0;
  // What Publish would give now as `resettled`, or why it would refuse. Changes nothing. The caller
  // passes the `newest` revision, since that is slow to read.
  virtual absl::StatusOr<std::vector<std::string>> PreviewPublish(const v1::World& newest,
                                                                  const v1::World& world) = 0;
  // Zero if there is none.
  virtual absl::StatusOr<uint32_t> NewestRevisionNumber() = 0;
  virtual absl::StatusOr<std::optional<Revision>> NewestRevision() = 0;
  // Records that a node has started on the files in `folder`, if they are the newest `revision`.
  virtual absl::Status RecordWorldFolder(const WorldFolder& folder, uint32_t revision) = 0;

  // Raises the shard's epoch, then reads its rows. In a store that nodes share, FAILED_PRECONDITION
  // if there is a newer revision than this object last returned.
  virtual absl::StatusOr<LoadedShard> LoadShard(ShardId shard) = 0;

  // Makes the writes in order, in one transaction. A write whose epoch is stale, or that is
  // invalid, fails with the later writes that have its fencing token, and no others. After an
  // error, all or none have been made: retry with the same writes, and they are made exactly once.
  virtual absl::StatusOr<std::vector<WriteResult>> Commit(std::span<const Write> writes) = 0;

  // The entities that wait for a Place of this shard to claim them, by id.
  virtual absl::StatusOr<std::vector<Claim>> Arrivals(ShardId shard) = 0;

  // The row of an entity, then those of its holders, up to the one that stands in a Place.
  // NOT_FOUND if there is no such entity.
  virtual absl::StatusOr<std::vector<v1::Row>> Locate(EntityId entity) = 0;

  // The row of an entity and of all that it holds, holders first. A held row that cannot be decoded
  // is left out, with all that is within it.
  virtual absl::StatusOr<std::vector<v1::Row>> Tree(EntityId entity) = 0;

  // Changes the Place, the shard or the state of a parked character, with no fencing token. What it
  // holds follows it. ABORTED if it is not parked. `alter` may be called more than once.
  virtual absl::Status AlterParked(EntityId character,
                                   const std::function<void(v1::Row&)>& alter) = 0;

  // Visits every row, by id, as of one moment. A row whose state cannot be decoded has none.
  virtual absl::Status ForEachRow(const std::function<void(const v1::Row&)>& visit) = 0;

  // Visits every letter, in order. See IsLetter.
  virtual absl::Status ForEachLetter(const std::function<void(const v1::Row&)>& visit) = 0;
  virtual absl::StatusOr<int64_t> CountLetters() = 0;
  // Says where these recipients are, unless they are out of the world. Letters for one that is gone
  // go back.
  virtual absl::StatusOr<SortedLetters> LocateRecipients(std::span<const v1::Address> recipients,
                                                         const World& world, Time now) = 0;
  // The same for a few of the recipients that have letters due, going on from `cursor`, which it
  // moves. It also enforces the bounds on their queues, and postpones the letters that must wait.
  virtual absl::StatusOr<SortedLetters> SweepLetters(EntityId& cursor, const World& world,
                                                     Time now) = 0;
  // Queues an operator's letter, unless `key` has been used for it. Returns whether it had been.
  // ALREADY_EXISTS if it has been used for another `fingerprint`.
  virtual absl::StatusOr<bool> QueueOnce(const v1::Letter& letter, const std::string& key,
                                         int64_t fingerprint, Time now) = 0;

  // All calls that `reads` makes to this store see one snapshot. `reads` may throw sql::Error.
  virtual absl::Status InReadTransaction(const std::function<void()>& reads) = 0;

  // Makes an account and its first character's row together, and gives the row its id.
  // ALREADY_EXISTS if a character has that name or one that looks like it, or the login is linked.
  virtual absl::StatusOr<Account> CreateAccount(const std::string& name,
                                                const std::string& password_hash, v1::Row character,
                                                const std::optional<LinkedLogin>& login = {}) = 0;
  // These give NOT_FOUND if there is none. The last two choose the token's character if it still
  // can be played, and otherwise the oldest that can.
  virtual absl::StatusOr<Account> FindAccount(const std::string& name) = 0;
  virtual absl::StatusOr<Account> FindAccountOf(EntityId character) = 0;
  virtual absl::StatusOr<Account> FindAccountByToken(const std::string& token_hash, Time now) = 0;
  virtual absl::StatusOr<Account> FindAccountByLogin(const std::string& key) = 0;
  // Both are oldest first, and empty if the account is gone.
  virtual absl::StatusOr<std::vector<AccountCharacter>> CharactersOf(AccountId account) = 0;
  virtual absl::StatusOr<std::vector<LinkedLogin>> Logins(AccountId account) = 0;
  // Every account's, by id, with no kinds. One whose account is missing is left out.
  virtual absl::StatusOr<std::vector<AccountCharacter>> Characters() = 0;

  // NOT_FOUND if the account is gone.
  virtual absl::Status SetBan(AccountId account, const Ban& ban) = 0;
  virtual absl::Status DeleteToken(const std::string& token_hash) = 0;
  // Deletes a character and what it holds, and with its last character an account. ABORTED unless
  // it is parked, and NOT_FOUND if it is gone. The name is free again, but never the id.
  virtual absl::Status DeleteCharacter(EntityId character) = 0;

  // The calls that take an Account act on a check of its password or token. So each gives
  // UNAUTHENTICATED if, since it was read, it has gone, changed its password or revoked its tokens.
  // OUT_OF_RANGE means that it would have too many of something, or none. Those two, NOT_FOUND and
  // ALREADY_EXISTS have messages that a player may be shown.

  // For the chosen character. Also deletes the tokens that have expired.
  virtual absl::Status AddToken(const std::string& token_hash, const Account& account, Time now,
                                Time expires) = 0;
  // Also unlinks its devices, unless it has no other way in.
  virtual absl::Status RevokeTokens(const Account& account) = 0;
  // With `revoke`, it then does RevokeTokens. Returns the account as it now is.
  virtual absl::StatusOr<Account> SetPassword(const Account& account,
                                              const std::string& password_hash, bool revoke) = 0;
  // Does nothing if the account has that login already.
  virtual absl::Status Link(const Account& account, const LinkedLogin& login) = 0;
  virtual absl::Status Unlink(const Account& account, const std::string& key) = 0;
  // As CreateAccount. The character gets any mute that the others have.
  virtual absl::Status AddCharacter(const Account& account, const std::string& name,
                                    v1::Row character, size_t max_characters) = 0;
  // Marks a character as being deleted, unless it is the last that can be played. With kNone, marks
  // them all.
  virtual absl::Status BeginDeletion(const Account& account, EntityId character) = 0;

  // ALREADY_EXISTS if the name is taken, and OUT_OF_RANGE beyond kMaxAdminTokens.
  virtual absl::Status AddAdminToken(const ScopedToken& token) = 0;
  // Both give NOT_FOUND if there is none.
  virtual absl::StatusOr<ScopedToken> FindAdminToken(const std::string& hash) = 0;
  virtual absl::Status DeleteAdminToken(const std::string& name) = 0;
  // By name.
  virtual absl::StatusOr<std::vector<ScopedToken>> AdminTokens() = 0;

  // Writes a consistent copy to a new SQLite file. Unlike the rest, safe to call from any thread,
  // and delays no write.
  virtual absl::Status Backup(const std::filesystem::path& file) = 0;

  // Any thread may call this too.
  virtual std::shared_ptr<CommitHistory> history() const = 0;
  // Makes the check that comes before a write.
  virtual absl::Status Verify() = 0;
  // Call after reopening a store that was rolled back. No id that was issued in the lost commits is
  // issued again, and no node that still has them in memory can write.
  virtual absl::Status Recover(const CommitHistory& lost) = 0;
  // If the store's file has been deleted, so that closing it would lose the world, makes a backup
  // in its folder. Returns the backup's path, or an empty path.
  virtual absl::StatusOr<std::filesystem::path> SaveIfDeleted() = 0;
};

}  // namespace umwelt

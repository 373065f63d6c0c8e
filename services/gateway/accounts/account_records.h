// What is done to an account in the store and the world, once it has been allowed. Players' calls
// and operators' share it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include <absl/status/statusor.h>

#include "actors/platform/clock.h"
#include "services/cluster/sessions/world_service.h"
#include "services/rpc/secrets.h"
#include "services/store/core/writer.h"

namespace umwelt {

// Empty if the account has no ban, or it has expired.
std::optional<v1::Sanction> ActiveBan(const Account& account);
// PERMISSION_DENIED, with the ban's end and reason.
absl::Status RefuseIfBanned(const Account& account);

// An error of the store or the world, as a player may be shown it. Most become UNAVAILABLE, and
// their messages go only to the log, because those name the server's files.
absl::Status ForPlayer(const absl::Status& status);

// The same for an operator, who is shown every message. Only codes that would mislead are changed.
absl::Status ForOperator(const absl::Status& status);

// UNAUTHENTICATED if the token is unknown or has expired. Its errors are fit for a player.
absl::StatusOr<Account> FindTokenHolder(Store& store, const std::string& token_hash);

// Null if the account has none of that name.
const AccountCharacter* FindCharacter(const Account& account, const std::string& name);

// Safe to call from any thread. Its calls block, and their errors are the store's.
class AccountRecords {
 public:
  struct NewCharacter {
    // Empty to have one made up.
    std::string name;
    std::string kind;
    std::string place;
  };

  AccountRecords(WorldService& world_service, Writer& writer, size_t max_characters)
      : world_service_(world_service), writer_(writer), max_characters_(max_characters) {}

  // INVALID_ARGUMENT unless its kind, and any name that it has, is allowed.
  absl::Status Check(const NewCharacter& character) const;
  // In both, a name that something in the world has counts as taken. One error for that and for a
  // player's, or it would reveal who is in the world.
  absl::StatusOr<Account> Create(const NewCharacter& character, const std::string& password_hash,
                                 const std::optional<LinkedLogin>& login = {});
  absl::Status AddCharacter(const Account& account, const NewCharacter& character);

  // Makes a token, for any of the responses that carry one.
  template <typename Response>
  absl::StatusOr<Response> GrantToken(const Account& account, Millis lifetime) {
    const std::string token = NewToken();
    const Time now = WallTime();
    absl::Status added = writer_.Call([&](Store& store) {
      return store.AddToken(HashToken(token), account, now, now + lifetime);
    });
    if (!added.ok()) return added;
    Response response;
    response.set_token(token);
    response.set_expires_ms(MillisOf(now + lifetime));
    return response;
  }

  absl::StatusOr<v1::AccountInfo> Describe(const Account& account);

  // Closes their streams on every node. Change the store first, so that they cannot come back.
  absl::Status Disconnect(std::span<const AccountCharacter> characters, const std::string& message);
  // Disconnects and deletes them. The store must keep them out already, by a ban or BeginDeletion.
  absl::Status Delete(std::span<const AccountCharacter> characters, const std::string& message);

  WorldService& world_service() { return world_service_; }
  Writer& writer() { return writer_; }

 private:
  using Insert = std::function<absl::Status(Store&, const std::string& name, v1::Row)>;

  absl::Status InsertCharacter(const NewCharacter& character, const Insert& insert);

  WorldService& world_service_;
  Writer& writer_;
  const size_t max_characters_;
};

// As `AccountInfo.Login.id`.
std::string IdOfLogin(const LinkedLogin& login);

}  // namespace umwelt

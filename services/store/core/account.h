// Accounts, their characters and logins, and admin tokens, as a store keeps them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <absl/status/status.h>

#include "actors/rules/core/ids.h"

namespace umwelt {

inline constexpr size_t kMaxLogins = 16;
inline constexpr int64_t kMaxAdminTokens = 1000;

// The number of its first character, so no two accounts ever have the same.
enum class AccountId : int64_t { kNone = 0 };

struct Ban {
  // Time::max() for ever.
  Time until;
  std::string reason;
};

struct AccountCharacter {
  EntityId id = EntityId::kNone;
  std::string name;
  std::string kind;
  // Its deletion has begun, so it cannot be played.
  bool deleting = false;
};

// An account as of one moment, and the one of its characters by which it was found.
struct Account {
  // That character's.
  std::string name;
  EntityId character = EntityId::kNone;

  AccountId id = AccountId::kNone;
  // Empty if it has no password.
  std::string password_hash;
  // Rises whenever all its tokens are revoked.
  int64_t generation = 0;
  // In force only until `until`.
  Ban ban;
  // Oldest first, and never empty.
  std::vector<AccountCharacter> characters;

  const AccountCharacter& chosen() const {
    return *std::ranges::find(characters, character, &AccountCharacter::id);
  }
  void Choose(const AccountCharacter& one) {
    name = one.name;
    character = one.id;
  }
};

inline absl::Status NameTaken(const std::string& name) {
  return absl::AlreadyExistsError("the name " + name + " is taken, or looks like one that is");
}

// A device, or an issuer's user, that can sign in to an account.
struct LinkedLogin {
  // A hash of the device's secret, or of the two below.
  std::string key;
  // Both are empty for a device.
  std::string issuer;
  std::string subject;
  Time linked;
};

// An admin token with a scope.
struct ScopedToken {
  std::string name;
  std::string hash;
  // None has a blank.
  std::vector<std::string> scope;
  Time created;
  // Time::max() for never.
  Time expires;
};

}  // namespace umwelt

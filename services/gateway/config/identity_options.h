// The settings and bounds of guests, issuers and players' own changes. docs/limits.md lists them.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include "actors/rules/core/ids.h"
#include "services/net/client_limits.h"

namespace umwelt {

inline constexpr size_t kMinDeviceSecretBytes = 32;
inline constexpr size_t kMaxDeviceSecretBytes = 256;
inline constexpr size_t kMaxJwtBytes = 8 << 10;
// As in OpenID Connect.
inline constexpr size_t kMaxJwtSubjectBytes = 255;
// How far an issuer's clock may be from the node's.
inline constexpr Millis kJwtClockLeeway = std::chrono::seconds(60);
// For an issuer's key set, and for its discovery document.
inline constexpr size_t kMaxKeySetBytes = 256 << 10;
inline constexpr size_t kMaxIssuerKeys = 32;

// For an admin token with a scope.
inline constexpr size_t kMaxAdminTokenNameBytes = 64;
inline constexpr int kMaxScopeEntries = 64;

// The threads for SignIn, and as many again for the calls that manage an account. Queued calls hold
// no thread, and run round-robin by address.
inline constexpr size_t kAccountWorkers = 4;
inline constexpr size_t kMaxQueuedAccountCalls = 512;

// A service whose JWTs sign players in.
struct IssuerOptions {
  // Exactly as in their `iss`.
  std::string issuer;
  // Their `aud` must have one of these.
  std::vector<std::string> audiences;
  // The file or the URL of its JSON Web Key Set. Empty to find that by OpenID Connect discovery.
  std::string keys;
};

struct KeyRefreshOptions {
  // Keys are read again when they are this old, so that one that is withdrawn stops working.
  Millis max_age = std::chrono::minutes(10);
  // A JWT that no key verifies has them read sooner, but never again within this time.
  Millis min_interval = std::chrono::seconds(10);
  // While they cannot be read, they are used until they are this old.
  Millis max_stale_age = std::chrono::hours(24);
  Millis fetch_timeout = std::chrono::seconds(5);
};

struct IdentityOptions {
  std::vector<IssuerOptions> issuers;
  KeyRefreshOptions key_refresh;
  size_t max_characters = 8;
  // For each account: sign-ins, and calls that read or change it.
  Rate account_calls = {.per_second = 1.0 / 2, .burst = 100};
  // For each account. An export reads whole services from the store.
  Rate exports = {.per_second = 1.0 / 600, .burst = 5};
  // For each address: wrong admin tokens that must be looked for in the store.
  Rate admin_token_attempts = {.per_second = 1, .burst = 100};
};

}  // namespace umwelt

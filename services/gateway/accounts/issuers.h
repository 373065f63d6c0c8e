// The services whose JWTs sign players in.
#pragma once

#include <map>
#include <memory>
#include <string>

#include <absl/status/statusor.h>

#include "services/gateway/config/identity_options.h"

namespace umwelt {

class KeySet;

// INVALID_ARGUMENT, with the cause, for an issuer that could not be used.
absl::Status CheckIssuers(const IdentityOptions& options);

// Safe to call from any thread.
class Issuers {
 public:
  struct User {
    std::string issuer;
    std::string subject;
  };

  explicit Issuers(const IdentityOptions& options);

  // Whom a JWT is for. It may block to fetch keys. UNAUTHENTICATED, with the cause, unless the JWT
  // is valid at `now`, and UNAVAILABLE if its issuer's keys cannot be read.
  absl::StatusOr<User> Verify(const std::string& jwt, Time now) const;

 private:
  struct Trusted {
    std::vector<std::string> audiences;
    std::shared_ptr<KeySet> keys;
  };

  std::map<std::string, Trusted> trusted_;
};

}  // namespace umwelt

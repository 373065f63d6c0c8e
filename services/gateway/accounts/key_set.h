// An issuer's public keys, which are read again as it rotates them.
#pragma once

#include <cjose/jwk.h>

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "actors/platform/clock.h"
#include "services/gateway/config/identity_options.h"

namespace umwelt {

struct IssuerKey {
  std::shared_ptr<const cjose_jwk_t> key;
  // Either may be empty.
  std::string id;
  std::string algorithm;
};

// It reads only what the operator has named, or that issuer's discovery document does. Safe to call
// from any thread.
class KeySet {
 public:
  // INVALID_ARGUMENT for a file that has no usable key, or a URL that is not safe to trust. Fetches
  // nothing, so that a node can start while its issuer is down.
  static absl::Status Check(const IssuerOptions& issuer);

  KeySet(IssuerOptions issuer, KeyRefreshOptions refresh)
      : issuer_(std::move(issuer)), refresh_(refresh) {}

  // Whether some key passes `test`. It may block to read the keys. UNAVAILABLE if there are none.
  absl::StatusOr<bool> Any(const std::function<bool(const IssuerKey&)>& test);

 private:
  struct Snapshot {
    std::vector<IssuerKey> keys;
    Instant read_at;
  };

  // Null if there are none, or they are too old.
  std::shared_ptr<const Snapshot> Current() const;
  // Needs `refreshing_`.
  void RefreshIfAllowed();

  const IssuerOptions issuer_;
  const KeyRefreshOptions refresh_;
  std::mutex refreshing_;
  Instant next_refresh_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Snapshot> snapshot_;
};

}  // namespace umwelt

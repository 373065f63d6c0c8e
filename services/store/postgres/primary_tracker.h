// The servers that one URL can lead to, and which of them is the primary.
#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace umwelt::pg {

// As libpq's `host`, `hostaddr` and `port`. An empty field is taken from the URL.
struct ServerAddress {
  std::string host;
  std::string ip;
  std::string port;

  auto operator<=>(const ServerAddress&) const = default;
};

// One run of a server.
struct ServerIdentity {
  // Shared by a primary and its standbys.
  int64_t system = 0;
  // Raised by each promotion. Zero for a standby.
  int64_t timeline = 0;
  int64_t started_us = 0;

  auto operator<=>(const ServerIdentity&) const = default;
};

// A primary that was frozen or cut off does not know that it has been replaced, and takes writes
// again when it is back. So the connections of a process share what they learn, and all keep to one
// server. Safe to call from any thread.
class PrimaryTracker {
 public:
  // Returns the same object for every call with this URL.
  static std::shared_ptr<PrimaryTracker> Of(const std::string& url);

  explicit PrimaryTracker(std::string url) : url_(std::move(url)) {}

  // Each address of each host, with the primary first. Blocks while it resolves host names.
  std::vector<ServerAddress> Addresses() const;

  // Whether another server has been promoted in its place.
  bool IsReplaced(const ServerAddress& address, const ServerIdentity& server) const;
  // Returns false if the server has been replaced.
  bool MakePrimary(const ServerAddress& address, const ServerIdentity& server);
  bool IsPrimary(const ServerIdentity& server) const;

  // A connection that has found the primary skips a server that timed out recently.
  void NoteTimeout(const ServerAddress& address);
  bool TimedOutRecently(const ServerAddress& address) const;

 private:
  struct Primary {
    ServerAddress address;
    ServerIdentity server;
  };

  const std::string url_;
  mutable std::recursive_mutex mutex_;
  std::optional<Primary> primary_;
  std::set<ServerIdentity> replaced_;
  std::map<ServerAddress, std::chrono::steady_clock::time_point> skip_until_;
};

}  // namespace umwelt::pg

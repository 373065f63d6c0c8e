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

// As libpq's `host`, `hostaddr` and `port`. What is empty is left to the URL.
struct Endpoint {
  std::string host;
  std::string address;
  std::string port;

  auto operator<=>(const Endpoint&) const = default;
};

// One run of a server.
struct ServerIdentity {
  // A primary and its standbys have the same.
  int64_t system = 0;
  // Each promotion raises it. Zero for a standby.
  int64_t timeline = 0;
  int64_t started_us = 0;

  auto operator<=>(const ServerIdentity&) const = default;
};

// A primary that was frozen or cut off does not know that it has been replaced, and takes writes
// again when it is back. So the connections of a process share what they learn, and all keep to one
// server. Safe to call from any thread.
class Servers {
 public:
  // The same for every call with this URL.
  static std::shared_ptr<Servers> Of(const std::string& url);

  explicit Servers(std::string url) : url_(std::move(url)) {}

  // Each address of each host, with the primary first. It blocks while it resolves them.
  std::vector<Endpoint> Endpoints() const;

  // Whether another has been promoted in its place.
  bool IsReplaced(const Endpoint& endpoint, const ServerIdentity& server) const;
  // Returns false if it is replaced.
  bool MakePrimary(const Endpoint& endpoint, const ServerIdentity& server);
  bool IsPrimary(const ServerIdentity& server) const;

  // So that a connection that has found a primary need not wait again for a silent server.
  void NoteSilence(const Endpoint& endpoint, std::chrono::steady_clock::time_point now);
  bool WasSilent(const Endpoint& endpoint, std::chrono::steady_clock::time_point now) const;

 private:
  struct Primary {
    Endpoint endpoint;
    ServerIdentity server;
  };

  const std::string url_;
  mutable std::recursive_mutex mutex_;
  std::optional<Primary> primary_;
  std::set<ServerIdentity> replaced_;
  std::map<Endpoint, std::chrono::steady_clock::time_point> silences_;
};

}  // namespace umwelt::pg

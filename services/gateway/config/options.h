// A gateway's settings, and every bound that it enforces. docs/limits.md lists them.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "actors/rules/core/ids.h"
#include "services/gateway/config/identity_options.h"
#include "services/net/address.h"
#include "services/net/client_limits.h"
#include "services/rpc/port_limits.h"

namespace umwelt {

inline constexpr size_t kMinNameLength = 2;
inline constexpr size_t kMaxNameLength = 24;
inline constexpr size_t kMinPasswordBytes = 6;
inline constexpr size_t kMaxPasswordBytes = 256;
// For a ban or a mute.
inline constexpr size_t kMaxReasonBytes = 500;

// For each port. Admin calls and reflection hold a thread while they last.
inline constexpr int kMaxCallThreads = 1024;
// The threads for the game port's unary calls, beside those that hash passwords.
inline constexpr size_t kUnaryWorkers = 2;
// Streams that have logged in, and that the character's Place has not yet replaced. One more
// replaces the oldest.
inline constexpr size_t kMaxStreamsPerCharacter = 8;
// This many deliveries may be queued whatever their size, such as views of a crowded Place.
inline constexpr size_t kMaxLargeDeliveries = 8;
inline constexpr size_t kBackupChunkBytes = 256 << 10;

// HTTP/2 pings: how often the server sends one, how long it waits for the answer, and how often a
// client may send one. Clients are told twice that, since the network can bunch them.
inline constexpr Millis kPingInterval = std::chrono::seconds(30);
inline constexpr Millis kPingTimeout = std::chrono::seconds(20);
inline constexpr Millis kMinClientPingInterval = std::chrono::seconds(5);

// The deadlines that `umwelt admin` sets.
inline constexpr std::chrono::seconds kAdminCallTimeout(30);
inline constexpr std::chrono::seconds kReloadCallTimeout = std::chrono::minutes(5);
inline constexpr std::chrono::seconds kBackupTimeout = std::chrono::hours(1);

struct GatewayOptions {
  // Port 0 picks a free one.
  Address listen = {"127.0.0.1", 7700};
  Address admin_listen = {"127.0.0.1", 7701};
  // For browsers and WebSocket clients. Without it there is no web port.
  std::optional<Address> web_listen;
  // The sites whose pages may use the web port, besides its own: "https://example.com", or "*".
  std::vector<std::string> web_origins;
  // PEM files, for all ports. Without them there is no TLS.
  std::string tls_cert;
  std::string tls_key;
  std::string admin_token;
  // The addresses or CIDR ranges whose x-forwarded-for is believed.
  std::vector<std::string> trusted_proxies;

  // Only an operator or a trusted issuer can then make an account.
  bool registration_closed = false;

  // Characters that have a stream. A stream for one more is closed as FULL.
  size_t max_connections = 10'000;
  // Streams that have not logged in, or are closed but not yet read to the end, and unary calls
  // except while their handlers run. The game port and the web port share this limit and the next.
  ClientLimits anonymous_calls = {.per_connection = 1000, .per_address = 2000, .total = 5000};
  // Connections with no stream that has logged in.
  ClientLimits anonymous_connections = {.per_address = 2000, .total = 5000};
  // Admin calls and reflection, while they wait for a request or for their response to be read.
  ClientLimits stalled_calls = {.per_connection = 256, .per_address = 256, .total = 512};
  // The threads that read the game port's calls, and as many for the web port's.
  int pollers = 1;

  // Under load, requests may wait this long so that they are read in batches.
  std::chrono::microseconds read_batch_delay{0};
  // Counts the pollers that have no idle time, so that commands wait to be read.
  std::shared_ptr<std::atomic<int>> saturated_pollers = std::make_shared<std::atomic<int>>();

  // For each character. Commands beyond these limits wait until they are allowed.
  double commands_per_second = 20;
  int command_burst = 40;
  size_t max_commands_in_flight = 64;
  // For each stream: heartbeats, and other requests with no command and no new acknowledgement.
  Rate idle_requests = {.per_second = 50, .burst = 100};
  size_t max_command_bytes = 4096;
  // For each stream: the waiting requests that it reads past, to find steers. With this many, or
  // this many bytes of them, it reads no more.
  size_t max_waiting_requests = 256;
  size_t max_waiting_bytes = 64 << 10;
  // For each stream. A steer beyond the first rate waits, and a later one replaces it. Beyond the
  // second, which is above a display's frame rate, the stream is not read.
  Rate steers = {.per_second = 20, .burst = 5};
  Rate steer_reads = {.per_second = 500, .burst = 2000};

  // For each WebSocket. See WebSocketOptions.
  Millis web_ping_interval = kPingInterval;
  Millis web_ping_timeout = kPingTimeout;
  Rate web_control_frames = {.per_second = 5, .burst = 50};

  // A frame ends with the percept that takes it past this.
  size_t frame_bytes = 64 << 10;
  // A stream with more waiting, or with anything waiting for longer, is closed as SLOW_READER.
  size_t max_outbox_bytes = 1 << 20;
  Millis max_outbox_age = std::chrono::seconds(10);

  // Both count from the start of the stream. The first also applies to other calls' requests.
  Millis hello_timeout = std::chrono::seconds(10);
  Millis welcome_timeout = std::chrono::seconds(30);
  Millis heartbeat_interval = std::chrono::seconds(5);
  // How long a client has to read its last frame, or a unary response, before the call is
  // cancelled.
  Millis close_grace = std::chrono::seconds(30);
  // How long the last frame is followed by a wait for the client: to answer a WebSocket's Close
  // frame, or behind a proxy to stop sending over gRPC.
  Millis close_linger = std::chrono::seconds(5);
  // How often all streams are checked against these times.
  Millis sweep_interval = Millis(250);

  // On Stop: the time for commands in flight to be answered, then for last frames to be read.
  Millis stop_drain = std::chrono::seconds(2);
  Millis stop_grace = std::chrono::seconds(1);

  Millis token_lifetime = std::chrono::days(7);
  // Each hash takes 64 MB and a core. Queued ones hold no thread, and run round-robin by address.
  // One more gets RESOURCE_EXHAUSTED, with a time to retry.
  size_t max_concurrent_hashes = 2;
  size_t max_queued_hashes = 512;
  // Failed logins for one account from one address.
  Rate account_attempts = {.per_second = 1.0 / 30, .burst = 10};
  // The same from all addresses together, except those that the account has logged in from.
  Rate account_attempts_anywhere = {.per_second = 1.0 / 10, .burst = 100};
  // Failed logins, new accounts and characters, links and exports. A new player makes two, and a
  // classroom shares one address.
  Rate address_attempts = {.per_second = 1.0 / 5, .burst = 200};
  IdentityOptions identity;
};

}  // namespace umwelt

// The sending half of a Play stream, which is the only part that other threads use.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "actors/meter.h"
#include "actors/platform/clock.h"
#include "services/cluster/sessions/world_service.h"
#include "services/gateway/accounts/entrant.h"
#include "services/gateway/config/options.h"
#include "services/gateway/play/outbox.h"
#include "services/gateway/play/player_streams.h"

namespace umwelt {

// Safe to call from any thread. It wakes its PlayConnection instead of calling the session. Once
// released it does nothing, so the WorldService may keep it after the gateway is destroyed.
class PlaySender final : public PlayerStream, public std::enable_shared_from_this<PlaySender> {
 public:
  // Implemented by each transport. None of these blocks.
  class Socket {
   public:
    virtual ~Socket() = default;
    // One at a time. Each is answered with Written.
    virtual void Write(std::string frame) = 0;
    virtual void WriteLast(std::string frame, const v1::Closed& closed) = 0;
    // Asks for Woken, and then Poll.
    virtual void Wake() = 0;
  };

  struct Progress {
    // Returned only once. The receiver must end it.
    std::shared_ptr<Session> session;
    // Welcome has come, and no close has been asked for.
    bool open = false;
    size_t in_flight = 0;
    // The highest command id that has a result.
    uint64_t answered = 0;
    // Neither changes once it is set. A client that went away has no reason.
    const Entrant* entrant = nullptr;
    const v1::Closed* closed = nullptr;
  };

  // The sender is in `players` from Join until it closes.
  PlaySender(Socket& socket, const GatewayOptions& options, PlayerStreams& players, Meter& meter);

  // Joins the world, unless the stream has closed meanwhile or the node is full.
  void Join(WorldService& world_service, Entrant entrant, PerceptOptions percepts,
            uint64_t acknowledged);

  void Welcome(uint64_t next_command_id, std::vector<v1::Result> unacknowledged) override;
  void Deliver(Frame frame) override;
  void Notify(const v1::Notice& notice) override;
  // What is already waiting is sent first.
  void Close(v1::CloseReason reason, const std::string& message) override;

  // Closes once every command in flight has its result.
  void CloseWhenAnswered(v1::CloseReason reason, const std::string& message);
  // The call has ended, so nothing more can be sent.
  void Abandon();

  // Counts a command as in flight. False if the stream takes no more.
  bool ExpectResult(Instant read_at);
  // Sends a frame, unless one is waiting anyway.
  void Heartbeat();
  // Applies the time limits. True if the client has had its time to read the last frame.
  bool Sweep(Instant now);

  void Written(bool ok);
  void Woken();
  Progress Poll();

  // After Abandon. True if the socket is not in use, and will never be used again.
  bool Released();

 private:
  using Lock = std::unique_lock<std::mutex>;

  // These need the lock.
  bool CheckBacklog();
  void CountResult(const v1::Result& result, Instant now);
  void BeginClose(v1::CloseReason reason, const std::string& message);
  void CloseAsSlow(const std::string& message);
  void Wake();
  void UpdateOutboxGauge();
  // Starts a write if one is due, and releases the lock.
  void Flush(Lock lock);

  Socket& socket_;
  const GatewayOptions& options_;
  PlayerStreams& players_;
  Meter& meter_;
  const Instant opened_at_ = SteadyClock::now();

  std::mutex mutex_;
  std::optional<Entrant> entrant_;
  std::shared_ptr<Session> session_;
  bool welcomed_ = false;
  // When each command in flight was read.
  std::deque<Instant> in_flight_;
  uint64_t answered_ = 0;

  Outbox outbox_{options_.max_outbox_bytes / kMaxLargeDeliveries};
  size_t metered_bytes_ = 0;
  uint64_t frames_ = 0;
  // When the start of the latest frame was delivered to us.
  Instant latest_frame_at_;

  std::optional<v1::Closed> pending_close_;
  std::optional<v1::Closed> closed_;
  Instant closed_at_;
  // The last frame is on its way, or can never be sent.
  bool finished_ = false;

  // Each of these ends with an event for the poller.
  bool joining_ = false;
  bool writing_ = false;
  bool waking_ = false;
};

}  // namespace umwelt

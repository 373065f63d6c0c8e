// The half of a Play call that sends, and all of the call that other threads can reach.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "actors/meter.h"
#include "services/cluster/sessions/world_service.h"
#include "services/gateway/config/options.h"
#include "services/gateway/play/outbox.h"
#include "services/gateway/play/player_streams.h"
#include "services/store/core/store.h"
#include "services/system/clock.h"

namespace umwelt {

// Safe to call from any thread. It never calls the session: it wakes its PlayCall, which does. Once
// released it does nothing at all, so the realm may keep it for longer than the gateway lasts.
class PlaySender final : public PlayerStream, public std::enable_shared_from_this<PlaySender> {
 public:
  // The call. None of these blocks.
  class Socket {
   public:
    virtual ~Socket() = default;
    // One at a time. Each is answered with Written.
    virtual void Write(const std::string& frame) = 0;
    virtual void WriteLast(const std::string& frame, const v1::Closed& closed) = 0;
    // Asks for Woken, and then Poll.
    virtual void Wake() = 0;
  };

  struct Progress {
    // Handed over once. Whoever gets it must end it.
    std::shared_ptr<Session> session;
    // Welcome has come, and no close has been asked for.
    bool open = false;
    size_t in_flight = 0;
    // The highest command id that has a result.
    uint64_t answered = 0;
    // Neither changes once it is set. A client that went away has no reason.
    const Account* account = nullptr;
    const v1::Closed* closed = nullptr;
  };

  // It is among `players` from when it joins until it closes.
  PlaySender(Socket& socket, const GatewayOptions& options, PlayerStreams& players, Meter& meter);

  // Joins the realm, unless the stream has closed meanwhile or the node has no room for it.
  void Join(WorldService& world_service, Account account, bool text);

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

  // After Abandon. True if the wire is no longer in use, and will never be used again.
  bool Released();

 private:
  using Lock = std::unique_lock<std::mutex>;

  // These need the lock.
  bool MakeRoom();
  void CountResult(const v1::Result& result, Instant now);
  void BeginClose(v1::CloseReason reason, const std::string& message);
  void CloseAsSlow(const std::string& message);
  void CloseAsFull(Lock lock);
  void Wake();
  void MeterOutbox();
  // Starts a write if there is one to start, and gives up the lock.
  void Flush(Lock lock);

  Socket& socket_;
  const GatewayOptions& options_;
  PlayerStreams& players_;
  Meter& meter_;
  const Instant opened_at_ = SteadyClock::now();

  std::mutex mutex_;
  std::optional<Account> account_;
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

  std::optional<v1::Closed> once_answered_;
  std::optional<v1::Closed> closed_;
  Instant closed_at_;
  // The last frame is on its way, or can never be sent.
  bool finished_ = false;

  // Each of these ends in an event on the wire's queue.
  bool joining_ = false;
  bool writing_ = false;
  bool waking_ = false;
};

}  // namespace umwelt

// One stream of Game.Play, whatever carries it: hello, command ids, rates, acknowledgements and
// closing.
#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>

#include <absl/status/status.h>

#include "services/gateway/play/play_context.h"
#include "services/gateway/play/play_sender.h"
#include "services/rpc/caller.h"

namespace umwelt {

// The status that game.proto gives each reason.
absl::StatusCode StatusCodeOf(v1::CloseReason reason);

// Only its transport's thread uses this. So it calls its session with no lock held.
class PlayConnection {
 public:
  // None of these blocks.
  class Transport : public PlaySender::Socket {
   public:
    // One at a time. Each is answered with OnRequest or OnInputEnded, unless the stream ends first.
    virtual void Read() = 0;
    // One at a time. Each is answered with OnAlarm, which comes at once after CancelAlarm.
    virtual void SetAlarm(SteadyClock::duration wait) = 0;
    virtual void CancelAlarm() = 0;
    // These end the stream with no last frame, and OnEnded follows. Any thread may call Evict.
    virtual void Cancel() = 0;
    virtual void Evict(const absl::Status& why) = 0;
  };

  PlayConnection(PlayContext& context, Transport& transport, Caller caller);
  PlayConnection(const PlayConnection&) = delete;
  PlayConnection& operator=(const PlayConnection&) = delete;
  ~PlayConnection();

  void Start();

  // `request` counts only if `decoded` is OK. `size` is its bytes on the wire.
  void OnRequest(const absl::Status& decoded, v1::PlayRequest request, size_t size);
  // The client has stopped sending, or has gone: gRPC does not tell which.
  void OnInputEnded();
  void OnWritten(bool ok) { sender_->Written(ok); }
  void OnWoken();
  void OnAlarm();
  // `cut_short` if the stream did not end with its last frame.
  void OnEnded(bool cut_short);

  // See AsyncCall.
  void Sweep(Instant now);
  void Stop(bool wait_for_results);
  // True once the stream has ended, and the transport will not be used again.
  bool IsFinished() const;

 private:
  // A request that has been read and not yet served.
  struct Waiting {
    v1::PlayRequest request;
    size_t bytes = 0;
  };
  struct Ending {
    v1::CloseReason reason;
    std::string message;
  };

  void SetAnonymous(bool anonymous);
  void Read();
  void HandleHello(const v1::PlayRequest& request);
  void HandleRequest(v1::PlayRequest request, size_t bytes);
  // Closes the stream once the requests before this point have been served and answered.
  void EndInput(v1::CloseReason reason, std::string message);
  // Serves the requests that may be served, reads the next, or closes.
  void Advance();
  // False if the stream is closing.
  bool ServeWaiting(PlaySender::Progress progress);
  // These are false if the request must wait, or has closed the stream.
  bool Serve(v1::PlayRequest& request, const PlaySender::Progress& progress);
  bool Submit(v1::Command& command, const PlaySender::Progress& progress);
  // Whether the acknowledgement was new.
  bool Acknowledge(uint64_t command_id, uint64_t answered);
  void SendSteer();
  bool MayRead();
  // True if there is no wait. Otherwise the connection is advanced again after it.
  bool ProceedOrPace(SteadyClock::duration wait);
  void SetPaceAlarm(SteadyClock::duration wait);
  void HandleClose(const PlaySender::Progress& progress);

  PlayContext& context_;
  Transport& transport_;
  const Caller caller_;
  const std::shared_ptr<PlaySender> sender_;
  std::shared_ptr<Session> session_;
  // Set while the stream has no character.
  std::unique_ptr<EvictionList::Ticket> anonymous_;
  // Set while it has one.
  std::shared_ptr<void> connection_pin_;
  // Set until the hello has come.
  std::optional<Instant> hello_deadline_;
  // Set only while a client is over its rate.
  std::optional<Instant> paced_until_;
  // Of the waits that this Advance has met.
  std::optional<SteadyClock::duration> shortest_wait_;
  // The key of the character's bucket in PlayContext::commands.
  std::string character_;
  TokenBucket idle_requests_;
  TokenBucket steers_;
  TokenBucket steer_reads_;
  std::list<Waiting> waiting_;
  size_t waiting_bytes_ = 0;
  // When the first of those came to the front. A command's latency counts from there, since a
  // client's own backlog says nothing of the node.
  Instant front_since_;
  // What follows the last of those.
  std::optional<Ending> ending_;
  // The latest steer, if it is waiting for the rate.
  std::optional<v1::Steer> steer_;
  uint64_t next_command_id_ = 0;
  uint64_t acknowledged_ = 0;

  bool reading_ = false;
  bool input_ended_ = false;
  bool reported_ = false;
  bool ended_ = false;
  bool cut_short_ = false;
};

}  // namespace umwelt

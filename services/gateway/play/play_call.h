// One call of Game.Play: its gRPC operations, and what it does with each request.
#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>

#include <boost/asio/thread_pool.hpp>
#include <grpcpp/alarm.h>
#include <grpcpp/completion_queue.h>
#include <grpcpp/server_context.h>

#include "services/gateway/accounts/accounts.h"
#include "services/gateway/play/async_call.h"
#include "services/gateway/play/game_service.h"
#include "services/gateway/play/play_sender.h"
#include "services/gateway/play/player_streams.h"
#include "services/gateway/play/poller_inbox.h"
#include "services/net/connection_tracker.h"
#include "services/net/throttle.h"
#include "services/rpc/call_limiter.h"

namespace umwelt {

// What all of the game port's calls share.
struct PlayContext {
  const GatewayOptions& options;
  WorldService& world_service;
  Meter& meter;
  Accounts& accounts;
  GameService& service;
  ConnectionTracker& connections;
  // By character, so that reconnecting does not reset the rate limit.
  Throttle commands;
  PlayerStreams players{options.max_connections};
  CallLimiter anonymous_calls{"calls that have not logged in", options.anonymous_calls, connections,
                              meter};
  boost::asio::thread_pool workers{kUnaryWorkers};
};

// Only the poller's thread uses this, except through PlaySender::Socket. So it calls its session
// with no lock held.
class PlayCall final : public AsyncCall, private PlaySender::Socket {
 public:
  PlayCall(PlayContext& context, grpc::ServerCompletionQueue& queue, PollerInbox& inbox);
  ~PlayCall() override;

  void Sweep(Instant now) override;
  void Stop(bool wait_for_results) override;
  bool IsFinished() const override;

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

  void Write(const std::string& frame) override;
  void WriteLast(const std::string& frame, const v1::Closed& closed) override;
  void Wake() override;

  void OnCalled(bool ok);
  void OnRead(bool ok);
  void OnFrameReady(bool ok);
  void OnLastWritten(bool ok);
  void OnWritten(bool ok);
  void OnWoken(bool ok);
  void OnPaced(bool ok);
  void OnDone(bool ok);

  void SetAnonymous(bool anonymous);
  void AwaitHalfClose();
  void Read();
  void HandleHello(const v1::PlayRequest& request);
  void HandleRequest(v1::PlayRequest request, size_t bytes);
  // Closes the stream once the requests before this point have been served and answered.
  void EndInput(v1::CloseReason reason, std::string message);
  // Advances the call: serves the requests that may be served, reads the next, or closes.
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
  // True if there is no wait. Otherwise the call is advanced again after it.
  bool ProceedOrPace(SteadyClock::duration wait);
  void SetPaceAlarm(SteadyClock::duration wait);
  void HandleClose(const PlaySender::Progress& progress);

  PlayContext& context_;
  grpc::ServerCompletionQueue& queue_;
  PollerInbox& inbox_;
  grpc::ServerContext call_;
  GameService::RawStream stream_{&call_};
  grpc::ByteBuffer incoming_;
  // The frame that is being handed off, and the status to end with if it is the last.
  grpc::ByteBuffer outgoing_;
  std::optional<grpc::Status> last_status_;
  // Set only while a client is over its rate.
  grpc::Alarm pace_alarm_;
  std::optional<Instant> paced_until_;
  // Of the waits that this Advance has met.
  std::optional<SteadyClock::duration> shortest_wait_;
  Tag called_tag_{this, &PlayCall::OnCalled};
  Tag read_tag_{this, &PlayCall::OnRead};
  Tag frame_ready_tag_{this, &PlayCall::OnFrameReady};
  Tag last_written_tag_{this, &PlayCall::OnLastWritten};
  Tag written_tag_{this, &PlayCall::OnWritten};
  Tag woken_tag_{this, &PlayCall::OnWoken};
  Tag paced_tag_{this, &PlayCall::OnPaced};
  Tag done_tag_{this, &PlayCall::OnDone};

  std::shared_ptr<PlaySender> sender_;
  std::shared_ptr<Session> session_;
  std::string origin_;
  // Set while the stream has no character.
  std::unique_ptr<EvictionList::Ticket> anonymous_;
  // Set while it has one.
  std::shared_ptr<void> connection_pin_;
  // Set between the last frame and the status.
  std::optional<Instant> finish_deadline_;
  // Set until the hello has come.
  std::optional<Instant> hello_deadline_;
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
  // The client has stopped sending, or has gone: a read does not tell which.
  bool input_ended_ = false;
  bool reported_ = false;
  bool done_ = false;
};

}  // namespace umwelt

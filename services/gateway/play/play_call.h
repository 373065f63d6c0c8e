// One call of Game.Play: its gRPC operations, and what it does with each request.
#pragma once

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
  // Advances the call: serves the pending request, reads the next, or closes.
  void Advance();
  // These are false if the request must wait, or has closed the stream.
  bool Serve(v1::PlayRequest& request, const PlaySender::Progress& progress);
  bool Submit(v1::Command& command, const PlaySender::Progress& progress);
  bool ProceedOrPace(SteadyClock::duration wait);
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
  // A request that has been read and not yet served. No other is read meanwhile.
  std::optional<v1::PlayRequest> pending_request_;
  Instant read_at_;
  uint64_t next_command_id_ = 0;
  uint64_t acknowledged_ = 0;

  bool reading_ = false;
  bool pacing_ = false;
  // The client has stopped sending, or has gone: a read does not tell which.
  bool input_ended_ = false;
  bool reported_ = false;
  bool done_ = false;
};

}  // namespace umwelt

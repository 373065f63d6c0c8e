#include "services/gateway/play/play_call.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "services/gateway/play/labels.h"
#include "services/logging/log.h"
#include "services/rpc/queue_time.h"

namespace umwelt {
namespace {

// So that the ids which follow cannot overflow.
constexpr uint64_t kMaxAcknowledgedInHello = uint64_t{1} << 53;

// gRPC's alarms are no more exact than this.
constexpr Millis kPaceSlack(1);

grpc::StatusCode StatusCodeOf(v1::CloseReason reason) {
  switch (reason) {
    case v1::CLOSE_REASON_FINISHED:
      return grpc::OK;
    case v1::CLOSE_REASON_REPLACED:
      return grpc::ABORTED;
    case v1::CLOSE_REASON_KICKED:
      return grpc::PERMISSION_DENIED;
    case v1::CLOSE_REASON_UNAUTHENTICATED:
      return grpc::UNAUTHENTICATED;
    case v1::CLOSE_REASON_BAD_REQUEST:
      return grpc::INVALID_ARGUMENT;
    case v1::CLOSE_REASON_SLOW_READER:
    case v1::CLOSE_REASON_TOO_LARGE:
    case v1::CLOSE_REASON_FULL:
      return grpc::RESOURCE_EXHAUSTED;
    default:
      return grpc::UNAVAILABLE;
  }
}

v1::CloseReason CloseReasonOf(const absl::Status& refusal) {
  if (absl::IsUnauthenticated(refusal)) return v1::CLOSE_REASON_UNAUTHENTICATED;
  return absl::IsPermissionDenied(refusal) ? v1::CLOSE_REASON_KICKED : v1::CLOSE_REASON_UNAVAILABLE;
}

bool IsFinite(const v1::Steer& steer) {
  return std::isfinite(steer.heading()) && std::isfinite(steer.pace()) &&
         std::isfinite(steer.facing());
}

}  // namespace

PlayCall::PlayCall(PlayContext& context, grpc::ServerCompletionQueue& queue, PollerInbox& inbox)
    : context_(context), queue_(queue), inbox_(inbox) {
  call_.AsyncNotifyWhenDone(&done_tag_);
  context_.service.play().Await(call_, stream_, queue_, &called_tag_);
}

PlayCall::~PlayCall() { SetAnonymous(false); }

void PlayCall::Sweep(Instant now) {
  if (done_) return;
  if (hello_deadline_ && now >= *hello_deadline_) {
    sender_->Close(
        v1::CLOSE_REASON_UNAUTHENTICATED,
        fmt::format("no hello came within {} ms", context_.options.hello_timeout.count()));
  }
  if (finish_deadline_) AwaitHalfClose();
  if (sender_->Sweep(now)) call_.TryCancel();
}

void PlayCall::Stop(bool wait_for_results) {
  const std::string message = "the node is stopping";
  if (wait_for_results) {
    sender_->CloseWhenAnswered(v1::CLOSE_REASON_UNAVAILABLE, message);
  } else {
    sender_->Close(v1::CLOSE_REASON_UNAVAILABLE, message);
    if (finish_deadline_) finish_deadline_ = Instant();
  }
}

bool PlayCall::IsFinished() const {
  return done_ && !reading_ && !paced_until_ && sender_->Released();
}

void PlayCall::Write(const std::string& frame) {
  BufferOf(frame).Swap(&outgoing_);
  inbox_.Post(&frame_ready_tag_);
}

void PlayCall::WriteLast(const std::string& frame, const v1::Closed& closed) {
  last_status_.emplace(StatusCodeOf(closed.reason()), closed.message());
  Write(frame);
}

void PlayCall::Wake() { inbox_.Post(&woken_tag_); }

void PlayCall::OnCalled(bool /*ok*/) {
  PlaySender::Socket& socket = *this;
  sender_ =
      std::make_shared<PlaySender>(socket, context_.options, context_.players, context_.meter);
  origin_ = context_.service.Origin(call_);
  SetAnonymous(true);
  hello_deadline_ = SteadyClock::now() + context_.options.hello_timeout;
  Read();
}

void PlayCall::OnRead(bool ok) {
  reading_ = false;
  if (!ok) input_ended_ = true;
  if (finish_deadline_) {
    AwaitHalfClose();
    return;
  }
  if (!ok) {
    if (hello_deadline_) {
      sender_->Close(v1::CLOSE_REASON_UNAUTHENTICATED, "the stream ended with no hello");
    } else {
      EndInput(v1::CLOSE_REASON_FINISHED, "every command has its result");
    }
    return;
  }
  const size_t whole = incoming_.Length();
  v1::PlayRequest request;
  const bool valid = Decode(incoming_, request);
  const size_t bytes = valid && request.has_command() ? request.command().ByteSizeLong() : whole;

  if (bytes > context_.options.max_command_bytes) {
    EndInput(v1::CLOSE_REASON_TOO_LARGE, fmt::format("a request had {} bytes, and the limit is {}",
                                                     bytes, context_.options.max_command_bytes));
  } else if (!valid) {
    EndInput(v1::CLOSE_REASON_BAD_REQUEST,
             "a request is not a valid umwelt.v1.PlayRequest, or has text that is not UTF-8");
  } else if (hello_deadline_) {
    HandleHello(request);
  } else if (request.has_hello()) {
    EndInput(v1::CLOSE_REASON_BAD_REQUEST, "only the first request is a hello");
  } else if (request.has_steer() && !IsFinite(request.steer())) {
    EndInput(v1::CLOSE_REASON_BAD_REQUEST, "a steer's heading, pace and facing must be finite");
  } else {
    HandleRequest(std::move(request), whole);
  }
}

void PlayCall::OnFrameReady(bool /*ok*/) {
  if (!last_status_) {
    stream_.Write(outgoing_, &written_tag_);
  } else if (CameThroughProxy(call_) && !input_ended_) {
    stream_.Write(outgoing_, &last_written_tag_);
  } else {
    stream_.WriteAndFinish(outgoing_, {}, *last_status_, &written_tag_);
  }
  outgoing_.Clear();
}

void PlayCall::OnLastWritten(bool /*ok*/) {
  finish_deadline_ = SteadyClock::now() + context_.options.close_linger;
  AwaitHalfClose();
}

void PlayCall::OnWritten(bool ok) { sender_->Written(ok); }

void PlayCall::OnWoken(bool /*ok*/) {
  sender_->Woken();
  Advance();
}

void PlayCall::OnPaced(bool /*ok*/) {
  paced_until_.reset();
  Advance();
}

void PlayCall::OnDone(bool /*ok*/) {
  done_ = true;
  if (paced_until_) pace_alarm_.Cancel();
  sender_->Abandon();
  Advance();
}

void PlayCall::SetAnonymous(bool anonymous) {
  if (anonymous == (anonymous_ != nullptr)) return;
  anonymous_ = anonymous ? context_.anonymous_calls.Add(call_, origin_) : nullptr;
  context_.meter.Adjust(Gauge::kAnonymousStreams, anonymous ? 1 : -1);
}

// HAProxy before 2.6.23 resets a stream that ends while its client may still send, and the client
// then drops the status and any unread frames. So the status waits for the client to stop sending,
// and its requests meanwhile are discarded. It is harmless that anybody can claim to be a proxy,
// since a closed stream and its connection can be evicted.
void PlayCall::AwaitHalfClose() {
  if (input_ended_ || finish_deadline_ <= SteadyClock::now()) {
    finish_deadline_.reset();
    stream_.Finish(last_status_.value(), &written_tag_);
  } else if (!reading_) {
    Read();
  }
}

void PlayCall::Read() {
  reading_ = true;
  stream_.Read(&incoming_, &read_tag_);
}

// Nothing more is read until Welcome, so commands sent right behind the hello wait in the
// transport.
void PlayCall::HandleHello(const v1::PlayRequest& request) {
  hello_deadline_.reset();
  if (!request.has_hello()) {
    sender_->Close(v1::CLOSE_REASON_UNAUTHENTICATED, "the first request must be a hello");
    return;
  }
  if (request.acknowledge() > kMaxAcknowledgedInHello) {
    sender_->Close(v1::CLOSE_REASON_BAD_REQUEST, "a hello may acknowledge ids up to 2^53");
    return;
  }
  const PerceptOptions percepts{.text = request.hello().text(),
                                .compact_motion = request.hello().compact_motion()};
  context_.accounts.Authenticate(
      request.hello().token(), [sender = sender_, world_service = &context_.world_service,
                                percepts, acknowledged = request.acknowledge()](absl::StatusOr<Account> account) {
        if (account.ok()) {
          sender->Join(*world_service, *std::move(account), percepts, acknowledged);
          return;
        }
        sender->Close(CloseReasonOf(account.status()), std::string(account.status().message()));
      });
}

// A steer joins no queue, so it passes the commands that are waiting.
void PlayCall::HandleRequest(v1::PlayRequest request, size_t bytes) {
  const Instant now = SteadyClock::now();
  if (request.has_steer()) {
    steer_reads_.Charge(context_.options.steer_reads, now);
    steer_ = std::move(*request.mutable_steer());
    if (session_) Acknowledge(request.acknowledge(), sender_->Poll().answered);
  } else {
    if (waiting_.empty()) front_since_ = now;
    waiting_.push_back({std::move(request), bytes});
    waiting_bytes_ += bytes;
  }
  Advance();
}

void PlayCall::EndInput(v1::CloseReason reason, std::string message) {
  if (waiting_.empty()) return sender_->CloseWhenAnswered(reason, message);
  ending_ = {reason, std::move(message)};
}

void PlayCall::Advance() {
  PlaySender::Progress progress = sender_->Poll();
  if (progress.session) {
    session_ = std::move(progress.session);
    connection_pin_ = context_.connections.Pin(call_.peer());
    SetAnonymous(false);
  }
  if (progress.closed != nullptr) {
    HandleClose(progress);
    return;
  }
  if (!progress.open || !session_) return;
  if (character_.empty()) {
    character_ = std::to_string(Raw(progress.account->character));
    next_command_id_ = progress.answered + 1;
    log::Info("stream opened", {{"name", progress.account->name}, {"origin", origin_}});
  }
  if (!ServeWaiting(std::move(progress))) return;
  if (steer_ && ProceedOrPace(steers_.Wait(context_.options.steers, SteadyClock::now())))
    SendSteer();
  if (MayRead()) Read();
  if (const auto wait = std::exchange(shortest_wait_, std::nullopt)) SetPaceAlarm(*wait);
}

bool PlayCall::ServeWaiting(PlaySender::Progress progress) {
  while (!waiting_.empty() && Serve(waiting_.front().request, progress)) {
    waiting_bytes_ -= waiting_.front().bytes;
    waiting_.pop_front();
    if (waiting_.empty()) break;
    front_since_ = SteadyClock::now();
    progress = sender_->Poll();
    if (!progress.open) return false;
  }
  if (!waiting_.empty() || !ending_) return true;
  sender_->CloseWhenAnswered(ending_->reason, ending_->message);
  return false;
}

bool PlayCall::Serve(v1::PlayRequest& request, const PlaySender::Progress& progress) {
  const bool is_new = Acknowledge(request.acknowledge(), progress.answered);
  if (request.has_command()) return Submit(*request.mutable_command(), progress);

  // New acknowledgements cannot outnumber commands, so they need no rate limit of their own.
  if (!is_new) {
    const Instant now = SteadyClock::now();
    if (!ProceedOrPace(idle_requests_.Wait(context_.options.idle_requests, now))) return false;
    idle_requests_.Charge(context_.options.idle_requests, now);
  }
  if (request.has_heartbeat()) sender_->Heartbeat();
  return true;
}

bool PlayCall::Submit(v1::Command& command, const PlaySender::Progress& progress) {
  if (command.id() == 0 || command.id() > next_command_id_) {
    sender_->CloseWhenAnswered(v1::CLOSE_REASON_BAD_REQUEST,
                               fmt::format("a command has the id {}, but the next id is {}",
                                           command.id(), next_command_id_));
    return false;
  }
  if (progress.in_flight >= context_.options.max_commands_in_flight) return false;
  const Instant now = SteadyClock::now();
  if (!ProceedOrPace(context_.commands.Wait(character_, now))) return false;
  if (!sender_->ExpectResult(front_since_)) return false;
  context_.commands.Charge(character_, now);
  if (command.id() == next_command_id_) ++next_command_id_;
  // Otherwise a steer that was held back would undo a later `stop`.
  SendSteer();
  session_->Submit(std::move(command));
  return true;
}

bool PlayCall::Acknowledge(uint64_t command_id, uint64_t answered) {
  // After a crash, a client may have results that the server has not yet resent.
  command_id = std::min(command_id, answered);
  if (command_id <= acknowledged_) return false;
  acknowledged_ = command_id;
  session_->Acknowledge(command_id);
  return true;
}

void PlayCall::SendSteer() {
  if (!steer_) return;
  const Instant now = SteadyClock::now();
  // One that goes early, ahead of a command, runs up no debt that would delay the next.
  const Rate rate = context_.options.steers;
  if (steers_.Wait(rate, now) == SteadyClock::duration::zero()) steers_.Charge(rate, now);
  context_.meter.Count(Counter::kSteers, 1);
  session_->Steer(*steer_);
  steer_.reset();
}

bool PlayCall::MayRead() {
  const GatewayOptions& options = context_.options;
  return !reading_ && !ending_ && !input_ended_ && waiting_.size() < options.max_waiting_requests &&
         waiting_bytes_ < options.max_waiting_bytes &&
         ProceedOrPace(steer_reads_.Wait(options.steer_reads, SteadyClock::now()));
}

bool PlayCall::ProceedOrPace(SteadyClock::duration wait) {
  if (wait == SteadyClock::duration::zero()) return true;
  shortest_wait_ = std::min(wait, shortest_wait_.value_or(wait));
  return false;
}

void PlayCall::SetPaceAlarm(SteadyClock::duration wait) {
  const Instant until = SteadyClock::now() + wait;
  if (!paced_until_) {
    paced_until_ = until;
    pace_alarm_.Set(&queue_, QueueTimeIn(wait), &paced_tag_);
  } else if (until + kPaceSlack < *paced_until_) {
    // A cancelled alarm rings at once, and is then set for the shorter wait.
    paced_until_ = Instant();
    pace_alarm_.Cancel();
  }
}

void PlayCall::HandleClose(const PlaySender::Progress& progress) {
  if (session_) std::exchange(session_, nullptr)->End();
  connection_pin_.reset();
  SetAnonymous(!done_);

  // A failed read is a half-close or a disconnect. Which one is known only when the call is done.
  const v1::CloseReason reason = progress.closed->reason();
  const bool maybe_disconnected = input_ended_ && (reason == v1::CLOSE_REASON_FINISHED ||
                                                   reason == v1::CLOSE_REASON_UNAUTHENTICATED);
  if (reported_ || (maybe_disconnected && !done_)) return;
  reported_ = true;
  const bool gone =
      reason == v1::CLOSE_REASON_UNSPECIFIED || (maybe_disconnected && call_.IsCancelled());
  const std::string_view label = gone ? "disconnected" : EnumLabel(reason);
  log::Info("stream closed", {{"name", progress.account != nullptr ? progress.account->name : ""},
                              {"origin", origin_},
                              {"reason", label},
                              {"message", gone ? "" : progress.closed->message()}});
  context_.meter.StreamClosed(label);
}

}  // namespace umwelt

#include "services/gateway/play/play_connection.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "services/gateway/play/labels.h"
#include "services/logging/log.h"

namespace umwelt {
namespace {

// So that the ids which follow cannot overflow.
constexpr uint64_t kMaxAcknowledgedInHello = uint64_t{1} << 53;

// gRPC's alarms are no more exact than this.
constexpr Millis kPaceSlack(1);

v1::CloseReason CloseReasonOf(const absl::Status& refusal) {
  if (absl::IsUnauthenticated(refusal)) return v1::CLOSE_REASON_UNAUTHENTICATED;
  return absl::IsPermissionDenied(refusal) ? v1::CLOSE_REASON_KICKED : v1::CLOSE_REASON_UNAVAILABLE;
}

bool IsFinite(const v1::Steer& steer) {
  return std::isfinite(steer.heading()) && std::isfinite(steer.pace()) &&
         std::isfinite(steer.facing());
}

}  // namespace

absl::StatusCode StatusCodeOf(v1::CloseReason reason) {
  switch (reason) {
    case v1::CLOSE_REASON_FINISHED:
      return absl::StatusCode::kOk;
    case v1::CLOSE_REASON_REPLACED:
      return absl::StatusCode::kAborted;
    case v1::CLOSE_REASON_KICKED:
      return absl::StatusCode::kPermissionDenied;
    case v1::CLOSE_REASON_UNAUTHENTICATED:
      return absl::StatusCode::kUnauthenticated;
    case v1::CLOSE_REASON_BAD_REQUEST:
      return absl::StatusCode::kInvalidArgument;
    case v1::CLOSE_REASON_SLOW_READER:
    case v1::CLOSE_REASON_TOO_LARGE:
    case v1::CLOSE_REASON_FULL:
      return absl::StatusCode::kResourceExhausted;
    default:
      return absl::StatusCode::kUnavailable;
  }
}

PlayConnection::PlayConnection(PlayContext& context, Transport& transport, Caller caller)
    : context_(context),
      transport_(transport),
      caller_(std::move(caller)),
      sender_(std::make_shared<PlaySender>(transport, context.options, context.players,
                                           context.meter)) {}

PlayConnection::~PlayConnection() { SetAnonymous(false); }

void PlayConnection::Start() {
  SetAnonymous(true);
  hello_deadline_ = SteadyClock::now() + context_.options.hello_timeout;
  Read();
}

void PlayConnection::OnRequest(const absl::Status& decoded, v1::PlayRequest request, size_t size) {
  reading_ = false;
  const size_t bytes =
      decoded.ok() && request.has_command() ? request.command().ByteSizeLong() : size;
  if (bytes > context_.options.max_command_bytes) {
    EndInput(v1::CLOSE_REASON_TOO_LARGE, fmt::format("a request had {} bytes, and the limit is {}",
                                                     bytes, context_.options.max_command_bytes));
  } else if (!decoded.ok()) {
    EndInput(v1::CLOSE_REASON_BAD_REQUEST, std::string(decoded.message()));
  } else if (hello_deadline_) {
    HandleHello(request);
  } else if (request.has_hello()) {
    EndInput(v1::CLOSE_REASON_BAD_REQUEST, "only the first request is a hello");
  } else if (request.has_steer() && !IsFinite(request.steer())) {
    EndInput(v1::CLOSE_REASON_BAD_REQUEST, "a steer's heading, pace and facing must be finite");
  } else {
    HandleRequest(std::move(request), size);
  }
}

void PlayConnection::OnInputEnded() {
  reading_ = false;
  input_ended_ = true;
  if (hello_deadline_) {
    sender_->Close(v1::CLOSE_REASON_UNAUTHENTICATED, "the stream ended with no hello");
  } else {
    EndInput(v1::CLOSE_REASON_FINISHED, "every command has its result");
  }
}

void PlayConnection::OnWoken() {
  sender_->Woken();
  Advance();
}

void PlayConnection::OnAlarm() {
  paced_until_.reset();
  Advance();
}

void PlayConnection::OnEnded(bool cut_short) {
  ended_ = true;
  cut_short_ = cut_short;
  if (paced_until_) transport_.CancelAlarm();
  sender_->Abandon();
  Advance();
}

void PlayConnection::Sweep(Instant now) {
  if (ended_) return;
  if (hello_deadline_ && now >= *hello_deadline_) {
    sender_->Close(
        v1::CLOSE_REASON_UNAUTHENTICATED,
        fmt::format("no hello came within {} ms", context_.options.hello_timeout.count()));
  }
  if (sender_->Sweep(now)) transport_.Cancel();
}

void PlayConnection::Stop(bool wait_for_results) {
  const std::string message = "the node is stopping";
  if (wait_for_results) {
    sender_->CloseWhenAnswered(v1::CLOSE_REASON_UNAVAILABLE, message);
  } else {
    sender_->Close(v1::CLOSE_REASON_UNAVAILABLE, message);
  }
}

bool PlayConnection::IsFinished() const { return ended_ && !paced_until_ && sender_->Released(); }

void PlayConnection::SetAnonymous(bool anonymous) {
  if (anonymous == (anonymous_ != nullptr)) return;
  const auto evict = [this](const absl::Status& why) { transport_.Evict(why); };
  anonymous_ = anonymous ? context_.anonymous_calls.Add(caller_, evict) : nullptr;
  context_.meter.Adjust(Gauge::kAnonymousStreams, anonymous ? 1 : -1);
}

void PlayConnection::Read() {
  reading_ = true;
  transport_.Read();
}

// Nothing more is read until Welcome, so commands sent right behind the hello wait in the
// transport.
void PlayConnection::HandleHello(const v1::PlayRequest& request) {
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
      request.hello(), [sender = sender_, world_service = &context_.world_service, percepts,
                        acknowledged = request.acknowledge()](absl::StatusOr<Entrant> entrant) {
        if (entrant.ok()) {
          sender->Join(*world_service, *std::move(entrant), percepts, acknowledged);
          return;
        }
        sender->Close(CloseReasonOf(entrant.status()), std::string(entrant.status().message()));
      });
}

// A steer joins no queue, so it passes the commands that are waiting.
void PlayConnection::HandleRequest(v1::PlayRequest request, size_t bytes) {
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

void PlayConnection::EndInput(v1::CloseReason reason, std::string message) {
  if (waiting_.empty()) return sender_->CloseWhenAnswered(reason, message);
  ending_ = {reason, std::move(message)};
}

void PlayConnection::Advance() {
  PlaySender::Progress progress = sender_->Poll();
  if (progress.session) {
    session_ = std::move(progress.session);
    connection_pin_ = context_.connections.Pin(caller_.peer);
    SetAnonymous(false);
  }
  if (progress.closed != nullptr) {
    HandleClose(progress);
    return;
  }
  if (!progress.open || !session_) return;
  if (character_.empty()) {
    character_ = std::to_string(Raw(progress.entrant->character));
    next_command_id_ = progress.answered + 1;
    log::Info("stream opened", {{"name", progress.entrant->name}, {"origin", caller_.origin}});
  }
  if (!ServeWaiting(std::move(progress))) return;
  if (steer_ && ProceedOrPace(steers_.Wait(context_.options.steers, SteadyClock::now())))
    SendSteer();
  if (MayRead()) Read();
  if (const auto wait = std::exchange(shortest_wait_, std::nullopt)) SetPaceAlarm(*wait);
}

bool PlayConnection::ServeWaiting(PlaySender::Progress progress) {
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

bool PlayConnection::Serve(v1::PlayRequest& request, const PlaySender::Progress& progress) {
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

bool PlayConnection::Submit(v1::Command& command, const PlaySender::Progress& progress) {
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

bool PlayConnection::Acknowledge(uint64_t command_id, uint64_t answered) {
  // After a crash, a client may have results that the server has not yet resent.
  command_id = std::min(command_id, answered);
  if (command_id <= acknowledged_) return false;
  acknowledged_ = command_id;
  session_->Acknowledge(command_id);
  return true;
}

void PlayConnection::SendSteer() {
  if (!steer_) return;
  const Instant now = SteadyClock::now();
  // One that goes early, ahead of a command, runs up no debt that would delay the next.
  const Rate rate = context_.options.steers;
  if (steers_.Wait(rate, now) == SteadyClock::duration::zero()) steers_.Charge(rate, now);
  context_.meter.Count(Counter::kSteers, 1);
  session_->Steer(*steer_);
  steer_.reset();
}

bool PlayConnection::MayRead() {
  const GatewayOptions& options = context_.options;
  return !reading_ && !ending_ && !input_ended_ && waiting_.size() < options.max_waiting_requests &&
         waiting_bytes_ < options.max_waiting_bytes &&
         ProceedOrPace(steer_reads_.Wait(options.steer_reads, SteadyClock::now()));
}

bool PlayConnection::ProceedOrPace(SteadyClock::duration wait) {
  if (wait == SteadyClock::duration::zero()) return true;
  shortest_wait_ = std::min(wait, shortest_wait_.value_or(wait));
  return false;
}

void PlayConnection::SetPaceAlarm(SteadyClock::duration wait) {
  const Instant until = SteadyClock::now() + wait;
  if (!paced_until_) {
    paced_until_ = until;
    transport_.SetAlarm(wait);
  } else if (until + kPaceSlack < *paced_until_) {
    // A cancelled alarm rings at once, and is then set for the shorter wait.
    paced_until_ = Instant();
    transport_.CancelAlarm();
  }
}

void PlayConnection::HandleClose(const PlaySender::Progress& progress) {
  if (session_) std::exchange(session_, nullptr)->End();
  connection_pin_.reset();
  SetAnonymous(!ended_);

  // Whether the input ended by a half-close or a disconnect is known only when the stream ends.
  const v1::CloseReason reason = progress.closed->reason();
  const bool maybe_disconnected = input_ended_ && (reason == v1::CLOSE_REASON_FINISHED ||
                                                   reason == v1::CLOSE_REASON_UNAUTHENTICATED);
  if (reported_ || (maybe_disconnected && !ended_)) return;
  reported_ = true;
  const bool gone = reason == v1::CLOSE_REASON_UNSPECIFIED || (maybe_disconnected && cut_short_);
  const std::string_view label = gone ? "disconnected" : EnumLabel(reason);
  log::Info("stream closed", {{"name", progress.entrant != nullptr ? progress.entrant->name : ""},
                              {"origin", caller_.origin},
                              {"reason", label},
                              {"message", gone ? "" : progress.closed->message()}});
  context_.meter.StreamClosed(label);
}

}  // namespace umwelt

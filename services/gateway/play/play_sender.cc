#include "services/gateway/play/play_sender.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/gateway/play/labels.h"

namespace umwelt {
namespace {

v1::Closed MakeClosed(v1::CloseReason reason, const std::string& message) {
  v1::Closed closed;
  closed.set_reason(reason);
  closed.set_message(Sanitize(message.substr(0, kMaxStatusMessageBytes)));
  return closed;
}

}  // namespace

PlaySender::PlaySender(Socket& socket, const GatewayOptions& options, PlayerStreams& players,
                       Meter& meter)
    : socket_(socket), options_(options), players_(players), meter_(meter) {}

void PlaySender::Join(WorldService& world_service, Entrant entrant, PerceptOptions percepts,
                      uint64_t acknowledged) {
  const EntityId character = entrant.character;
  Lock lock(mutex_);
  if (closed_) return;
  if (!players_.Add(character, shared_from_this())) {
    BeginClose(v1::CLOSE_REASON_FULL,
               fmt::format("the node is full: it takes {} players; try again later",
                           options_.max_connections));
    Flush(std::move(lock));
    return;
  }
  const JoinOptions options{percepts, acknowledged, entrant.account_generation,
                            entrant.driver_token};
  entrant_ = std::move(entrant);
  joining_ = true;
  lock.unlock();
  players_.CloseExcess(character);
  std::shared_ptr<Session> session = world_service.Join(character, options, shared_from_this());
  lock.lock();
  session_ = std::move(session);
  joining_ = false;
  Wake();
}

void PlaySender::Welcome(uint64_t next_command_id, std::vector<v1::Result> unacknowledged) {
  Lock lock(mutex_);
  if (closed_) return;
  v1::PlayResponse first;
  first.mutable_welcome()->set_name(entrant_->name);
  first.mutable_welcome()->set_next_command_id(next_command_id);
  first.mutable_welcome()->set_heartbeat_ms(options_.heartbeat_interval.count());
  for (v1::Result& result : unacknowledged) *first.add_results() = std::move(result);
  outbox_.AddAlone(first, SteadyClock::now(), /*first=*/true);
  welcomed_ = true;
  answered_ = next_command_id - 1;
  meter_.Adjust(Gauge::kPlayers, 1);
  Wake();
  Flush(std::move(lock));
}

void PlaySender::Deliver(Frame frame) {
  Lock lock(mutex_);
  if (frame.empty() || !CheckBacklog()) return;
  const Instant now = SteadyClock::now();
  for (const v1::Result& result : frame.results) CountResult(result, now);
  outbox_.Add(std::move(frame), now);
  if (pending_close_ && in_flight_.empty()) {
    BeginClose(pending_close_->reason(), pending_close_->message());
  }
  Flush(std::move(lock));
}

void PlaySender::Notify(const v1::Notice& notice) {
  Lock lock(mutex_);
  if (!CheckBacklog()) return;
  v1::PlayResponse message;
  *message.mutable_notice() = notice;
  outbox_.AddAlone(message, SteadyClock::now());
  Flush(std::move(lock));
}

void PlaySender::Close(v1::CloseReason reason, const std::string& message) {
  Lock lock(mutex_);
  if (closed_) return;
  BeginClose(reason, message);
  Flush(std::move(lock));
}

void PlaySender::CloseWhenAnswered(v1::CloseReason reason, const std::string& message) {
  Lock lock(mutex_);
  if (closed_ || pending_close_) return;
  pending_close_ = MakeClosed(reason, message);
  if (in_flight_.empty()) BeginClose(reason, message);
  Flush(std::move(lock));
}

void PlaySender::Abandon() {
  const Lock lock(mutex_);
  if (!closed_) BeginClose(v1::CLOSE_REASON_UNSPECIFIED, "");
  finished_ = true;
  outbox_.Clear();
  UpdateOutboxGauge();
}

bool PlaySender::ExpectResult(Instant read_at) {
  const Lock lock(mutex_);
  if (closed_) return false;
  in_flight_.push_back(read_at);
  meter_.Adjust(Gauge::kQueuedCommands, 1);
  return true;
}

void PlaySender::Heartbeat() {
  Lock lock(mutex_);
  if (closed_ || !outbox_.empty()) return;
  outbox_.AddAlone({}, SteadyClock::now());
  Flush(std::move(lock));
}

bool PlaySender::Sweep(Instant now) {
  Lock lock(mutex_);
  if (closed_) return now - closed_at_ >= options_.close_grace;
  if (!welcomed_) {
    if (now - opened_at_ < options_.welcome_timeout) return false;
    BeginClose(v1::CLOSE_REASON_UNAVAILABLE, "the character could not be reached in time");
  } else if (writing_) {
    if (now - latest_frame_at_ < options_.max_outbox_age) return false;
    CloseAsSlow(fmt::format("a frame was not read within {} ms", options_.max_outbox_age.count()));
  } else {
    // It would be overdue by the next sweep.
    if (now + options_.sweep_interval - latest_frame_at_ < options_.heartbeat_interval) {
      return false;
    }
    outbox_.AddAlone({}, now);
  }
  Flush(std::move(lock));
  return false;
}

void PlaySender::Written(bool ok) {
  Lock lock(mutex_);
  writing_ = false;
  if (!ok) finished_ = true;
  Flush(std::move(lock));
}

void PlaySender::Woken() {
  const Lock lock(mutex_);
  waking_ = false;
}

PlaySender::Progress PlaySender::Poll() {
  const Lock lock(mutex_);
  return {.session = std::move(session_),
          .open = welcomed_ && !closed_ && !pending_close_,
          .in_flight = in_flight_.size(),
          .answered = answered_,
          .entrant = entrant_ ? &*entrant_ : nullptr,
          .closed = closed_ ? &*closed_ : nullptr};
}

bool PlaySender::Released() {
  const Lock lock(mutex_);
  return !joining_ && !writing_ && !waking_;
}

// False if the stream is closed, or is closed now as slow. Only what is already queued counts, and
// by weight, so that a few deliveries of any size reach a prompt reader.
bool PlaySender::CheckBacklog() {
  if (!closed_ && outbox_.weight() > options_.max_outbox_bytes) {
    CloseAsSlow(
        fmt::format("more than {} bytes were waiting to be read", options_.max_outbox_bytes));
  }
  return !closed_;
}

void PlaySender::CountResult(const v1::Result& result, Instant now) {
  answered_ = std::max(answered_, result.command_id());
  if (in_flight_.empty()) return;
  if (in_flight_.size() == options_.max_commands_in_flight) Wake();
  const std::string_view verb = result.verb();
  meter_.CommandAnswered(verb.empty() ? "unknown" : verb, EnumLabel(result.outcome()),
                         now - in_flight_.front());
  meter_.Adjust(Gauge::kQueuedCommands, -1);
  in_flight_.pop_front();
}

void PlaySender::BeginClose(v1::CloseReason reason, const std::string& message) {
  closed_ = MakeClosed(reason, message);
  closed_at_ = SteadyClock::now();
  if (entrant_) players_.Remove(entrant_->character, *this);
  if (welcomed_) {
    meter_.Adjust(Gauge::kPlayers, -1);
  } else {
    outbox_.Clear();
  }
  meter_.Adjust(Gauge::kQueuedCommands, -std::ssize(in_flight_));
  in_flight_.clear();
  Wake();
}

void PlaySender::CloseAsSlow(const std::string& message) {
  meter_.Count(Counter::kDroppedFrames, outbox_.size());
  outbox_.Clear();
  UpdateOutboxGauge();
  BeginClose(v1::CLOSE_REASON_SLOW_READER, message);
}

void PlaySender::Wake() {
  if (!std::exchange(waking_, true)) socket_.Wake();
}

// Usually a delivery leaves at once, and the gauge, which all streams share, is not touched.
void PlaySender::UpdateOutboxGauge() {
  if (outbox_.bytes() == metered_bytes_) return;
  meter_.Adjust(Gauge::kQueuedOutboxBytes,
                static_cast<int64_t>(outbox_.bytes()) - static_cast<int64_t>(metered_bytes_));
  metered_bytes_ = outbox_.bytes();
}

void PlaySender::Flush(Lock lock) {
  const bool due = closed_ || (welcomed_ && !outbox_.empty());
  if (writing_ || finished_ || !due) {
    UpdateOutboxGauge();
    return;
  }
  const bool last = outbox_.empty();
  v1::PlayResponse head;
  head.set_number(++frames_);
  head.set_time_ms(MillisOf(WallTime()));
  if (last) *head.mutable_closed() = *closed_;
  std::string frame = head.SerializeAsString();
  if (!last) {
    latest_frame_at_ = outbox_.oldest();
    outbox_.Take(options_.frame_bytes, frame);
  }
  writing_ = true;
  finished_ = last;
  UpdateOutboxGauge();
  meter_.Count(Counter::kFrames, 1);
  // The poller will want the lock the moment that the write completes.
  lock.unlock();
  if (last) {
    socket_.WriteLast(std::move(frame), head.closed());
  } else {
    socket_.Write(std::move(frame));
  }
}

}  // namespace umwelt

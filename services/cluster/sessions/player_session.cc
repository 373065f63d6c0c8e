#include "services/cluster/sessions/player_session.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "actors/rules/core/command_log.h"
#include "services/logging/log.h"

namespace umwelt {
namespace {

constexpr const char* kUnreachableCharacter =
    "Your character cannot be reached. Try again shortly.";

// Not dead, and not held by a parked character, a letter or a service. See Store::Locate.
bool IsAtLarge(const std::vector<v1::Row>& rows) {
  const v1::Row& outermost = rows.back();
  return !rows.front().state().dead() && outermost.state().service().empty() &&
         outermost.presence() != v1::PRESENCE_PARKED && outermost.presence() != v1::PRESENCE_POSTED;
}

}  // namespace

PlayerSession::PlayerSession(EntityId character, const JoinOptions& options,
                             std::shared_ptr<PlayerStream> stream, ShardRouter& router,
                             ChannelHub& channels, Writer& writer)
    : character_(character),
      percepts_(options.percepts),
      driver_token_(options.driver_token),
      router_(router),
      channels_(channels),
      writer_(writer),
      account_generation_(options.account_generation),
      stream_(std::move(stream)),
      acknowledged_(options.acknowledged) {
  answered_.set_last_id(acknowledged_);
}

bool PlayerSession::open() const {
  const std::scoped_lock lock(mutex_);
  return stream_ != nullptr;
}

void PlayerSession::CheckAccount(Time now) {
  writer_.Post([self = shared_from_this(), now](Store& store) {
    if (!self->driver_token_.empty()) {
      if (absl::IsNotFound(store.FindAdminToken(self->driver_token_).status()))
        self->Close(v1::CLOSE_REASON_KICKED, "The admin token has been revoked.");
      return;
    }
    const absl::StatusOr<Account> account = store.FindAccountOf(self->character_);
    std::optional<int64_t>& generation = self->account_generation_;
    if (!account.ok()) {
      if (generation && absl::IsNotFound(account.status()))
        self->Close(v1::CLOSE_REASON_KICKED, "Your character has been deleted.");
    } else if (account->ban.until > now) {
      self->Close(v1::CLOSE_REASON_KICKED, "An operator has disconnected you.");
    } else if (account->chosen().deleting) {
      self->Close(v1::CLOSE_REASON_KICKED, "Your character is being deleted.");
    } else if (generation && *generation != account->generation) {
      self->Close(v1::CLOSE_REASON_KICKED, "You have been signed out.");
    } else {
      generation = account->generation;
    }
  });
}

void PlayerSession::LookUp() {
  writer_.Post([self = shared_from_this()](Store& store) {
    if (self->open()) self->OnLookedUp(store.Locate(self->character_));
  });
}

void PlayerSession::OnLookedUp(const absl::StatusOr<std::vector<v1::Row>>& rows) {
  absl::Status status = rows.status();
  if (!IsCharacter(character_) && (status.ok() ? !IsAtLarge(*rows) : absl::IsNotFound(status))) {
    Close(v1::CLOSE_REASON_KICKED, "The creature has died, or is no longer in any Place.");
    return;
  }
  if (status.ok() && rows->back().presence() == v1::PRESENCE_PARKED) status = writer_.Health();
  if (!status.ok()) {
    std::unique_lock lock(mutex_);
    lookup_failed_ = login_ != 0 && (absl::IsUnavailable(status) || absl::IsAborted(status));
    if (lookup_failed_) return;
    lock.unlock();
    if (absl::IsDataLoss(status)) {
      log::Error("damaged character cannot log in", {{"cause", std::string(status.message())}});
      Close(v1::CLOSE_REASON_UNAVAILABLE, "Your stored character is damaged. Tell an operator.");
    } else {
      Close(v1::CLOSE_REASON_UNAVAILABLE, "The world cannot reach its store. Try again shortly.");
    }
    return;
  }
  const ShardId shard{rows->back().shard()};
  const EntityId place{rows->back().parent()};
  router_.WhenReachable(shard, weak_from_this(), [=, this] { AttachAt(shard, place); });
}

void PlayerSession::AttachAt(ShardId shard, EntityId place) {
  std::unique_lock lock(mutex_);
  if (stream_ == nullptr) return;
  covered_by_attach_ = unanswered_.size();
  const auto to_resend = unanswered_.begin() + (held_result_ ? 1 : 0);
  AttachParams params{shared_from_this(), percepts_,    login_, {to_resend, unanswered_.end()},
                      answered_,          continuation_};
  lock.unlock();  // A refusal can come before Attach returns.
  router_.Attach(shard, place, character_, std::move(params));
}

void PlayerSession::CheckWait(Time now, Outage outage) {
  std::unique_lock lock(mutex_);
  if (stream_ == nullptr) return;
  const bool detached = sink_ == nullptr;
  // An attached session may wait too, if its command needs an answer from another shard.
  if (!detached && (unanswered_.empty() || outage == Outage::kNone)) return EndWait();
  if (outage == Outage::kWholeWorld || !waiting_since_) waiting_since_ = now;
  const Millis waited = now - *waiting_since_;
  if (waited >= kNoticeDelay && login_ != 0 && !std::exchange(wait_notified_, true)) {
    v1::Notice notice;
    notice.set_paused(true);
    notice.set_message("A part of the world is out of reach. Your commands will wait.");
    stream_->Notify(notice);
  }
  const bool retry = std::exchange(lookup_failed_, false);
  lock.unlock();
  if (detached && waited >= kMaxWait) {
    Close(v1::CLOSE_REASON_UNAVAILABLE, kUnreachableCharacter);
  } else if (retry) {
    LookUp();
  }
}

void PlayerSession::Notify(const v1::Notice& notice) {
  const std::scoped_lock lock(mutex_);
  wait_notified_ = false;
  if (stream_ != nullptr && login_ != 0) stream_->Notify(notice);
}

bool PlayerSession::Close(v1::CloseReason reason, const std::string& message) {
  const std::scoped_lock lock(mutex_);
  if (stream_ == nullptr) return false;
  stream_->Close(reason, message);
  ReleaseStreamAndSink();
  return true;
}

void PlayerSession::Submit(v1::Command command) {
  const std::scoped_lock lock(mutex_);
  steer_.reset();
  unanswered_.push_back(command);
  if (sink_ != nullptr) sink_->Submit(std::move(command));
}

void PlayerSession::Steer(const v1::Steer& steer) {
  const std::scoped_lock lock(mutex_);
  steer_ = steer;
  if (sink_ != nullptr) sink_->Steer(steer);
}

void PlayerSession::Acknowledge(uint64_t command_id) {
  const std::scoped_lock lock(mutex_);
  command_id = std::min(command_id, answered_.last_id());
  if (command_id <= acknowledged_) return;
  acknowledged_ = command_id;
  umwelt::Acknowledge(answered_, command_id);
  if (sink_ != nullptr) sink_->Acknowledge(command_id);
}

void PlayerSession::End() {
  const std::scoped_lock lock(mutex_);
  ReleaseStreamAndSink();
}

void PlayerSession::Attached(std::shared_ptr<CommandSink> sink, uint64_t login,
                             const v1::CommandLog& log) {
  const std::scoped_lock lock(mutex_);
  sink_ = std::move(sink);
  tries_ = 0;
  continuation_ = nullptr;
  if (stream_ == nullptr) return ReleaseStreamAndSink();
  EndWait();
  if (std::exchange(login_, login) == 0) {
    answered_ = log;
    umwelt::Acknowledge(answered_, acknowledged_);
    const auto& missed = answered_.unacknowledged();
    stream_->Welcome(log.last_id() + 1, {missed.begin(), missed.end()});
    if (!writer_.Health().ok()) stream_->Notify(PauseNotice(true));
  }
  if (acknowledged_ != 0) sink_->Acknowledge(acknowledged_);
  for (size_t i = covered_by_attach_; i < unanswered_.size(); ++i) sink_->Submit(unanswered_[i]);
  if (steer_) sink_->Steer(*steer_);
}

void PlayerSession::Deliver(Frame frame) {
  const std::scoped_lock lock(mutex_);
  if (stream_ == nullptr) return;
  continuation_ = std::exchange(frame.continuation, nullptr);
  if (held_result_) frame.results.insert(frame.results.begin(), *std::exchange(held_result_, {}));
  for (const v1::Result& result : frame.results) {
    if (result.command_id() > answered_.last_id()) RecordResult(answered_, result);
    unanswered_.pop_front();
    EndWait();
  }
  if (frame.channels != nullptr) PassToChannels(frame);
  if (!frame.empty()) stream_->Deliver(std::move(frame));
}

void PlayerSession::PassToChannels(Frame& frame) {
  const auto hear = [weak = weak_from_this()](std::vector<EncodedPercept> percepts) {
    const auto self = weak.lock();
    if (self == nullptr) return;
    const std::scoped_lock lock(self->mutex_);
    if (self->stream_ != nullptr) self->stream_->Deliver({std::move(percepts)});
  };
  if (ear_ == 0) ear_ = channels_.Open({percepts_, hear});
  std::ranges::move(channels_.Take(ear_, *std::exchange(frame.channels, nullptr)),
                    std::back_inserter(frame.percepts));
}

void PlayerSession::Detached(DetachReason reason) {
  std::unique_lock lock(mutex_);
  sink_ = nullptr;
  const bool still_open = stream_ != nullptr;
  const bool out_of_tries = ++tries_ > kMaxTries;
  lock.unlock();
  if (reason == DetachReason::kReplaced) {
    Close(v1::CLOSE_REASON_REPLACED, "Your character has been taken over by a newer login.");
  } else if (out_of_tries) {
    Close(v1::CLOSE_REASON_UNAVAILABLE, kUnreachableCharacter);
  } else if (still_open) {
    LookUp();
  }
}

// If the shard is unreachable or the character is not there, Detached follows.
void PlayerSession::Relocated(const Relocation& relocation) {
  std::unique_lock lock(mutex_);
  sink_ = nullptr;
  const std::optional<v1::Result>& result = relocation.last_result;
  if (result && !unanswered_.empty() && unanswered_.front().id() == result->command_id())
    held_result_ = result;
  lock.unlock();
  AttachAt(relocation.shard, relocation.place);
}

void PlayerSession::EndWait() {
  waiting_since_.reset();
  if (std::exchange(wait_notified_, false)) stream_->Notify(PauseNotice(!writer_.Health().ok()));
}

void PlayerSession::ReleaseStreamAndSink() {
  stream_ = nullptr;
  if (ear_ != 0) channels_.Close(std::exchange(ear_, 0));
  if (sink_ != nullptr) std::exchange(sink_, nullptr)->Release();
}

v1::Notice PauseNotice(bool paused) {
  v1::Notice notice;
  notice.set_paused(paused);
  notice.set_message(
      paused ? "The world is paused, because it cannot be saved. Your commands will wait."
             : "The world goes on.");
  return notice;
}

}  // namespace umwelt

#include "services/cluster/sessions/player_session.h"

#include <algorithm>
#include <utility>

#include "services/logging/log.h"

namespace umwelt {
namespace {

constexpr const char* kUnreachableCharacter =
    "Your character cannot be reached. Try again shortly.";

}  // namespace

PlayerSession::PlayerSession(EntityId character, bool text, std::shared_ptr<PlayerStream> stream,
                             ShardTable& shards, Writer& writer)
    : character_(character),
      text_(text),
      shards_(shards),
      writer_(writer),
      stream_(std::move(stream)) {}

bool PlayerSession::open() const {
  const std::scoped_lock lock(mutex_);
  return stream_ != nullptr;
}

void PlayerSession::Vet(Time now) {
  writer_.Post([self = shared_from_this(), now](Store& store) {
    std::optional<Account>& known = self->account_;
    if (!known) {
      const auto rows = store.Locate(self->character_);
      const auto account =
          rows.ok() ? store.FindAccount(rows->front().state().name()) : rows.status();
      if (account.ok()) known = *account;
      return;
    }
    const absl::StatusOr<Account> account = store.FindAccount(known->name);
    const bool put_out =
        account.ok() ? account->ban.until > now || account->password_hash != known->password_hash
                     : absl::IsNotFound(account.status());
    if (put_out) self->Close(v1::CLOSE_REASON_KICKED, "An operator has disconnected you.");
  });
}

void PlayerSession::Seek() {
  writer_.Post([self = shared_from_this()](Store& store) {
    if (self->open()) self->Located(store.Locate(self->character_));
  });
}

void PlayerSession::Located(const absl::StatusOr<std::vector<v1::Row>>& rows) {
  absl::Status status = rows.status();
  if (status.ok() && rows->back().presence() == v1::PRESENCE_PARKED) status = writer_.Health();
  if (!status.ok()) {
    std::unique_lock lock(mutex_);
    stalled_ = login_ != 0 && (absl::IsUnavailable(status) || absl::IsAborted(status));
    if (stalled_) return;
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
  shards_.WhenReachable(shard, weak_from_this(), [=, this] { Approach(shard, place); });
}

void PlayerSession::Approach(ShardId shard, EntityId place) {
  std::unique_lock lock(mutex_);
  if (stream_ == nullptr) return;
  sent_along_ = unanswered_.size();
  AttachParams params{shared_from_this(), text_, login_, {unanswered_.begin(), unanswered_.end()}};
  lock.unlock();  // A refusal can come before Attach returns.
  shards_.Attach(shard, place, character_, std::move(params));
}

void PlayerSession::Review(Time now, Outage outage) {
  std::unique_lock lock(mutex_);
  if (stream_ == nullptr) return;
  const bool lost = sink_ == nullptr;
  // A command may be waiting for the far side of a door.
  if (!lost && (unanswered_.empty() || outage == Outage::kNone)) return EndWait();
  if (outage == Outage::kWholeWorld || !waiting_since_) waiting_since_ = now;
  const Millis waited = now - *waiting_since_;
  if (waited >= kQuietWait && login_ != 0 && !std::exchange(told_of_wait_, true)) {
    v1::Notice notice;
    notice.set_paused(true);
    notice.set_message("A part of the world is out of reach. Your commands will wait.");
    stream_->Notify(notice);
  }
  const bool stalled = std::exchange(stalled_, false);
  lock.unlock();
  if (lost && waited >= kLongestWait) {
    Close(v1::CLOSE_REASON_UNAVAILABLE, kUnreachableCharacter);
  } else if (stalled) {
    Seek();
  }
}

void PlayerSession::Notify(const v1::Notice& notice) {
  const std::scoped_lock lock(mutex_);
  told_of_wait_ = false;
  if (stream_ != nullptr && login_ != 0) stream_->Notify(notice);
}

bool PlayerSession::Close(v1::CloseReason reason, const std::string& message) {
  const std::scoped_lock lock(mutex_);
  if (stream_ == nullptr) return false;
  stream_->Close(reason, message);
  LetGo();
  return true;
}

void PlayerSession::Submit(v1::Command command) {
  const std::scoped_lock lock(mutex_);
  unanswered_.push_back(command);
  if (sink_ != nullptr) sink_->Submit(std::move(command));
}

void PlayerSession::Acknowledge(uint64_t command_id) {
  const std::scoped_lock lock(mutex_);
  command_id = std::min(command_id, answered_);
  if (command_id <= acknowledged_) return;
  acknowledged_ = command_id;
  if (sink_ != nullptr) sink_->Acknowledge(command_id);
}

void PlayerSession::End() {
  const std::scoped_lock lock(mutex_);
  LetGo();
}

void PlayerSession::Attached(std::shared_ptr<CommandSink> sink, uint64_t login,
                             const v1::CommandLog& log) {
  const std::scoped_lock lock(mutex_);
  sink_ = std::move(sink);
  tries_ = 0;
  if (stream_ == nullptr) return LetGo();
  EndWait();
  if (std::exchange(login_, login) == 0) {
    answered_ = log.last_id();
    stream_->Welcome(log.last_id() + 1, {log.unacknowledged().begin(), log.unacknowledged().end()});
    if (!writer_.Health().ok()) stream_->Notify(PauseNotice(true));
  }
  if (acknowledged_ != 0) sink_->Acknowledge(acknowledged_);
  for (size_t i = sent_along_; i < unanswered_.size(); ++i) sink_->Submit(unanswered_[i]);
}

void PlayerSession::Deliver(Frame frame) {
  const std::scoped_lock lock(mutex_);
  if (stream_ == nullptr) return;
  for (const v1::Result& result : frame.results) {
    answered_ = std::max(answered_, result.command_id());
    unanswered_.pop_front();
    EndWait();
  }
  stream_->Deliver(std::move(frame));
}

void PlayerSession::Detached(DetachReason reason) {
  std::unique_lock lock(mutex_);
  sink_ = nullptr;
  const bool wanted = stream_ != nullptr;
  const bool lost = ++tries_ > kMaxTries;
  lock.unlock();
  if (reason == DetachReason::kReplaced) {
    Close(v1::CLOSE_REASON_REPLACED, "Your character has been taken over by a newer login.");
  } else if (lost) {
    Close(v1::CLOSE_REASON_UNAVAILABLE, kUnreachableCharacter);
  } else if (wanted) {
    Seek();
  }
}

void PlayerSession::EndWait() {
  waiting_since_.reset();
  if (std::exchange(told_of_wait_, false)) stream_->Notify(PauseNotice(!writer_.Health().ok()));
}

void PlayerSession::LetGo() {
  stream_ = nullptr;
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

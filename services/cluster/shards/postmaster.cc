#include "services/cluster/shards/postmaster.h"

#include <vector>

namespace umwelt {

void Postmaster::Notify(const v1::Address& recipient, uint32_t misses) {
  const EntityId id{recipient.id()};
  if (!recipient.service().empty()) return SendNotice(recipient, HostPlaceOf(recipient), 0);
  if (IsPlace(id)) return SendNotice(recipient, id, 0);
  std::unique_lock lock(mutex_);
  if (misses > 0) last_places_.erase(id);
  if (const auto last = last_places_.find(id); last != last_places_.end()) {
    const EntityId place = last->second;
    lock.unlock();
    return SendNotice(recipient, place, 0);
  }
  const bool posted = !sought_.empty();
  if (sought_.size() < kMaxRemembered)
    sought_.try_emplace({recipient.id(), recipient.player()}, misses);
  lock.unlock();
  if (!posted) writer_.Post([this](Store& store) { Locate(store); });
}

void Postmaster::Locate(Store& store) {
  std::unique_lock lock(mutex_);
  auto sought = std::exchange(sought_, {});
  lock.unlock();
  std::vector<v1::Address> recipients;
  for (const auto& [key, misses] : sought) {
    recipients.emplace_back().set_id(key.first);
    recipients.back().set_player(key.second);
  }
  const absl::StatusOr<SortedLetters> sorted =
      store.LocateRecipients(recipients, *shards_.world(), runtime_.Now());
  if (!sorted.ok()) return;
  lock.lock();
  if (last_places_.size() >= kMaxRemembered) last_places_.clear();
  for (const auto& [recipient, place] : sorted->mailboxes)
    last_places_[EntityId{recipient.id()}] = place;
  lock.unlock();
  for (const auto& [recipient, place] : sorted->mailboxes)
    SendNotice(recipient, place, sought[{recipient.id(), ""}]);
  NoteReturns(*sorted);
}

void Postmaster::KeepSweeping() {
  runtime_.After(kSweepInterval, [this] {
    KeepSweeping();
    if (!shards_.world()->has_letters() && shards_.world()->content().hosts() == 0) return;
    std::unique_lock lock(mutex_);
    if (std::exchange(sweeping_, true)) return;
    lock.unlock();
    writer_.Post([this](Store& store) { Sweep(store); });
  });
}

// Every node sweeps, and tells only its own Places.
void Postmaster::Sweep(Store& store) {
  const absl::StatusOr<SortedLetters> sorted =
      store.SweepLetters(cursor_, *shards_.world(), runtime_.Now());
  if (sorted.ok()) {
    for (const auto& [recipient, place] : sorted->mailboxes) {
      if (shards_.FindByPlace(place).second != nullptr) SendNotice(recipient, place, 0);
    }
    NoteReturns(*sorted);
  }
  // The rest follows whatever has been queued meanwhile.
  if (cursor_ != EntityId::kNone && !shards_.Running().empty()) {
    return runtime_.After(Millis(0),
                          [this] { writer_.Post([this](Store& later) { Sweep(later); }); });
  }
  const std::scoped_lock lock(mutex_);
  sweeping_ = false;
}

void Postmaster::SendNotice(const v1::Address& recipient, EntityId place, uint32_t misses) {
  auto notice = std::make_shared<v1::PlaceMessage>();
  notice->set_to(Raw(place));
  notice->set_misses(misses);
  *notice->mutable_letter_for() = recipient;
  router_.Send(std::move(notice));
}

void Postmaster::NoteReturns(const SortedLetters& sorted) {
  if (sorted.undeliverable > 0) meter_.Count(Counter::kLettersReturned, sorted.undeliverable);
  // Not from here: a job that posts another could outlive the node.
  if (sorted.senders.empty()) return;
  runtime_.After(Millis(0), [this, senders = sorted.senders] {
    for (const v1::Address& sender : senders) Notify(sender);
  });
}

}  // namespace umwelt

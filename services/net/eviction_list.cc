#include "services/net/eviction_list.h"

#include <iterator>

#include "actors/platform/clock.h"
#include "services/logging/log.h"

namespace umwelt {
namespace {

constexpr Rate kEvictionWarnings = {.per_second = 0.1, .burst = 1};

// Returns whether anything changed. Removes a group that becomes empty.
template <typename Groups>
bool SetMembership(Groups& groups, const std::string& key, uint64_t id, bool member) {
  auto& group = groups[key];
  const bool changed = member ? group.insert(id).second : group.erase(id) > 0;
  if (group.empty()) groups.erase(key);
  return changed;
}

}  // namespace

EvictionList::EvictionList(std::string what, ClientLimits limits, Meter& meter, Counter counter)
    : what_(std::move(what)), limits_(limits), meter_(meter), counter_(counter) {}

std::unique_ptr<EvictionList::Ticket> EvictionList::Add(Entry entry) {
  // Players behind one proxy may share its connection.
  entry.connection += ' ' + entry.origin;
  const std::scoped_lock lock(mutex_);
  const uint64_t id = ++last_id_;
  const Entry& added = entries_[id] = std::move(entry);
  SetListed(id, true);
  const std::set<uint64_t>& of_connection = by_connection_.at(added.connection);
  const std::set<uint64_t>& of_origin = by_origin_.at(added.origin);
  if (of_connection.size() > limits_.per_connection) {
    EvictEntry(*of_connection.begin());
  } else if (of_origin.size() > limits_.per_address) {
    EvictEntry(*of_origin.begin());
  } else if (listed_ > limits_.total) {
    EvictEntry(ranking_.begin()->second);
  }
  return std::make_unique<Ticket>(*this, id);
}

size_t EvictionList::Evict(size_t count) {
  const std::scoped_lock lock(mutex_);
  size_t ended = 0;
  while (ended < count && !ranking_.empty()) {
    if (EvictEntry(ranking_.begin()->second)) ++ended;
  }
  return ended;
}

void EvictionList::Remove(uint64_t id) {
  const std::scoped_lock lock(mutex_);
  if (!SetMembership(evicted_, entries_.at(id).origin, id, false)) SetListed(id, false);
  entries_.erase(id);
}

bool EvictionList::IsEvicted(uint64_t id) {
  const std::scoped_lock lock(mutex_);
  const auto of_origin = evicted_.find(entries_.at(id).origin);
  return of_origin != evicted_.end() && of_origin->second.contains(id);
}

bool EvictionList::EvictEntry(uint64_t id) {
  const Entry& entry = entries_.at(id);
  SetListed(id, false);
  SetMembership(evicted_, entry.origin, id, true);
  if (!entry.evict(evicted_.at(entry.origin).size())) return false;
  meter_.Count(counter_, 1);
  const Instant now = SteadyClock::now();
  if (warnings_.Wait(kEvictionWarnings, now) == SteadyClock::duration::zero()) {
    warnings_.Charge(kEvictionWarnings, now);
    log::Warning("evicting anonymous clients", {{"what", what_}, {"origin", entry.origin}});
  }
  return true;
}

void EvictionList::SetListed(uint64_t id, bool listed) {
  const Entry& entry = entries_.at(id);
  const auto rank = [&] {
    const std::set<uint64_t>& ids = by_origin_.at(entry.origin);
    return Rank(-std::ssize(ids), *ids.begin());
  };
  if (by_origin_.contains(entry.origin)) ranking_.erase(rank());
  SetMembership(by_origin_, entry.origin, id, listed);
  if (by_origin_.contains(entry.origin)) ranking_.insert(rank());
  SetMembership(by_connection_, entry.connection, id, listed);
  listed_ = listed ? listed_ + 1 : listed_ - 1;
}

}  // namespace umwelt

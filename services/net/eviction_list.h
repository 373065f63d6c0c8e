// A bound on what clients may hold without having logged in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>

#include "actors/meter.h"
#include "services/net/client_limits.h"
#include "services/net/throttle.h"

namespace umwelt {

// A newcomer is never refused, or whoever filled the list would keep all others out. Instead the
// oldest entry goes: of the connection or the address that is over its limit, or of the address
// that has the most. Safe to call from any thread.
class EvictionList {
 public:
  struct Entry {
    // See Proxies::Origin.
    std::string origin;
    std::string connection;
    // Called with the list locked, and never once the ticket is gone. It is told how many of the
    // origin's evicted entries still have their tickets. False if there was nothing left to end.
    std::function<bool(size_t unfinished)> evict;
  };

  // Its entry is listed for as long as it lasts, unless that is evicted.
  class Ticket {
   public:
    Ticket(EvictionList& list, uint64_t id) : list_(list), id_(id) {}
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket() { list_.Remove(id_); }

    bool Evicted() const { return list_.IsEvicted(id_); }

   private:
    EvictionList& list_;
    const uint64_t id_;
  };

  // Evictions are logged now and then, with `what`, and counted.
  EvictionList(std::string what, ClientLimits limits, Meter& meter, Counter counter);

  [[nodiscard]] std::unique_ptr<Ticket> Add(Entry entry);
  // Ends up to `count` entries, as if the list were over its total. Returns how many.
  size_t Evict(size_t count);

 private:
  // Ids, which are given out in order, so the first of a set is its oldest.
  using Groups = std::unordered_map<std::string, std::set<uint64_t>>;
  // An origin's number of entries, negated, and its oldest.
  using Rank = std::pair<ptrdiff_t, uint64_t>;

  void Remove(uint64_t id);
  bool IsEvicted(uint64_t id);
  // These need the lock.
  bool EvictEntry(uint64_t id);
  void SetListed(uint64_t id, bool listed);

  const std::string what_;
  const ClientLimits limits_;
  Meter& meter_;
  const Counter counter_;

  std::mutex mutex_;
  uint64_t last_id_ = 0;
  // All that have tickets.
  std::unordered_map<uint64_t, Entry> entries_;
  size_t listed_ = 0;
  Groups by_connection_;
  Groups by_origin_;
  std::set<Rank> ranking_;
  // By origin.
  Groups evicted_;
  TokenBucket warnings_;
};

}  // namespace umwelt

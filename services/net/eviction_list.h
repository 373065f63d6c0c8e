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

// A new entry is never refused, or whoever filled the list would keep all others out. Instead the
// oldest entry is evicted: of the connection or the address that is over its limit, or else of the
// address that has the most. Safe to call from any thread.
class EvictionList {
 public:
  struct Entry {
    // See TrustedProxies::Origin.
    std::string origin;
    std::string connection;
    // Called with the list locked, and never after the ticket is destroyed. `unfinished` counts the
    // origin's evicted entries that still have tickets. False if the entry had already ended.
    std::function<bool(size_t unfinished)> evict;
  };

  // Keeps an entry in the list until the ticket is destroyed or the entry is evicted.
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

  // Evictions are counted, and logged with `what` at a limited rate.
  EvictionList(std::string what, ClientLimits limits, Meter& meter, Counter counter);

  [[nodiscard]] std::unique_ptr<Ticket> Add(Entry entry);
  // Evicts up to `count` entries, as if the list were over its total. Returns how many.
  size_t Evict(size_t count);

 private:
  // Sets of ids. Ids increase, so the first of a set is its oldest.
  using Groups = std::unordered_map<std::string, std::set<uint64_t>>;
  // An origin's number of entries, negated, and its oldest id.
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
  // Every entry that has a ticket, evicted or not.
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

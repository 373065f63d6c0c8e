// Collects the letters for a Place and for what is in it, and has each handled once.
#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "actors/rules/place/context/place_context.h"
#include "actors/rules/place/service_host.h"

namespace umwelt {

// A letter waits in the store, in its recipient's queue. Only the Place that has the recipient
// reads that queue, and it deletes the letter in the commit that has the letter's effects. A notice
// only says when to look, so one that is lost or repeated does no harm.
class PostOffice {
 public:
  explicit PostOffice(PlaceContext& place) : place_(place), services_(place) {}

  ServiceHost& services() { return services_; }

  void OnNotice(const v1::PlaceMessage& notice);
  // `recipient` is an entity's id, or the Place's address.
  void Expect(EntityId recipient) { expected_.insert(recipient); }
  // Call it at the end of each turn. It commits the hard changes so far.
  void Collect();
  // Letters that come after this are left in the store.
  void Close() { closed_ = true; }

 private:
  // By recipient: its handle when its letters were asked for. kNone for the Place.
  using Asked = std::map<EntityId, Handle>;

  void OnCollected(const Asked& asked, const std::vector<v1::Row>& rows);
  void Deliver(Entity* recipient, const v1::Row& letter, std::span<const v1::Row> parcel);
  void Forward(EntityId recipient, uint32_t misses);

  PlaceContext& place_;
  ServiceHost services_;
  std::set<EntityId> expected_;
  // One request at a time, since two could each return the same letter.
  bool collecting_ = false;
  bool closed_ = false;
};

}  // namespace umwelt

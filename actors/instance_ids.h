// An instance's rules use its template's ids. This turns those into its own in whatever goes out,
// and back in whatever comes in.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "actors/rules/core/write.h"
#include "actors/rules/place/context/shard_lease.h"
#include "actors/rules/place/state/relocation.h"
#include "umwelt/v1/peer.pb.h"

namespace umwelt {

// Outside an instance, it changes nothing.
class InstanceIds {
 public:
  // `fence` is that of the shard that really runs the Places.
  InstanceIds(const ShardLease& lease, FencingToken fence);

  EntityId Out(EntityId id) const {
    return places_.contains(id) ? IdInCopy(id, instance_.copy) : id;
  }
  EntityId In(EntityId id) const {
    return places_.contains(IdInCopy(id, instance_.copy)) ? IdInCopy(id, instance_.copy) : id;
  }

  void Out(v1::PlaceMessage& message) const;
  void Out(Write& write) const;
  void Out(Relocation& relocation) const;
  void In(std::vector<v1::Row>& rows) const;
  std::shared_ptr<const v1::PlaceMessage> In(std::shared_ptr<const v1::PlaceMessage> message) const;

 private:
  const Instance& instance_;
  const ShardId template_shard_;
  const FencingToken fence_;
  // By their template's ids.
  std::set<EntityId> places_;
};

}  // namespace umwelt

// How a node gets into a cluster, and learns which revision of the world to run.
#pragma once

#include "services/cluster/member/membership_store.h"
#include "services/cluster/mesh/mesh.h"
#include "services/cluster/shards/lease_gate.h"
#include "services/store/core/writer.h"

namespace umwelt::cluster {

struct Admission {
  NodeId id = NodeId::kNone;
  Expiry expiry;
  Revision revision;
  // The node's own files are not that revision.
  bool files_differ = false;
};

// A node that finds no other alive publishes its files, unless it has been left with those of an
// earlier revision. Any other runs the stored one. It is refused if a member will not talk to it.
absl::StatusOr<Admission> Admit(MembershipStore& membership_store, peer::Mesh& mesh, Writer& writer,
                                v1::World content, const WorldFolder& folder, Time now);

}  // namespace umwelt::cluster

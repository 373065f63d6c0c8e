// How a node gets into a cluster, and learns which revision of the world to run.
#pragma once

#include "actors/platform/clock.h"
#include "services/cluster/member/membership_store.h"
#include "services/cluster/mesh/mesh.h"
#include "services/store/core/writer.h"

namespace umwelt::cluster {

struct Admission {
  NodeId id = NodeId::kNone;
  // Its lease counts from then.
  Instant joined;
  Revision revision;
  // The node's own files differ from that revision.
  bool files_differ = false;
};

// A node that finds no other alive publishes its files, unless they are a leftover earlier
// revision. Otherwise it runs the stored revision. It fails if a live node refuses its greeting.
absl::StatusOr<Admission> Admit(MembershipStore& members, peer::Mesh& mesh, Writer& writer,
                                v1::World content, const WorldFolder& folder, Time now);

}  // namespace umwelt::cluster

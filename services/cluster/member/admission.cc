#include "services/cluster/member/admission.h"

#include <map>
#include <optional>
#include <utility>

#include "actors/platform/threads.h"
#include "services/cluster/member/timing.h"
#include "services/cluster/node.h"
#include "services/cluster/reload/world_changes.h"
#include "services/cluster/reload/world_identity.h"
#include "services/logging/log.h"

namespace umwelt::cluster {
namespace {

// A node that the others refuse must not join, or it would get shards that they cannot reach.
absl::Status GreetMembers(const ClusterView& view, peer::Mesh& mesh) {
  for (const auto& [id, node] : view.nodes) {
    if (node.since_renewal > kSilenceTimeout || node.contact.address == mesh.self().address)
      continue;
    const absl::Status status = mesh.Greet(node.contact);
    if (status.ok() && node.contact.name == mesh.self().name && !node.stopping) {
      return absl::AlreadyExistsError(
          fmt::format("the node at {} is called \"{}\" already; give this one another --node-name",
                      node.contact.address, node.contact.name));
    }
    if (!absl::IsUnauthenticated(status) && !absl::IsFailedPrecondition(status)) continue;
    return {status.code(), fmt::format("node \"{}\" refuses this one: {}", node.contact.name,
                                       std::string(status.message()))};
  }
  return absl::OkStatus();
}

// The age of a row does not prove that its node is alive or dead. So this watches for a renewal for
// up to one lease, and waits for stopping nodes to leave. If none comes, it evicts them all.
absl::StatusOr<bool> AnyNodeIsAlive(MembershipStore& members) {
  constexpr Millis kPoll(100);
  std::map<NodeId, uint64_t> counts;
  for (Millis quiet(0); quiet <= kLease; quiet += kPoll) {
    const absl::StatusOr<ClusterView> view = members.Read();
    if (!view.ok()) return view.status();
    if (view->nodes.empty()) return false;
    for (const auto& [id, node] : view->nodes) {
      uint64_t& last = counts.try_emplace(id, node.renewals).first->second;
      if (std::exchange(last, node.renewals) == node.renewals) continue;
      if (!node.stopping) return true;
      quiet = Millis(0);
    }
    SleepFor(kPoll);
  }
  for (const auto& [id, renewals] : counts) {
    if (const auto evicted = members.Evict({id, renewals}); !evicted.ok()) return evicted.status();
  }
  return false;
}

// A database that has gone back would give out a running node's id again. The time comes first, so
// that later nodes usually have higher ids.
NodeId NewNodeId() {
  constexpr int kRandomBits = 10;
  const auto millis = static_cast<uint64_t>(MillisOf(WallTime()));
  return NodeId{(millis << kRandomBits) | (ThisPlatform().Entropy() >> (64 - kRandomBits))};
}

absl::StatusOr<Admission> ChooseRevision(MembershipStore& members, Writer& writer,
                                         v1::World content, const WorldFolder& folder, Time now) {
  auto newest = writer.Call([](Store& store) { return store.NewestRevision(); });
  if (!newest.ok()) return newest.status();
  if (std::optional<Revision>& stored = *newest) {
    if (IsSameWorld(content, stored->world)) return Admission{.revision = *std::move(stored)};
    const bool outdated = IsEarlierRevision(content, *stored) && !LastStartedOn(folder, *stored);
    const absl::StatusOr<bool> keep_stored = outdated ? true : AnyNodeIsAlive(members);
    if (!keep_stored.ok()) return keep_stored.status();
    if (*keep_stored) {
      log::Warning("world files differ",
                   {{"revision", stored->number},
                    {"files", outdated ? "an earlier revision" : "not published"},
                    {"remedy",
                     "this node runs the cluster's stored revision, not its own files; to "
                     "publish them, run `umwelt admin reload` on it"}});
      return Admission{.revision = *std::move(stored), .files_differ = true};
    }
  }
  auto published = writer.Call(
      [&](Store& store) { return PublishKeepingBirth(store, std::move(content), now); });
  if (!published.ok()) return published.status();
  if (published->number == 1) LogPublication(*published);
  return Admission{.revision = *std::move(published)};
}

}  // namespace

absl::StatusOr<Admission> Admit(MembershipStore& members, peer::Mesh& mesh, Writer& writer,
                                v1::World content, const WorldFolder& folder, Time now) {
  absl::StatusOr<Admission> admission;
  absl::Status status = members.WhileJoining([&] {
    const absl::StatusOr<ClusterView> view = members.Read();
    if (!view.ok()) return view.status();
    if (absl::Status greeted = GreetMembers(*view, mesh); !greeted.ok()) return greeted;
    admission = ChooseRevision(members, writer, std::move(content), folder, now);
    if (!admission.ok()) return admission.status();
    if (absl::Status listed = members.ListShards(); !listed.ok()) return listed;
    admission->joined = SteadyClock::now();
    peer::Contact contact = mesh.self();
    admission->id = contact.id = NewNodeId();
    return members.AddNode(contact);
  });
  if (!status.ok()) return status;
  return admission;
}

}  // namespace umwelt::cluster

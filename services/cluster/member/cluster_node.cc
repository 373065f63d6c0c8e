#include "services/cluster/member/cluster_node.h"

#include <atomic>
#include <map>
#include <utility>

#include "services/cluster/member/admission.h"
#include "services/cluster/member/cluster_admin.h"
#include "services/cluster/member/lease_renewer.h"
#include "services/cluster/member/wait_until.h"
#include "services/logging/log.h"

namespace umwelt::cluster {
namespace {

// Two threads keep it going. The heart's renews the lease, and the steward's loads and moves
// shards.
class RunningMember final : public Member, private Membership, private PeerListener {
 public:
  RunningMember(const std::string& url, std::unique_ptr<peer::Mesh> mesh,
                std::unique_ptr<MembershipStore> membership_store, Admission admission,
                Writer& writer, Meter& meter, const RuntimeOptions& runtime)
      : self_(admission.id),
        meter_(meter),
        mesh_(std::move(mesh)),
        membership_store_(std::move(membership_store)),
        node_(mesh_->self().name, std::move(admission.revision), writer, meter, runtime, *mesh_,
              *this),
        renewer_(url, writer.history(), node_, meter),
        balancer_(*membership_store_, node_, *mesh_, self_, meter),
        admin_(*membership_store_, balancer_, node_, self_, [this] { NudgeAll(); }) {
    node_.reloader().NoteFiles(admission.files_differ);
    node_.shards().Renew(admission.expiry);
    mesh_->Serve(self_, *this);
    heart_ticker_.Start(kRoundInterval, [this] {
      Beat();
      Measure();
    });
    steward_ticker_.Start(kRoundInterval, [this] {
      if (balancer_.Round() == ShardBalancer::Progress::kMade) steward_ticker_.Nudge();
    });
  }

  ~RunningMember() override {
    steward_ticker_.Stop();
    heart_ticker_.Stop();
    mesh_->Close();
    for (const auto& [gauge, level] : levels_) meter_.Adjust(gauge, -level);
  }

  Node& node() override { return node_; }
  Address peer_address() const override { return mesh_->bound(); }
  absl::Status Fate() const override { return balancer_.Fate(); }

  void HandOverShards() override {
    stopping_ = true;
    // The others must know first, or they would hand shards back.
    Beat();
    Within(kMoveTimeout, [this] { return balancer_.Round() == ShardBalancer::Progress::kNone; });
  }

  absl::Status Leave(Millis timeout) override {
    steward_ticker_.Stop();
    // Paused actors can save nothing, and it is not for this node to say that they may go on.
    absl::Status status = node_.Stop(node_.shards().lapsed() ? Millis(0) : timeout);
    node_.shards().Close();
    heart_ticker_.Stop();
    // If this fails, the lease runs out.
    membership_store_->Leave(self_).IgnoreError();
    return status;
  }

 private:
  // Membership
  absl::Status Readiness() const override {
    if (stopping_) return absl::UnavailableError("it is stopping");
    const ClusterView view = balancer_.view();
    const PeerHealth peer_health = balancer_.peer_health();
    // The last node runs the world whether or not it is draining, so it must take the players too.
    if (IsDraining(view) && peer_health.HasOpenHost(view))
      return absl::UnavailableError("it is draining");
    const bool stranded = peer_health.linked.empty() && peer_health.CountUnlinked(view) > 0 &&
                          node_.shards().Loads().empty();
    if (stranded || peer_health.IsCutOff(view)) {
      return absl::UnavailableError("it is cut off from the other nodes");
    }
    return absl::OkStatus();
  }
  void Describe(v1::StatusResponse& status) override { admin_.Describe(status); }
  absl::Status Drain(const v1::DrainRequest& request) override { return admin_.Drain(request); }
  absl::Status Move(const v1::MoveRequest& request) override { return admin_.Move(request); }
  absl::Status Exclusively(const std::function<absl::Status()>& work) override {
    return membership_store_->WhileJoining(work);
  }
  bool TakeUpShards() override {
    // A new region takes a round to be listed, one to be housed and one to be loaded.
    for (int round = 0; round < 3 && balancer_.Round() == ShardBalancer::Progress::kMade;) ++round;
    return true;
  }

  // PeerListener
  void Linked(NodeId node) override {
    node_.peer_router().Linked(node);
    steward_ticker_.Nudge();
  }
  void Receive(NodeId from, v1::PeerMessage message) override {
    const bool news = message.nudge() || message.has_shards();
    if (message.renewed()) renewer_.PeerRenewed();
    node_.peer_router().Receive(from, std::move(message));
    if (news) steward_ticker_.Nudge();
  }
  void Unlinked(NodeId node) override {
    node_.peer_router().Unlinked(node);
    steward_ticker_.Nudge();
  }
  v1::AdminCallResult Serve(const v1::AdminCall& admin_call) override {
    return node_.peer_router().Serve(admin_call);
  }

  void NudgeAll() {
    steward_ticker_.Nudge();
    balancer_.NudgeOthers();
  }

  bool IsDraining(const ClusterView& view) const {
    const auto own = view.nodes.find(self_);
    return own != view.nodes.end() && own->second.draining;
  }

  void Beat() {
    const bool changed = renewer_.Renew([this] {
      return NodeReport{.contact = mesh_->self(),
                        .draining = IsDraining(balancer_.view()),
                        .stopping = stopping_,
                        .players = static_cast<uint32_t>(node_.players()),
                        .problem = std::string(node_.Readiness().message())};
    });
    if (changed) steward_ticker_.Nudge();
  }

  void Measure() {
    const ClusterView view = balancer_.view();
    const std::map<Gauge, int64_t> levels = {
        {Gauge::kClusterNodes, std::ssize(view.nodes)},
        {Gauge::kUnreachablePeers, balancer_.peer_health().CountUnlinked(view)},
        {Gauge::kUnreachableShards, std::ssize(node_.shards().Unreachable())},
        {Gauge::kLeaseLapsed, node_.shards().lapsed()},
        {Gauge::kDraining, stopping_ || IsDraining(view)}};
    for (const auto& [gauge, level] : levels) {
      meter_.Adjust(gauge, level - std::exchange(levels_[gauge], level));
    }
  }

  const NodeId self_;
  Meter& meter_;
  const std::unique_ptr<peer::Mesh> mesh_;
  const std::unique_ptr<MembershipStore> membership_store_;
  Node node_;
  LeaseRenewer renewer_;
  ShardBalancer balancer_;
  ClusterAdmin admin_;
  std::atomic<bool> stopping_ = false;
  // As they were last told to the meter.
  std::map<Gauge, int64_t> levels_;
  Ticker heart_ticker_;
  Ticker steward_ticker_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Member>> Member::Join(const std::string& url, peer::Options options,
                                                     v1::World content, const WorldFolder& folder,
                                                     Writer& writer, Meter& meter,
                                                     const RuntimeOptions& runtime) {
  auto mesh = peer::Mesh::Open(std::move(options), meter);
  if (!mesh.ok()) return mesh.status();
  auto membership_store = std::make_unique<MembershipStore>(url, writer.history());
  auto admission =
      Admit(*membership_store, **mesh, writer, std::move(content), folder, StartingTime(runtime));
  if (!admission.ok()) return admission.status();
  log::Info("joined", {{"node", (*mesh)->self().name},
                       {"id", Raw(admission->id)},
                       {"address", (*mesh)->self().address},
                       {"revision", admission->revision.number}});
  std::unique_ptr<Member> member =
      std::make_unique<RunningMember>(url, *std::move(mesh), std::move(membership_store),
                                      *std::move(admission), writer, meter, runtime);
  Within(2 * kLease, [&] {
    return member->node().shards().Unreachable().empty() || !writer.history()->loss().ok();
  });
  return member;
}

}  // namespace umwelt::cluster

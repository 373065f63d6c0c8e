#include "services/cluster/member/cluster_node.h"

#include <atomic>
#include <map>
#include <utility>

#include "services/cluster/member/admission.h"
#include "services/cluster/member/cluster_admin.h"
#include "services/cluster/member/lease_renewer.h"
#include "services/logging/log.h"

namespace umwelt::cluster {
namespace {

// It has two threads: one renews the lease, and the other loads and moves shards.
class ClusterNodeImpl final : public ClusterNode, private ClusterControl, private PeerListener {
 public:
  ClusterNodeImpl(std::unique_ptr<peer::Mesh> mesh, ClusterConnections connections,
                  Admission admission, Writer& writer, Meter& meter, const RuntimeOptions& runtime)
      : self_(admission.id),
        meter_(meter),
        mesh_(std::move(mesh)),
        store_(std::move(connections.membership)),
        node_(mesh_->self().name, std::move(admission.revision), writer, meter, runtime, *mesh_,
              *this),
        renewer_(std::move(connections.lease), admission.joined, node_, meter),
        balancer_(*store_, node_, *mesh_, self_, meter),
        admin_(*store_, balancer_, node_, self_, writer.history(),
               [this] { RebalanceEverywhere(); }) {
    node_.reloader().NoteFiles(admission.files_differ);

    mesh_->Serve(self_, *this);
    renewal_ticker_.Start("lease", kRenewalInterval, [this] {
      RenewLease();
      UpdateGauges();
    });
    balancer_ticker_.Start("balancer", kRoundInterval, [this] {
      if (balancer_.Round() == ShardBalancer::Progress::kMade) balancer_ticker_.Wake();
    });
  }

  ~ClusterNodeImpl() override {
    balancer_ticker_.Stop();
    renewal_ticker_.Stop();
    mesh_->Close();
    for (const auto& [gauge, level] : levels_) meter_.Adjust(gauge, -level);
  }

  Node& node() override { return node_; }

  absl::Status FatalError() const override { return balancer_.FatalError(); }

  void HandOverShards() override {
    stopping_ = true;
    // The other nodes must learn that this one is leaving first, or they would hand shards back.
    RenewLease();
    PollUntil(kMoveTimeout, kPollInterval,
              [this] { return balancer_.Round() == ShardBalancer::Progress::kNone; });
  }

  absl::Status Leave(Millis timeout) override {
    balancer_ticker_.Stop();
    absl::Status status = node_.Stop(timeout);
    renewal_ticker_.Stop();
    // If this fails, the lease expires anyway.
    store_->Leave(self_).IgnoreError();
    return status;
  }

 private:
  // ClusterControl
  absl::Status Readiness() const override {
    if (stopping_) return absl::UnavailableError("it is stopping");
    if (renewer_.IsBehind()) return absl::UnavailableError("it is cut off from the database");
    const ClusterView view = balancer_.view();
    const PeerHealth peer_health = balancer_.peer_health();
    // The last node runs the world whether or not it is draining, so it must take the players too.
    if (IsDraining(view) && peer_health.HasOpenNode(view))
      return absl::UnavailableError("it is draining");
    const bool isolated = peer_health.linked.empty() && peer_health.CountUnlinked(view) > 0 &&
                          node_.shards().Instances().empty();
    if (isolated || peer_health.IsCutOff(view)) {
      return absl::UnavailableError("it is cut off from the other nodes");
    }
    return absl::OkStatus();
  }
  void Describe(v1::StatusResponse& status) override { admin_.Describe(status); }
  absl::Status Drain(const v1::DrainRequest& request) override { return admin_.Drain(request); }
  absl::Status Move(const v1::MoveRequest& request) override { return admin_.Move(request); }
  absl::Status Exclusively(const std::function<absl::Status()>& work) override {
    return store_->WhileJoining(work, stopping_);
  }
  bool LoadOwnShards() override {
    // A new region takes a round to be listed, one to get an owner and one to be loaded.
    for (int round = 0; round < 3 && balancer_.Round() == ShardBalancer::Progress::kMade;) ++round;
    return true;
  }

  // PeerListener
  void Linked(NodeId node) override {
    node_.peer_router().Linked(node);
    balancer_ticker_.Wake();
  }
  void Receive(NodeId from, v1::PeerMessage message) override {
    const bool news = message.placement_changed() || message.has_shards();
    if (message.renewed()) renewer_.PeerRenewed();
    node_.peer_router().Receive(from, std::move(message));
    if (news) balancer_ticker_.Wake();
  }
  void Unlinked(NodeId node) override {
    node_.peer_router().Unlinked(node);
    balancer_ticker_.Wake();
  }
  v1::AdminCallResult Serve(const v1::AdminCall& admin_call) override {
    return node_.peer_router().Serve(admin_call);
  }

  void RebalanceEverywhere() {
    balancer_ticker_.Wake();
    balancer_.NotifyOthers();
  }

  bool IsDraining(const ClusterView& view) const {
    const auto own = view.nodes.find(self_);
    return own != view.nodes.end() && own->second.draining;
  }

  void RenewLease() {
    const bool changed = renewer_.Renew([this] {
      return NodeReport{.contact = mesh_->self(),
                        .draining = IsDraining(balancer_.view()),
                        .stopping = stopping_,
                        .players = static_cast<uint32_t>(node_.sessions().Open().size()),
                        .problem = std::string(node_.Readiness().message())};
    });
    if (changed) balancer_ticker_.Wake();
  }

  void UpdateGauges() {
    const ClusterView view = balancer_.view();
    const std::map<Gauge, int64_t> levels = {
        {Gauge::kClusterNodes, std::ssize(view.nodes)},
        {Gauge::kUnreachablePeers, balancer_.peer_health().CountUnlinked(view)},
        {Gauge::kUnreachableShards, std::ssize(node_.router().Unreachable())},
        {Gauge::kLeaseLapsed, node_.lease().lapsed()},
        {Gauge::kDraining, stopping_ || IsDraining(view)}};
    for (const auto& [gauge, level] : levels) {
      meter_.Adjust(gauge, level - std::exchange(levels_[gauge], level));
    }
  }

  const NodeId self_;
  Meter& meter_;
  const std::unique_ptr<peer::Mesh> mesh_;
  const std::unique_ptr<MembershipStore> store_;
  Node node_;
  LeaseRenewer renewer_;
  ShardBalancer balancer_;
  ClusterAdmin admin_;
  std::atomic<bool> stopping_ = false;
  // The gauges' last reported values.
  std::map<Gauge, int64_t> levels_;
  Ticker renewal_ticker_;
  Ticker balancer_ticker_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ClusterNode>> ClusterNode::Join(ClusterConnections connections,
                                                               v1::World content,
                                                               const WorldFolder& folder,
                                                               Writer& writer, Meter& meter,
                                                               const RuntimeOptions& runtime) {
  auto mesh = std::make_unique<peer::Mesh>(std::move(connections.peers), meter);
  auto admission = Admit(*connections.membership, *mesh, writer, std::move(content), folder,
                         StartingTime(runtime));
  if (!admission.ok()) return admission.status();
  log::Info("joined", {{"node", mesh->self().name},
                       {"id", Raw(admission->id)},
                       {"address", mesh->self().address},
                       {"revision", admission->revision.number}});
  std::unique_ptr<ClusterNode> member = std::make_unique<ClusterNodeImpl>(
      std::move(mesh), std::move(connections), *std::move(admission), writer, meter, runtime);
  PollUntil(kStartTimeout, kPollInterval, [&] {
    return member->node().router().Unreachable().empty() || !writer.history()->status().ok();
  });
  return member;
}

}  // namespace umwelt::cluster

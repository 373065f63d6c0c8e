#include "loadtest/simulator/cluster/machine.h"

#include <optional>
#include <utility>

#include "loadtest/simulator/cluster/game_port.h"
#include "loadtest/simulator/cluster/peer_sockets.h"
#include "loadtest/simulator/cluster/rare_states.h"

namespace umwelt::sim {
namespace {

constexpr Span kLongestRestart = std::chrono::seconds(1);
// As `stop_grace_period` in Compose.
constexpr Span kStopGrace = std::chrono::seconds(60);

}  // namespace

// What one process gives its NodeRunner.
class Machine::Host final : public cluster::NodeHost {
 public:
  class Ports final : public cluster::NodePorts {
   public:
    Ports(Host& host, Node& node, Writer& writer)
        : node(node), host_(host), game_(std::in_place, host.site_.network, node, writer) {
      host_.ports = this;
    }

    ~Ports() override {
      host_.ports = nullptr;
      game_.reset();
      host_.site_.scheduler.Await(this, [this] { return admin_calls == 0; });
    }

    void SetServing(bool now_serving) override { serving = now_serving; }
    void BeginStop() override {}

    Node& node;
    bool serving = true;
    int admin_calls = 0;

   private:
    Host& host_;
    std::optional<GamePort> game_;
  };

  explicit Host(Site& site) : site_(site) {}

  absl::StatusOr<std::unique_ptr<Store>> OpenStore(const CommitHistory* lost) override {
    auto store = OpenSimulatedStore(site_.database.database(), site_.database.NewLink());
    if (lost == nullptr) return store;
    if (absl::Status recovered = store->Recover(*lost); !recovered.ok()) return recovered;
    return store;
  }

  absl::StatusOr<std::optional<cluster::ClusterConnections>> ReachCluster(
      std::shared_ptr<CommitHistory> history) override {
    const auto connect = [&] {
      return OpenSimulatedMembership(site_.database.database(), site_.database.NewLink(), history);
    };
    return cluster::ClusterConnections{OpenPeerSockets(site_.network), connect(), connect()};
  }

  absl::StatusOr<std::unique_ptr<cluster::NodePorts>> OpenPorts(Node& node,
                                                                Writer& writer) override {
    site_.timeline.Note(node.name(), "ready");
    return std::make_unique<Ports>(*this, node, writer);
  }

  void NoteOutage(const absl::Status& /*cause*/) override {}

  bool AwaitStop(Millis wait) override {
    return site_.scheduler.Await(this, [this] { return terminated; }, site_.scheduler.now() + wait);
  }

  Ports* ports = nullptr;
  bool terminated = false;

 private:
  Site& site_;
};

Machine::Machine(Site& site, int host)
    : site_(site), host_(host), name_("node-" + std::to_string(host + 1)) {
  site_.scheduler.outside().StartThread("supervisor", [this] { Supervise(); });
}

Node* Machine::node() const {
  return running_ != nullptr && running_->ports != nullptr ? &running_->ports->node : nullptr;
}

bool Machine::serving() const { return node() != nullptr && running_->ports->serving; }

absl::Status Machine::RunAdmin(const std::function<absl::Status(Node&)>& call) {
  if (node() == nullptr) return absl::UnavailableError("its ports are closed");
  Scheduler& scheduler = site_.scheduler;
  Process& process = *process_;
  Host::Ports& ports = *running_->ports;
  std::optional<absl::Status> outcome;
  ++ports.admin_calls;
  process.StartThread("admin", [&] {
    outcome = call(ports.node);
    --ports.admin_calls;
    scheduler.Notify(&ports);
    scheduler.Notify(this);
  });
  scheduler.Await(this, [&] { return outcome || !process.alive(); });
  return outcome.value_or(absl::UnavailableError("the node has ended"));
}

void Machine::Kill() {
  running_ = nullptr;
  site_.network.Kill(*process_);
  site_.scheduler.Notify(this);
}

void Machine::Terminate() {
  if (running_ == nullptr) return Kill();
  running_->terminated = true;
  site_.scheduler.Notify(running_);
  site_.scheduler.After(kStopGrace, [this, &process = *process_] {
    if (process.alive()) Kill();
  });
}

void Machine::LetUp() {
  --kept_down_;
  site_.scheduler.Notify(this);
}

void Machine::MoveWallClock(Millis jump) {
  wall_offset_ += jump;
  process_->MoveWallClock(jump);
}

void Machine::Supervise() {
  Scheduler& scheduler = site_.scheduler;
  for (;;) {
    process_ = &scheduler.NewProcess(name_, host_);
    process_->MoveWallClock(wall_offset_);
    process_->StartThread("main", [this] { Serve(); });
    scheduler.Await(this, [this] { return !process_->alive(); });
    scheduler.Sleep(scheduler.RandomSpan({}, kLongestRestart));
    scheduler.Await(this, [this] { return kept_down_ == 0; });
  }
}

void Machine::Serve() {
  site_.timeline.Note(name_, "starting");
  Host host(site_);
  running_ = &host;
  Meter meter;
  cluster::RunnerOptions options{
      .store_name = "the database", .folder = {name_, "/world"}, .runtime = site_.runtime};
  options.runtime.seed = process_->Entropy();
  const absl::Status status =
      cluster::NodeRunner(host, site_.files, std::move(options), meter).Run();
  site_.timeline.Note(name_, "exited: " + status.ToString());
  if (absl::IsUnavailable(status)) {
    site_.timeline.Reach(state::kFailedStart);
  } else if (!status.ok()) {
    site_.timeline.Fail(fmt::format("{} gave up: {}", name_, status.ToString()));
  }
  Kill();
}

}  // namespace umwelt::sim

#include "services/cluster/member/node_runner.h"

#include <utility>

#include <fmt/format.h>

#include "services/cluster/reload/world_identity.h"
#include "services/logging/log.h"

namespace umwelt::cluster {
namespace {

// For each of the two steps of stopping the shards.
constexpr Millis kStopTimeout = std::chrono::seconds(10);
constexpr Millis kWatchInterval(200);
constexpr Millis kReopenInterval(500);

}  // namespace

NodeRunner::NodeRunner(NodeHost& host, v1::World world, RunnerOptions options, Meter& meter)
    : host_(host),
      options_(std::move(options)),
      meter_(meter),
      world_(std::make_shared<v1::World>(std::move(world))) {}

absl::Status NodeRunner::Run() {
  absl::StatusOr<std::unique_ptr<Store>> store = host_.OpenStore(/*lost=*/nullptr);
  for (;;) {
    const std::shared_ptr<CommitHistory> history = store.ok() ? (*store)->history() : nullptr;
    absl::Status status = store.ok() ? RunNode(*std::move(store)) : store.status();
    if (history != nullptr && !history->status().ok()) {
      NoteRollback(history);
    } else if (lost_history_ == nullptr) {
      return status;
    } else {
      AwaitStore(status);
    }
    // Even when stopping, since reopening is what tells the other nodes of the rollback.
    store = host_.OpenStore(lost_history_.get());
    if (host_.AwaitStop(Millis(0))) {
      return absl::UnavailableError(fmt::format("{}; what was in memory has not been saved",
                                                std::string(lost_history_->status().message())));
    }
  }
}

void NodeRunner::NoteRollback(std::shared_ptr<CommitHistory> history) {
  lost_history_ = std::move(history);
  const std::string cause(lost_history_->status().message());
  if (lost_history_->replaced()) {
    log::Info("store replaced", {{"cause", cause}});
  } else {
    meter_.Count(Counter::kStoreRollbacks, 1);
    log::Error("store went back", {{"cause", cause}});
  }
  host_.NoteOutage(lost_history_->status());
}

// The error may be temporary, if an operator is in the middle of restoring a copy.
void NodeRunner::AwaitStore(const absl::Status& cause) {
  if (std::exchange(last_error_, cause) != cause) {
    log::Error("cannot load the world again", {{"cause", std::string(cause.message())}});
  }
  host_.NoteOutage(cause);
  host_.AwaitStop(kReopenInterval);
}

absl::Status NodeRunner::RunNode(std::unique_ptr<Store> store) {
  if (absl::Status chosen = ChooseContent(*store); !chosen.ok()) return chosen;
  Writer writer(std::move(store), Writer::Mode::kThreaded, meter_);
  auto connections = host_.ReachCluster(writer.history());
  if (!connections.ok()) return connections.status();
  absl::Status status =
      *connections ? RunInCluster(**std::move(connections), writer) : RunAlone(writer);
  const auto saved = writer.Call([](Store& held) { return held.SaveIfDeleted(); });
  if (!saved.ok()) {
    log::Error("deleted store not saved", {{"cause", std::string(saved.status().message())}});
  } else if (!saved->empty()) {
    log::Warning("deleted store saved", {{"file", saved->string()}});
  }
  return status;
}

absl::Status NodeRunner::ChooseContent(Store& store) {
  auto newest = store.NewestRevision();
  if (!newest.ok()) return newest.status();
  std::optional<Revision>& stored = *newest;
  if (!stored) return absl::OkStatus();
  absl::Status own = RequireOwnWorld(*world_, options_.folder, *stored, options_.store_name);
  // The store may have been rolled back past so many reloads that these files no longer fit it.
  if (own.ok() && lost_history_ != nullptr &&
      absl::IsFailedPrecondition(store.PreviewPublish(stored->world, *world_).status())) {
    world_ = std::make_shared<v1::World>(std::move(stored->world));
  }
  return own;
}

absl::Status NodeRunner::RunAlone(Writer& writer) {
  const auto node = Node::Start(options_.name, *world_, writer, meter_, options_.runtime);
  if (!node.ok()) return node.status();
  absl::Status status = Listen(**node, nullptr, writer);
  absl::Status verified = writer.Verify();
  status.Update(verified.ok() ? (*node)->Stop(kStopTimeout) : verified);
  world_ = (*node)->Content();
  return status;
}

absl::Status NodeRunner::RunInCluster(ClusterConnections connections, Writer& writer) {
  RuntimeOptions runtime = options_.runtime;
  runtime.commit_logins = true;
  const auto member =
      ClusterNode::Join(std::move(connections), *world_, options_.folder, writer, meter_, runtime);
  if (!member.ok()) return member.status();
  Node& node = (*member)->node();
  absl::Status status = Listen(node, member->get(), writer);
  if (writer.history()->status().ok()) status.Update((*member)->Leave(kStopTimeout));
  world_ = node.Content();
  return status;
}

// Opens the ports, and closes them on a signal or a rollback. A lone node has no `member`.
absl::Status NodeRunner::Listen(Node& node, ClusterNode* member, Writer& writer) {
  const bool on_own_files = lost_history_ == nullptr && !node.reloader().files_differ();
  absl::Status noted = writer.Call([&](Store& store) {
    return store.RecordWorldFolder(options_.folder, on_own_files ? node.revision() : 0);
  });
  if (!noted.ok()) return noted;
  const absl::StatusOr<std::unique_ptr<NodePorts>> opened = host_.OpenPorts(node, writer);
  if (!opened.ok()) return opened.status();
  NodePorts& ports = **opened;
  world_ = nullptr;
  lost_history_ = nullptr;
  last_error_ = absl::OkStatus();

  while (!host_.AwaitStop(kWatchInterval)) {
    ports.SetServing(node.Readiness().ok());
    if (absl::Status loss = writer.history()->status(); !loss.ok()) {
      node.sessions().CloseAll(
          writer.history()->replaced()
              ? "The world is being loaded again. Connect again."
              : "The world has gone back to an earlier moment. Connect again.");
      node.shards().Close(node.shards().All());
      return loss;
    }
    if (member != nullptr && !member->FatalError().ok()) return member->FatalError();
  }
  log::Info("stopping");
  ports.BeginStop();
  ports.SetServing(false);
  if (member != nullptr) member->HandOverShards();
  return absl::OkStatus();
}

}  // namespace umwelt::cluster

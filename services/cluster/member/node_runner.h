// The life of a server's process, from opening its store to its last commit.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "services/cluster/member/cluster_node.h"

namespace umwelt::cluster {

// The ports on which one node serves players and operators. They close when this is destroyed.
class NodePorts {
 public:
  virtual ~NodePorts() = default;
  virtual void SetServing(bool serving) = 0;
  // The process has been told to stop.
  virtual void BeginStop() = 0;
};

// What a NodeRunner needs from outside: `umwelt serve` has one, and the simulator another.
class NodeHost {
 public:
  virtual ~NodeHost() = default;
  // With the history that the store has `lost`, as ReopenStore.
  virtual absl::StatusOr<std::unique_ptr<Store>> OpenStore(const CommitHistory* lost) = 0;
  // None for a lone node.
  virtual absl::StatusOr<std::optional<ClusterConnections>> ReachCluster(
      std::shared_ptr<CommitHistory> history) = 0;
  virtual absl::StatusOr<std::unique_ptr<NodePorts>> OpenPorts(Node& node, Writer& writer) = 0;
  // Why no node is running.
  virtual void NoteOutage(const absl::Status& cause) = 0;
  // Whether the process has been told to stop, after waiting up to `wait`, which is under a second.
  virtual bool AwaitStop(Millis wait) = 0;
};

struct RunnerOptions {
  // Only for a lone node.
  std::string name;
  // For messages.
  std::string store_name;
  WorldFolder folder;
  RuntimeOptions runtime;
};

// Runs one node until it is told to stop. If its store is rolled back, nothing that the node has in
// memory can be trusted, so the node is destroyed, and another is started.
class NodeRunner {
 public:
  NodeRunner(NodeHost& host, v1::World world, RunnerOptions options, Meter& meter);

  absl::Status Run();

 private:
  void NoteRollback(std::shared_ptr<CommitHistory> history);
  void AwaitStore(const absl::Status& cause);
  absl::Status RunNode(std::unique_ptr<Store> store);
  absl::Status ChooseContent(Store& store);
  absl::Status RunAlone(Writer& writer);
  absl::Status RunInCluster(ClusterConnections connections, Writer& writer);
  absl::Status Listen(Node& node, ClusterNode* member, Writer& writer);

  NodeHost& host_;
  const RunnerOptions options_;
  Meter& meter_;
  // For the next node to run. Null while one serves.
  std::shared_ptr<const v1::World> world_;
  // From a rollback until the next node serves: the history that the store has lost, and the last
  // error logged.
  std::shared_ptr<CommitHistory> lost_history_;
  absl::Status last_error_;
};

}  // namespace umwelt::cluster

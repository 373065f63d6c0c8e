// A host that runs `umwelt serve`, and starts it again whenever it ends.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "loadtest/simulator/cluster/database_host.h"
#include "services/cluster/member/node_runner.h"

namespace umwelt::sim {

// What the machines share.
struct Site {
  Scheduler& scheduler;
  Network& network;
  Timeline& timeline;
  DatabaseHost& database;
  RuntimeOptions runtime;
  // The world's folder, as it is now.
  v1::World files;
};

class Machine {
 public:
  Machine(Site& site, int host);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  const std::string& name() const { return name_; }
  int host() const { return host_; }
  // The latest, which may have ended.
  Process& process() { return *process_; }
  // Null unless its ports are open. Only for calls that do not wait.
  Node* node() const;
  // What a load balancer was last told.
  bool serving() const;

  // Calls `call` on a thread of the node's, and waits for that, or for the node's end.
  absl::Status RunAdmin(const std::function<absl::Status(Node&)>& call);

  // As with SIGKILL and SIGTERM.
  void Kill();
  void Terminate();
  // It is started again only once each KeepDown has had its LetUp.
  void KeepDown() { ++kept_down_; }
  void LetUp();
  // For this process, and for later ones.
  void MoveWallClock(Millis jump);

 private:
  class Host;

  void Supervise();
  void Serve();

  Site& site_;
  const int host_;
  const std::string name_;
  Process* process_ = nullptr;
  // Of the process that is alive.
  Host* running_ = nullptr;
  int kept_down_ = 0;
  Millis wall_offset_{};
};

}  // namespace umwelt::sim

// Up to three real nodes and a private PostgreSQL, on loopback, with wires between them to cut.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "loadtest/drills/deployment.h"
#include "loadtest/drills/tcp_proxy.h"
#include "loadtest/drills/tripwires.h"
#include "loadtest/harness/files.h"
#include "loadtest/harness/postgres/private_postgres.h"
#include "loadtest/harness/process.h"
#include "umwelt/v1/report.pb.h"

namespace umwelt::drill {

struct RigNode {
  std::string name;
  std::optional<Process> process;
  v1::ServeReport ports;
  TcpProxy to_database;
  // Of two nodes, the one that started later calls the other, through this.
  TcpProxy from_peers;
  // For players. As behind a load balancer, they reach another node while this one is down.
  TcpProxy entrance;

  WebPage Readiness() const { return Fetch(ports.http_listen(), "/readyz"); }
  double Metric(const std::string& series) const;
};

class Rig : public Deployment {
 public:
  static constexpr int kNodes = 3;

  // With a standby, which has every commit until it is told otherwise, the nodes know both hosts.
  explicit Rig(bool with_standby = false);

  std::string Entrance(int number) const override;
  std::string store() const override { return store_; }
  const AdminClient& admin() const override { return admin_; }
  void Scale(int nodes) override;
  void Roll() override;
  std::vector<std::string> Problems() override;
  std::string Logs() override;

  RigNode& node(int number) { return nodes_.at(number); }
  PrivatePostgres& postgres() { return postgres_; }
  PrivatePostgres& standby() { return *standby_; }
  Tripwires& tripwires() { return *tripwires_; }

  void Start(RigNode& node);
  void Stop(RigNode& node, int signal);
  // Returns once the shard runs there.
  void Move(const std::string& shard, const RigNode& node) const;
  // The world folder of every node.
  const TempDir& world() const { return world_; }
  // `umwelt admin reload`, at that node.
  static Invocation Reload(const RigNode& node);
  // The name of the node that runs it, or nothing.
  std::string OwnerOf(const std::string& shard) const;

 private:
  void RouteAround(const RigNode* leaving);

  TempDir world_;
  PrivatePostgres postgres_{PrivatePostgres::Disk::kSynced};
  std::unique_ptr<PrivatePostgres> standby_;
  std::string store_ = postgres_.NewDatabase();
  std::array<RigNode, kNodes> nodes_;
  TcpProxy admin_entrance_;
  AdminClient admin_;
  std::optional<Tripwires> tripwires_;
  std::string past_logs_;
};

}  // namespace umwelt::drill

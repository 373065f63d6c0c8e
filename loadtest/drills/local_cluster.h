// Up to three real nodes and a private PostgreSQL, on loopback, with proxies between them to cut.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "loadtest/drills/database_breakpoints.h"
#include "loadtest/drills/deployment.h"
#include "loadtest/drills/health_check.h"
#include "loadtest/drills/tcp_proxy.h"
#include "loadtest/harness/files.h"
#include "loadtest/harness/postgres/private_postgres.h"

namespace umwelt::load {

struct LocalNode {
  std::string name;
  // Any further settings for its process.
  Words variables;
  std::optional<NodeProcess> process;
  TcpProxy to_database;
  // Of two nodes, the one that started later calls the other, through this.
  TcpProxy from_peers;
  // As behind a load balancer, players reach another node while this one fails its health check.
  TcpProxy from_players;
  std::optional<HealthCheck> health_check;

  HttpReply Readiness() const { return HttpGet(process->ports.http_listen(), "/readyz"); }
  double Metric(const std::string& series) const {
    return MetricIn(HttpGet(process->ports.http_listen(), "/metrics").body, series);
  }
  double Rollbacks() const { return Metric("umwelt_store_rollbacks_total"); }
};

class LocalCluster : public Deployment {
 public:
  static constexpr int kNodes = 3;

  // A standby starts out synchronous, and the nodes are given both hosts.
  explicit LocalCluster(bool with_standby = false,
                        const Words& world_layers = {"loadtest/drills/world"});
  ~LocalCluster() override;

  std::vector<Endpoint> GameAddresses() const override;
  std::string store() const override { return store_; }
  const AdminClient& admin() const override { return admin_; }
  void Scale(int nodes) override;
  void Roll() override;
  std::vector<std::string> Problems() override;
  std::string Logs() override;

  LocalNode& node(int number) { return nodes_.at(number); }
  PrivatePostgres& postgres() { return postgres_; }
  PrivatePostgres& standby() { return *standby_; }
  DatabaseBreakpoints& breakpoints() { return *breakpoints_; }

  void Start(LocalNode& node);
  void Stop(LocalNode& node, int signal);
  // After the database has been away. Until a node has renewed its lease, that may yet lapse, even
  // though the node is ready and commits.
  void AwaitRecovery();
  // Until each node has noticed that the database has gone back.
  void AwaitRollback();
  // Whether its health check lets players through to it.
  bool IsUp(const LocalNode& node);
  // Returns once the shard runs there.
  void Move(const std::string& shard, const LocalNode& node) const;
  // The world folder of every node.
  const TempDir& world() const { return world_; }
  // `umwelt admin reload`, at that node.
  static Invocation Reload(const LocalNode& node);
  // The name of the node that runs the shard, or empty.
  std::string OwnerOf(const std::string& shard) const;

 private:
  // What the load balancer knows of a node.
  struct Backend {
    uint16_t port = 0;
    bool up = false;
  };

  void RouteOperators(const LocalNode* leaving);
  void RoutePlayers(const LocalNode& changed, Backend backend);

  TempDir world_;
  PrivatePostgres postgres_{PrivatePostgres::Disk::kSynced};
  std::unique_ptr<PrivatePostgres> standby_;
  std::string store_ = postgres_.NewDatabase();
  std::mutex backends_mutex_;
  std::array<Backend, kNodes> backends_;
  std::array<LocalNode, kNodes> nodes_;
  TcpProxy from_admin_;
  AdminClient admin_;
  std::optional<DatabaseBreakpoints> breakpoints_;
  std::string past_logs_;
};

}  // namespace umwelt::load

// `umwelt serve` on free ports, with a store of its own, as its operator sees it.
#pragma once

#include <csignal>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include "loadtest/harness/files.h"
#include "loadtest/harness/process.h"
#include "umwelt/v1/admin.grpc.pb.h"
#include "umwelt/v1/report.pb.h"

namespace umwelt {

// Three Places in a ring, always to the east, of which the isle is a shard of its own. Each
// playable kind and each item has a noun that nothing else has. The items start in the market.
inline constexpr std::string_view kHarbourMainland = R"(format: 1
name: Harbour
playable:
  - {kind: tinker, start: market}
  - {kind: tailor, start: market}
  - {kind: soldier, start: market}
  - {kind: sailor, start: market}
kinds:
  tinker: {is: human}
  tailor: {is: human}
  soldier: {is: human}
  sailor: {is: human}
  ruby: {is: item}
  opal: {is: item}
  pearl: {is: item}
  garnet: {is: item}
  topaz: {is: item}
  agate: {is: item}
region: mainland
places:
  market:
    description: Stalls crowd around a café.
    size: [4, 4]
    exits: {east: quay}
    population: [ruby, opal, pearl, garnet, topaz, agate]
  quay:
    size: [4, 4]
    exits: {east: isle}
)";
inline constexpr std::string_view kHarbourIsle = R"(places:
  isle:
    size: [4, 4]
    exits: {east: market}
)";

// Writes that world into `dir`, and returns its folder.
std::filesystem::path PutHarbour(const TempDir& dir);

// A channel that shares its connection with no other.
std::shared_ptr<grpc::Channel> ChannelTo(const std::string& address);
std::unique_ptr<grpc::ClientContext> CallWithTimeout();

struct Page {
  int status = 0;
  std::string body;
};

// A call that is made for a test throws if it fails.
class Server {
 public:
  // Serves the harbour, unless there is a `world`. It has yet to be started.
  explicit Server(const std::filesystem::path& world = {});

  // Its command line. It takes its addresses and its store from variables, so flags override them.
  Invocation Serve(const Words& flags = {}) const;
  // Returns once it is ready.
  void Start(const Invocation& invocation);
  void Start() { Start(Serve()); }
  ProcessResult Stop(int signal = SIGTERM);

  Process& process() { return *process_; }
  const v1::ServeReport& ports() const { return ports_; }
  const TempDir& dir() const { return dir_; }
  std::filesystem::path store() const { return dir_ / "world.db"; }

  // `umwelt admin`, which finds a generated token by itself.
  ProcessResult Admin(Words arguments, const std::string& input = "") const;
  // `umwelt play`, with a password and piped input.
  ProcessResult Play(const std::string& name, const std::string& lines, Words flags = {}) const;
  v1::AuditReport Audit() const;

  std::string Token(const std::string& name, const std::string& kind = "") const;
  v1::InspectResponse Inspect(const std::string& subject) const;
  // The kinds of all that a Place or a player holds, at any depth.
  Words Contents(const std::string& subject) const;

  Page Get(const std::string& path) const;
  // Zero if there is no such series yet.
  double Metric(const std::string& series) const;

 private:
  std::unique_ptr<grpc::ClientContext> AdminCall() const;

  TempDir dir_;
  const std::filesystem::path world_;
  std::optional<Process> process_;
  v1::ServeReport ports_;
  // Empty if it generates its own.
  std::string admin_token_;
  std::unique_ptr<v1::Admin::Stub> admin_;
};

}  // namespace umwelt

// A cluster to run drills against, as its operator sees it. Failures are thrown.
#pragma once

#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "loadtest/harness/node/node_process.h"
#include "loadtest/harness/node/require.h"
#include "services/client/admin/admin_client.h"

namespace umwelt::load {

// A deployment starts with one node.
class Deployment {
 public:
  virtual ~Deployment() = default;

  // Three addresses for players. Each prefers another node, if the deployment allows that.
  virtual std::vector<Endpoint> GameAddresses() const = 0;
  virtual std::string store() const = 0;
  virtual const AdminClient& admin() const = 0;

  // Adds nodes, or stops the newest as an operator would.
  virtual void Scale(int nodes) = 0;
  // Replaces each node in turn.
  virtual void Roll() = 0;

  // What the deployment itself has seen go wrong.
  virtual std::vector<std::string> Problems() = 0;
  virtual std::string Logs() = 0;

  // Empty if there is no answer.
  v1::StatusResponse Status() const {
    return admin()
        .Call<v1::StatusResponse>("Status", v1::StatusRequest())
        .value_or(v1::StatusResponse());
  }

  void AwaitSpread(int nodes) const {
    Await(fmt::format("{} nodes share the shards", nodes),
          [&] { return ShardsAreSpread(Status(), nodes); });
  }

  // An empty `kind` is the world's default.
  v1::IssueTokenResponse IssueToken(const std::string& name, const std::string& kind) const {
    v1::IssueTokenRequest request;
    request.set_name(name);
    request.set_kind(kind);
    return OrThrow(admin().Call<v1::IssueTokenResponse>("IssueToken", request));
  }
};

// Whether every check of `drill` held. If not, it prints the failure and the logs.
inline bool Holds(Deployment& deployment, unsigned seed, const std::function<void()>& drill) {
  try {
    drill();
    return true;
  } catch (const std::exception& failure) {
    std::cout << fmt::format("{}\n(with --seed={})\n", failure.what(), seed) << std::flush;
    std::cerr << deployment.Logs();
    return false;
  }
}

}  // namespace umwelt::load

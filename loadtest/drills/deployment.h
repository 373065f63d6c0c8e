// A cluster to run drills against, as its operator sees it. What fails is thrown.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>

#include "services/client/admin/admin_client.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt::drill {

// It begins with one node.
class Deployment {
 public:
  virtual ~Deployment() = default;

  // Addresses for players, which favour one node after another if they can.
  virtual std::string Entrance(int number) const = 0;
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
  v1::StatusResponse Status() const;
  // Until there are this many nodes, all ready, and the shards are spread over them.
  void AwaitSpread(int nodes) const;
};

template <typename Value>
Value Must(absl::StatusOr<Value> result) {
  if (!result.ok()) throw std::runtime_error(std::string(result.status().message()));
  return *std::move(result);
}

// Throws "gave up waiting until `what`" if the condition does not come to hold.
void Await(const std::string& what, const std::function<bool()>& condition);

struct WebPage {
  int status = 0;
  std::string body;
};

// The status is 0 if there is no answer.
WebPage Fetch(const std::string& address, const std::string& path);

}  // namespace umwelt::drill

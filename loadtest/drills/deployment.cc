#include "loadtest/drills/deployment.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <httplib.h>

#include "loadtest/harness/process.h"

namespace umwelt::drill {

v1::StatusResponse Deployment::Status() const {
  return admin()
      .Call<v1::StatusResponse>("Status", v1::StatusRequest())
      .value_or(v1::StatusResponse());
}

void Deployment::AwaitSpread(int nodes) const {
  Await(fmt::format("{} nodes share the shards", nodes), [&] {
    const v1::StatusResponse status = Status();
    std::set<std::string> owners;
    for (const v1::ShardStatus& shard : status.shards()) owners.insert(shard.node());
    return status.nodes_size() == nodes &&
           std::ranges::all_of(status.nodes(), &v1::NodeStatus::ready) && !owners.contains("") &&
           std::ssize(owners) == nodes;
  });
}

void Await(const std::string& what, const std::function<bool()>& condition) {
  if (!Eventually(condition)) throw std::runtime_error("gave up waiting until " + what);
}

WebPage Fetch(const std::string& address, const std::string& path) {
  const httplib::Result result = httplib::Client("http://" + address).Get(path);
  return result ? WebPage{result->status, result->body} : WebPage{};
}

}  // namespace umwelt::drill

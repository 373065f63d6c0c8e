// The observatory's read-only questions to one node. Between calls they cost nothing.
#pragma once

#include <map>
#include <string>

#include "services/cluster/admin/admin_context.h"
#include "services/cluster/peers/admin_calls.h"
#include "umwelt/v1/observatory.pb.h"

namespace umwelt {

// Each object answers one call, and blocks to do so. See observatory.proto.
class ObservatoryQueries {
 public:
  static void Register(AdminCalls& calls, const NodeParts& parts);

 private:
  explicit ObservatoryQueries(const NodeParts& parts) : context_(parts) {}

  absl::StatusOr<v1::Census> Census() const;
  absl::StatusOr<v1::SearchResponse> Search(const std::string& text) const;
  absl::StatusOr<v1::Comparison> Compare(const v1::ComparisonRequest& request) const;

  // Calls `add(result, place, creature)` for each creature on this node, one at a time in a shard.
  // Returns the result of each shard that answered in full, by its name.
  template <typename Result, typename Add>
  std::map<std::string, Result> ScanCreatures(const Add& add) const;

  const AdminContext context_;
};

}  // namespace umwelt

#include "services/cluster/peers/admin_calls.h"

#include <thread>

#include <absl/strings/cord.h>

namespace umwelt {
namespace {

constexpr const char* kAbsentShardPayload = "umwelt/absent-shard";

// Long enough to outlast a shard's move.
constexpr Millis kErrandPatience = std::chrono::seconds(2);
constexpr Millis kErrandRetry(25);

}  // namespace

absl::Status ShardIsAbsent(ShardId shard, const std::string& message) {
  absl::Status status = absl::UnavailableError(message);
  // Cord's constructor from a temporary string has another symbol in Clang 18 on than in GCC.
  const std::string id = std::to_string(Raw(shard));
  status.SetPayload(kAbsentShardPayload, absl::Cord(id));
  return status;
}

v1::ErrandReport Errands::Serve(const v1::Errand& errand) const {
  const auto handler = handlers_.find(errand.type());
  absl::StatusOr<std::string> answer =
      handler != handlers_.end()
          ? handler->second(errand.request())
          : absl::UnimplementedError("a node of an older release does not know " + errand.type());
  v1::ErrandReport report;
  report.set_code(static_cast<int>(answer.status().code()));
  report.set_message(std::string(answer.status().message()));
  if (const auto shard = answer.status().GetPayload(kAbsentShardPayload)) {
    report.set_absent_shard(std::stoul(std::string(*shard)));
  }
  if (answer.ok()) report.set_response(*std::move(answer));
  return report;
}

v1::Errand Errands::ErrandOf(const google::protobuf::MessageLite& request) {
  v1::Errand errand;
  errand.set_type(request.GetTypeName());
  errand.set_request(request.SerializeAsString());
  return errand;
}

absl::StatusOr<v1::ErrandReport> Errands::Follow(const v1::Errand& errand) {
  for (Millis waited(0);; waited += kErrandRetry) {
    absl::StatusOr<v1::ErrandReport> report = Serve(errand);
    const NodeId node = peers_.NodeOf(ShardId{report->absent_shard()});
    if (node != NodeId::kNone) report = wire_.Call(node, errand);
    const bool absent = report.ok() && report->absent_shard() != 0;
    if (!absent || waited >= kErrandPatience || wire_.Others().empty()) return report;
    std::this_thread::sleep_for(kErrandRetry);
  }
}

}  // namespace umwelt

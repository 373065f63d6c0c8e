#include "services/rpc/health_service.h"

#include <google/protobuf/wrappers.pb.h>

namespace umwelt {
namespace {

// Debian ships no code for health.proto. On the wire, these are the same.
using HealthCheckRequest = google::protobuf::StringValue;
using HealthCheckResponse = google::protobuf::Int32Value;
constexpr int kHealthServing = 1;
constexpr int kHealthNotServing = 2;

}  // namespace

HealthService::HealthService(const Service& service, const std::function<bool()>& serving)
    : Service("grpc.health.v1.Health", service.mode()) {
  AddUnary<HealthCheckRequest>(
      "Check",
      [name = service.name(), serving](const auto& request,
                                       auto&) -> absl::StatusOr<HealthCheckResponse> {
        if (!request.value().empty() && request.value() != name) {
          return absl::NotFoundError("this port serves only " + name);
        }
        HealthCheckResponse response;
        response.set_value(serving() ? kHealthServing : kHealthNotServing);
        return response;
      });
}

}  // namespace umwelt

// The methods of admin.proto.
#pragma once

#include <string>

#include "services/cluster/sessions/world_service.h"
#include "services/gateway/accounts/accounts.h"
#include "services/rpc/service.h"
#include "services/store/core/writer.h"

namespace umwelt {

class AdminService final : public Service {
 public:
  AdminService(std::string token, WorldService& world_service, Writer& writer, Accounts& accounts,
               ReloadFiles reload);

 private:
  absl::Status Authorize(const grpc::ServerContext& call) const override;

  const std::string token_;
};

}  // namespace umwelt

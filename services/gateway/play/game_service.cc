#include "services/gateway/play/game_service.h"

#include "actors/rules/verbs/verb_table.h"
#include "services/gateway/accounts/self_service.h"

namespace umwelt {
namespace {

absl::StatusOr<v1::DescribeResponse> DescribeWorld(const v1::World& world,
                                                   const GatewayOptions& options) {
  v1::DescribeResponse response;
  response.set_world(world.name());
  response.set_credits(world.credits());
  for (const v1::Playable& playable : world.playable()) {
    response.add_playable_kinds(playable.kind());
  }
  ListVerbs(world, *response.mutable_verbs());
  response.set_registration_closed(options.registration_closed);
  for (const IssuerOptions& each : options.identity.issuers) response.add_issuers(each.issuer);
  return response;
}

}  // namespace

GameService::GameService(WorldService& world_service, Accounts& accounts)
    : Service("umwelt.v1.Game", Mode::kPolled) {
  AddUnary<v1::DescribeRequest>("Describe", [&](const auto&, auto&) {
    return DescribeWorld(*world_service.Content(), accounts.options());
  });
  const auto with_origin = [&accounts](auto method) {
    return [&accounts, method](auto& request, const Caller& caller) {
      return (accounts.*method)(request, caller.origin);
    };
  };
  AddUnary<v1::RegisterRequest>("Register", with_origin(&Accounts::Register), &accounts.hashing());
  AddUnary<v1::LoginRequest>("Login", with_origin(&Accounts::Login), &accounts.hashing());
  AddUnary<v1::SignInRequest>("SignIn", with_origin(&Accounts::SignIn), &accounts.signing_in());

  const auto add_own = [&]<typename Answer, typename Request>(
                           const char* name, Answer (SelfService::*method)(const Request&)) {
    const auto handle = [&accounts, method](const Request& request, const Caller& caller) {
      return (SelfService(accounts, caller.origin).*method)(request);
    };
    AddUnary<Request>(name, handle, &accounts.managing());
  };
  add_own("SignOut", &SelfService::SignOut);
  add_own("ManageAccount", &SelfService::Manage);
  add_own("ExportAccount", &SelfService::Export);
  add_own("EraseAccount", &SelfService::Erase);
}

}  // namespace umwelt

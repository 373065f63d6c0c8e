#include "services/gateway/play/game_service.h"

#include "actors/rules/verbs/verb_table.h"

namespace umwelt {
namespace {

absl::StatusOr<v1::DescribeResponse> DescribeWorld(const v1::World& world) {
  v1::DescribeResponse response;
  response.set_world(world.name());
  response.set_credits(world.credits());
  for (const v1::Playable& playable : world.playable()) {
    response.add_playable_kinds(playable.kind());
  }
  ListVerbs(world, *response.mutable_verbs());
  return response;
}

}  // namespace

GameService::GameService(WorldService& world_service, Accounts& accounts)
    : Service("umwelt.v1.Game", Mode::kPolled) {
  AddUnary<v1::DescribeRequest>("Describe", [&world_service](const auto&, auto&) {
    return DescribeWorld(*world_service.Content());
  });
  const auto with_origin = [&accounts](auto method) {
    return [&accounts, method](auto& request, const Caller& caller) {
      return (accounts.*method)(request, caller.origin);
    };
  };
  AddUnary<v1::RegisterRequest>("Register", with_origin(&Accounts::Register), &accounts.hashing());
  AddUnary<v1::LoginRequest>("Login", with_origin(&Accounts::Login), &accounts.hashing());
}

}  // namespace umwelt

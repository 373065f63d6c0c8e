#include "services/gateway/play/game_service.h"

#include <utility>

#include "actors/rules/core/verb.h"
#include "actors/rules/verbs/verb_table.h"
#include "services/rpc/call_limiter.h"

namespace umwelt {
namespace {

absl::StatusOr<v1::DescribeResponse> DescribeWorld(const v1::World& world) {
  v1::DescribeResponse response;
  response.set_world(world.name());
  response.set_credits(world.credits());
  for (const v1::Playable& playable : world.playable()) {
    response.add_playable_kinds(playable.kind());
  }
  for (const Verb& verb : BuiltInVerbs()) ListVerb(verb, *response.mutable_verbs());
  response.mutable_verbs()->MergeFrom(world.verbs());
  return response;
}

}  // namespace

GameService::GameService(WorldService& world_service, Accounts& accounts, Proxies proxies)
    : Service("umwelt.v1.Game", Mode::kPolled),
      proxies_(std::move(proxies)),
      play_(AddRawStream("Play")) {
  AddUnary<v1::DescribeRequest>("Describe", [&world_service](const auto&, auto&) {
    return DescribeWorld(*world_service.Content());
  });
  AddUnary<v1::RegisterRequest>(
      "Register",
      [this, &accounts](const auto& request, auto& call) {
        return accounts.Register(request, Origin(call));
      },
      &accounts.hashing());
  AddUnary<v1::LoginRequest>(
      "Login",
      [this, &accounts](const auto& request, auto& call) {
        return accounts.Login(request, Origin(call));
      },
      &accounts.hashing());
}

void GameService::AwaitPlay(grpc::ServerContext& call, RawStream& stream,
                            grpc::ServerCompletionQueue& queue, void* tag) {
  Await(play_, call, stream, queue, tag);
}

std::string GameService::Origin(const grpc::ServerContext& call) const {
  return OriginOf(call, proxies_);
}

}  // namespace umwelt

#include "tests/services/gateway/fakes.h"

#include <algorithm>
#include <stdexcept>

#include <google/protobuf/text_format.h>

namespace umwelt {
namespace {

template <typename Message>
Message FromText(const std::string& text) {
  Message message;
  if (!google::protobuf::TextFormat::ParseFromString(text, &message)) throw std::logic_error(text);
  return message;
}

}  // namespace

std::shared_ptr<const v1::World> FakeWorldService::Content() const {
  return std::make_shared<v1::World>(FromText<v1::World>(
      R"(name: "Vale" credits: "Us" playable { kind: "human" } playable { kind: "dog" }
         pictures { appearance: "grey wolf" file: "grey wolf.svg" media_type: "image/svg+xml"
                    content: "<svg/>" })"));
}

absl::StatusOr<v1::Row> FakeWorldService::NewCharacterRow(const std::string& name,
                                                          const std::string& kind,
                                                          const std::string& place) const {
  if (!kind.empty() && kind != "human" && kind != "dog") {
    return absl::NotFoundError("there is no playable kind " + kind);
  }
  v1::Row row;
  row.set_shard(1);
  row.set_parent(Raw(PlaceId(place.empty() ? "square" : place)));
  row.set_presence(v1::PRESENCE_PARKED);
  row.mutable_state()->set_name(name);
  row.mutable_state()->set_kind(kind.empty() ? "human" : kind);
  return row;
}

std::shared_ptr<Session> FakeWorldService::Join(EntityId character, const JoinOptions& options,
                                                std::shared_ptr<PlayerStream> stream) {
  auto session =
      std::make_shared<FakeSession>(character, options.percepts, std::move(stream), answers);
  sessions.Update([&](auto& all) { all.push_back(session); });
  if (welcomes) session->stream->Welcome(options.acknowledged + 1, {});
  return session;
}

absl::Status FakeWorldService::RunAdmin(const google::protobuf::Message& request,
                                        google::protobuf::Message& response) {
  const auto answer = [&](const auto& result) {
    if (result.ok()) response.CopyFrom(*result);
    return result.status();
  };
  if (const auto* inspect = dynamic_cast<const v1::InspectRequest*>(&request))
    return answer(Inspect(*inspect));
  if (const auto* spawn = dynamic_cast<const v1::SpawnRequest*>(&request))
    return answer(Spawn(*spawn));
  if (const auto* kick = dynamic_cast<const v1::KickRequest*>(&request)) return Kick(*kick);
  if (const auto* order = dynamic_cast<const v1::DisconnectOrder*>(&request)) Disconnect(*order);
  const std::string& name = request.GetDescriptor()->name();
  if (name == "StatusRequest") response.CopyFrom(Status());
  const bool needs_shard =
      name == "MuteOrder" || name == "TeleportRequest" || name == "DeleteCharacterOrder";
  return needs_shard ? NoShards() : absl::OkStatus();
}

v1::StatusResponse FakeWorldService::Status() {
  return FromText<v1::StatusResponse>(R"(
    world: "Vale" revision: 3
    nodes { name: "one" ready: true players: 2 }
    shards { name: "village" node: "one" epoch: 4 places: 12 })");
}

absl::StatusOr<v1::InspectResponse> FakeWorldService::Inspect(const v1::InspectRequest& request) {
  if (request.subject() != "square") return absl::NotFoundError("there is no " + request.subject());
  return FromText<v1::InspectResponse>(R"(
    place: "square" shard: "village"
    entities { kind: "gate" closure: CLOSURE_LOCKED }
    entities { id: 1 kind: "human" name: "Ann" player: true position { x: 1.5 } }
    entities { id: 7 kind: "well" }
    entities { id: 8 holder: 1 kind: "bag" closure: CLOSURE_OPEN }
    entities { id: 9 holder: 8 kind: "loaf" })");
}

absl::StatusOr<v1::SpawnResponse> FakeWorldService::Spawn(const v1::SpawnRequest& request) {
  if (request.kind() != "loaf" || request.into() != "square") return absl::NotFoundError("no such");
  v1::SpawnResponse response;
  for (uint32_t i = 0; i < request.count(); ++i) response.add_ids(100 + i);
  return response;
}

absl::Status FakeWorldService::Kick(const v1::KickRequest& request) {
  const auto all = sessions.Get();
  if (all.empty()) return absl::FailedPreconditionError(request.name() + " is not playing");
  all.back()->stream->Close(v1::CLOSE_REASON_KICKED, request.reason());
  return absl::OkStatus();
}

void FakeWorldService::Disconnect(const v1::DisconnectOrder& order) {
  for (const auto& session : sessions.Get()) {
    if (std::ranges::count(order.characters(), Raw(session->character)) > 0)
      session->stream->Close(v1::CLOSE_REASON_KICKED, order.message());
  }
}

FakeSession& FakeWorldService::Joined(size_t number) {
  if (!sessions.Await([&](const auto& all) { return all.size() > number; })) {
    throw std::runtime_error("nobody joined");
  }
  return *sessions.Get()[number];
}

}  // namespace umwelt

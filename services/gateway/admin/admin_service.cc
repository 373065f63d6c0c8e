#include "services/gateway/admin/admin_service.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/core/defaults.h"
#include "actors/rules/core/hosting.h"
#include "actors/rules/dialog/topics.h"
#include "actors/rules/stimuli/media.h"
#include "services/cluster/shards/dialog_feed.h"
#include "services/logging/log.h"
#include "services/system/temp_path.h"

namespace umwelt {
namespace {

// Opens a copy of the store and unlinks it, so that no file is left however the call ends.
absl::StatusOr<std::ifstream> OpenSnapshot(Writer& writer) {
  const absl::StatusOr<TempPath> folder = TempPath::BackupFolder();
  if (!folder.ok()) {
    return absl::UnavailableError(
        fmt::format("the node cannot make a temporary folder (see TMPDIR): {}",
                    std::string(folder.status().message())));
  }
  const std::filesystem::path file = folder->path() / TempPath::kBackupName;
  if (absl::Status status = writer.Backup(file); !status.ok()) return status;
  return std::ifstream(file, std::ios::binary);
}

absl::Status SendBackup(Writer& writer, const Service::Respond& respond) {
  absl::StatusOr<std::ifstream> snapshot = OpenSnapshot(writer);
  if (!snapshot.ok()) return snapshot.status();
  v1::BackupResponse response;
  std::string& chunk = *response.mutable_chunk();
  size_t bytes = 0;
  while (snapshot->good()) {
    chunk.resize(kBackupChunkBytes);
    chunk.resize(snapshot->read(chunk.data(), std::ssize(chunk)).gcount());
    if (!chunk.empty() && !respond(response)) return absl::CancelledError("the client left");
    bytes += chunk.size();
  }
  if (!snapshot->eof()) return absl::UnavailableError("the node cannot read its copy of the store");
  log::Info("backup sent", {{"bytes", bytes}});
  return absl::OkStatus();
}

absl::Status CheckTraceFilter(const v1::World& world, const v1::TraceRequest& filter) {
  const auto lacks = [](const auto& entries, const std::string& key) {
    return !key.empty() &&
           std::ranges::none_of(entries, [&](const auto& each) { return each.key() == key; });
  };
  if (lacks(world.places(), filter.place()))
    return absl::NotFoundError(fmt::format("the world has no Place \"{}\"", filter.place()));
  if (lacks(TopicsOf(world), filter.topic()) && lacks(Behaviours(), filter.topic()))
    return absl::NotFoundError(fmt::format("the world has no topic \"{}\"", filter.topic()));
  return absl::OkStatus();
}

// Sends even an empty response, since only a failed write shows that the client has left.
absl::Status SendTrace(WorldService& world_service, const v1::TraceRequest& filter,
                       const Service::Respond& respond) {
  if (absl::Status status = CheckTraceFilter(*world_service.Content(), filter); !status.ok())
    return status;
  v1::TracePoll poll;
  *poll.mutable_filter() = filter;
  while (respond(world_service.PollDialog(poll)))
    std::this_thread::sleep_for(DialogFeed::kPollInterval);
  return absl::UnavailableError("the node is stopping");
}

v1::SurveyResponse SurveyOf(const v1::World& world) {
  v1::SurveyResponse survey;
  const Templates templates(world);
  for (const v1::Place& place : world.places()) {
    if (templates.InstancingOf(place) != nullptr) continue;
    v1::PlaceSurvey& entry = *survey.add_places();
    entry.set_key(place.key());
    entry.set_shard(place.region());
    *entry.mutable_extent() = place.extent();
    for (const v1::Exit& exit : place.exits())
      (*entry.mutable_exits())[exit.direction()] = exit.to();
    entry.set_noisy(std::ranges::any_of(place.ambient(), [](const v1::Signal& signal) {
      return signal.medium() == kSound && signal.intensity() > 1;
    }));
  }
  for (const v1::Topic& topic : TopicsOf(world)) survey.add_topics(topic.key());
  return survey;
}

}  // namespace

void AddAdminMethods(Service& service, WorldService& world_service, Writer& writer,
                     Accounts& accounts, ScopedTokens& tokens, ReloadFiles reload) {
  service.AddUnary<v1::ReloadRequest>("Reload", [reload = std::move(reload)](auto& request, auto&) {
    return reload ? reload(request) : absl::FailedPreconditionError("the node has no world files");
  });
  service.AddUnary<v1::SurveyRequest>("Survey", [&world_service](auto&, auto&) {
    return absl::StatusOr<v1::SurveyResponse>(SurveyOf(*world_service.Content()));
  });
  // Logged here, since the other operators' actions are logged by the node that was called.
  service.AddUnary<v1::TeleportRequest>("Teleport", [&world_service](auto& request, auto&) {
    auto moved = world_service.Admin<v1::TeleportResponse>(request);
    if (moved.ok()) {
      log::Info("entity teleported",
                {{"subject", request.subject()}, {"from", moved->from()}, {"to", request.place()}});
    }
    return moved;
  });
  service.AddServerStream<v1::TraceRequest>("Trace",
                                            std::bind_front(SendTrace, std::ref(world_service)));
  service.AddServerStream<v1::BackupRequest>(
      "Backup", [&writer](auto&, auto& respond) { return SendBackup(writer, respond); });
  service.AddUnary<v1::SendRequest>(
      "Send", [&](auto& request, const Caller& caller) -> absl::StatusOr<v1::SendResponse> {
        if (absl::Status allowed = tokens.Authorize(caller, "Send:" + request.name());
            !allowed.ok())
          return allowed;
        return world_service.Admin<v1::SendResponse>(request);
      });
  service.AddUnary<v1::CreateAdminTokenRequest>(
      "CreateAdminToken", [&tokens](auto& request, auto&) { return tokens.Create(request); });
  service.AddUnary<v1::ListAdminTokensRequest>(
      "ListAdminTokens", [&tokens](auto& request, auto&) { return tokens.List(request); });
  service.AddUnary<v1::RevokeAdminTokenRequest>("RevokeAdminToken", [&](auto& request, auto&) {
    auto revoked = tokens.Revoke(request);
    v1::DisconnectOrder order;
    order.set_revoked_drivers(true);
    // A node that misses this checks its sessions when it reaches the store again.
    if (revoked.ok()) world_service.Admin(order).IgnoreError();
    return revoked;
  });
  AddAccountMethods(service, accounts);
  service.AddRemaining(std::bind_front(&WorldService::RunAdmin, &world_service));
}

}  // namespace umwelt

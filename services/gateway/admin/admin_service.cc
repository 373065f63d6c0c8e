#include "services/gateway/admin/admin_service.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/dialog/topics.h"
#include "actors/rules/stimuli/media.h"
#include "services/cluster/shards/dialog_feed.h"
#include "services/gateway/admin/account_methods.h"
#include "services/gateway/admin/admin_token.h"
#include "services/logging/log.h"
#include "services/system/temporary.h"

namespace umwelt {
namespace {

// A copy of the store that has no name any more, so nothing is left however the call ends.
absl::StatusOr<std::ifstream> OpenSnapshot(Writer& writer) {
  const absl::StatusOr<Temporary> folder = Temporary::BackupFolder();
  if (!folder.ok()) {
    return absl::UnavailableError(
        fmt::format("the node cannot make a temporary folder (see TMPDIR): {}",
                    std::string(folder.status().message())));
  }
  const std::filesystem::path file = folder->path() / Temporary::kBackupName;
  if (absl::Status status = writer.Backup(file); !status.ok()) return status;
  return std::ifstream(file, std::ios::binary);
}

absl::Status SendBackup(Writer& writer, ResponseWriter<v1::BackupResponse>& client) {
  absl::StatusOr<std::ifstream> snapshot = OpenSnapshot(writer);
  if (!snapshot.ok()) return snapshot.status();
  v1::BackupResponse response;
  std::string& chunk = *response.mutable_chunk();
  size_t bytes = 0;
  while (snapshot->good()) {
    chunk.resize(kBackupChunkBytes);
    chunk.resize(snapshot->read(chunk.data(), std::ssize(chunk)).gcount());
    if (!chunk.empty() && !client.Write(response)) return absl::CancelledError("the client left");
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
  if (lacks(world.topics(), filter.topic()) && lacks(Behaviours(), filter.topic()))
    return absl::NotFoundError(fmt::format("the world has no topic \"{}\"", filter.topic()));
  return absl::OkStatus();
}

// It writes even when there is nothing, as that is how it learns that the client has left.
absl::Status SendTrace(WorldService& world_service, const v1::TraceRequest& filter,
                       ResponseWriter<v1::TraceResponse>& client) {
  if (absl::Status status = CheckTraceFilter(*world_service.Content(), filter); !status.ok())
    return status;
  v1::TracePoll poll;
  *poll.mutable_filter() = filter;
  while (client.Write(world_service.PollDialog(poll)))
    std::this_thread::sleep_for(DialogFeed::kPollInterval);
  return absl::UnavailableError("the node is stopping");
}

v1::SurveyResponse SurveyOf(const v1::World& world) {
  v1::SurveyResponse survey;
  for (const v1::Place& place : world.places()) {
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
  for (const v1::Topic& topic : world.topics()) survey.add_topics(topic.key());
  return survey;
}

}  // namespace

AdminService::AdminService(std::string token, WorldService& world_service, Writer& writer,
                           Accounts& accounts, ReloadFiles reload)
    : Service("umwelt.v1.Admin"), token_(std::move(token)) {
  AddUnary<v1::ReloadRequest>("Reload", [reload = std::move(reload)](const auto& request, auto&) {
    return reload ? reload(request) : absl::FailedPreconditionError("the node has no world files");
  });
  AddUnary<v1::SurveyRequest>("Survey", [&world_service](const auto&, auto&) {
    return absl::StatusOr<v1::SurveyResponse>(SurveyOf(*world_service.Content()));
  });
  AddAccountMethods(*this, world_service, writer, accounts);
  AddServerStream<v1::TraceRequest, v1::TraceResponse>(
      "Trace", [&world_service](const auto& filter, auto& client) {
        return SendTrace(world_service, filter, client);
      });
  AddServerStream<v1::BackupRequest, v1::BackupResponse>(
      "Backup", [&writer](const auto&, auto& client) { return SendBackup(writer, client); });
  AddRemaining(std::bind_front(&WorldService::RunAdmin, &world_service));
}

absl::Status AdminService::Authorize(const grpc::ServerContext& call) const {
  const auto header = call.client_metadata().find("authorization");
  const std::string_view value =
      header == call.client_metadata().end()
          ? std::string_view()
          : std::string_view(header->second.data(), header->second.size());
  return AuthorizeAdmin(value, token_, call.peer());
}

}  // namespace umwelt

#include "services/cluster/overseer.h"

#include <algorithm>
#include <charconv>
#include <future>

#include <fmt/format.h>

#include "actors/rules/limits.h"

namespace umwelt {
namespace {

constexpr Millis kPlacePatience = std::chrono::seconds(10);
constexpr int kMaxPursuits = 20;

absl::StatusOr<std::vector<v1::Row>> LocateByIdOrName(Store& store, const std::string& subject) {
  uint64_t id = 0;
  const char* last = subject.data() + subject.size();
  const auto [end, error] = std::from_chars(subject.data(), last, id);
  if (error == std::errc() && end == last && !IsPlace(EntityId{id})) {
    return store.Locate(EntityId{id});
  }
  const absl::StatusOr<Account> account = store.FindAccount(subject);
  if (!account.ok()) return account.status();
  return store.Locate(account->character);
}

}  // namespace

template <typename Response, typename Ask, typename IfParked>
absl::StatusOr<Response> Overseer::Pursue(const std::string& subject, Ask ask, IfParked if_parked) {
  for (int pursuit = 0; pursuit < kMaxPursuits; ++pursuit) {
    const absl::StatusOr<Whereabouts> where = Find(subject);
    if (!where.ok()) return where.status();
    if (where->parked) return if_parked(*where);
    const std::shared_ptr<Shard> shard = shards_.Find(world_.ShardOf(*where->place));
    if (shard == nullptr) return shards_.Health();

    const auto promise = std::make_shared<std::promise<Ruling<Response>>>();
    std::future<Ruling<Response>> future = promise->get_future();
    ask(*shard, *where,
        [promise](Ruling<Response> ruling) { promise->set_value(std::move(ruling)); });
    if (!stage_.Await(future, kPlacePatience)) {
      return absl::DeadlineExceededError(
          fmt::format("Place \"{}\" has not answered; the request may yet be carried out",
                      where->place->key()));
    }
    Ruling<Response> ruling = future.get();
    const auto* objection = std::get_if<Objection>(&ruling);
    if (objection == nullptr) return std::get<Response>(std::move(ruling));
    if (objection->cause == Objection::Cause::kRefused) {
      return absl::FailedPreconditionError(objection->message);
    }
  }
  return absl::UnavailableError(fmt::format("\"{}\" is between Places; try again", subject));
}

absl::StatusOr<v1::InspectResponse> Overseer::Inspect(const v1::InspectRequest& request) {
  return Pursue<v1::InspectResponse>(
      request.subject(),
      [](Shard& shard, const Whereabouts& where, const auto& done) {
        shard.Inspect(PlaceId(where.place->key()), where.subject, done);
      },
      [this](const Whereabouts& where) { return InspectStored(where); });
}

absl::StatusOr<v1::SpawnResponse> Overseer::Spawn(const v1::SpawnRequest& request) {
  const v1::Kind* kind = world_.FindKind(request.kind());
  if (kind == nullptr) {
    return absl::NotFoundError(fmt::format("the world has no kind \"{}\"", request.kind()));
  }
  if (request.count() > kMaxSpawnCount) {
    return absl::InvalidArgumentError(fmt::format("spawn at most {} at a time", kMaxSpawnCount));
  }
  if (absl::Status health = writer_.Health(); !health.ok()) return health;
  return Pursue<v1::SpawnResponse>(
      request.into(),
      [&](Shard& shard, const Whereabouts& where, const auto& done) {
        shard.Spawn(PlaceId(where.place->key()), *kind, where.subject,
                    std::max(1U, request.count()), done);
      },
      [&](const Whereabouts&) {
        return absl::FailedPreconditionError(
            fmt::format("\"{}\" is parked until its player logs in", request.into()));
      });
}

absl::StatusOr<Overseer::Whereabouts> Overseer::Find(const std::string& subject) {
  if (const v1::Place* place = world_.FindPlace(PlaceId(subject))) {
    return Whereabouts{PlaceId(subject), place};
  }
  const auto rows = writer_.Call([&](Store& store) { return LocateByIdOrName(store, subject); });
  if (absl::IsNotFound(rows.status())) {
    return absl::NotFoundError(fmt::format("there is no Place, entity or player \"{}\"", subject));
  }
  if (!rows.ok()) return rows.status();
  const v1::Place* place = world_.FindPlace(EntityId{rows->back().parent()});
  if (place == nullptr) {
    return absl::DataLossError(fmt::format("\"{}\" is in no Place; run `umwelt audit`", subject));
  }
  return Whereabouts{EntityId{rows->front().id()}, place,
                     rows->back().presence() == v1::PRESENCE_PARKED};
}

absl::StatusOr<v1::InspectResponse> Overseer::InspectStored(const Whereabouts& where) {
  const auto rows = writer_.Call([&](Store& store) { return store.Tree(where.subject); });
  if (!rows.ok()) return rows.status();
  v1::InspectResponse response;
  response.set_place(where.place->key());
  response.set_shard(where.place->region());
  for (const v1::Row& row : *rows) *response.add_entities() = ReportOf(world_, row, stage_.Now());
  return response;
}

}  // namespace umwelt

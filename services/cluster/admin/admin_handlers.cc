#include "services/cluster/admin/admin_handlers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <thread>

#include <fmt/format.h>

#include "actors/rules/core/limits.h"
#include "actors/rules/language/text.h"
#include "actors/rules/place/travel/travel.h"
#include "actors/rules/stimuli/light.h"
#include "services/cluster/admin/pending_reply.h"

namespace umwelt {
namespace {

constexpr Millis kPlaceTimeout = std::chrono::seconds(10);
constexpr int kMaxPursuits = 20;
constexpr Millis kPursuitBackoff(5);
constexpr Millis kLongestSpan = std::chrono::years(10);

absl::Status Parked(const std::string& subject) {
  return absl::FailedPreconditionError(
      fmt::format("\"{}\" is parked until its player logs in", subject));
}

absl::StatusOr<NoResponse> ObeyedIf(const absl::Status& status) {
  if (!status.ok()) return status;
  return NoResponse();
}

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
absl::StatusOr<Response> AdminHandlers::Pursue(const std::string& subject, Ask ask,
                                               IfParked if_parked, Among among) {
  for (int pursuit = 0; pursuit < kMaxPursuits; ++pursuit) {
    // A traveller from another node is stored here a moment before its Place hears of it.
    if (!runtime_.is_virtual()) std::this_thread::sleep_for(pursuit * kPursuitBackoff);
    const absl::StatusOr<Whereabouts> where = Find(subject, among);
    if (!where.ok()) return where.status();
    if (where->parked) {
      absl::StatusOr<Response> response = if_parked(*where);
      if (absl::IsAborted(response.status())) continue;
      return response;
    }
    const auto shard = shards_.Require(world_.ShardOf(*where->place), world_);
    if (!shard.ok()) return shard.status();

    PendingReply<AdminResult<Response>> awaited(
        runtime_, kPlaceTimeout, [&](const auto& answer) { ask(**shard, *where, answer); });
    std::optional<AdminResult<Response>> result = awaited.Take();
    if (!result) {
      return absl::DeadlineExceededError(
          fmt::format("Place \"{}\" has not answered; the request may yet be carried out",
                      where->place->key()));
    }
    const auto* error = std::get_if<AdminError>(&*result);
    if (error == nullptr) return std::get<Response>(*std::move(result));
    if (error->cause == AdminError::Cause::kRefused) {
      return absl::FailedPreconditionError(error->message);
    }
  }
  return absl::UnavailableError(fmt::format("\"{}\" is between Places; try again", subject));
}

absl::StatusOr<v1::InspectResponse> AdminHandlers::Inspect(const v1::InspectRequest& request) {
  return Pursue<v1::InspectResponse>(
      request.subject(),
      [&](Shard& shard, const Whereabouts& where, const auto& done) {
        shard.Inspect(PlaceId(where.place->key()), where.subject, request.about(), done);
      },
      [this](const Whereabouts& where) { return InspectStored(where); });
}

absl::StatusOr<v1::SpawnResponse> AdminHandlers::Spawn(const v1::SpawnRequest& request) {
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
      [&](const Whereabouts&) { return Parked(request.into()); });
}

absl::Status AdminHandlers::Emit(const v1::EmitRequest& request) {
  if (absl::Status fault = Vet(request); !fault.ok()) return fault;
  v1::EmitRequest clean = request;
  clean.mutable_signal()->set_what(Sanitize(request.signal().what()));
  clean.mutable_signal()->set_words(Sanitize(request.signal().words()));
  clean.mutable_signal()->set_everywhere(request.where().empty());
  if (request.where().empty()) {
    if (absl::Status reach = shards_.ReachOfAll(world_); !reach.ok()) return reach;
    auto message = std::make_shared<v1::PlaceMessage>();
    message->set_to(Raw(kEveryPlace));
    *message->mutable_signal() = clean.signal();
    shards_.Send(std::move(message));
    return absl::OkStatus();
  }
  return Pursue<v1::EmitResponse>(
             request.where(),
             [&](Shard& shard, const Whereabouts& where, const auto& done) {
               shard.Emit(PlaceId(where.place->key()), where.subject, clean, done);
             },
             [&](const Whereabouts&) { return Parked(request.where()); })
      .status();
}

absl::Status AdminHandlers::Mute(const v1::MuteOrder& order) {
  if (absl::Status health = writer_.Health(); !health.ok()) return health;
  return Pursue<NoResponse>(
             order.name(),
             [&](Shard& shard, const Whereabouts& where, const auto& done) {
               shard.Mute(PlaceId(where.place->key()), where.subject, order, done);
             },
             [&](const Whereabouts& where) {
               return AlterParked(where.subject,
                                  [&](v1::Row& row) { ApplyMute(order, *row.mutable_state()); });
             },
             Among::kEntities)
      .status();
}

absl::StatusOr<v1::TeleportResponse> AdminHandlers::Teleport(const v1::TeleportRequest& request) {
  const v1::Place* to = world_.FindPlace(PlaceId(request.place()));
  if (to == nullptr) {
    return absl::NotFoundError(fmt::format("the world has no Place \"{}\"", request.place()));
  }
  if (absl::Status health = writer_.Health(); !health.ok()) return health;
  v1::TeleportResponse response;
  const absl::StatusOr<NoResponse> moved = Pursue<NoResponse>(
      request.subject(),
      [&](Shard& shard, const Whereabouts& where, const auto& done) {
        response.set_from(where.place->key());
        shard.Teleport(PlaceId(where.place->key()), where.subject, *to, done);
      },
      [&](const Whereabouts& where) -> absl::StatusOr<NoResponse> {
        if (where.held) return Parked(request.subject());
        response.set_from(where.place->key());
        return AlterParked(where.subject, [&](v1::Row& row) {
          Redirect(row, PlaceId(to->key()));
          row.set_shard(Raw(world_.ShardOf(*to)));
        });
      },
      Among::kEntities);
  if (!moved.ok()) return moved.status();
  return response;
}

// Only what is parked is deleted, because no Place has it in memory to write back.
absl::Status AdminHandlers::DeleteAccount(const v1::DeleteAccountRequest& request) {
  if (absl::Status health = writer_.Health(); !health.ok()) return health;
  return Pursue<NoResponse>(
             request.name(),
             [&](Shard& shard, const Whereabouts& where, const auto& done) {
               shard.Park(PlaceId(where.place->key()), where.subject,
                          [done](const auto&) { done(AdminError{AdminError::Cause::kAbsent}); });
             },
             [&](const Whereabouts& where) {
               return ObeyedIf(
                   writer_.Call([&](Store& store) { return store.DeleteAccount(where.subject); }));
             },
             Among::kEntities)
      .status();
}

absl::StatusOr<NoResponse> AdminHandlers::AlterParked(EntityId character,
                                                      const std::function<void(v1::Row&)>& alter) {
  return ObeyedIf(writer_.Call([&](Store& store) {
    return IsOutdated() ? WorldIsReloading() : store.AlterParked(character, alter);
  }));
}

absl::Status AdminHandlers::Vet(const v1::EmitRequest& request) const {
  const v1::Signal& signal = request.signal();
  const auto invalid = [](const char* message) { return absl::InvalidArgumentError(message); };
  if (std::max(request.influence_ms(), signal.lasts_ms()) > kLongestSpan.count() ||
      signal.lasts_ms() < 0) {
    return invalid("it can last from no time up to ten years");
  }
  if (!request.influence().empty()) {
    if (request.where().empty() || request.has_signal())
      return invalid("an influence goes on one entity, with no signal");
    if (world_.FindInfluence(request.influence()) != nullptr) return absl::OkStatus();
    return absl::NotFoundError(
        fmt::format("the world has no influence \"{}\"", request.influence()));
  }
  if (world_.FindMedium(signal.medium()) == nullptr) {
    return absl::NotFoundError(fmt::format("the world has no medium \"{}\"", signal.medium()));
  }
  if (!std::isfinite(signal.intensity()) || signal.intensity() <= 0)
    return invalid("the intensity must be above zero");
  if (!signal.colour().empty() && std::ranges::count(kPaints, signal.colour()) == 0) {
    return absl::InvalidArgumentError(
        fmt::format("a light's colour is one of: {}", fmt::join(kPaints, ", ")));
  }
  if (!signal.words().empty() && !signal.what().empty())
    return invalid("it is either speech or something else");
  if (!signal.colour().empty() && (signal.medium() != kLight || signal.lasts_ms() == 0)) {
    return invalid("only light that lasts has a colour");
  }
  if (signal.lasts_ms() > 0 && !signal.words().empty()) return invalid("speech cannot last");
  if (signal.lasts_ms() > 0 && !request.where().empty() &&
      world_.FindPlace(PlaceId(request.where())) == nullptr) {
    return invalid(
        "a signal that lasts goes in a Place; to have an entity give one off, use an influence");
  }
  return absl::OkStatus();
}

absl::StatusOr<AdminHandlers::Whereabouts> AdminHandlers::Find(const std::string& subject,
                                                               Among among) {
  const bool places = among == Among::kPlacesFirst;
  if (const v1::Place* place = places ? world_.FindPlace(PlaceId(subject)) : nullptr) {
    return Whereabouts{PlaceId(subject), place};
  }
  const auto rows = writer_.Call([&](Store& store) { return LocateByIdOrName(store, subject); });
  if (absl::IsNotFound(rows.status())) {
    return absl::NotFoundError(
        fmt::format("there is no {}entity or player \"{}\"", places ? "Place, " : "", subject));
  }
  if (!rows.ok()) return rows.status();
  const v1::Place* place = world_.FindPlace(EntityId{rows->back().parent()});
  if (IsOutdated()) return WorldIsReloading();
  if (place == nullptr) {
    return absl::DataLossError(fmt::format("\"{}\" is in no Place; run `umwelt audit`", subject));
  }
  return Whereabouts{EntityId{rows->front().id()}, place,
                     rows->back().presence() == v1::PRESENCE_PARKED, rows->size() > 1};
}

absl::StatusOr<v1::InspectResponse> AdminHandlers::InspectStored(const Whereabouts& where) {
  const auto rows = writer_.Call([&](Store& store) { return store.Tree(where.subject); });
  if (!rows.ok()) return rows.status();
  if (IsOutdated()) return WorldIsReloading();
  v1::InspectResponse response;
  response.set_place(where.place->key());
  response.set_shard(where.place->region());
  for (const v1::Row& row : *rows) *response.add_entities() = ReportOf(world_, row, runtime_.Now());
  return response;
}

}  // namespace umwelt

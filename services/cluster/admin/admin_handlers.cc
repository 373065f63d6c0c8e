#include "services/cluster/admin/admin_handlers.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "actors/platform/threads.h"
#include "actors/rules/bulk/counts.h"
#include "actors/rules/core/data.h"
#include "actors/rules/core/letter.h"
#include "actors/rules/core/limits.h"
#include "actors/rules/language/text.h"
#include "actors/rules/scripting/logins.h"
#include "actors/rules/scripting/scripts.h"
#include "actors/rules/stimuli/light.h"
#include "services/cluster/admin/account_export.h"

namespace umwelt {
namespace {

using enum AdminContext::Lookup;

constexpr Millis kLongestSpan = std::chrono::years(10);
constexpr Millis kReloadPollInterval(25);
// Shorter than the calling node's timeout.
constexpr Millis kReloadTimeout = std::chrono::seconds(10);

absl::Status ParkedError(const std::string& subject) {
  return absl::FailedPreconditionError(
      fmt::format("\"{}\" is parked until its player logs in", subject));
}

absl::StatusOr<v1::InspectResponse> HandleInspect(AdminContext& context,
                                                  const v1::InspectRequest& request) {
  const auto make_task = [&](const Subject& subject, const auto& done) {
    return [=](Place& place) { place.Inspect(subject.id, request.about(), done); };
  };
  const auto if_parked = [&](const Subject& subject) -> absl::StatusOr<v1::InspectResponse> {
    const auto rows = context.writer.Call([&](Store& store) { return store.Tree(subject.id); });
    if (!rows.ok()) return rows.status();
    if (context.IsOutdated()) return WorldIsReloading();
    v1::InspectResponse response;
    response.set_place(subject.place->key());
    response.set_shard(subject.place->region());
    for (const v1::Row& row : *rows)
      *response.add_entities() = ReportOf(*context.world, row, context.runtime.Now());
    return response;
  };
  return context.Send<v1::InspectResponse>(request.subject(), kPlacesFirst, make_task, if_parked);
}

absl::StatusOr<v1::SpawnResponse> HandleSpawn(AdminContext& context,
                                              const v1::SpawnRequest& request) {
  const v1::Kind* kind = context.world->FindKind(request.kind());
  if (kind == nullptr || kind->key().starts_with(kServiceKindPrefix)) {
    return absl::NotFoundError(fmt::format("the world has no kind \"{}\"", request.kind()));
  }
  if (const uint64_t most = kind->stacks() ? kMaxStackCount : kMaxSpawnCount;
      request.count() > most) {
    return absl::InvalidArgumentError(fmt::format("spawn at most {} at a time", most));
  }
  if (absl::Status health = context.writer.Health(); !health.ok()) return health;
  const auto spawn = [kind, count = std::max(1U, request.count())](PlaceContext& place,
                                                                   Entity* holder) {
    return Spawn(place, *kind, holder, count);
  };
  return context.Run<v1::SpawnResponse>(request.into(), kPlacesFirst, spawn, [&](const Subject&) {
    return ParkedError(request.into());
  });
}

absl::Status CheckEmitRequest(const World& world, const v1::EmitRequest& request) {
  const v1::Signal& signal = request.signal();
  const auto invalid = [](const char* message) { return absl::InvalidArgumentError(message); };
  if (std::max(request.influence_ms(), signal.lasts_ms()) > kLongestSpan.count() ||
      signal.lasts_ms() < 0) {
    return invalid("it can last from no time up to ten years");
  }
  if (!request.influence().empty()) {
    if (request.where().empty() || request.has_signal())
      return invalid("an influence goes on one entity, with no signal");
    if (world.FindInfluence(request.influence()) != nullptr) return absl::OkStatus();
    return absl::NotFoundError(
        fmt::format("the world has no influence \"{}\"", request.influence()));
  }
  if (world.FindMedium(signal.medium()) == nullptr) {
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
      world.FindPlace(PlaceId(request.where())) == nullptr) {
    return invalid(
        "a signal that lasts goes in a Place; to have an entity give one off, use an influence");
  }
  return absl::OkStatus();
}

absl::Status HandleEmit(AdminContext& context, const v1::EmitRequest& request) {
  if (absl::Status fault = CheckEmitRequest(*context.world, request); !fault.ok()) return fault;
  v1::EmitRequest clean = request;
  clean.mutable_signal()->set_what(Sanitize(request.signal().what()));
  clean.mutable_signal()->set_words(Sanitize(request.signal().words()));
  clean.mutable_signal()->set_everywhere(request.where().empty());
  if (request.where().empty()) {
    for (const ShardId id : context.router.Unreachable()) {
      if (const auto shard = context.RequireShard(id); !shard.ok()) return shard.status();
    }
    auto message = std::make_shared<v1::PlaceMessage>();
    message->set_to(Raw(kEveryPlace));
    *message->mutable_signal() = clean.signal();
    context.router.Send(std::move(message));
    return absl::OkStatus();
  }
  const auto emit = [clean](PlaceContext& place, Entity* source) {
    return Emit(place, source, clean);
  };
  const auto if_parked = [&](const Subject&) { return ParkedError(request.where()); };
  return context.Run<NoResponse>(request.where(), kPlacesFirst, emit, if_parked).status();
}

absl::Status HandleMute(AdminContext& context, const v1::MuteOrder& order) {
  if (absl::Status health = context.writer.Health(); !health.ok()) return health;
  return context.EditState(order.name(), [order](v1::EntityState& state) {
    state.mutable_character()->clear_mute();
    if (order.has_mute()) *state.mutable_character()->mutable_mute() = order.mute();
  });
}

absl::StatusOr<v1::TeleportResponse> HandleTeleport(AdminContext& context,
                                                    const v1::TeleportRequest& request) {
  const v1::Place* to = context.world->FindPlace(PlaceId(request.place()));
  if (to != nullptr && context.world->IsTemplate(*to)) {
    return absl::FailedPreconditionError(
        fmt::format("\"{}\" is only in instances, which a script enters", request.place()));
  }
  if (to == nullptr || !context.world->IsFixed(*to)) {
    return absl::NotFoundError(fmt::format("the world has no Place \"{}\"", request.place()));
  }
  if (absl::Status health = context.writer.Health(); !health.ok()) return health;
  v1::TeleportResponse response;
  const auto make_task = [&](const Subject& subject, const auto& done) {
    response.set_from(subject.place->key());
    return [=](Place& place) { place.Teleport(subject.id, *to, done); };
  };
  const auto if_parked = [&](const Subject& subject) -> absl::StatusOr<NoResponse> {
    if (subject.held || !subject.row.state().has_character()) return ParkedError(request.subject());
    response.set_from(subject.place->key());
    return context.EditParked(subject.id, [&](v1::Row& row) {
      Redirect(row, PlaceId(to->key()));
      row.set_shard(Raw(context.world->ShardOf(*to)));
    });
  };
  const auto moved =
      context.Send<NoResponse>(request.subject(), kEntitiesOnly, make_task, if_parked);
  if (!moved.ok()) return moved.status();
  return response;
}

// Only a parked character is deleted, because no Place has it in memory to write back. So one that
// is in a Place is parked, and then looked for again. The gateway keeps its player out meanwhile.
absl::Status HandleDeleteCharacter(AdminContext& context, const v1::DeleteCharacterOrder& order) {
  if (absl::Status health = context.writer.Health(); !health.ok()) return health;
  const auto make_task = [](const Subject& subject, const auto& done) {
    return [=](Place& place) {
      place.Dismiss(subject.id,
                    [done](const auto&) { done(AdminError{AdminError::Cause::kAbsent}); });
    };
  };
  const auto if_parked = [&](const Subject& subject) -> absl::StatusOr<NoResponse> {
    if (scripting::AwaitsDeletedHandlers(*context.world, subject.row.state()))
      return context.Await<NoResponse>(subject, make_task);
    absl::Status status =
        context.writer.Call([&](Store& store) { return store.DeleteCharacter(subject.id); });
    if (!status.ok()) return status;
    return NoResponse();
  };
  return context
      .Send<NoResponse>(std::to_string(order.character()), kEntitiesOnly, make_task, if_parked)
      .status();
}

// A service need not exist yet.
absl::StatusOr<v1::Address> RecipientOf(AdminContext& context, const v1::SendRequest& request) {
  const World& world = *context.world;
  const std::string& to = request.to();
  v1::Address address;
  scripting::Scripts::Reactions reactions;
  if (const size_t slash = to.find('/'); slash < to.find('#')) {
    const v1::Kind* kind = world.FindKind(KindOfService(to));
    if (kind == nullptr)
      return absl::NotFoundError(
          fmt::format("the world has no service \"{}\"", to.substr(0, slash)));
    if (!IsKey(to.substr(slash + 1)))
      return absl::InvalidArgumentError("that cannot be a service's key");
    address = AddressOfService(to);
    reactions = world.scripts()->ReactionsOf(*kind);
  } else {
    const absl::StatusOr<Subject> subject = context.Find(to, kPlacesFirst);
    if (!subject.ok()) return subject.status();
    const v1::EntityState& state = subject->row.state();
    address = !state.service().empty()
                  ? AddressOfService(state.service())
                  : AddressOf(IsPlace(subject->id) ? subject->address : subject->id);
    const v1::Kind* kind = world.FindKind(state.kind());
    if (world.scripts() != nullptr)
      reactions = kind != nullptr ? world.scripts()->ReactionsOf(*kind)
                                  : world.scripts()->ReactionsOf(*subject->place);
  }
  const auto handles = [&](const scripting::Reaction* reaction) {
    return reaction->trigger == scripting::Trigger::kLetter && reaction->name == request.name();
  };
  if (std::ranges::any_of(reactions, handles)) return address;
  return absl::FailedPreconditionError(
      fmt::format(R"(no script has "{}" among the messages of "{}")", request.name(), to));
}

absl::StatusOr<v1::SendResponse> HandleSend(AdminContext& context, const v1::SendRequest& request) {
  constexpr size_t kMaxKeyBytes = 128;
  if (request.key().size() > kMaxKeyBytes)
    return absl::InvalidArgumentError(fmt::format("a key has at most {} bytes", kMaxKeyBytes));
  if (const std::optional<std::string> fault = FaultOfOutsideData(request.data(), false))
    return absl::InvalidArgumentError("the data " + *fault);
  const absl::StatusOr<v1::Address> to = RecipientOf(context, request);
  if (!to.ok()) return to.status();
  v1::Letter letter;
  *letter.mutable_to() = *to;
  letter.set_name(request.name());
  *letter.mutable_data() = request.data();
  const auto fingerprint = static_cast<int64_t>(StableHash(letter.SerializeAsString()));
  const absl::StatusOr<bool> repeated = context.writer.Call([&](Store& store) {
    return store.QueueOnce(letter, request.key(), fingerprint, context.runtime.Now());
  });
  if (!repeated.ok()) return repeated.status();
  context.router.postmaster().Notify(*to);
  v1::SendResponse response;
  response.set_repeated(*repeated);
  return response;
}

absl::Status HandleKick(AdminContext& context, const v1::KickRequest& request) {
  const auto account =
      context.writer.Call([&](Store& store) { return store.FindAccount(request.name()); });
  if (!account.ok()) return account.status();
  const std::string reason = Sanitize(request.reason());
  const std::string message =
      "An operator has disconnected you" + (reason.empty() ? "." : ": " + reason);
  bool kicked = false;
  for (const auto& session : context.sessions.Open()) {
    if (std::ranges::count(account->characters, session->character(), &AccountCharacter::id) > 0)
      kicked |= session->Close(v1::CLOSE_REASON_KICKED, message);
  }
  return kicked ? absl::OkStatus()
                : absl::FailedPreconditionError(account->name + " is not connected");
}

absl::Status HandleDisconnect(AdminContext& context, const v1::DisconnectOrder& order) {
  for (const auto& session : context.sessions.Open()) {
    if (std::ranges::count(order.characters(), Raw(session->character())) > 0)
      session->Close(v1::CLOSE_REASON_KICKED, order.message());
    if (order.revoked_drivers() && !IsCharacter(session->character()))
      session->CheckAccount(context.runtime.Now());
  }
  return absl::OkStatus();
}

absl::Status StatusOf(const absl::Status& status) { return status; }

template <typename Value>
absl::Status StatusOf(const absl::StatusOr<Value>& answer) {
  return answer.status();
}

}  // namespace

void RegisterAdminHandlers(AdminCalls& calls, const NodeParts& parts) {
  using enum AdminCalls::Route;
  const auto add = [&]<typename Answer, typename Request>(
                       Answer (*handle)(AdminContext&, const Request&),
                       AdminCalls::Route route = kShard) {
    // A call that meets a reload waits for it, and then starts again with the new revision.
    const auto with_retries = [parts, handle](const Request& request) {
      for (Millis waited(0);; waited += kReloadPollInterval) {
        AdminContext context(parts);
        Answer answer = handle(context, request);
        if (StatusOf(answer) != WorldIsReloading() || waited >= kReloadTimeout) return answer;
        SleepFor(kReloadPollInterval);
      }
    };
    calls.Register<Request>(with_retries, route);
  };
  add(HandleInspect);
  add(HandleSpawn);
  add(HandleEmit);
  add(HandleSend);
  add(HandleMute);
  add(HandleTeleport);
  add(HandleDeleteCharacter);
  add(ExportAccount);
  add(HandleKick, kEveryNode);
  add(HandleDisconnect, kAllNodes);
}

}  // namespace umwelt

// Takes an operator's command to the Place that has its subject.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <variant>

#include <absl/status/statusor.h>

#include "services/cluster/sessions/session_registry.h"
#include "services/cluster/shards/current_revision.h"
#include "services/store/core/writer.h"

namespace umwelt {

// An entity or a Place that a command names, and where the store last saw it.
struct Subject {
  EntityId id;
  const v1::Place* place;
  // That of its Place. In an instance, it is not that of `place`.
  EntityId address;
  // Its own. It has no state for a Place.
  v1::Row row;
  bool parked = false;
  bool held = false;
};

struct NodeParts {
  ActorRuntime& runtime;
  Writer& writer;
  const NodeLease& lease;
  const ShardTable& shards;
  ShardRouter& router;
  const CurrentRevision& revision;
  const SessionRegistry& sessions;
};

// What the handler of one command works with, under one revision of the world. Its calls block.
class AdminContext : public NodeParts {
 public:
  // A Place's key may also be a player's name, or a number.
  enum class Lookup { kPlacesFirst, kEntitiesOnly };

  explicit AdminContext(const NodeParts& parts) : NodeParts(parts), world(shards.world()) {}

  // Finds the subject, and follows it if it moves meanwhile. `make_task(subject, done)` gives what
  // to run in its Place. That may run after a timeout, so it must own what it uses. For a parked
  // subject `if_parked(subject)` is called instead, and gives ABORTED if it is no longer parked.
  template <typename Response, typename MakeTask, typename IfParked>
  absl::StatusOr<Response> Send(const std::string& name, Lookup lookup, const MakeTask& make_task,
                                const IfParked& if_parked) {
    absl::StatusOr<Response> response;
    absl::Status status = Retry(name, lookup, [&](const Subject& subject) {
      response = subject.parked ? if_parked(subject) : Await<Response>(subject, make_task);
      return response.status();
    });
    if (!status.ok()) return status;
    return response;
  }

  // For a command that a Place can carry out in one turn. See Place::RunAdmin.
  template <typename Response, typename Command, typename IfParked>
  absl::StatusOr<Response> Run(const std::string& name, Lookup lookup, const Command& command,
                               const IfParked& if_parked) {
    const auto make_task = [&](const Subject& subject, const AdminCallback<Response>& done) {
      return [=](Place& place) { place.RunAdmin<Response>(subject.id, command, done); };
    };
    return Send<Response>(name, lookup, make_task, if_parked);
  }

  // Makes a hard change to an entity's state, whether it is in a Place or parked.
  absl::Status EditState(const std::string& name,
                         const std::function<void(v1::EntityState&)>& edit);
  absl::StatusOr<NoResponse> EditParked(EntityId character,
                                        const std::function<void(v1::Row&)>& edit);

  // Whether what has been read from the store may be of another revision.
  bool IsOutdated() const { return revision.reloading() || shards.world() != world; }
  // The shard, or why it cannot answer on this node.
  absl::StatusOr<std::shared_ptr<Shard>> RequireShard(ShardId id) const;

  // Runs one task in the subject's Place. ABORTED if the subject is not there.
  template <typename Response, typename MakeTask>
  absl::StatusOr<Response> Await(const Subject& subject, const MakeTask& make_task) {
    const auto shard = RequireShard(world->ShardOf(subject.address));
    if (!shard.ok()) return shard.status();
    const auto ask = [&](const auto& done) {
      (*shard)->RunInPlace(subject.address, make_task(subject, done));
    };
    auto result =
        runtime.Take(Future<AdminResult<Response>>::Of(ask), SteadyClock::now() + kPlaceTimeout);
    if (!result) {
      return absl::DeadlineExceededError("Place \"" + subject.place->key() +
                                         "\" has not answered; the request may yet be carried out");
    }
    const auto* error = std::get_if<AdminError>(&*result);
    if (error == nullptr) return std::get<Response>(*std::move(result));
    return error->cause == AdminError::Cause::kAbsent
               ? absl::AbortedError("it has moved")
               : absl::FailedPreconditionError(error->message);
  }

  // "KEY", "KEY#INSTANCE", "TYPE/KEY", an id or a player's name.
  absl::StatusOr<Subject> Find(const std::string& name, Lookup lookup);

  const std::shared_ptr<const World> world;

 private:
  static constexpr Millis kPlaceTimeout = std::chrono::seconds(10);

  // Finds the subject anew for as long as `attempt` gives ABORTED.
  absl::Status Retry(const std::string& name, Lookup lookup,
                     const std::function<absl::Status(const Subject&)>& attempt);
};

}  // namespace umwelt

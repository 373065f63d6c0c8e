// The running world as a gateway sees it, wherever its shards are.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <absl/status/statusor.h>
#include <google/protobuf/empty.pb.h>

#include "actors/rules/core/frame.h"
#include "actors/rules/core/ids.h"
#include "umwelt/v1/admin.pb.h"
#include "umwelt/v1/game.pb.h"
#include "umwelt/v1/state.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// A player's end of a session. It is called from any thread, one call at a time. Its methods must
// not block or call the Session.
class PlayerStream {
 public:
  virtual ~PlayerStream() = default;

  // Comes once, before any frame.
  virtual void Welcome(uint64_t next_command_id, std::vector<v1::Result> unacknowledged) = 0;
  // Frames hold exactly one result for each command submitted, in order.
  virtual void Deliver(Frame frame) = 0;
  virtual void Notify(const v1::Notice& notice) = 0;
  // Comes last, and may come with no Welcome.
  virtual void Close(v1::CloseReason reason, const std::string& message) = 0;
};

// Controls a character, from shard to shard. Safe to call from any thread; never blocks.
class Session {
 public:
  virtual ~Session() = default;

  // Only after Welcome. The id is the next one, or an earlier one, which is answered again.
  virtual void Submit(v1::Command command) = 0;
  // Only after Welcome. It holds in each Place that the character enters, until the next command.
  virtual void Steer(const v1::Steer& steer) = 0;
  virtual void Acknowledge(uint64_t command_id) = 0;
  // The stream has ended. The character lingers, and is then parked.
  virtual void End() = 0;
};

struct JoinOptions {
  PerceptOptions percepts;
  // The client has the results up to this id. Those ids are not used again, even if a crash lost
  // them.
  uint64_t acknowledged = 0;
  // That of the account when its token was checked. The session ends if it has been signed out
  // since.
  std::optional<int64_t> account_generation;
  // For a creature's driver: the hash of its admin token. The session ends if that is revoked.
  std::string driver_token;
};

// Reloads the world from the folder that this node was started on. It blocks.
using ReloadFiles = std::function<absl::StatusOr<v1::ReloadResponse>(const v1::ReloadRequest&)>;

// Safe to call from any thread. All but Join may block.
class WorldService {
 public:
  virtual ~WorldService() = default;

  virtual std::shared_ptr<const v1::World> Content() const = 0;

  // The parked row of a new character, without an id. `kind` and `place` may be empty.
  virtual absl::StatusOr<v1::Row> NewCharacterRow(const std::string& name, const std::string& kind,
                                                  const std::string& place) const = 0;

  // Takes a character or a creature from whichever stream has it, or from where it is parked.
  virtual std::shared_ptr<Session> Join(EntityId character, const JoinOptions& options,
                                        std::shared_ptr<PlayerStream> stream) = 0;

  // Runs an operator's command, which is known by the type of its request, on whichever nodes it
  // concerns. See admin_handlers.h.
  virtual absl::Status RunAdmin(const google::protobuf::Message& request,
                                google::protobuf::Message& response) = 0;

  template <typename Response = google::protobuf::Empty>
  absl::StatusOr<Response> Admin(const google::protobuf::Message& request) {
    Response response;
    if (absl::Status status = RunAdmin(request, response); !status.ok()) return status;
    return response;
  }

  // The dialog heard since the last call with this poll, on each node that can be reached.
  virtual v1::TraceResponse PollDialog(v1::TracePoll& poll) = 0;
};

}  // namespace umwelt

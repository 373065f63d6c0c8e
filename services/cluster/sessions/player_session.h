// Keeps a player's stream attached to its character, wherever the character goes.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "actors/controller.h"
#include "services/cluster/channels/channel_hub.h"
#include "services/cluster/sessions/world_service.h"
#include "services/cluster/shards/shard_router.h"
#include "services/store/core/writer.h"

namespace umwelt {

// A character's actor ends when it leaves its shard, and the session is told where to attach next.
// If it is not told, as after a crash, or the character is not there, it asks the store. Either way
// it resends the commands that have no result, and the stream notices nothing.
class PlayerSession final : public Session,
                            public Controller,
                            public std::enable_shared_from_this<PlayerSession> {
 public:
  enum class Outage { kNone, kSomeShards, kWholeWorld };

  static constexpr Millis kNoticeDelay = std::chrono::seconds(1);
  // Much longer than a takeover. After this, the client may reconnect to another node.
  static constexpr Millis kMaxWait = std::chrono::seconds(15);

  PlayerSession(EntityId character, const JoinOptions& options,
                std::shared_ptr<PlayerStream> stream, ShardRouter& router, ChannelHub& channels,
                Writer& writer);

  EntityId character() const { return character_; }
  bool open() const;

  // Closes it if its character is deleted, or its account is banned or has revoked its tokens since
  // the first call. For a creature, closes it if its driver's token is revoked.
  void CheckAccount(Time now);
  // Asks the store where the character is, and attaches to it.
  void LookUp();
  // To be called often. Notifies a player who is waiting for an unreachable shard. If that is the
  // character's own shard, closes the stream after kMaxWait, unless the whole world is paused.
  void CheckWait(Time now, Outage outage);
  void Notify(const v1::Notice& notice);
  // Returns whether it was open.
  bool Close(v1::CloseReason reason, const std::string& message);

  // Session
  void Submit(v1::Command command) override;
  void Steer(const v1::Steer& steer) override;
  void Acknowledge(uint64_t command_id) override;
  void End() override;

  // Controller
  void Attached(std::shared_ptr<CommandSink> sink, uint64_t login,
                const v1::CommandLog& log) override;
  void Deliver(Frame frame) override;
  void Detached(DetachReason reason) override;
  void Relocated(const Relocation& relocation) override;

 private:
  // Each lookup waits behind the store's writes, so a few attempts are enough to find a moving
  // character.
  static constexpr int kMaxTries = 100;

  void OnLookedUp(const absl::StatusOr<std::vector<v1::Row>>& rows);
  void AttachAt(ShardId shard, EntityId place);
  void PassToChannels(Frame& frame);
  void EndWait();
  void ReleaseStreamAndSink();

  const EntityId character_;
  const PerceptOptions percepts_;
  const std::string driver_token_;
  ShardRouter& router_;
  ChannelHub& channels_;
  Writer& writer_;

  // As of the login, or else the first CheckAccount. Only the writer's thread uses it.
  std::optional<int64_t> account_generation_;

  mutable std::mutex mutex_;
  // Null once closed.
  std::shared_ptr<PlayerStream> stream_;
  // Null while not attached.
  std::shared_ptr<CommandSink> sink_;
  uint64_t login_ = 0;
  int tries_ = 0;
  // Its number in the ChannelHub, from when its character first has anything for that.
  uint64_t ear_ = 0;
  // The store could not say where the character is, and must be asked again.
  bool lookup_failed_ = false;
  std::optional<Time> waiting_since_;
  bool wait_notified_ = false;
  std::deque<v1::Command> unanswered_;
  // How many of those the last attach request covered.
  size_t covered_by_attach_ = 0;
  // The result of the first of those, from Relocated. It is delivered with the next frame, so that
  // the player gets it after the view of the new Place.
  std::optional<v1::Result> held_result_;
  // The latest steer, to send again on attaching. A later command ends it, since that command may
  // have moved or stopped the character.
  std::optional<v1::Steer> steer_;
  // The results that the client has yet to acknowledge, in case it never gets them.
  v1::CommandLog answered_;
  uint64_t acknowledged_;
  // As in AttachParams.
  std::shared_ptr<const v1::Continuation> continuation_;
};

// What players are told when the store fails, and when it works again.
v1::Notice PauseNotice(bool paused);

}  // namespace umwelt

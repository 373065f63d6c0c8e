// Keeps a player's stream joined to its character, wherever that goes.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "actors/controller.h"
#include "services/cluster/sessions/world_service.h"
#include "services/cluster/shards/shard_table.h"
#include "services/store/core/writer.h"

namespace umwelt {

// A character's actor ends when it crosses to another shard, or when its shard is loaded again,
// on this node or another. The session then looks the character up in the store, attaches to its
// new actor, and sends once more the commands that have no result. The stream notices nothing.
class PlayerSession final : public Session,
                            public Controller,
                            public std::enable_shared_from_this<PlayerSession> {
 public:
  static constexpr Millis kQuietWait = std::chrono::seconds(1);
  // Well beyond a takeover. Another node may be able to reach what this one cannot.
  static constexpr Millis kLongestWait = std::chrono::seconds(15);

  PlayerSession(EntityId character, bool text, std::shared_ptr<PlayerStream> stream,
                ShardTable& shards, Writer& writer);

  EntityId character() const { return character_; }
  bool open() const;

  // Closes it if, since the first call, its account has been banned, deleted or given a new
  // password.
  void Vet(Time now);
  // Looks for the character.
  void Seek();
  // To be called often. Tells a player who has been waiting for a shard that is out of reach. If it
  // is the character's own, it closes the stream in the end, unless the whole world is paused.
  enum class Outage { kNone, kSomeShards, kWholeWorld };
  void Review(Time now, Outage outage);
  void Notify(const v1::Notice& notice);
  // Returns whether it was open.
  bool Close(v1::CloseReason reason, const std::string& message);

  // Session
  void Submit(v1::Command command) override;
  void Acknowledge(uint64_t command_id) override;
  void End() override;

  // Controller
  void Attached(std::shared_ptr<CommandSink> sink, uint64_t login,
                const v1::CommandLog& log) override;
  void Deliver(Frame frame) override;
  void Detached(DetachReason reason) override;

 private:
  // Each try waits behind the store's writes, so one that moves is caught within a few.
  static constexpr int kMaxTries = 100;

  void Located(const absl::StatusOr<std::vector<v1::Row>>& rows);
  void Approach(ShardId shard, EntityId place);
  void EndWait();
  void LetGo();

  const EntityId character_;
  const bool text_;
  ShardTable& shards_;
  Writer& writer_;

  // As of the first Vet. Only the writer's thread uses it.
  std::optional<Account> account_;

  mutable std::mutex mutex_;
  // Null once closed.
  std::shared_ptr<PlayerStream> stream_;
  // Null while the character is being looked for.
  std::shared_ptr<CommandSink> sink_;
  uint64_t login_ = 0;
  int tries_ = 0;
  // The store could not say where the character is, and must be asked again.
  bool stalled_ = false;
  std::optional<Time> waiting_since_;
  bool told_of_wait_ = false;
  std::deque<v1::Command> unanswered_;
  // How many of those went with the last request to attach.
  size_t sent_along_ = 0;
  uint64_t answered_ = 0;
  uint64_t acknowledged_ = 0;
};

// What players are told when the store fails, and when it works again.
v1::Notice PauseNotice(bool paused);

}  // namespace umwelt

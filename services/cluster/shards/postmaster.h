// Tells Places that there are letters for what they hold.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "actors/message_router.h"
#include "actors/meter.h"
#include "services/cluster/shards/shard_table.h"
#include "services/store/core/writer.h"

namespace umwelt {

// A letter is safe in the store whatever happens here. A notice makes it prompt, and a sweep of the
// store makes up for one that is lost. Safe to call from any thread; never blocks.
class Postmaster {
 public:
  static constexpr Millis kSweepInterval = std::chrono::seconds(2);

  Postmaster(const ShardTable& shards, MessageRouter& router, ActorRuntime& runtime, Writer& writer,
             Meter& meter)
      : shards_(shards), router_(router), runtime_(runtime), writer_(writer), meter_(meter) {}

  // `misses` counts the Places that the notice has been to in vain.
  void Notify(const v1::Address& recipient, uint32_t misses = 0);
  // Calls itself again, for as long as actors run.
  void KeepSweeping();

 private:
  // Where so many entities were last found is remembered.
  static constexpr size_t kMaxRemembered = 100'000;

  void Locate(Store& store);
  void Sweep(Store& store);
  void SendNotice(const v1::Address& recipient, EntityId place, uint32_t misses);
  void NoteReturns(const SortedLetters& sorted);

  const ShardTable& shards_;
  MessageRouter& router_;
  ActorRuntime& runtime_;
  Writer& writer_;
  Meter& meter_;

  std::mutex mutex_;
  // The misses of each, by its id or its name. One job of the writer's looks for them all.
  std::map<std::pair<uint64_t, std::string>, uint32_t> sought_;
  absl::flat_hash_map<EntityId, EntityId> last_places_;
  bool sweeping_ = false;
  // Only for the writer's thread.
  EntityId cursor_ = EntityId::kNone;
};

}  // namespace umwelt

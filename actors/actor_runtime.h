// The actor system, behind an interface that keeps CAF's headers out of everything else.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "actors/controller.h"
#include "actors/journal.h"
#include "actors/message_router.h"
#include "actors/meter.h"
#include "actors/platform/future.h"
#include "actors/rules/core/fault.h"
#include "actors/rules/perception/perceiver.h"
#include "actors/rules/place/place.h"

namespace umwelt {

// The running Places of a shard under one epoch, with those of its instances. Safe to call from any
// thread; never blocks. Callbacks run on actors' threads. If the shard is discarded first, they are
// dropped uncalled, and futures get no value.
class Shard {
 public:
  // Ends its actors without writing anything more.
  virtual ~Shard() = default;

  // How many of its rows are in no Place. They are left in the store, untouched.
  virtual size_t orphan_rows() const = 0;

  // Has each Place load its rows, unless a message has made it do so already. Finishes when the
  // rows that loading creates are committed.
  virtual Future<> Start() = 0;

  // To one Place, or to all of them.
  virtual void Deliver(std::shared_ptr<const v1::PlaceMessage> message) = 0;
  virtual void Attach(EntityId place, EntityId character, AttachParams params) = 0;
  // Calls `task` in a turn of that Place.
  virtual void RunInPlace(EntityId place, std::function<void(Place&)> task) = 0;

  // Calls `look` in a turn of each Place, so on several threads at once, and then calls `done`.
  virtual void ForEachPlace(std::function<void(const PlaceContext&)> look,
                            std::function<void()> done) = 0;
  // Calls `read` in a turn of that entity. If the entity is not in the Place, `read` is dropped.
  virtual void ReadSenses(EntityId place, EntityId observer,
                          std::function<void(Perceiver&, Time now)> read) = 0;

  // Stops taking commands. Finishes when nothing is in flight.
  virtual Future<> Pause() = 0;
  // After Pause: writes all soft state. Finishes when that is committed.
  virtual Future<> Stop() = 0;
};

// What a shard needs from its node. All of it outlives the ActorRuntime.
struct ShardHost {
  const World& world;
  Journal& journal;
  MessageRouter& router;
  Meter& meter;
  // A fault could not be confined to one Place or entity. The shard should be loaded again.
  std::function<void(FencingToken, const std::string& cause)> failed;
  // Called before an actor takes a message. It blocks while the node's lease has lapsed, and
  // returns false once the shard is closed. The `counted` messages measure the shard's load.
  std::function<bool(bool counted)> may_run;
  // A creature has heard a piece of dialog.
  std::function<void(const v1::DialogTrace&)> heard;
  // A fault has been confined, and the shard goes on. An operator should hear of it.
  std::function<void(const Fault&)> faulted;
  // A script has a line for a channel.
  std::function<void(const v1::Chat&)> announce;
};

struct RuntimeOptions {
  enum class Scheduler {
    // An actor runs on the thread that woke it. See scheduler.h.
    kLocal,
    // CAF's, with one queue.
    kSharing,
    // CAF's, with a queue for each thread. Idle threads poll.
    kStealing,
    // No threads, and a clock that moves only when told to. One seed gives one outcome.
    kVirtual,
  };

  Scheduler scheduler = Scheduler::kLocal;
  // Zero for one on each core.
  unsigned threads = 0;
  PlaceTiming timing;
  uint64_t seed = 0;
  // A stream is welcomed only once its login is committed. A cluster needs that: an older session
  // can outlive the character's node, and would take the character back with its old commands.
  bool commit_logins = false;
  // Beats are deferred while this many creatures have yet to think, so that a player's command
  // never has more than that ahead of it.
  int64_t max_queued_thoughts = 2000;
  // A beat is also deferred if its alarm is this late, since a flush may be waiting behind it.
  Millis max_beat_delay{100};
  // Whether players' commands are waiting before they reach the actors. Creatures then think less
  // often, which frees a core. Called on any thread.
  std::function<bool()> commands_waiting = [] { return false; };
  // Where the virtual clock starts: noon on the first day of 2030.
  Time virtual_origin = TimeOf(1'893'499'200'000);

  // How long work may wait so that a thread wakes less often: too little to notice beside a flush.
  std::chrono::microseconds slack() const {
    return std::chrono::microseconds(std::min(timing.flush_interval, Millis(100))) / 10;
  }
};

// The initial time of an ActorRuntime that is created now.
Time StartingTime(const RuntimeOptions& options);

class ActorRuntime {
 public:
  explicit ActorRuntime(const RuntimeOptions& options);
  ~ActorRuntime();

  // Waits until every actor has ended, as the destructor does. Destroy the shards first.
  void AwaitActors();

  std::shared_ptr<Shard> Open(const ShardHost& host, FencingToken fence, std::vector<v1::Row> rows);

  Time Now() const;
  // Calls `call`, which must not block, on an actors' thread. These calls come one at a time, and
  // none comes after AwaitActors.
  void After(Millis wait, std::function<void()> call);
  Millis flush_interval() const;

  // For the virtual scheduler: runs all that is due within `span`.
  void Advance(Millis span);
  // For the virtual scheduler: has actors take their next `messages`, so that a test can stop
  // anywhere.
  void Step(size_t messages);

  // Waits for something that actors will do, with any scheduler. See Future::Wait.
  template <typename Value>
  bool Await(const Future<Value>& future, Instant deadline) {
    if (!is_virtual()) return future.Wait(deadline);
    Advance(Millis(0));
    return future.Wait(Instant());
  }
  // Empty after the deadline, or if the actors have dropped the request.
  template <typename Value>
  std::optional<Value> Take(Future<Value> future, Instant deadline) {
    Await(future, deadline);
    return future.Take();
  }
  bool is_virtual() const;

 private:
  struct System;
  std::unique_ptr<System> system_;
};

}  // namespace umwelt

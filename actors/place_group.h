// The Places of a shard, or of one instance, as actors.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "actors/shard_context.h"

namespace umwelt {

// By the id that each Place has in the store.
using RowsByPlace = std::unordered_map<EntityId, std::vector<v1::Row>>;

// The actors end with it. Its methods take the ids that Places have in the store.
class PlaceGroup {
 public:
  // One step of every Place, which calls back when it has taken it.
  using Step = std::function<void(Place&, std::function<void()> done)>;

  // Takes the Places' rows out of `rows`.
  PlaceGroup(std::shared_ptr<ShardContext> context, std::span<const v1::Place* const> places,
             RowsByPlace& rows);
  PlaceGroup(const PlaceGroup&) = delete;
  PlaceGroup& operator=(const PlaceGroup&) = delete;
  ~PlaceGroup() { SendToAll(msg::Quit{}); }

  ShardContext& context() const { return *context_; }

  template <typename Message>
  void SendTo(EntityId place, Message message) const {
    const auto found = context_->places.find(context_->ids.In(place));
    if (found != context_->places.end()) Post(found->second, std::move(message));
  }
  template <typename Message>
  void SendToAll(const Message& message) const {
    for (const auto& [id, place] : context_->places) Post(place, message);
  }
  // Calls `done` when the last Place has taken the step.
  void TakeStep(const Step& step, std::function<void()> done) const;

 private:
  const std::shared_ptr<ShardContext> context_;
};

// Returns a function that calls `done` when it has itself been called that often, on any threads.
std::function<void()> Countdown(size_t calls, std::function<void()> done);

}  // namespace umwelt

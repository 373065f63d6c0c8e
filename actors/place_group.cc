#include "actors/place_group.h"

#include <atomic>
#include <utility>

namespace umwelt {

PlaceGroup::PlaceGroup(std::shared_ptr<ShardContext> context,
                       std::span<const v1::Place* const> places, RowsByPlace& rows)
    : context_(std::move(context)) {
  for (const v1::Place* place : places) {
    const EntityId id = PlaceId(place->key());
    std::vector<v1::Row> own;
    if (auto stored = rows.extract(context_->ids.Out(id))) own = std::move(stored.mapped());
    context_->ids.In(own);
    context_->places[id] = SpawnPlace(context_, *place, std::move(own));
  }
}

void PlaceGroup::TakeStep(const Step& step, std::function<void()> done) const {
  const std::function<void()> one_done = Countdown(context_->places.size() + 1, std::move(done));
  SendToAll(msg::RunInPlace{[=](Place& rules) { step(rules, one_done); }});
  one_done();
}

std::function<void()> Countdown(size_t calls, std::function<void()> done) {
  return [left = std::make_shared<std::atomic<size_t>>(calls), done = std::move(done)] {
    if (--*left == 0) done();
  };
}

}  // namespace umwelt

#include "actors/rules/place/state/timers.h"

#include <utility>

namespace umwelt {

void Timers::Set(const Key& key, Time when, std::function<void()> action) {
  Cancel(key);
  by_key_.emplace(key, queue_.emplace(when, Timer{key, std::move(action)}));
}

void Timers::At(Time when, std::function<void()> action) {
  queue_.emplace(when, Timer{std::nullopt, std::move(action)});
}

void Timers::Cancel(const Key& key) {
  if (const auto set = by_key_.extract(key)) queue_.erase(set.mapped());
}

void Timers::CancelAll(Handle owner) {
  auto set = by_key_.lower_bound({owner, Purpose{}});
  for (; set != by_key_.end() && set->first.owner == owner; set = by_key_.erase(set))
    queue_.erase(set->second);
}

std::optional<Time> Timers::Next() const {
  return queue_.empty() ? std::nullopt : std::optional(queue_.begin()->first);
}

void Timers::RunNext() {
  const Timer timer = std::move(queue_.extract(queue_.begin()).mapped());
  if (timer.key) by_key_.erase(*timer.key);
  timer.action();
}

}  // namespace umwelt

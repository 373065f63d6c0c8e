#include "actors/rules/percepts/motion_budget.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "actors/rules/percepts/percept_encoding.h"

namespace umwelt {
namespace {

// About what one report takes.
constexpr double kCompactBytes = 26;
constexpr double kWholeBytes = 140;

}  // namespace

void MotionBudget::OnMoved(const ThingPtr& thing, Time now) {
  Waiting& waiting = waiting_.try_emplace(thing->handle, Waiting{thing, now}).first->second;
  waiting = {thing, std::min(waiting.outdated, now)};
}

void MotionBudget::OnSent(const ThingPtr& thing, Time now) {
  if (thing->self || thing->holder != Handle::kNone || thing->motion.resting()) {
    waiting_.erase(thing->handle);
  } else {
    waiting_[thing->handle] = {thing, now + PerceptEncoder::kMotionHorizon};
  }
}

// These use up what has been saved, but make no debt, so motion is never starved.
void MotionBudget::Spend(size_t bytes) {
  bytes_ = std::max(bytes_ - static_cast<double>(bytes), std::min(bytes_, 0.0));
}

std::vector<ThingPtr> MotionBudget::Take(Vec observer, Time now, std::optional<Time> next) {
  // A renewal is sent this long before it is needed, since it must cross the network.
  constexpr Millis kLead{500};
  const auto seconds = [](Millis time) { return std::chrono::duration<double>(time).count(); };
  bytes_ = std::min(kBurstBytes,
                    bytes_ + (kBytesPerSecond * seconds(now - std::exchange(refilled_, now))));

  std::vector<std::tuple<double, Handle, ThingPtr>> due;
  for (const auto& [handle, waiting] : waiting_) {
    if (waiting.outdated > next.value_or(now) + kLead) continue;
    const double waited = std::max(seconds(now - waiting.outdated), 0.0);
    const double metres = Distance(observer, waiting.thing->motion.At(now));
    due.emplace_back(metres / (1 + (4 * waited)), handle, waiting.thing);
  }
  std::ranges::sort(due);

  std::vector<ThingPtr> things;
  for (auto& [rank, handle, thing] : due) {
    if (next && bytes_ <= 0) break;
    bytes_ = std::max(bytes_ - (compact_ ? kCompactBytes : kWholeBytes), -kBurstBytes);
    if (compact_) {
      waiting_.erase(handle);
    } else {
      OnSent(thing, now);
    }
    things.push_back(std::move(thing));
  }
  return things;
}

}  // namespace umwelt

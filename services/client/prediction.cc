#include "services/client/prediction.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace umwelt {
namespace {

constexpr size_t kMaxInputs = 256;
constexpr double kMaxLeadMs = 500;
// With no word from the server, the character is predicted to go on for no longer than this.
constexpr double kMaxPredictionMs = 1000;
constexpr double kStepMs = 50;
constexpr double kFastestPace = 2;

}  // namespace

ScenePosition KnownFloor::Walk(ScenePosition at, const v1::Steer& steer, double speed,
                               double duration_ms) const {
  const double heading = steer.heading() * std::numbers::pi / 180;
  const ScenePosition velocity = ScenePosition{std::sin(heading), std::cos(heading)} *
                                 (speed * std::clamp<double>(steer.pace(), 0, kFastestPace));
  while (duration_ms > 0) {
    const ScenePosition step = velocity * (SpeedAt(at) * std::min(duration_ms, kStepMs) / 1000);
    const std::array ways{at + step, at + ScenePosition{step.x, 0}, at + ScenePosition{0, step.y}};
    const auto* const open =
        std::ranges::find_if(ways, [&](ScenePosition way) { return SpeedAt(way) > 0; });
    if (open != ways.end()) at = *open;
    duration_ms -= kStepMs;
  }
  return at;
}

double KnownFloor::SpeedAt(ScenePosition at) const {
  if (extent_.x != 0 && (std::abs(at.x) > extent_.x / 2 || std::abs(at.y) > extent_.y / 2))
    return 0;
  const ClientGround::Terrain* terrain = ground_.TerrainAt(at.x, at.y);
  return terrain == nullptr ? 1 : terrain->speed();
}

void SteeringPrediction::Add(const v1::Steer& steer, double now_ms) {
  if (unechoed_.size() == kMaxInputs) unechoed_.pop_front();
  unechoed_.push_back({steer, now_ms});
  holds_ = true;
}

void SteeringPrediction::Release() {
  echoed_.reset();
  holds_ = false;
}

void SteeringPrediction::Echo(uint32_t number, int64_t time_ms) {
  for (; !unechoed_.empty() && unechoed_.front().steer.number() <= number; unechoed_.pop_front()) {
    const Input& input = unechoed_.front();
    if (holds_) echoed_ = input.steer;
    lead_ms_ = std::clamp(static_cast<double>(time_ms) - input.time_ms, 0.0, kMaxLeadMs);
  }
}

void SteeringPrediction::Arrive() {
  if (!unechoed_.empty() && holds_) echoed_ = unechoed_.back().steer;
  unechoed_.clear();
}

ScenePosition SteeringPrediction::Position(const v1::Thing& character, const KnownFloor& floor,
                                           double now_ms) const {
  if (unechoed_.empty()) return Confirmed(character, floor, now_ms);
  const double first_ms = unechoed_.front().time_ms;
  const double last_ms = std::min(now_ms, first_ms + kMaxPredictionMs);
  ScenePosition at = Confirmed(character, floor, std::min(first_ms, now_ms));
  for (size_t i = 0; i < unechoed_.size(); ++i) {
    const double end_ms =
        i + 1 < unechoed_.size() ? std::min(unechoed_[i + 1].time_ms, last_ms) : last_ms;
    at = floor.Walk(at, unechoed_[i].steer, character.speed(), end_ms - unechoed_[i].time_ms);
  }
  return at;
}

ScenePosition SteeringPrediction::Confirmed(const v1::Thing& character, const KnownFloor& floor,
                                            double now_ms) const {
  const v1::Motion& motion = character.motion();
  const double time_ms = now_ms + lead_ms_;
  const auto end_ms = static_cast<double>(motion.end_ms());
  const ScenePosition at = ScenePosition::Along(motion, std::min(time_ms, end_ms));
  if (!echoed_ || motion.end_ms() <= motion.start_ms()) return at;
  // The server gives a steered motion a stretch at a time, and the next is still on its way.
  return floor.Walk(at, *echoed_, character.speed(), std::min(time_ms - end_ms, kMaxPredictionMs));
}

}  // namespace umwelt

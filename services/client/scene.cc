#include "services/client/scene.h"

#include <algorithm>
#include <cmath>

namespace umwelt {
namespace {

// A jump of up to this many metres is spread over this time. A longer one is shown as it is.
constexpr double kMaxSmoothedMetres = 2;
constexpr double kSmoothingMs = 150;
// The length of the motion that stands for a velocity, as in `Thing.motion`.
constexpr int64_t kMoveSeconds = 8;

v1::Motion MotionOfMove(const v1::Moves::Move& move, int64_t time_ms) {
  const auto after = [&](int64_t seconds) {
    v1::Point point;
    point.set_x(static_cast<float>(move.x() + (move.east() * seconds)) / 100);
    point.set_y(static_cast<float>(move.y() + (move.north() * seconds)) / 100);
    point.set_z(static_cast<float>(move.z()) / 100);
    return point;
  };
  v1::Motion motion;
  *motion.mutable_to() = after(kMoveSeconds);
  if (move.east() == 0 && move.north() == 0) return motion;
  *motion.mutable_from() = after(0);
  motion.set_start_ms(time_ms);
  motion.set_end_ms(time_ms + (kMoveSeconds * 1000));
  return motion;
}

}  // namespace

const v1::Thing* ClientScene::Find(uint64_t handle) const {
  const auto found = things_.find(handle);
  return found == things_.end() ? nullptr : &found->second;
}

std::optional<ScenePosition> ClientScene::Position(uint64_t handle, double now_ms) const {
  const v1::Thing* thing = Find(handle);
  for (size_t depth = 0; thing != nullptr && thing->holder() != 0 && depth < things_.size();
       ++depth) {
    thing = Find(thing->holder());
  }
  if (thing == nullptr || !thing->has_motion()) return std::nullopt;
  const ScenePosition at = thing->self()
                               ? prediction_.Position(*thing, {ground_, place_.extent()}, now_ms)
                               : ScenePosition::Along(thing->motion(), now_ms);
  const auto jump = jumps_.find(thing->handle());
  if (jump == jumps_.end()) return at;
  const auto& [back, since_ms] = jump->second;
  return at + (back * std::clamp(1 - ((now_ms - since_ms) / kSmoothingMs), 0.0, 1.0));
}

template <typename Change>
void ClientScene::Smoothly(uint64_t handle, double now_ms, const Change& change) {
  const std::optional<ScenePosition> before = Position(handle, now_ms);
  jumps_.erase(handle);
  change();
  const std::optional<ScenePosition> after = Position(handle, now_ms);
  if (!before || !after) return;
  const ScenePosition back = *before - *after;
  if (std::hypot(back.x, back.y, back.z) <= kMaxSmoothedMetres) jumps_[handle] = {back, now_ms};
}

void ClientScene::Apply(const v1::Percept& percept, double now_ms) {
  switch (percept.what_case()) {
    case v1::Percept::kView:
      ApplyView(percept.view());
      break;
    case v1::Percept::kAppeared:
      Store(percept.appeared());
      break;
    case v1::Percept::kChanged:
      Smoothly(percept.changed().handle(), now_ms, [&] { Store(percept.changed()); });
      break;
    case v1::Percept::kVanished:
      things_.erase(percept.vanished());
      jumps_.erase(percept.vanished());
      break;
    case v1::Percept::kMoves:
      for (const v1::Moves::Move& move : percept.moves().things()) {
        Smoothly(move.handle(), now_ms, [&] {
          SetMotion(move.handle(), MotionOfMove(move, percept.time_ms()),
                    static_cast<float>(move.facing()));
        });
      }
      break;
    case v1::Percept::kSteered:
      Smoothly(character_, now_ms, [&] {
        prediction_.Echo(percept.steered().number(), percept.time_ms());
        SetMotion(character_, percept.steered().motion(), percept.steered().facing());
      });
      break;
    case v1::Percept::kGround:
      ground_.Apply(percept.ground());
      break;
    case v1::Percept::kSurroundings:
      place_ = percept.surroundings();
      break;
    case v1::Percept::kKnown:
      known_ = percept.known();
      break;
    default:
      break;
  }
}

void ClientScene::ApplyView(const v1::View& view) {
  if (view.first()) {
    place_ = view.place();
    things_.clear();
    jumps_.clear();
  }
  if (view.arrived()) {
    ground_ = {};
    prediction_.Arrive();
  }
  for (const v1::Thing& thing : view.things()) Store(thing);
  complete_ = view.last();
}

void ClientScene::Store(const v1::Thing& thing) {
  things_[thing.handle()] = thing;
  if (thing.self()) character_ = thing.handle();
}

void ClientScene::SetMotion(uint64_t handle, const v1::Motion& motion, float facing) {
  const auto found = things_.find(handle);
  if (found == things_.end() || found->second.holder() != 0) return;
  *found->second.mutable_motion() = motion;
  found->second.set_facing(facing);
}

}  // namespace umwelt

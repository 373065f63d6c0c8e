#include "loadtest/scenarios/full_map/command_picker.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "loadtest/bots/bot_pool.h"

namespace umwelt::load {
namespace {

// Just within the default `reach`.
constexpr float kReachMetres = 9.5;
// A stroll stays within a square of this side, so that it is soon over even in a large Place.
constexpr float kStrollMetres = 10;

bool IsWithinReach(const SceneThing& thing, const SceneThing& self) {
  return std::hypot(thing.x - self.x, thing.y - self.y) < kReachMetres;
}

PickedCommand CommandFor(BotVerb verb, const std::string& words = "") {
  return {verb, MakeOrder(VerbName(verb), words)};
}

}  // namespace

template <typename Predicate>
const SceneThing* CommandPicker::Pick(const Scene& scene, Predicate qualifies) {
  const SceneThing* picked = nullptr;
  size_t count = 0;
  for (const SceneThing& thing : scene.things()) {
    if (qualifies(thing) && random_.Below(++count) == 0) picked = &thing;
  }
  return picked;
}

PickedCommand CommandPicker::Choose(BotVerb verb, const Scene& scene, const v1::Point& extent) {
  switch (verb) {
    case BotVerb::kSay:
      return Say();
    case BotVerb::kGo:
    case BotVerb::kWalk:
      return Walk(scene, extent);
    case BotVerb::kTake:
    case BotVerb::kDrop:
      return TakeOrDrop(verb, scene, extent);
    case BotVerb::kAsk:
      return topics_.empty() ? Say() : Ask(scene);
    case BotVerb::kLook:
      break;
  }
  return CommandFor(BotVerb::kLook);
}

void CommandPicker::MarkUntakeable(uint64_t thing, const Scene& scene) {
  const auto found = std::ranges::find(scene.things(), thing, &SceneThing::handle);
  if (found != scene.things().end()) untakeable_.insert(found->noun);
}

PickedCommand CommandPicker::Say() {
  return CommandFor(BotVerb::kSay,
                    fmt::format("Remark {:08} is about the weather today", ++lines_));
}

// A bot with empty hands walks towards something that it can pick up.
PickedCommand CommandPicker::Walk(const Scene& scene, const v1::Point& extent) {
  const SceneThing& self = scene.self();
  const bool carrying = std::ranges::count(scene.things(), self.handle, &SceneThing::holder) > 0;
  const SceneThing* goal = Pick(scene, [&](const SceneThing& thing) {
    return !carrying && IsLoose(thing) && !IsWithinReach(thing, self);
  });
  const auto along = [&](float length, float from) {
    const double to = from + ((goal != nullptr ? 1 : kStrollMetres) * random_.Between(-0.5, 0.5));
    return static_cast<float>(std::clamp(to, -0.49 * length, 0.49 * length));
  };
  PickedCommand picked = CommandFor(BotVerb::kWalk);
  v1::Point& position = *picked.command.mutable_order()->mutable_position();
  position.set_x(along(extent.x(), goal != nullptr ? goal->x : 0));
  position.set_y(along(extent.y(), goal != nullptr ? goal->y : 0));
  return picked;
}

PickedCommand CommandPicker::TakeOrDrop(BotVerb verb, const Scene& scene, const v1::Point& extent) {
  const SceneThing& self = scene.self();
  const SceneThing* lying = Pick(
      scene, [&](const SceneThing& thing) { return IsLoose(thing) && IsWithinReach(thing, self); });
  const SceneThing* carried =
      Pick(scene, [&](const SceneThing& thing) { return thing.holder == self.handle; });
  if (lying == nullptr && carried == nullptr) return Walk(scene, extent);
  const bool takes = carried == nullptr || (lying != nullptr && verb == BotVerb::kTake);
  PickedCommand picked = CommandFor(takes ? BotVerb::kTake : BotVerb::kDrop);
  picked.command.mutable_order()->mutable_object()->set_handle((takes ? lying : carried)->handle);
  return picked;
}

// With no creature nearby, the question has no target.
PickedCommand CommandPicker::Ask(const Scene& scene) {
  PickedCommand picked =
      CommandFor(BotVerb::kAsk, "about " + topics_[random_.Below(topics_.size())]);
  const SceneThing* listener = Pick(scene, [](const SceneThing& thing) {
    return thing.creature && thing.mobile && !thing.remote;
  });
  if (listener != nullptr) {
    picked.command.mutable_order()->mutable_target()->set_handle(listener->handle);
  }
  return picked;
}

bool CommandPicker::IsLoose(const SceneThing& thing) const {
  return !thing.creature && !thing.remote && thing.holder == 0 && !untakeable_.contains(thing.noun);
}

}  // namespace umwelt::load

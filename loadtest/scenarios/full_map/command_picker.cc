#include "loadtest/swarm/command_picker.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "loadtest/swarm/swarm.h"

namespace umwelt::load {
namespace {

// Just within the default `reach`.
constexpr float kReachMetres = 9.5;
// A stroll stays within a square of this side, so that it is soon over even in a large Place.
constexpr float kStrollMetres = 10;

bool IsAtHand(const Sighting& thing, const Sighting& self) {
  return std::hypot(thing.x - self.x, thing.y - self.y) < kReachMetres;
}

Whim WhimTo(Deed deed, const std::string& words = "") { return {deed, Order(VerbOf(deed), words)}; }

}  // namespace

template <typename Predicate>
const Sighting* CommandPicker::Pick(const Outlook& outlook, Predicate qualifies) {
  const Sighting* picked = nullptr;
  size_t count = 0;
  for (const Sighting& thing : outlook.things()) {
    if (qualifies(thing) && random_.Below(++count) == 0) picked = &thing;
  }
  return picked;
}

Whim CommandPicker::Choose(Deed deed, const Outlook& outlook, const v1::Point& extent) {
  switch (deed) {
    case Deed::kSay:
      return Say();
    case Deed::kGo:
    case Deed::kWalk:
      return Walk(outlook, extent);
    case Deed::kTake:
    case Deed::kDrop:
      return Handle(deed, outlook, extent);
    case Deed::kAsk:
      return topics_.empty() ? Say() : Ask(outlook);
    case Deed::kLook:
      break;
  }
  return WhimTo(Deed::kLook);
}

void CommandPicker::Shun(uint64_t thing, const Outlook& outlook) {
  const auto found = std::ranges::find(outlook.things(), thing, &Sighting::handle);
  if (found != outlook.things().end()) shunned_.insert(found->sort);
}

Whim CommandPicker::Say() {
  return WhimTo(Deed::kSay, fmt::format("Remark {:08} is about the weather today", ++lines_));
}

// One with empty hands makes for something to pick up.
Whim CommandPicker::Walk(const Outlook& outlook, const v1::Point& extent) {
  const Sighting& self = outlook.self();
  const bool laden = std::ranges::count(outlook.things(), self.handle, &Sighting::holder) > 0;
  const Sighting* goal = Pick(outlook, [&](const Sighting& thing) {
    return !laden && IsLoose(thing) && !IsAtHand(thing, self);
  });
  const auto along = [&](float length, float from) {
    const double to = from + ((goal != nullptr ? 1 : kStrollMetres) * random_.Between(-0.5, 0.5));
    return static_cast<float>(std::clamp(to, -0.49 * length, 0.49 * length));
  };
  Whim whim = WhimTo(Deed::kWalk);
  v1::Point& spot = *whim.command.mutable_order()->mutable_position();
  spot.set_x(along(extent.x(), goal != nullptr ? goal->x : 0));
  spot.set_y(along(extent.y(), goal != nullptr ? goal->y : 0));
  return whim;
}

Whim CommandPicker::Handle(Deed deed, const Outlook& outlook, const v1::Point& extent) {
  const Sighting& self = outlook.self();
  const Sighting* lying =
      Pick(outlook, [&](const Sighting& thing) { return IsLoose(thing) && IsAtHand(thing, self); });
  const Sighting* carried =
      Pick(outlook, [&](const Sighting& thing) { return thing.holder == self.handle; });
  if (lying == nullptr && carried == nullptr) return Walk(outlook, extent);
  const bool takes = carried == nullptr || (lying != nullptr && deed == Deed::kTake);
  Whim whim = WhimTo(takes ? Deed::kTake : Deed::kDrop);
  whim.command.mutable_order()->mutable_object()->set_handle((takes ? lying : carried)->handle);
  return whim;
}

// With nobody about, it asks everybody.
Whim CommandPicker::Ask(const Outlook& outlook) {
  Whim whim = WhimTo(Deed::kAsk, "about " + topics_[random_.Below(topics_.size())]);
  const Sighting* listener = Pick(outlook, [](const Sighting& thing) {
    return thing.creature && thing.mobile && !thing.remote;
  });
  if (listener != nullptr) {
    whim.command.mutable_order()->mutable_target()->set_handle(listener->handle);
  }
  return whim;
}

bool CommandPicker::IsLoose(const Sighting& thing) const {
  return !thing.creature && !thing.remote && thing.holder == 0 && !shunned_.contains(thing.sort);
}

}  // namespace umwelt::load

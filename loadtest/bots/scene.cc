#include "loadtest/bots/scene.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "loadtest/bots/encoded_fields.h"

namespace umwelt::load {
namespace {

using PerceptType = PerceptSummary::Type;

// The default `reach`.
constexpr float kExitReachMetres = 10;

void ReadPoint(std::string_view point, float& x, float& y) {
  x = y = 0;
  ForEachField(point, [&](const EncodedField& field) {
    const auto metres = std::bit_cast<float>(static_cast<uint32_t>(field.value));
    if (field.number == v1::Point::kXFieldNumber) x = metres;
    if (field.number == v1::Point::kYFieldNumber) y = metres;
  });
}

void ReadMotion(std::string_view motion, SceneThing& thing) {
  std::optional<std::string_view> from;
  std::string_view to;
  ForEachField(motion, [&](const EncodedField& field) {
    if (field.number == v1::Motion::kFromFieldNumber) from = field.bytes;
    if (field.number == v1::Motion::kToFieldNumber) to = field.bytes;
  });
  ReadPoint(from.value_or(to), thing.from_x, thing.from_y);
  ReadPoint(to, thing.x, thing.y);
}

// A field at its default is not encoded, so a flag that is present is true.
SceneThing ReadThing(std::string_view encoded) {
  SceneThing thing;
  ForEachField(encoded, [&](const EncodedField& field) {
    if (field.number == v1::Thing::kHandleFieldNumber) thing.handle = field.value;
    if (field.number == v1::Thing::kNounFieldNumber) thing.noun = field.bytes;
    if (field.number == v1::Thing::kMotionFieldNumber) ReadMotion(field.bytes, thing);
    if (field.number == v1::Thing::kHolderFieldNumber) thing.holder = field.value;
    if (field.number == v1::Thing::kSelfFieldNumber) thing.self = true;
    if (field.number == v1::Thing::kCreatureFieldNumber) thing.creature = true;
    if (field.number == v1::Thing::kSpeedFieldNumber) thing.mobile = true;
    if (field.number == v1::Thing::kThroughFieldNumber) thing.remote = true;
  });
  return thing;
}

}  // namespace

EventFields ReadEvent(std::string_view event) {
  EventFields fields;
  ForEachField(event, [&](const EncodedField& field) {
    if (field.number == v1::Event::kVerbFieldNumber) fields.verb = field.bytes;
    if (field.number == v1::Event::kWordsFieldNumber) fields.words = field.bytes;
    if (field.number == v1::Event::kSubjectFieldNumber) fields.subject = field.bytes;
    if (field.number == v1::Event::kRecalledFieldNumber) fields.recalled = true;
    if (field.number == v1::Event::kThroughFieldNumber) fields.relayed = true;
  });
  return fields;
}

PerceptSummary Scene::Apply(std::string_view percept) {
  PerceptSummary summary;
  ForEachField(percept, [&](const EncodedField& field) {
    if (field.number == v1::Percept::kViewFieldNumber) {
      summary = ApplyView(field.bytes);
    } else if (field.number == v1::Percept::kAppearedFieldNumber ||
               field.number == v1::Percept::kChangedFieldNumber) {
      summary = Store(ReadThing(field.bytes));
    } else if (field.number == v1::Percept::kVanishedFieldNumber) {
      std::erase_if(things_, [&](const SceneThing& thing) { return thing.handle == field.value; });
      summary = {PerceptType::kThing, field.value};
    } else if (field.number == v1::Percept::kSurroundingsFieldNumber) {
      place_ = Decode<v1::Surroundings>(field.bytes);
    } else if (field.number == v1::Percept::kEventFieldNumber) {
      summary.event = ReadEvent(field.bytes);
      if (summary.event.recalled || summary.event.subject.empty()) return;
      if (ReadThing(summary.event.subject).handle == self_.handle)
        summary.type = PerceptType::kOwnAction;
    }
  });
  return summary;
}

bool Scene::IsExitFar(const std::string& direction) const {
  const auto way = std::ranges::find(place_.exits(), direction, &v1::Way::direction);
  if (way == place_.exits().end() || !way->has_position()) return false;
  const auto is_far = [&](float x, float y) {
    return std::hypot(way->position().x() - x, way->position().y() - y) > kExitReachMetres;
  };
  return way->has_area() || is_far(self_.x, self_.y) || is_far(self_.from_x, self_.from_y);
}

PerceptSummary Scene::ApplyView(std::string_view view) {
  bool last = false;
  ForEachField(view, [&](const EncodedField& field) {
    if (field.number == v1::View::kFirstFieldNumber) things_.clear();
    if (field.number == v1::View::kLastFieldNumber) last = true;
    if (field.number == v1::View::kPlaceFieldNumber) place_ = Decode<v1::Surroundings>(field.bytes);
    if (field.number != v1::View::kThingsFieldNumber) return;
    SceneThing thing = ReadThing(field.bytes);
    SceneThing& stored = thing.self ? self_ : things_.emplace_back();
    stored = std::move(thing);
  });
  if (!last) return {};
  const bool arrived = std::exchange(handle_in_last_view_, self_.handle) != self_.handle;
  return {arrived ? PerceptType::kArrival : PerceptType::kView};
}

PerceptSummary Scene::Store(SceneThing thing) {
  if (thing.self) {
    self_ = std::move(thing);
    return {PerceptType::kSelfChanged};
  }
  const auto found = std::ranges::find(things_, thing.handle, &SceneThing::handle);
  SceneThing& stored = found != things_.end() ? *found : things_.emplace_back();
  stored = std::move(thing);
  return {PerceptType::kThing, stored.handle};
}

}  // namespace umwelt::load

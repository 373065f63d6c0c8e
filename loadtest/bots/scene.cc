#include "loadtest/bots/scene.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "loadtest/bots/encoded_fields.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt::load {
namespace {

using PerceptType = PerceptSummary::Type;

void ReadDestination(std::string_view motion, SceneThing& thing) {
  ForEachField(motion, [&](const EncodedField& point) {
    if (point.number != v1::Motion::kToFieldNumber) return;
    ForEachField(point.bytes, [&](const EncodedField& field) {
      const auto metres = std::bit_cast<float>(static_cast<uint32_t>(field.value));
      if (field.number == v1::Point::kXFieldNumber) thing.x = metres;
      if (field.number == v1::Point::kYFieldNumber) thing.y = metres;
    });
  });
}

// A field at its default is not encoded, so a flag that is present is true.
SceneThing ReadThing(std::string_view encoded) {
  SceneThing thing;
  ForEachField(encoded, [&](const EncodedField& field) {
    if (field.number == v1::Thing::kHandleFieldNumber) thing.handle = field.value;
    if (field.number == v1::Thing::kNounFieldNumber) thing.noun = field.bytes;
    if (field.number == v1::Thing::kMotionFieldNumber) ReadDestination(field.bytes, thing);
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
    } else if (field.number == v1::Percept::kEventFieldNumber) {
      summary.event = ReadEvent(field.bytes);
      if (summary.event.recalled || summary.event.subject.empty()) return;
      if (ReadThing(summary.event.subject).handle == self_.handle)
        summary.type = PerceptType::kOwnAction;
    }
  });
  return summary;
}

PerceptSummary Scene::ApplyView(std::string_view view) {
  bool last = false;
  ForEachField(view, [&](const EncodedField& field) {
    if (field.number == v1::View::kFirstFieldNumber) things_.clear();
    if (field.number == v1::View::kLastFieldNumber) last = true;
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

#include "loadtest/swarm/outlook.h"

#include <functional>
#include <utility>

#include "loadtest/swarm/fields.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt::load {
namespace {

void ReadPoint(std::string_view point, Sighting& sighting) {
  for (Fields field(point); field.Next();) {
    if (field.number() == v1::Point::kXFieldNumber) sighting.x = field.fixed<float>();
    if (field.number() == v1::Point::kYFieldNumber) sighting.y = field.fixed<float>();
  }
}

void ReadMotion(std::string_view motion, Sighting& sighting) {
  for (Fields field(motion); field.Next();) {
    if (field.number() == v1::Motion::kToFieldNumber) ReadPoint(field.bytes(), sighting);
  }
}

// A field at its default is not encoded, so a flag that is present is true.
Sighting ReadThing(std::string_view thing) {
  Sighting sighting;
  for (Fields field(thing); field.Next();) {
    switch (field.number()) {
      case v1::Thing::kHandleFieldNumber:
        sighting.handle = field.fixed<uint64_t>();
        break;
      case v1::Thing::kNounFieldNumber:
        sighting.sort = std::hash<std::string_view>()(field.bytes());
        break;
      case v1::Thing::kMotionFieldNumber:
        ReadMotion(field.bytes(), sighting);
        break;
      case v1::Thing::kHolderFieldNumber:
        sighting.holder = field.fixed<uint64_t>();
        break;
      case v1::Thing::kSelfFieldNumber:
        sighting.self = true;
        break;
      case v1::Thing::kCreatureFieldNumber:
        sighting.creature = true;
        break;
      case v1::Thing::kSpeedFieldNumber:
        sighting.mobile = true;
        break;
      case v1::Thing::kThroughFieldNumber:
        sighting.remote = true;
        break;
      default:
        break;
    }
  }
  return sighting;
}

}  // namespace

Sign Outlook::Read(std::string_view percept) {
  for (Fields field(percept); field.Next();) {
    switch (field.number()) {
      case v1::Percept::kViewFieldNumber:
        return ReadView(field.bytes());
      case v1::Percept::kEventFieldNumber:
        return ReadEvent(field.bytes());
      case v1::Percept::kAppearedFieldNumber:
      case v1::Percept::kChangedFieldNumber: {
        const Sighting thing = ReadThing(field.bytes());
        if (thing.self) {
          self_ = thing;
          return {Sign::Sort::kSelfChanged};
        }
        Forget(thing.handle);
        things_.push_back(thing);
        return {Sign::Sort::kThing, thing.handle};
      }
      case v1::Percept::kVanishedFieldNumber:
        Forget(field.fixed<uint64_t>());
        return {Sign::Sort::kThing, field.fixed<uint64_t>()};
      default:
        break;
    }
  }
  return {};
}

Sign Outlook::ReadView(std::string_view view) {
  bool last = false;
  for (Fields field(view); field.Next();) {
    if (field.number() == v1::View::kFirstFieldNumber) things_.clear();
    if (field.number() == v1::View::kLastFieldNumber) last = true;
    if (field.number() != v1::View::kThingsFieldNumber) continue;
    const Sighting thing = ReadThing(field.bytes());
    (thing.self ? self_ : things_.emplace_back()) = thing;
  }
  if (!last) return {};
  const bool arrived = std::exchange(visit_, self_.handle) != self_.handle;
  return {arrived ? Sign::Sort::kArrival : Sign::Sort::kView};
}

Sign Outlook::ReadEvent(std::string_view event) const {
  Sign sign;
  for (Fields field(event); field.Next();) {
    if (field.number() == v1::Event::kVerbFieldNumber) sign.verb = field.bytes();
    if (field.number() == v1::Event::kWordsFieldNumber) sign.words = field.bytes();
    if (field.number() == v1::Event::kRecalledFieldNumber) return {};
    if (field.number() != v1::Event::kSubjectFieldNumber) continue;
    if (ReadThing(field.bytes()).handle != self_.handle) return {};
    sign.sort = Sign::Sort::kOwnDeed;
  }
  return sign;
}

void Outlook::Forget(uint64_t handle) {
  std::erase_if(things_, [handle](const Sighting& thing) { return thing.handle == handle; });
}

}  // namespace umwelt::load

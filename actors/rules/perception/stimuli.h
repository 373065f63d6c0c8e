// What a Place sends to the senses within it. None of it changes once made, so it is all shared.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "actors/rules/geometry.h"
#include "actors/rules/perception/memo.h"
#include "actors/rules/perception/scene.h"
#include "umwelt/v1/command.pb.h"
#include "umwelt/v1/stimulus.pb.h"

namespace umwelt {

inline constexpr std::string_view kLight = "light";
inline constexpr std::string_view kSound = "sound";
inline constexpr std::string_view kTouch = "touch";

// The attributes that every entity has, besides its kind's properties.
inline constexpr std::string_view kKindAttribute = "kind";
inline constexpr std::string_view kIdentityAttribute = "identity";
inline constexpr std::string_view kNameAttribute = "name";
inline constexpr std::string_view kStateAttribute = "state";

// A lasting stimulus.
struct Column {
  const v1::Medium* medium = nullptr;
  v1::Stimulus stimulus;
};

using Columns = std::vector<Column>;

// One entity's lasting stimuli, and where they come from. It is rebuilt only on a change.
struct PerceptionState {
  // Its place in the order of arrival.
  uint64_t visit = 0;
  Handle handle = Handle::kNone;
  std::shared_ptr<const Columns> columns;
  // Its outermost holder's, if it has one.
  Motion motion;
  std::shared_ptr<const PerceptionState> holder;
  v1::Holding holding = v1::HOLDING_UNSPECIFIED;
  // Nothing that it holds can be perceived from outside.
  bool conceals = false;
  // For a door.
  const v1::Exit* exit = nullptr;

  Memo<uint64_t, Thing> readings;
};

// Every lasting stimulus in a Place at one moment. An entity finds what has begun, changed or ended
// by comparing two, so one that has missed any number of batches needs only the newest.
struct Panorama {
  const v1::Place* place = nullptr;
  // By visit.
  std::vector<std::shared_ptr<const PerceptionState>> sources;
};

// An action stimulus.
struct Emission {
  const v1::Medium* medium = nullptr;
  v1::Stimulus stimulus;

  Memo<std::tuple<v1::Strength, const Thing*, const Thing*, const Thing*>, Event> readings;
};

// Action stimuli in order, those of one event side by side.
using Burst = std::vector<Emission>;

// One message from a Place to one listener.
struct Batch {
  // The listener's own handle. A new one means that it has entered a Place.
  Handle self = Handle::kNone;
  std::shared_ptr<const Panorama> panorama;
  std::vector<std::shared_ptr<const Burst>> bursts;
  // Of the listener's own command.
  std::optional<v1::Result> result;
  // It is time for its brain to think.
  bool think = false;
};

}  // namespace umwelt

// The ways between Places that a creature knows.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "actors/rules/core/world.h"
#include "actors/rules/mind/state/fading.h"

namespace umwelt {

// A creature knows where an exit leads if it has used the exit either way, has been given
// directions, or is of a kind that knows that Place. Of other exits, it knows only that they exist.
class KnownRoutes {
 public:
  // Beyond this many, the least recently visited Place is forgotten.
  static constexpr size_t kMaxPlaces = 32;
  // How many Places one route search may visit.
  static constexpr size_t kMaxSearched = 256;
  // How long an exit is avoided after the creature could not get through it.
  static constexpr Millis kBlockedFor = std::chrono::minutes(2);

  // Exits to take, in order.
  using Route = std::vector<const v1::Exit*>;
  using AvoidPlace = std::function<bool(const v1::Place&)>;

  KnownRoutes(const World& world, const v1::Mentality& mentality, const v1::MindState& state);

  void Visit(const v1::Place& place);
  // `way` is as in v1::Dialog.
  void Learn(const google::protobuf::RepeatedField<uint64_t>& way);
  void MarkBlocked(const v1::Exit& exit, Age now);

  // Both are null until the first visit.
  const v1::Place* here() const { return here_; }
  const v1::Place* home() const { return home_; }

  // The Place that an exit leads to. Null if the creature does not know.
  const v1::Place* Beyond(const v1::Place& from, const v1::Exit& exit) const;
  // Whether the exit is visible, within the creature's range, and not blocked.
  bool MayTake(const v1::Place& from, const v1::Exit& exit, Age now) const;

  // Whether a Place beyond a border is within the creature's range.
  bool MayRoam(const v1::Place& place) const;

  // The shortest known route from here, or from anywhere in this landscape. If there is none and
  // `explore` is set, the route to the nearest exit that the creature has never taken.
  Route WayTo(const v1::Place& goal, bool explore, const AvoidPlace& avoid, Age now) const;

  void Save(v1::MindState& state) const;

 private:
  struct Known {
    const v1::Place* place;
    uint64_t exits;
  };

  // Makes the Place the most recently visited.
  Known& Touch(const v1::Place& place);
  void Join(const v1::Place& a, const v1::Place& b);
  bool IsNative(const v1::Place& place) const;

  const World* world_;
  const v1::Mentality* mentality_;
  const v1::Place* here_ = nullptr;
  const v1::Place* home_;
  std::vector<Known> known_;
  std::vector<std::pair<const v1::Exit*, Age>> blocked_;
};

}  // namespace umwelt

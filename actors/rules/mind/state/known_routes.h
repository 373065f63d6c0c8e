// The ways between Places that a creature knows.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "actors/rules/core/world.h"
#include "actors/rules/mind/state/fading.h"

namespace umwelt {

// It knows where an exit leads if it has gone or come by it, has been given directions, or is of a
// kind that knows that Place. Of the other exits of Places that it knows, it knows only that they
// are there.
class KnownRoutes {
 public:
  // Beyond this many, the Place that it has been away from longest is forgotten.
  static constexpr size_t kMaxPlaces = 32;
  // How many Places one search for a way may think of.
  static constexpr size_t kMaxSearched = 256;
  // How long it remembers that it could not get through an exit.
  static constexpr Millis kBlockedFor = std::chrono::minutes(2);

  // Exits to take, in order.
  using Route = std::vector<const v1::Exit*>;
  using AvoidPlace = std::function<bool(const v1::Place&)>;

  KnownRoutes(const World& world, const v1::Mentality& mentality, const v1::MindState& state);

  void Visit(const v1::Place& place);
  // `way` is as in v1::Dialog.
  void Learn(const google::protobuf::RepeatedField<uint64_t>& way);
  void MarkBlocked(const v1::Exit& exit, Age now);

  // Both are null until it has been anywhere.
  const v1::Place* here() const { return here_; }
  const v1::Place* home() const { return home_; }

  // Null if it does not know.
  const v1::Place* Beyond(const v1::Place& from, const v1::Exit& exit) const;
  // Whether it is there to be seen, within its range, and not barred.
  bool MayTake(const v1::Place& from, const v1::Exit& exit, Age now) const;

  // The shortest way that it knows from here. If it knows none and may `explore`, the way to the
  // nearest exit that it has never taken.
  Route WayTo(const v1::Place& goal, bool explore, const AvoidPlace& avoid, Age now) const;

  void Save(v1::MindState& state) const;

 private:
  struct Known {
    const v1::Place* place;
    uint64_t exits;
  };

  // Makes it the most recent.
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

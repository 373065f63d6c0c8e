// What the character perceives now, kept from its percepts.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "ground.h"
#include "position.h"
#include "prediction.h"
#include "umwelt/v1/command.pb.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt {

// It has no clock: each `now_ms` is the server's time, as `Player::ReadScene` gives it.
class ClientScene {
 public:
  const v1::Surroundings& place() const { return place_; }
  // By handle.
  const std::map<uint64_t, v1::Thing>& things() const { return things_; }
  // Null if it is not in the scene.
  const v1::Thing* Find(uint64_t handle) const;
  // The thing that has `self`, or null.
  const v1::Thing* character() const { return Find(character_); }
  const ClientGround& ground() const { return ground_; }
  // What the character always knows of itself.
  const v1::Data& known() const { return known_; }
  // False until the last chunk of a view has come.
  bool complete() const { return complete_; }

  // Where to draw a thing, or what holds it. Nothing if that was not perceived.
  std::optional<ScenePosition> Position(uint64_t handle, double now_ms) const;

  void Apply(const v1::Percept& percept, double now_ms);
  // Moves the character at once, by an input that the server has yet to echo.
  void Predict(const v1::Steer& steer, double now_ms) { prediction_.Add(steer, now_ms); }
  // A command has followed the latest steer, which therefore may no longer hold.
  void Release() { prediction_.Release(); }

 private:
  struct Jump {
    ScenePosition back;
    double since_ms;
  };

  void ApplyView(const v1::View& view);
  void Store(const v1::Thing& thing);
  void SetMotion(uint64_t handle, const v1::Motion& motion, float facing);
  template <typename Change>
  void Smoothly(uint64_t handle, double now_ms, const Change& change);

  v1::Surroundings place_;
  std::map<uint64_t, v1::Thing> things_;
  uint64_t character_ = 0;
  ClientGround ground_;
  v1::Data known_;
  bool complete_ = false;
  SteeringPrediction prediction_;
  std::map<uint64_t, Jump> jumps_;
};

}  // namespace umwelt

// Where the character will be, once the server has had the player's inputs.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "ground.h"
#include "position.h"
#include "umwelt/v1/command.pb.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt {

// What is known of where the character can walk.
class KnownFloor {
 public:
  KnownFloor(const ClientGround& ground, const v1::Point& extent)
      : ground_(ground), extent_(ScenePosition::Of(extent)) {}

  // Slides along what blocks the way, as the server does.
  ScenePosition Walk(ScenePosition at, const v1::Steer& steer, double speed,
                     double duration_ms) const;

 private:
  double SpeedAt(ScenePosition at) const;

  const ClientGround& ground_;
  const ScenePosition extent_;
};

// Keeps the character ahead of the server's clock by as long as an input takes to arrive.
class SteeringPrediction {
 public:
  void Add(const v1::Steer& steer, double now_ms);
  void Release();
  void Echo(uint32_t number, int64_t time_ms);
  // Inputs that were given elsewhere say nothing of where the character is here.
  void Arrive();

  ScenePosition Position(const v1::Thing& character, const KnownFloor& floor, double now_ms) const;

 private:
  struct Input {
    v1::Steer steer;
    double time_ms;
  };

  ScenePosition Confirmed(const v1::Thing& character, const KnownFloor& floor, double now_ms) const;

  std::deque<Input> unechoed_;
  // The input that the server goes by, unless a command has followed it.
  std::optional<v1::Steer> echoed_;
  bool holds_ = false;
  double lead_ms_ = 0;
};

}  // namespace umwelt

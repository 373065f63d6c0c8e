// From what an observer perceives to the protocol's messages.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "actors/rules/perception/scene.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt {

class PerceptEncoder {
 public:
  // How far ahead another's motion is drawn. See v1::Thing.motion.
  static constexpr Millis kMotionHorizon = std::chrono::seconds(8);

  // `rename` gives the handle to send for one of the Place's. Without it, those are sent.
  explicit PerceptEncoder(Time now, std::function<Handle(Handle)> rename = nullptr)
      : now_(now), rename_(std::move(rename)) {}

  // Encodes only who or what a thing is, which is all that an event says of its parties.
  void EncodeParty(const Thing& thing, v1::Thing& out) const;
  void Encode(const Thing& thing, v1::Thing& out) const;
  void Encode(const Thing& thing, v1::Moves::Move& out) const;
  void Encode(const Event& event, v1::Event& out) const;
  void Encode(const Sensation& sensation, v1::Sensation& out) const;
  void Encode(const Scene& scene, v1::Surroundings& out) const;

 private:
  uint64_t Rename(Handle handle) const { return Raw(rename_ ? rename_(handle) : handle); }
  void EncodeThrough(const Through& through, v1::Through& out) const;

  Time now_;
  std::function<Handle(Handle)> rename_;
};

// Serializes a percept as EncodedPercept requires.
std::string SerializePercept(v1::Percept percept);

}  // namespace umwelt

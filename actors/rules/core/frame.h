// One batch of percepts and results, from an entity to its player.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "umwelt/v1/command.pb.h"

namespace umwelt {

// An encoded PlayResponse that has only percepts. Protobuf merges concatenated messages, so a
// gateway builds a frame from these without encoding again, and observers who perceive something
// alike share one.
using EncodedPercept = std::shared_ptr<const std::string>;

// How a player wants its percepts. See v1::Hello.
struct PerceptOptions {
  bool text = false;
  bool compact_motion = false;
};

struct Frame {
  std::vector<EncodedPercept> percepts;
  std::vector<v1::Result> results;

  bool empty() const { return percepts.empty() && results.empty(); }
};

}  // namespace umwelt

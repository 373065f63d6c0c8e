// One batch of percepts and results, from an entity to its player.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "umwelt/v1/cluster.pb.h"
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

// What an entity has for the channels, which its player's session takes out of the frame.
struct ForChannels {
  // Present when it has changed.
  std::optional<v1::ChatListener> listener;
  // Lines, and requests for a history or for who is present.
  std::vector<v1::Chat> chat;
};

struct Frame {
  std::vector<EncodedPercept> percepts;
  std::vector<v1::Result> results;
  // Usually null.
  std::shared_ptr<ForChannels> channels;
  // Only in an actor's last frame. The session keeps it for the next actor.
  std::shared_ptr<const v1::Continuation> continuation;

  bool empty() const {
    return percepts.empty() && results.empty() && channels == nullptr && continuation == nullptr;
  }
};

}  // namespace umwelt

// Tells a player of a death that the player may have missed.
#pragma once

#include <cstdint>
#include <optional>

#include "actors/rules/core/frame.h"
#include "actors/rules/perception/scene.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// A stream may have been dead for a while before the node finds out. So that a death was sent is
// enough only for the same stream, and a new login is told unless a command has come since.
class DeathNotice {
 public:
  DeathNotice(const v1::CharacterState& character, const v1::InnerState& inner)
      : died_ms_(character.died_ms()),
        sent_ms_(inner.death_sent_ms()),
        known_ms_(inner.death_known_ms()) {}

  // For a player who has just been given the view. Nothing if there is nothing to tell.
  std::optional<EncodedPercept> Take(const Scene& scene, bool new_login, bool text);
  // The character's actor is ending, as it does at a death, and has a stream to tell.
  void NoteSent(Time now) { sent_ms_ = MillisOf(now); }
  // The player has given a command. Returns whether there is anything new to save.
  bool NoteCommand();

  void Save(v1::InnerState& inner) const;

 private:
  const int64_t died_ms_;
  int64_t sent_ms_;
  int64_t known_ms_;
};

}  // namespace umwelt

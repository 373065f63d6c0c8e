// Tells a player of a death that the player may have missed.
#pragma once

#include <cstdint>
#include <optional>

#include "actors/rules/core/frame.h"
#include "actors/rules/perception/scene.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// A stream may be dead for a while before the node finds out. So a notice counts as delivered only
// on the stream that it was sent on. A new login gets it again, unless the player has given a
// command since.
class DeathNotice {
 public:
  DeathNotice(const v1::CharacterState& character, const v1::InnerState& inner)
      : died_ms_(character.died_ms()),
        sent_ms_(inner.death_sent_ms()),
        known_ms_(inner.death_known_ms()) {}

  // Call after sending the view. Returns nullopt if there is nothing to report.
  std::optional<EncodedPercept> Take(const Scene& scene, bool new_login, bool text);
  // The character's actor is ending, as it does at a death, while a stream is attached.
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

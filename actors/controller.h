// How a player's session and a character's actor reach each other.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "actors/rules/core/frame.h"
#include "actors/rules/place/state/relocation.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// One controller's handle to a character's actor. It does nothing once another controller has taken
// over. Safe to call from any thread; never blocks.
class CommandSink {
 public:
  virtual ~CommandSink() = default;

  virtual void Submit(v1::Command command) = 0;
  // Does not wait for the commands before it.
  virtual void Steer(const v1::Steer& steer) = 0;
  virtual void Acknowledge(uint64_t command_id) = 0;
  // The controller is going away.
  virtual void Release() = 0;
};

// Called on actors' threads, so it must not block.
class Controller {
 public:
  enum class DetachReason {
    // The character is not, or is no longer, in this actor. Look for it again.
    kMoved,
    // A newer login has taken the character.
    kReplaced,
  };

  virtual ~Controller() = default;

  virtual void Attached(std::shared_ptr<CommandSink> sink, uint64_t login,
                        const v1::CommandLog& log) = 0;
  virtual void Deliver(Frame frame) = 0;
  // Ends an attachment, or refuses a request to attach.
  virtual void Detached(DetachReason reason) = 0;
  // In place of Detached, if the character's destination is known.
  virtual void Relocated(const Relocation& relocation) = 0;
};

// A controller's request for a character.
struct AttachParams {
  std::shared_ptr<Controller> controller;
  PerceptOptions percepts;
  // Zero for a new login, which replaces any other. A controller that follows its character gives
  // the number that it got from Attached, and is refused if there has been a newer login.
  uint64_t login = 0;
  // Commands that have no result yet.
  std::vector<v1::Command> unanswered;
  // The results that it has had. Those of soft commands are not stored, so a crash may lose them.
  v1::CommandLog answered;
  // From the last frame that it had, if that has one.
  std::shared_ptr<const v1::Continuation> continuation;
};

}  // namespace umwelt

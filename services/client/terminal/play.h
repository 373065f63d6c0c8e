// The terminal client.
#pragma once

#include <functional>
#include <string>

#include <absl/status/status.h>

#include "services/client/channel.h"
#include "services/client/login.h"
#include "umwelt/v1/game.pb.h"

namespace umwelt {

struct TerminalOptions {
  Endpoint endpoint;
  // With neither a password nor a token, the client asks for a password.
  Login login;
  std::string token;
  // Ignored if the output is not a terminal, or NO_COLOR is set.
  bool colour = true;
  // If set, this gets each frame, and nothing else goes to standard output.
  std::function<void(const v1::PlayResponse&)> print_frame;
};

// Plays on standard input and output until the player leaves, which is OK, or the game ends. It
// sets the process's locale and signal mask, so call it before starting any thread.
absl::Status PlayInTerminal(TerminalOptions options);

}  // namespace umwelt

// A character played from a program, through any number of broken streams.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <absl/status/statusor.h>

#include "channel.h"
#include "data.h"
#include "game_client.h"
#include "login.h"
#include "scene.h"
#include "umwelt/v1/game.pb.h"

namespace umwelt {

struct PlayerOptions {
  Endpoint endpoint;
  // From LogInOrRegister, or from an admin.
  std::string token;
  // With a password here, the player logs in whenever it has no valid token.
  Login login;
  // Asks for English with each percept.
  bool text = false;
  // How long to keep trying to resume. For ever if absent.
  std::optional<std::chrono::milliseconds> resume_patience;
  // Asks for `Percept.moves` in place of whole things that have only moved or turned.
  bool compact_motion = false;
  // Which of the account's characters to play. Empty for the token's own.
  std::string character;
  // In place of `login`: gives a token whenever there is no valid one, as by `SignIn`. It is called
  // on the player's own thread.
  std::function<absl::StatusOr<std::string>(const GameClient&)> renew;
};

// Called on the player's own thread, one at a time. Each may be empty, and may call any of the
// player's methods.
struct PlayerListener {
  // All frames together hold exactly one result for each command sent, in order, and no others.
  // The scene is as the whole frame has left it.
  std::function<void(const v1::PlayResponse&)> frame;
  // The stream is broken. The next frame with a `welcome` means that it has been resumed.
  std::function<void(const absl::Status&)> interrupted;
  // Comes last, unless the player is destroyed first. OK after Leave, if every command was
  // answered.
  std::function<void(const absl::Status&)> ended;
};

// Keeps a scene, numbers commands, acknowledges results, notices a silent server, and resumes. Safe
// to call from any thread.
class Player {
 public:
  // Called as a listener is, after `frame`. A refusal is a result too: an error means that the
  // player has ended first.
  using Answered = std::function<void(const absl::StatusOr<v1::Result>&)>;

  static constexpr size_t kMaxCommandBytes = 4096;
  static constexpr size_t kMaxUnansweredCommands = 4096;

  // Fails if no server answers. Later errors go to the listener.
  static absl::StatusOr<std::unique_ptr<Player>> Start(PlayerOptions options,
                                                       PlayerListener listener);
  // Drops the stream at once. Not from within the listener.
  ~Player();

  // Queues a command, to be carried out once. A command that is refused here gets no result.
  absl::Status Send(v1::Command command, Answered answered = {});
  absl::Status Send(const std::string& line, Answered answered = {});
  absl::Status Send(v1::Order order, Answered answered = {});

  // Sets how the character moves. It waits for no command's result, and replaces a steer that has
  // not been sent yet. After a resume the latest is sent again, unless a command has followed it.
  absl::Status Steer(v1::Steer steer);
  // The same, and numbers it. A repeat sends nothing, so it may be called in every frame of a game.
  absl::Status Steer(float heading, float pace, std::optional<float> facing = {});

  // Calls `read` at once, with the scene and the server's time. No frame is handled meanwhile.
  void ReadScene(const std::function<void(const ClientScene&, double now_ms)>& read) const;

  // Ends the stream once every command has its result, or after two seconds.
  void Leave();

 private:
  class Impl;
  explicit Player(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace umwelt

// A test's stand-in for a player's client.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "services/cluster/sessions/world_service.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt::tester {

using ThingsByHandle = std::map<uint64_t, v1::Thing>;

// Keeps what it is sent until the test takes it. It lasts through any number of sessions.
class ScriptedPlayer final : public PlayerStream {
 public:
  ScriptedPlayer(std::string name, EntityId character)
      : name(std::move(name)), character(character) {}

  // PlayerStream
  void Welcome(uint64_t next_command_id, std::vector<v1::Result> unacknowledged) override;
  void Deliver(Frame frame) override;
  void Notify(const v1::Notice& /*notice*/) override {}
  void Close(v1::CloseReason reason, const std::string& message) override;

  const std::string name;
  const EntityId character;

  std::shared_ptr<Session> session;
  // From the welcome until the stream ends.
  bool connected = false;
  // Why the server last closed the stream.
  std::string farewell;
  uint64_t next_id = 0;
  std::optional<v1::Result> result;

  ThingsByHandle scene;
  // The scene's handles, in the order in which they came.
  std::vector<uint64_t> order;
  v1::Surroundings surroundings;
  v1::Data known;

  std::vector<std::string> lines;
  std::vector<v1::Note> notes;
  std::vector<v1::Chat> chat;
  std::vector<v1::Event> events;

 private:
  void Perceive(const v1::Percept& percept);
  void Keep(const v1::Thing& thing);
};

}  // namespace umwelt::tester

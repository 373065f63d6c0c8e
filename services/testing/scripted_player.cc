#include "services/testing/scripted_player.h"

#include "umwelt/v1/game.pb.h"

namespace umwelt::tester {

void ScriptedPlayer::Welcome(uint64_t next_command_id, std::vector<v1::Result> /*unacknowledged*/) {
  connected = true;
  next_id = next_command_id;
}

void ScriptedPlayer::Deliver(Frame frame) {
  for (const EncodedPercept& encoded : frame.percepts) {
    v1::PlayResponse response;
    response.ParseFromString(*encoded);
    for (const v1::Percept& percept : response.percepts()) Perceive(percept);
  }
  for (v1::Result& each : frame.results) {
    if (!each.message().empty()) lines.push_back(each.message());
    result = std::move(each);
  }
}

void ScriptedPlayer::Close(v1::CloseReason /*reason*/, const std::string& message) {
  connected = false;
  farewell = message;
}

void ScriptedPlayer::Perceive(const v1::Percept& percept) {
  if (!percept.text().empty()) lines.push_back(percept.text());
  if (percept.view().first()) {
    scene.clear();
    order.clear();
    surroundings = percept.view().place();
  }
  for (const v1::Thing& thing : percept.view().things()) Keep(thing);
  if (percept.has_appeared()) Keep(percept.appeared());
  if (percept.has_changed()) Keep(percept.changed());
  if (percept.has_vanished()) {
    scene.erase(percept.vanished());
    std::erase(order, percept.vanished());
  }
  if (percept.has_surroundings()) surroundings = percept.surroundings();
  if (percept.has_known()) known = percept.known();
  if (percept.has_note()) notes.push_back(percept.note());
  if (percept.has_chat()) chat.push_back(percept.chat());
  if (percept.has_event()) events.push_back(percept.event());
}

void ScriptedPlayer::Keep(const v1::Thing& thing) {
  if (scene.insert_or_assign(thing.handle(), thing).second) order.push_back(thing.handle());
}

}  // namespace umwelt::tester

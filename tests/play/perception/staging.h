// Worlds in which each player starts on a given spot.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "tests/play/perception/helpers.h"

namespace umwelt {

struct StagedPlayer {
  std::string name;
  double x, y;
  // More keys of its kind, which is a human.
  std::string traits;
  std::string kit;
};

// `kinds` and `place` are the insides of YAML maps. `rest` has any other keys of the world.
inline std::vector<std::string> Staged(const std::vector<StagedPlayer>& players,
                                       const std::string& kinds, const std::string& place,
                                       const std::string& rest = "") {
  std::string playable;
  std::string roles;
  for (size_t i = 0; i < players.size(); ++i) {
    const StagedPlayer& player = players[i];
    playable += fmt::format("{{kind: role{}, start: start, at: [{}, {}], kit: [{}]}}, ", i,
                            player.x, player.y, player.kit);
    const bool has_noun = player.traits.find("noun:") != std::string::npos;
    roles += fmt::format("role{}: {{is: human, {}{}}}, ", i, has_noun ? "" : "noun: human, ",
                         player.traits);
  }
  return {fmt::format(
      "format: 1\nplayable: [{}]\nkinds: {{{}{}}}\nplaces: {{porch: {{}}, start: {{{}}}}}\n{}",
      playable, roles, kinds, place, rest)};
}

// A Playground that such players have joined, in order.
class Stage : public Playground {
 public:
  Stage(const std::vector<StagedPlayer>& players, const std::string& kinds,
        const std::string& place, const std::string& rest = "")
      : Playground(Staged(players, kinds, place, rest)) {
    cast_.reserve(players.size());
    for (const StagedPlayer& player : players)
      cast_.push_back(&Join(player.name, "", fmt::format("role{}", cast_.size())));
  }

  Guest& operator[](size_t index) const { return *cast_.at(index); }
  int64_t now_ms() { return MillisOf(node().runtime().Now()); }

  // What `umwelt admin inspect` says of a Place or an entity.
  v1::InspectResponse Truth(const std::string& subject = "start") {
    v1::InspectRequest request;
    request.set_subject(subject);
    return node().Admin<v1::InspectResponse>(request).value();
  }

 private:
  std::vector<Guest*> cast_;
};

// The `ground` key of a Place. Besides # and ., "=" is glass, "*" thicket and "~" water.
inline std::string GroundKey(const std::vector<std::string>& rows, std::string_view more = "") {
  std::string text = R"(ground: {legend: {"=": glass, "*": thicket, "~": water}, rows: [)";
  for (const std::string& row : rows) text += '"' + row + "\", ";
  return fmt::format("{}], {}}}, ", text, more);
}

inline size_t CountInScene(const Guest& guest, std::string_view noun) {
  return static_cast<size_t>(std::ranges::count_if(
      guest.scene, [&](const auto& each) { return each.second.noun() == noun; }));
}

inline std::vector<v1::Event> EventsWithVerb(const Guest& guest, std::string_view verb) {
  std::vector<v1::Event> events;
  for (const v1::Percept& percept : guest.percepts) {
    if (percept.has_event() && percept.event().verb() == verb) events.push_back(percept.event());
  }
  return events;
}

inline double MetresApart(const v1::Point& point, double x, double y) {
  return std::hypot(point.x() - x, point.y() - y);
}

}  // namespace umwelt

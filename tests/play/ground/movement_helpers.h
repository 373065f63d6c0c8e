// What the tests of movement share.
#pragma once

#include <chrono>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "actors/rules/core/geometry.h"
#include "tests/play/playground.h"

namespace umwelt {

// A world whose Place "start" has these rows, which blanks separate. Players begin in the cell with
// the "@". `place` has more keys of that Place, and `rest` more of the file from the next Place on.
inline std::vector<std::string> Drawn(const std::string& rows, const std::string& place = "",
                                      const std::string& rest = "",
                                      const std::string& kind = "human") {
  std::istringstream words(rows);
  std::string list;
  std::string start;
  int row = 0;
  for (std::string word; words >> word; ++row) {
    list += fmt::format("\"{}\", ", word);
    if (const size_t column = word.find('@'); column != std::string::npos)
      start = fmt::format("{{cell: [{}, {}]}}", column, row);
  }
  return {fmt::format(R"(format: 1
playable: [{{kind: {}, start: start, at: {}}}]
places:
  start: {{ground: {{legend: {{"@": floor, "~": water, "=": glass, "*": thicket}}, rows: [{}]}}, {}}}
{}
)",
                      kind, start, list, place, rest)};
}

// Where the character is or, if it is moving, where its stretch ends.
inline Vec SpotOf(const Guest& guest) { return FromProto(guest.self().motion().to()); }
inline bool IsOnTheMove(const Guest& guest) { return guest.self().motion().end_ms() != 0; }

inline double MetresASecond(const Guest& guest) {
  return Distance(FromProto(guest.self().motion()).velocity(), {});
}

// Returns what has been read by the time that the character has stood still for a moment.
inline std::string UntilStill(Playground& world, Guest& guest) {
  for (int seconds = 0; seconds < 100000 && IsOnTheMove(guest); ++seconds)
    world.Wait(std::chrono::seconds(1));
  world.Wait(std::chrono::seconds(1));
  return guest.Read();
}

// Each stretch that the character has been told of as its own.
inline std::vector<Motion> StretchesOf(const Guest& guest) {
  std::vector<Motion> stretches;
  for (const v1::Percept& percept : guest.percepts) {
    const Motion motion = FromProto(percept.changed().motion());
    if (percept.changed().self() && !motion.resting()) stretches.push_back(motion);
  }
  return stretches;
}

// The name of the Place of the last view.
inline std::string PlaceSeenBy(const Guest& guest) {
  std::string name;
  for (const v1::Percept& percept : guest.percepts) {
    if (percept.view().first()) name = percept.view().place().name();
  }
  return name;
}

// Where each entity of a kind in "start" truly is.
inline std::vector<Vec> SpotsOfAll(Playground& world, std::string_view kind) {
  v1::InspectRequest request;
  request.set_subject("start");
  const v1::InspectResponse response = world.node().Admin<v1::InspectResponse>(request).value();
  std::vector<Vec> spots;
  for (const v1::EntityReport& entity : response.entities()) {
    if (entity.kind() == kind) spots.push_back(FromProto(entity.position()));
  }
  return spots;
}

inline void PutUnder(Playground& world, const std::string& who, const std::string& influence,
                     Millis span) {
  v1::EmitRequest request;
  request.set_where(who);
  request.set_influence(influence);
  request.set_influence_ms(span.count());
  EXPECT_TRUE(world.node().Admin(request).ok());
  world.Settle();
}

MATCHER_P3(IsAbout, x, y, metres, "") {
  *result_listener << "at " << arg.x << ", " << arg.y;
  return Distance(arg, Vec{static_cast<double>(x), static_cast<double>(y)}) <= metres;
}

}  // namespace umwelt

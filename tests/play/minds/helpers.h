// How a test watches creatures.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "actors/rules/core/geometry.h"
#include "actors/rules/core/value.h"
#include "tests/play/playground.h"

namespace umwelt {

// The first living creature of a kind, as an operator sees it. Empty if there is none.
inline v1::InspectResponse Watch(Playground& world, const std::string& kind) {
  for (const v1::Row& row : world.Rows()) {
    if (row.state().kind() != kind || row.state().dead()) continue;
    v1::InspectRequest request;
    request.set_subject(std::to_string(row.id()));
    // The store may be a moment behind a creature that is on the move.
    for (int attempt = 0; attempt < 20; ++attempt, world.Settle()) {
      if (auto response = world.node().Admin<v1::InspectResponse>(request); response.ok())
        return *response;
    }
  }
  return {};
}

inline std::string Where(Playground& world, const std::string& kind) {
  return Watch(world, kind).place();
}

// Where the entity that was inspected stands.
inline Vec SpotIn(const v1::InspectResponse& report) {
  return FromProto(report.entities(0).position());
}

// A memory of either hemisphere, as text. Empty if there is none.
inline std::string MemoryIn(const v1::InspectResponse& report, const std::string& path) {
  for (const auto* side : {&report.mind().left(), &report.mind().right()}) {
    for (const v1::Property& memory : side->memories()) {
      if (memory.name() == path) return TextOf(ValueOf(memory));
    }
  }
  return "";
}

inline Vec SpotRemembered(const v1::InspectResponse& report, const std::string& path) {
  return {std::stod(MemoryIn(report, path + ".x")), std::stod(MemoryIn(report, path + ".y"))};
}

inline v1::InspectResponse ReportOn(Playground& world, const std::string& subject) {
  v1::InspectRequest request;
  request.set_subject(subject);
  return world.node().Admin<v1::InspectResponse>(request).value_or(v1::InspectResponse());
}

inline size_t CountOf(Playground& world, const std::string& kind) {
  return std::ranges::count(world.Rows(), kind,
                            [](const v1::Row& row) { return row.state().kind(); });
}

// Lets time pass until something holds. Returns whether it did in time.
inline bool Within(Playground& world, std::chrono::seconds timeout,
                   const std::function<bool()>& holds) {
  for (; timeout.count() > 0; --timeout) {
    if (holds()) return true;
    world.Wait(std::chrono::seconds(1));
  }
  return holds();
}

// Types a piece of dialog, and returns what is read by the time that it has been answered.
inline std::string Converse(Playground& world, Guest& guest, const std::string& line) {
  EXPECT_EQ(guest(line), "You begin to speak.");
  world.Wait(std::chrono::seconds(5));
  return guest.Read();
}

inline const v1::Belief* BeliefIn(const v1::MindReport& mind, const std::string& topic) {
  const auto found = std::ranges::find(
      mind.beliefs(), topic, [](const v1::Belief& each) { return each.information().name(); });
  return found == mind.beliefs().end() ? nullptr : &*found;
}

// The deeds that the first creature of a kind believes in.
inline std::vector<std::string> TalesOf(Playground& world, const std::string& kind) {
  const v1::InspectResponse report = Watch(world, kind);
  std::vector<std::string> tales;
  for (const v1::Belief& belief : report.mind().beliefs()) {
    if (belief.information().has_deed() && belief.trust() >= 0.5)
      tales.push_back(belief.information().text());
  }
  return tales;
}

// Zero if it does not remember anybody of that name.
inline double AttitudeOf(Playground& world, const std::string& kind, const std::string& name) {
  const v1::InspectResponse report = Watch(world, kind);
  for (const v1::RelationshipState& other : report.mind().relationships()) {
    if (other.name() == name) return other.stance().attitude();
  }
  return 0;
}

inline bool Chronicled(const Playground& world, const std::string& words) {
  return std::ranges::any_of(world.tallies.chronicle, [&](const v1::ChronicleEntry& entry) {
    return entry.text().find(words) != std::string::npos;
  });
}

inline int TimesIn(const std::string& text, const std::string& words) {
  int times = 0;
  for (size_t at = text.find(words); at != std::string::npos; at = text.find(words, at + 1))
    ++times;
  return times;
}

}  // namespace umwelt

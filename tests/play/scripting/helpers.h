// What the tests of scripts have in common.
#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/play/playground.h"

namespace umwelt {

// A world of one region and one script, which is "scripts/2.lua". Its first line is line 1.
inline std::vector<std::string> Scripted(const std::string& region, const std::string& lua) {
  return {region, "--[[]] " + lua};
}

// Each fault since this was last asked, as "line: text".
inline std::vector<std::string> TakeFaults(Playground& world) {
  std::vector<std::string> faults;
  for (const ScriptNote& note : std::exchange(world.tallies.script_notes, {})) {
    if (note.cause != ScriptNote::Cause::kPrint)
      faults.push_back(fmt::format("{}: {}", note.where.line, note.text));
  }
  return faults;
}

}  // namespace umwelt

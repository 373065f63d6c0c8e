// Writes a populated world of any size.
#pragma once

#include <cstdint>
#include <string>

#include "umwelt/v1/report.pb.h"

namespace umwelt {

struct GenerateOptions {
  static constexpr int kMaxPlaces = 200'000;
  static constexpr int kMaxCreatures = 900'000;
  static constexpr int kLeastFieldSide = 16;
  static constexpr int kMaxFieldSide = 2048;

  // A new or empty folder.
  std::string destination;
  int places = 64;
  int creatures = 400;
  uint64_t seed = 1;
  // In metres. Unless it is zero, the world is one square Place with wanderers in it.
  int field_side = 0;
  // That Place has no ground.
  bool plain = false;
};

// The same options give the same files, with exactly those numbers. If the report has problems,
// nothing was written.
v1::CheckReport GenerateWorld(const GenerateOptions& options);

}  // namespace umwelt

// Writes a populated world of any size.
#pragma once

#include <cstdint>
#include <string>

#include "umwelt/v1/report.pb.h"

namespace umwelt {

struct GenerateOptions {
  static constexpr int kMaxPlaces = 200'000;
  static constexpr int kMaxCreatures = 900'000;

  // A new or empty folder.
  std::string destination;
  int places = 64;
  int creatures = 400;
  uint64_t seed = 1;
};

// The same options give the same files, with exactly those numbers. If the report has problems,
// nothing was written.
v1::CheckReport GenerateWorld(const GenerateOptions& options);

}  // namespace umwelt

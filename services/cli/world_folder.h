// Loads a world for a subcommand that is going to run it.
#pragma once

#include <iostream>
#include <string>
#include <utility>

#include <absl/status/statusor.h>
#include <fmt/format.h>

#include "services/content/loader.h"

namespace umwelt::cli {

// Prints any problems on standard error.
inline absl::StatusOr<v1::World> LoadValidWorld(const std::string& folder) {
  LoadedWorld loaded = LoadWorld(folder);
  if (loaded.problems.empty()) return std::move(loaded.world);
  for (const v1::Problem& problem : loaded.problems) std::cerr << Describe(problem) << '\n';
  return absl::InvalidArgumentError(fmt::format("the world in {} has {} problem{}", folder,
                                                loaded.problems.size(),
                                                loaded.problems.size() == 1 ? "" : "s"));
}

}  // namespace umwelt::cli

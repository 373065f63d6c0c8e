// Finds the calls in scripts that would fail, of a method or with a key that the world lacks.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "umwelt/v1/report.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// These do not keep a world from being served, since such a line may never run. `world` must have
// been loaded from `folder` with no problems.
std::vector<v1::Problem> FindScriptWarnings(const std::filesystem::path& folder,
                                            const v1::World& world);

// "file:line: warning: message", and the remedy on a second line.
std::string DescribeWarning(v1::Problem warning);

}  // namespace umwelt

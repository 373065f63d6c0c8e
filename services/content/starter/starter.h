// The world that `umwelt new` writes, with what editors need to help with it.
#pragma once

#include <filesystem>

#include "umwelt/v1/report.pb.h"

namespace umwelt {

// `folder` must be new or empty. If the report has problems, it is left as it was.
v1::CheckReport WriteStarterWorld(const std::filesystem::path& folder);

}  // namespace umwelt

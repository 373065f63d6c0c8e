// What `umwelt serve` runs when it is given no world.
#pragma once

#include <string>

#include <absl/status/status.h>

namespace umwelt::cli {

// Sets `folder` to the sample world that was installed with this binary. An empty `store` becomes
// one in the user's state folder, so that the game goes on from wherever it is next started.
absl::Status ChooseSampleWorld(std::string& folder, std::string& store);

}  // namespace umwelt::cli

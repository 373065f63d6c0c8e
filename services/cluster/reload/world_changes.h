// How one revision of a world differs from another.
#pragma once

#include <vector>

#include "umwelt/v1/admin.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// Whether publishing `content` would change nothing. Sets its `born_ms` to that of `running`.
bool IsSameWorld(v1::World& content, const v1::World& running);

// An entry for each list of definitions that differs. It uses reflection, so it covers new lists.
std::vector<v1::ReloadResponse::Changes> ChangesBetween(const v1::World& before,
                                                        const v1::World& after);

}  // namespace umwelt

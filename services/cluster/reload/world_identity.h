// Whether the files that a node starts on belong to the world in its store.
#pragma once

#include <string>

#include <absl/status/status.h>

#include "services/store/core/store.h"

namespace umwelt {

// Whether `content` was a revision before `newest`.
bool IsEarlierRevision(v1::World content, const Revision& newest);

// Whether the files in `folder` were `newest` when a node last started on them. If they are an
// earlier revision now, somebody has restored it on purpose.
bool LastStartedOn(const WorldFolder& folder, const Revision& newest);

// FAILED_PRECONDITION, with the remedy, if both have an id and the two differ.
absl::Status RequireSameId(const v1::World& content, const v1::World& running);

// FAILED_PRECONDITION, with the remedy, if `content` is another game than that of `newest`. If both
// have an id, that decides. Otherwise it goes by the folder, the name and the Places.
absl::Status RequireOwnWorld(const v1::World& content, const WorldFolder& folder,
                             const Revision& newest, const std::string& store_name);

}  // namespace umwelt

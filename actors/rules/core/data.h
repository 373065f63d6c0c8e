// Scripts' values, outside Lua.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "umwelt/v1/common.pb.h"

namespace umwelt {

// Encoded: a property, what a letter or a note has, and an entry of an index.
inline constexpr size_t kMaxDataBytes = 16 << 10;
inline constexpr int kMaxDataDepth = 12;

// Visits `data`, and then each value within it.
void ForEachValue(v1::Data& data, const std::function<void(v1::Data&)>& visit);
// What is wrong with data from outside the server, if anything.
std::optional<std::string> FaultOfOutsideData(const v1::Data& data, bool may_have_handles);
// Leaves each handle as one that names nothing.
void HideHandles(v1::Data& data);

}  // namespace umwelt

// The limit on a Place's creatures, for the world files and for births.
#pragma once

namespace umwelt {

inline constexpr int kMaxCreaturesInPlace = 20'000;

}  // namespace umwelt

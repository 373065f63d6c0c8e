// Keys, made from names.
#pragma once

#include <string>
#include <string_view>

namespace umwelt {

// "The Temple Of Midgaard" gives "temple-of-midgaard". `fallback` is for a name with no letters.
std::string Slug(std::string_view name, std::string_view fallback);

}  // namespace umwelt

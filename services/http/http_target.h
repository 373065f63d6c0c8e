// The path and the query of an HTTP request.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace umwelt {

// Decoded, so it may hold any bytes.
struct HttpTarget {
  std::string path;
  std::multimap<std::string, std::string> query;
};

// Reads "/a%20b?key=value&more=". A percent sign that starts no escape stands for itself. Boost.URL
// is not used because it refuses such a target, and one with a bare quote or non-ASCII letter.
HttpTarget ParseHttpTarget(std::string_view target);

}  // namespace umwelt

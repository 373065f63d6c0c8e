// The JSON Schema of a world file, for editors. It has keys and types; `umwelt check` does the
// rest.
#pragma once

#include <string>

namespace umwelt::content {

// In draft 7, which editors support best.
std::string WorldFileSchema();

}  // namespace umwelt::content

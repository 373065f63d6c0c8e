// Text that was typed for an 80-column terminal.
#pragma once

#include <string>
#include <string_view>

#include "services/content/circle/source/records.h"
#include "services/content/importing/warnings.h"

namespace umwelt::circle {

// Takes colour codes and control characters out of every text.
void RemoveColours(Records& records, Warnings& warnings);

// Gives each paragraph one line. A map, a table or a drawing keeps its layout.
std::string Unwrap(std::string_view text);

}  // namespace umwelt::circle

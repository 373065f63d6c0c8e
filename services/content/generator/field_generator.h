// Writes a world that is one large Place, with walls and wanderers.
#pragma once

#include "services/content/files/destination.h"
#include "services/content/generator/generator.h"

namespace umwelt::content {

void WriteField(const GenerateOptions& options, Destination& destination);

}  // namespace umwelt::content

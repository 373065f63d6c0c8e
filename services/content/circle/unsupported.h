// The parts of the records that have no counterpart in world files.
#pragma once

#include "services/content/circle/source/records.h"
#include "services/content/importing/warnings.h"

namespace umwelt::circle {

void ReportUnsupported(const Records& records, Warnings& warnings);

}  // namespace umwelt::circle

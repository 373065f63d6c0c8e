// The parts of the records that have no counterpart in world files.
#pragma once

#include "services/content/circle/records.h"
#include "services/content/circle/warnings.h"

namespace umwelt::circle {

void ReportLeftovers(const Records& records, Warnings& warnings);

}  // namespace umwelt::circle

// Minds and dialog, as `umwelt admin` prints them.
#pragma once

#include <string>

#include "umwelt/v1/admin.pb.h"
#include "umwelt/v1/mind.pb.h"

namespace umwelt {

std::string TextOf(const v1::MindReport& mind);

// One line.
std::string TextOf(const v1::DialogTrace& trace);

// Each of the latest entries, and under it its causes, each further in.
std::string TextOf(const v1::WhyResponse& why);

}  // namespace umwelt

// The Admin service's answers, for a person to read.
#pragma once

#include <string>

#include "umwelt/v1/admin.pb.h"

namespace umwelt {

std::string TextOf(const v1::StatusResponse& status);
std::string TextOf(const v1::AccountResponse& account);
// A tree, with each thing indented below its holder.
std::string TextOf(const v1::InspectResponse& inspection);

}  // namespace umwelt

// The protocol's enums as metrics and logs name them: "not_perceived", "slow_reader".
#pragma once

#include <string_view>

#include "umwelt/v1/game.pb.h"

namespace umwelt {

std::string_view LabelOf(v1::Outcome outcome);
std::string_view LabelOf(v1::CloseReason reason);

}  // namespace umwelt

// What a player is told when its stream is ended on purpose.
#pragma once

#include "loadtest/drills/drill.h"

namespace umwelt::drill {

// Kicks a player, and replaces another's stream by a second login. Each must learn why, and not
// come back.
void Kicking(Drill& drill);

}  // namespace umwelt::drill

// What a Place has yet to write into its chronicle. A fault loses it.
#pragma once

#include <string>
#include <vector>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/mind.pb.h"

namespace umwelt {

struct ChronicleDraft {
  // Of the brain's command that is running.
  struct Motive {
    EntityId actor = EntityId::kNone;
    // The name of the loop that proposed it.
    std::string loop;
    uint64_t entry = 0;
  };

  // One that may yet turn out to be notable, by being the cause of a belief or of a death.
  struct Act {
    v1::ChronicleEntry entry;
    bool recorded = false;
  };

  Motive motive;
  // Both are oldest first.
  std::vector<Act> recent_acts;
  std::vector<v1::ChronicleEntry> unsaved;
};

}  // namespace umwelt

// What scripts have for the node's log. Rules write nothing, so these go out through their actor.
#pragma once

#include <string>
#include <vector>

namespace umwelt {

struct ScriptLine {
  // From the world's folder.
  std::string file;
  int line = 0;
};

struct ScriptNote {
  // All but the first are faults. A refusal is one only for a timer or a `start`.
  enum class Cause { kPrint, kError, kInstructions, kMemory, kRefused };

  Cause cause = Cause::kError;
  ScriptLine where;
  std::string text;
};

using ScriptNotes = std::vector<ScriptNote>;

}  // namespace umwelt

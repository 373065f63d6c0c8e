// Scripts' prints and faults. Rules do no I/O, so their actor writes these to the node's log.
#pragma once

#include <string>
#include <vector>

namespace umwelt {

struct ScriptLine {
  // Relative to the world's folder.
  std::string file;
  int line = 0;
};

struct ScriptNote {
  // All but kPrint are faults. kRefused is only for a timer or a `start`.
  enum class Cause { kPrint, kError, kInstructions, kMemory, kRefused };

  Cause cause = Cause::kError;
  ScriptLine where;
  std::string text;
};

using ScriptNotes = std::vector<ScriptNote>;

}  // namespace umwelt

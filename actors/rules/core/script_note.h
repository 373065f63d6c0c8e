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

// A Lua function that was running, and the line that it had reached.
struct ScriptFrame {
  ScriptLine where;
  // "pay", or "the function at line 7" if Lua has no name for it.
  std::string function;
};

struct ScriptTrace {
  static constexpr size_t kMaxFrames = 16;

  // Innermost first.
  std::vector<ScriptFrame> frames;
  // There were more than kMaxFrames.
  bool cut_short = false;

  // Each is as "scripts/shop.lua:12 in pay". If there were more, the last is "...".
  std::vector<std::string> Lines() const {
    std::vector<std::string> lines;
    lines.reserve(frames.size() + 1);
    for (const auto& [where, function] : frames) {
      std::string& line = lines.emplace_back(where.file);
      line.append(":").append(std::to_string(where.line)).append(" in ").append(function);
    }
    if (cut_short) lines.emplace_back("...");
    return lines;
  }
};

struct ScriptNote {
  // All but kPrint are faults. kRefused is for a timer, a `start` or an operator's message.
  enum class Cause { kPrint, kError, kInstructions, kMemory, kRefused };

  Cause cause = Cause::kError;
  ScriptLine where;
  std::string text;
  // Empty unless it is a fault in Lua that was running.
  ScriptTrace trace;
};

using ScriptNotes = std::vector<ScriptNote>;

}  // namespace umwelt

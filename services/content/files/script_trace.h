// The stack of a script's fault, as a problem tells it.
#pragma once

#include <string>

#include <fmt/format.h>

#include "actors/rules/core/script_note.h"

namespace umwelt::content {

// A trace of one frame is left out, since it would only repeat the problem's file and line.
inline std::string WithTrace(const std::string& remedy, const ScriptTrace& trace) {
  if (trace.frames.size() < 2) return remedy;
  return fmt::format("{} Trace: {}", remedy, fmt::join(trace.Lines(), ", "));
}

}  // namespace umwelt::content

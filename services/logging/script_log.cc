#include "services/logging/script_log.h"

#include "services/logging/log.h"

namespace umwelt {

std::string_view FaultLabel(const ScriptNote& note) {
  switch (note.cause) {
    case ScriptNote::Cause::kError:
      return "error";
    case ScriptNote::Cause::kInstructions:
      return "instructions";
    case ScriptNote::Cause::kMemory:
      return "memory";
    case ScriptNote::Cause::kRefused:
      return "refused";
    case ScriptNote::Cause::kPrint:
      break;
  }
  return "";
}

void ScriptLog::Write(const ScriptNote& note, Clock::time_point now) {
  const std::string at = fmt::format("{}:{}", note.where.file, note.where.line);
  const bool fault = !FaultLabel(note).empty();
  const std::lock_guard guard(mutex_);
  Period& period = periods_[{at, fault}];
  if (period.notes == 0 || now - period.began >= kPeriod) period = {now, 0, period.unlogged};
  if (++period.notes > (fault ? 1 : kPrintsPerPeriod)) {
    ++period.unlogged;
  } else if (fault && note.where.line == 0) {
    // No line is to blame, as for a timer that no script declares.
    log::Warning("script failed",
                 {{"why", note.text}, {"unlogged", std::exchange(period.unlogged, 0)}});
  } else if (fault && !note.trace.frames.empty()) {
    log::Warning("script failed", {{"at", at},
                                   {"why", note.text},
                                   {"trace", fmt::to_string(fmt::join(note.trace.Lines(), ", "))},
                                   {"unlogged", std::exchange(period.unlogged, 0)}});
  } else if (fault) {
    log::Warning("script failed",
                 {{"at", at}, {"why", note.text}, {"unlogged", std::exchange(period.unlogged, 0)}});
  } else {
    log::Info("script printed", {{"at", at}, {"text", note.text}});
  }
}

}  // namespace umwelt

// Structured logs, on standard error: one line for each event, whatever its fields hold.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace umwelt::log {

enum class Level { kDebug, kInfo, kWarning, kError };

enum class Format {
  kLogfmt,  // time=.. level=info event="shard loaded" shard=village
  kJson,
};

struct Field {
  template <typename Value>
  Field(std::string_view name, const Value& value) : name(name), value(fmt::to_string(value)) {}

  std::string_view name;
  std::string value;
};

void Configure(Level min, Format format);

// From then on every event goes to `sink`, whatever its level, and none to standard error. Call it
// before any thread is started.
using Sink = std::function<void(Level, std::string_view event, std::initializer_list<Field>)>;
void Redirect(Sink sink);

// While this exists, another thread writes the lines, so that an unread standard error blocks
// nobody. When its queue is full, lines are dropped and counted. Otherwise the caller writes.
class BackgroundWriter {
 public:
  BackgroundWriter();
  BackgroundWriter(const BackgroundWriter&) = delete;
  BackgroundWriter& operator=(const BackgroundWriter&) = delete;
  // Flushes.
  ~BackgroundWriter();
};

// Waits a little for the queued lines to be written, as before an abort.
void Flush();

// Since the process started.
uint64_t DroppedLines();

// Writes plain text to standard error, in order with the log's lines.
void WriteText(std::string text);

// `event` is a fixed phrase to search for. What varies goes in the fields, whose names must differ
// from each other and from "time", "level" and "event".
void Write(Level level, std::string_view event, std::initializer_list<Field> fields);

inline void Debug(std::string_view event, std::initializer_list<Field> fields = {}) {
  Write(Level::kDebug, event, fields);
}
inline void Info(std::string_view event, std::initializer_list<Field> fields = {}) {
  Write(Level::kInfo, event, fields);
}
inline void Warning(std::string_view event, std::initializer_list<Field> fields = {}) {
  Write(Level::kWarning, event, fields);
}
inline void Error(std::string_view event, std::initializer_list<Field> fields = {}) {
  Write(Level::kError, event, fields);
}

}  // namespace umwelt::log

#include "services/logging/log.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <utility>

#include <fmt/chrono.h>

#include "actors/rules/language/text.h"
#include "services/logging/queued_writer.h"

namespace umwelt::log {
namespace {

std::atomic<Level> least_level = Level::kInfo;
std::atomic<Format> line_format = Format::kLogfmt;
// Never destroyed, since libraries' threads may log while the process exits.
std::atomic<QueuedWriter*> line_queue = nullptr;
std::atomic<bool> queueing = false;
// The dropped lines that the log has yet to tell of.
std::atomic<uint64_t> unreported_drops = 0;

std::string Quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

void AppendField(Format format, std::string_view name, std::string_view raw, std::string& line) {
  // A value may be a player's, who must not be able to forge a line or move an operator's cursor.
  const std::string value = Sanitize(raw);
  if (format == Format::kJson) {
    line += fmt::format("{}\"{}\":{}", line.empty() ? '{' : ',', name, Quoted(value));
    return;
  }
  const bool bare = !value.empty() && value.find_first_of(" \"=\\") == std::string::npos;
  line += fmt::format("{}{}={}", line.empty() ? "" : " ", name, bare ? value : Quoted(value));
}

std::string Timestamp() {
  const auto now = std::chrono::system_clock::now();
  const auto ms = std::chrono::duration_cast<std::chrono::milliseconds>(now.time_since_epoch());
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(now)),
                     ms.count() % 1000);
}

std::string LineOf(Level level, std::string_view event, std::initializer_list<Field> fields) {
  constexpr std::array<std::string_view, 4> kLevels = {"debug", "info", "warning", "error"};
  const Format format = line_format;
  std::string line;
  AppendField(format, "time", Timestamp(), line);
  AppendField(format, "level", kLevels[static_cast<size_t>(level)], line);
  AppendField(format, "event", event, line);
  for (const Field& field : fields) AppendField(format, field.name, field.value, line);
  line += format == Format::kJson ? "}\n" : "\n";
  return line;
}

}  // namespace

void Configure(Level least, Format format) {
  least_level = least;
  line_format = format;
}

BackgroundWriter::BackgroundWriter() {
  if (line_queue == nullptr) line_queue = new QueuedWriter(DescriptorSink(STDERR_FILENO));
  queueing = true;
}

BackgroundWriter::~BackgroundWriter() {
  // If standard error is stuck, later lines must not wait for it either.
  if (!line_queue.load()->Flush()) return;
  if (unreported_drops > 0) WriteText("");
  queueing = !line_queue.load()->Flush();
}

void Flush() {
  if (queueing) line_queue.load()->Flush();
}

uint64_t DroppedLines() {
  const QueuedWriter* queue = line_queue;
  return queue == nullptr ? 0 : queue->dropped();
}

void WriteText(std::string text) {
  if (!queueing) {
    WriteAll(STDERR_FILENO, text);
    return;
  }
  // The first line after a gap brings word of it.
  const uint64_t gap = unreported_drops.exchange(0);
  if (gap > 0) text.insert(0, LineOf(Level::kError, "log lines dropped", {{"count", gap}}));
  if (!line_queue.load()->Write(std::move(text))) unreported_drops += gap + 1;
}

void Write(Level level, std::string_view event, std::initializer_list<Field> fields) {
  if (level >= least_level) WriteText(LineOf(level, event, fields));
}

}  // namespace umwelt::log

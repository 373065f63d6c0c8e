#include "services/logging/log.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include "actors/rules/language/text.h"
#include "services/logging/queued_writer.h"

namespace umwelt::log {
namespace {

std::atomic<Level> min_level = Level::kInfo;
std::atomic<Format> line_format = Format::kLogfmt;
// Never destroyed, since libraries' threads may log while the process exits.
std::atomic<QueuedWriter*> line_queue = nullptr;
std::atomic<bool> queueing = false;
const Sink* redirection = nullptr;
// Dropped lines that the log has not yet reported.
std::atomic<uint64_t> unreported_drops = 0;

std::string LogfmtValue(const std::string& value) {
  if (!value.empty() && value.find_first_of(" \"=\\") == std::string::npos) return value;
  return '"' + absl::StrReplaceAll(value, {{"\"", "\\\""}, {"\\", "\\\\"}}) + '"';
}

std::string Timestamp() {
  const auto now = std::chrono::system_clock::now();
  const auto ms = std::chrono::duration_cast<std::chrono::milliseconds>(now.time_since_epoch());
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(now)),
                     ms.count() % 1000);
}

std::string FormatLine(Level level, std::string_view event, std::initializer_list<Field> fields) {
  constexpr std::array<std::string_view, 4> kLevels = {"debug", "info", "warning", "error"};
  nlohmann::ordered_json record = {{"time", Timestamp()},
                                   {"level", kLevels[static_cast<size_t>(level)]},
                                   {"event", Sanitize(event)}};
  // A value may be a player's, who must not be able to forge a line or move an operator's cursor.
  for (const Field& field : fields) record[std::string(field.name)] = Sanitize(field.value);
  if (line_format == Format::kJson) {
    return record.dump(-1, ' ', false, nlohmann::json::error_handler_t::ignore) + '\n';
  }
  std::string line;
  for (const auto& field : record.items()) {
    line += fmt::format("{}={} ", field.key(), LogfmtValue(field.value().get<std::string>()));
  }
  line.back() = '\n';
  return line;
}

}  // namespace

void Configure(Level min, Format format) {
  min_level = min;
  line_format = format;
}

void Redirect(Sink sink) {
  static Sink kept;
  kept = std::move(sink);
  redirection = &kept;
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
  // The first line after a gap reports the gap.
  const uint64_t gap = unreported_drops.exchange(0);
  if (gap > 0) text.insert(0, FormatLine(Level::kError, "log lines dropped", {{"count", gap}}));
  if (!line_queue.load()->Write(std::move(text))) unreported_drops += gap + 1;
}

void Write(Level level, std::string_view event, std::initializer_list<Field> fields) {
  if (redirection != nullptr) return (*redirection)(level, event, fields);
  if (level >= min_level) WriteText(FormatLine(level, event, fields));
}

}  // namespace umwelt::log

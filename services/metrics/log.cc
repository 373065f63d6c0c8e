#include "services/metrics/log.h"

#include <array>
#include <atomic>
#include <chrono>

#include <fmt/chrono.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "actors/rules/language/text.h"

namespace umwelt::log {
namespace {

std::atomic<Level> least_level = Level::kInfo;
std::atomic<Format> line_format = Format::kLogfmt;

spdlog::logger& Sink() {
  static const auto logger = [] {
    auto made = spdlog::stderr_logger_mt("umwelt");
    made->set_pattern("%v");
    return made;
  }();
  return *logger;
}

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

}  // namespace

void Configure(Level least, Format format) {
  least_level = least;
  line_format = format;
}

void Write(Level level, std::string_view event, std::initializer_list<Field> fields) {
  if (level < least_level) return;
  constexpr std::array<std::string_view, 4> kLevels = {"debug", "info", "warning", "error"};
  const Format format = line_format;
  std::string line;
  AppendField(format, "time", Timestamp(), line);
  AppendField(format, "level", kLevels[static_cast<size_t>(level)], line);
  AppendField(format, "event", event, line);
  for (const Field& field : fields) AppendField(format, field.name, field.value, line);
  if (format == Format::kJson) line += '}';
  Sink().info(line);
}

}  // namespace umwelt::log

#include "actors/rules/core/calendar.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <string>
#include <vector>

#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

constexpr auto kWeekdays = std::to_array<std::string_view>(
    {"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"});
// Every month has this day.
constexpr unsigned kLastDayOfMonth = 28;

std::optional<unsigned> NumberUpTo(std::string_view text, unsigned most) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number > most) return std::nullopt;
  return number;
}

std::optional<std::chrono::minutes> TimeOfDay(std::string_view text, bool with_hour) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos || with_hour == (colon == 0)) return std::nullopt;
  const std::optional<unsigned> hour = with_hour ? NumberUpTo(text.substr(0, colon), 23) : 0;
  const std::optional<unsigned> minute = NumberUpTo(text.substr(colon + 1), 59);
  if (!hour || !minute) return std::nullopt;
  return std::chrono::hours(*hour) + std::chrono::minutes(*minute);
}

}  // namespace

std::optional<Time> NextByCalendar(std::string_view every, Time now) {
  namespace chrono = std::chrono;
  std::vector<std::string> words = SplitWords(Lowercase(every));
  if (words.empty()) return std::nullopt;
  const std::string period = words.front();
  std::optional<chrono::minutes> offset{0};
  if (words.size() > 1 && words.back().find(':') != std::string::npos) {
    offset = TimeOfDay(words.back(), period != "hour");
    words.pop_back();
  }
  if (!offset || words.size() != (period == "month" ? 2U : 1U)) return std::nullopt;

  // The period that `now` is in, if periods began at that offset.
  const Time shifted = now - *offset;
  const chrono::sys_days today = chrono::floor<chrono::days>(shifted);
  if (period == "hour") return chrono::floor<chrono::hours>(shifted) + chrono::hours(1) + *offset;
  if (period == "day") return today + chrono::days(1) + *offset;
  if (const auto* day = std::ranges::find(kWeekdays, period); day != kWeekdays.end()) {
    const chrono::sys_days tomorrow = today + chrono::days(1);
    return tomorrow + (chrono::weekday(day - kWeekdays.begin()) - chrono::weekday(tomorrow)) +
           *offset;
  }
  const std::optional<unsigned> date = NumberUpTo(words.back(), kLastDayOfMonth);
  if (period != "month" || !date || *date == 0) return std::nullopt;
  const chrono::year_month_day calendar(today);
  const chrono::year_month_day next = calendar.year() / calendar.month() / chrono::day(*date);
  return chrono::sys_days(next > calendar ? next : next + chrono::months(1)) + *offset;
}

}  // namespace umwelt

#include "services/client/terminal/transcript.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cwchar>
#include <ranges>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

// Far more than a sensory memory holds.
constexpr size_t kRememberedEvents = 2048;

// Wrapped speech is indented, or a player could make a row look like a line of its own.
constexpr size_t kSpeechIndent = 2;

// The terminal's code for each Tone.
constexpr std::array<std::string_view, 5> kToneCodes = {"", "1;36", "33", "31", "35"};

std::vector<std::string_view> SplitAt(char separator, std::string_view text) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator))
    parts.emplace_back(part.begin(), part.end());
  return parts;
}

size_t ColumnsOfCodePoint(wchar_t c) { return static_cast<size_t>(std::abs(wcwidth(c))); }

size_t ColumnsOfUtf8(std::string_view text) {
  size_t columns = 0;
  while (!text.empty()) columns += ColumnsOfCodePoint(TakeCodePoint(text));
  return columns;
}

// Cuts a word that is wider than `columns`, where the terminal would otherwise break it.
std::vector<std::string> CutToWidth(std::string_view word, size_t columns) {
  std::vector<std::string> pieces(1);
  size_t used = 0;
  while (!word.empty()) {
    const int32_t c = TakeCodePoint(word);
    const size_t width = ColumnsOfCodePoint(c);
    if (used > 0 && used + width > columns) {
      pieces.emplace_back();
      used = 0;
    }
    AppendCodePoint(c, pieces.back());
    used += width;
  }
  return pieces;
}

// Breaks at blanks. Runs of them are kept, since the columns of `help` are made of them. With an
// `indent`, no row but the first begins at the margin.
std::vector<std::string> Wrap(std::string_view line, size_t columns, size_t indent) {
  std::vector<std::string> rows(1);
  size_t used = 0;
  size_t blanks = 0;
  for (const std::string_view raw : SplitAt(' ', line)) {
    const bool cuts = indent > 0 && columns > indent;
    for (const std::string& word : CutToWidth(Sanitize(raw), cuts ? columns - indent : SIZE_MAX)) {
      if (word.empty()) continue;
      const size_t width = ColumnsOfUtf8(word);
      if (columns > 0 && used > 0 && used + blanks + width > columns) {
        rows.emplace_back();
        used = 0;
        blanks = indent;
      }
      rows.back().append(blanks, ' ').append(word);
      used += blanks + width;
      blanks = 0;
    }
    ++blanks;
  }
  return rows;
}

// Leaves out handles and strengths, which may differ when the event is recalled.
size_t EventHash(const v1::Percept& percept) {
  const v1::Event& event = percept.event();
  return std::hash<std::string>()(fmt::format("{}\n{}\n{}\n{}", percept.time_ms(), event.verb(),
                                              event.words(), event.direction()));
}

// What `recall` finds may have speech in it too.
bool HasWords(const v1::Percept& percept) {
  const auto spoken = [](const v1::Event& event) { return !event.words().empty(); };
  return spoken(percept.event()) || std::ranges::any_of(percept.description().events(), spoken);
}

// The message of a Closed is also that of a gRPC status, so it is a bare phrase.
std::string AsSentence(const std::string& phrase) {
  const bool ended =
      phrase.empty() || std::string_view(".!?").find(phrase.back()) != std::string::npos;
  return Capitalize(phrase) + (ended ? "" : ".");
}

}  // namespace

size_t ColumnsOf(std::wstring_view text) {
  size_t columns = 0;
  for (const wchar_t c : text) columns += ColumnsOfCodePoint(c);
  return columns;
}

std::string Transcript::Render(const v1::PlayResponse& frame) {
  std::string out;
  for (const v1::Percept& percept : frame.percepts()) {
    const bool again = percept.event().recalled() &&
                       std::ranges::find(shown_events_, EventHash(percept)) != shown_events_.end();
    if (!again) out += RenderPercept(percept);
  }
  // Recorded after rendering, since two events of one frame may be alike.
  for (const v1::Percept& percept : frame.percepts()) {
    if (percept.has_event()) shown_events_.push_back(EventHash(percept));
    if (shown_events_.size() > kRememberedEvents) shown_events_.pop_front();
  }
  for (const v1::Result& result : frame.results()) {
    out += Render(result.message(),
                  result.outcome() == v1::OUTCOME_OK ? Tone::kPlain : Tone::kRefusal);
  }
  out += Render(frame.notice().message(), Tone::kNotice);

  if (frame.has_welcome()) shown_close_.clear();
  const v1::Closed& closed = frame.closed();
  if (frame.has_closed() && closed.reason() != v1::CLOSE_REASON_FINISHED &&
      closed.message() != shown_close_) {
    shown_close_ = closed.message();
    out += Render(AsSentence(shown_close_), Tone::kNotice);
  }
  return out;
}

std::string Transcript::Render(std::string_view text, Tone tone) const {
  if (text.ends_with('\n')) text.remove_suffix(1);
  const std::string_view code = colour_ ? kToneCodes.at(static_cast<size_t>(tone)) : "";
  std::string out;
  for (const std::string_view line : SplitAt('\n', text)) {
    for (const std::string& row : Wrap(line, columns_, tone == Tone::kSpeech ? kSpeechIndent : 0)) {
      out += code.empty() ? row + '\n' : fmt::format("\x1b[{}m{}\x1b[0m\n", code, row);
    }
  }
  return out;
}

std::string Transcript::RenderPercept(const v1::Percept& percept) const {
  const std::string_view text = percept.text();
  const std::string& place = percept.view().place().name();
  if (!place.empty() && Lowercase(text.substr(0, place.size())) == Lowercase(place)) {
    const size_t end = text.find('\n');
    return Render(text.substr(0, end), Tone::kPlaceName) +
           Render(end == std::string_view::npos ? "" : text.substr(end + 1), Tone::kPlain);
  }
  return Render(text, HasWords(percept) ? Tone::kSpeech : Tone::kPlain);
}

}  // namespace umwelt

// From frames to what a player reads.
#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>

#include "umwelt/v1/game.pb.h"

namespace umwelt {

enum class Tone { kPlain, kPlaceName, kSpeech, kRefusal, kNotice };

// How many cells of a terminal some text takes.
size_t ColumnsOf(std::wstring_view text);

// Whatever the server sends, the output has no control characters but our own colours and newlines.
class Transcript {
 public:
  explicit Transcript(bool colour) : colour_(colour) {}

  // Lines are wrapped to this many columns. Zero, as at first, for no wrapping.
  void set_columns(size_t columns) { columns_ = columns; }

  // Both return whole lines, or nothing.
  std::string Render(const v1::PlayResponse& frame);
  std::string Render(std::string_view text, Tone tone) const;

 private:
  std::string RenderPercept(const v1::Percept& percept) const;

  bool colour_;
  size_t columns_ = 0;
  // Hashes of the latest events, which a resume may bring back from sensory memory.
  std::deque<size_t> shown_events_;
  // Each attempt to resume may be closed with the same words.
  std::string shown_close_;
};

}  // namespace umwelt

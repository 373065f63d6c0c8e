// Compares what a crowd has said with what each bot has heard. It knows no protocol, so Umwelt and
// the reference servers get the same check.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "loadtest/bots/recorder.h"

namespace umwelt::load {

inline constexpr size_t kLineLength = 43;

// How one bot should hear another in its room.
enum class Hearing : uint8_t {
  kWhole,
  // Words may be missing, so such lines can be counted but not identified.
  kFaint,
  kNothing,
};

// Bots 0 to `room_size` - 1 share the first room, and so on. Everybody hears their own lines too.
class DeliveryChecker {
 public:
  DeliveryChecker(int bots, int room_size, Recorder& recorder);

  // Call before the first line. By default, every line is heard whole.
  void SetHearing(const std::function<Hearing(int listener, int speaker)>& hearing);

  // The speaker's next line, which carries its number, the speaker's, and a checksum of both.
  std::string Say(int speaker, Instant due);
  // A line that is `recalled` after a resume may have been heard before.
  void Hear(int listener, std::string_view words, Instant now, bool recalled = false);

  bool AllArrived() const { return arrived_ >= expected_; }
  // Counts what has not arrived as lost.
  void CountLosses();

 private:
  // From one speaker to one listener.
  struct Link {
    uint32_t next_line = 0;
    Hearing hearing = Hearing::kWhole;
  };
  struct Participant {
    // When each of its lines was due.
    std::vector<Instant> lines;
    int audience = 0;
    uint64_t heard_whole = 0;
    uint64_t heard_faintly = 0;
  };

  int RoomStart(int bot) const { return bot - (bot % room_size_); }
  int RoomEnd(int bot) const;
  Link& LinkBetween(int listener, int speaker);
  uint64_t ChecksumOf(uint64_t speaker, uint64_t line) const;

  const int room_size_;
  Recorder& recorder_;
  // Tells this run's lines from an earlier one's.
  const uint64_t salt_;
  std::vector<Participant> participants_;
  std::vector<Link> links_;
  uint64_t expected_ = 0;
  uint64_t arrived_ = 0;
};

}  // namespace umwelt::load

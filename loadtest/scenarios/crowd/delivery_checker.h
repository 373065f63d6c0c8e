// What a crowd has said, against what each member has heard. It knows no protocol, so that Umwelt
// and the references are held to one count.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "loadtest/swarm/recorder.h"

namespace umwelt::load {

inline constexpr size_t kLineLength = 43;

// How one bot should hear another in its room.
enum class Hearing : uint8_t {
  kWhole,
  // It may miss words, so such lines can be counted but not told apart.
  kFaint,
  kNot,
};

// Bots 0 to `room_size` - 1 share the first room, and so on. Everybody hears their own lines too.
class Talk {
 public:
  Talk(int bots, int room_size, Recorder& recorder);

  // Before the first line. Until then, all is heard whole.
  void SetHearing(const std::function<Hearing(int listener, int speaker)>& hearing);

  // The speaker's next line, which carries its number, the speaker's, and a check of both.
  std::string Say(int speaker, Instant due);
  // A line that is `recalled` after a resume may have been heard before.
  void Hear(int listener, std::string_view words, Instant now, bool recalled = false);

  bool Settled() const { return arrived_ >= expected_; }
  // Counts what has not arrived as lost.
  void WriteOff();

 private:
  // One listener's of one speaker.
  struct Ear {
    uint32_t next_line = 0;
    Hearing hearing = Hearing::kWhole;
  };
  struct Member {
    // When each of its lines was due.
    std::vector<Instant> lines;
    int audience = 0;
    uint64_t heard_whole = 0;
    uint64_t heard_faintly = 0;
  };

  int RoomStart(int bot) const { return bot - (bot % room_size_); }
  int RoomEnd(int bot) const;
  Ear& EarOf(int listener, int speaker);
  uint64_t CheckOf(uint64_t speaker, uint64_t line) const;

  const int room_size_;
  Recorder& recorder_;
  // Tells this run's lines from an earlier one's.
  const uint64_t salt_;
  std::vector<Member> members_;
  std::vector<Ear> ears_;
  uint64_t expected_ = 0;
  uint64_t arrived_ = 0;
};

}  // namespace umwelt::load

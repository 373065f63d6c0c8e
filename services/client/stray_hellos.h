// Tells a takeover by somebody else from one by a hello that this client has given up on.
#pragma once

#include <chrono>

namespace umwelt {

// A hello that got no welcome may still be on its way, as through a node that was frozen. If it
// arrives, it replaces the stream that the client has opened since.
class StrayHellos {
 public:
  // No node keeps a hello waiting for as long as this while another stream plays.
  static constexpr std::chrono::seconds kLifetime{30};

  // Call at the end of each stream that has sent its hello. `played` is for how long it has had its
  // welcome. Returns whether the client should resume, even though it was `replaced`.
  bool NoteEnd(bool welcomed, std::chrono::nanoseconds played, bool replaced) {
    if (welcomed && played > kLifetime) count_ = 0;
    if (!replaced) {
      count_ += welcomed ? 0 : 1;
      return false;
    }
    if (count_ == 0) return false;
    --count_;
    return true;
  }

 private:
  int count_ = 0;
};

}  // namespace umwelt

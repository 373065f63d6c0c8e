// The percepts that one bot's commands owe it. The protocol puts each before its command's result,
// so one that has not come by then is lost. Only a question is heard later, once it is spoken.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "loadtest/swarm/deeds.h"
#include "loadtest/swarm/outlook.h"
#include "loadtest/swarm/recorder.h"

namespace umwelt::load {

class ExpectedPercepts {
 public:
  ExpectedPercepts(int bot, Recorder& recorder) : bot_(bot), recorder_(recorder) {}

  // For each command, in order. `thing` is what is taken or dropped.
  void Sent(Deed deed, uint64_t thing = 0, std::string words = "");
  // False for an arrival that no `go` explains.
  bool Notice(const Sign& sign);
  // For the oldest command. It is `owed` its percept if it was carried out on an unbroken stream.
  void Answered(bool owed);
  // The bot has left, or has been moved, so whatever is still to come may rightly not.
  void Excuse();

  bool Settled() const { return unheard_ == 0; }
  void WriteOff();

 private:
  struct Claim {
    Deed deed;
    uint64_t thing;
    std::string words;
    bool met = false;
  };

  static bool Meets(const Sign& sign, const Claim& claim);

  const int bot_;
  Recorder& recorder_;
  std::vector<Claim> claims_;
  // Questions that were begun in this Place, and have not been heard.
  int unheard_ = 0;
};

}  // namespace umwelt::load

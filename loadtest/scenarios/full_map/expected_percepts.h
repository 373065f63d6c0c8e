// The percepts that one bot's commands must cause. The protocol sends each before its command's
// result, so a percept that has not come by then is lost. Only a question is heard later.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "loadtest/bots/recorder.h"
#include "loadtest/bots/scene.h"
#include "loadtest/scenarios/full_map/verb_mix.h"

namespace umwelt::load {

class ExpectedPercepts {
 public:
  ExpectedPercepts(int bot, Recorder& recorder) : bot_(bot), recorder_(recorder) {}

  // For each command, in order. `thing` is what is taken or dropped.
  void Sent(BotVerb verb, uint64_t thing = 0, std::string words = "");
  // False for an arrival that no `go` explains.
  bool Perceived(const PerceptSummary& summary);
  // For the oldest command. Its percept is expected if it succeeded on an unbroken stream.
  void Answered(bool expect_percept);
  // The bot has left, or has been moved, so the outstanding percepts need not come.
  void Cancel();

  bool oldest_is_met() const { return expectations_.front().met; }
  bool AllArrived() const { return unheard_ == 0; }
  void CountLosses();

 private:
  struct Expectation {
    BotVerb verb;
    uint64_t thing;
    std::string words;
    bool met = false;
  };

  static bool Meets(const PerceptSummary& summary, const Expectation& expectation);

  const int bot_;
  Recorder& recorder_;
  std::vector<Expectation> expectations_;
  // Questions that were begun in this Place, and have not been heard.
  int unheard_ = 0;
};

}  // namespace umwelt::load

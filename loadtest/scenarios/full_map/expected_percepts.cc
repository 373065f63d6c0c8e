#include "loadtest/scenarios/full_map/expected_percepts.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace umwelt::load {

void ExpectedPercepts::Sent(BotVerb verb, uint64_t thing, std::string words) {
  expectations_.push_back({verb, thing, std::move(words)});
}

bool ExpectedPercepts::Perceived(const PerceptSummary& summary) {
  if (summary.type == PerceptSummary::Type::kOther) return true;
  if (summary.type == PerceptSummary::Type::kOwnAction &&
      summary.event.verb == VerbName(BotVerb::kAsk) && unheard_ > 0) {
    --unheard_;
    recorder_.Expect(1);
    return true;
  }
  const auto expectation = std::ranges::find_if(
      expectations_, [&](const Expectation& each) { return !each.met && Meets(summary, each); });
  if (expectation == expectations_.end()) {
    if (summary.type != PerceptSummary::Type::kArrival) return true;
    Cancel();
    return false;
  }
  expectation->met = true;
  if (expectation->verb == BotVerb::kSay && expectation->words != summary.event.words) {
    recorder_.report().set_garbled(recorder_.report().garbled() + 1);
  }
  if (expectation->verb == BotVerb::kGo) {
    // Leaving a Place cuts speech short.
    unheard_ = 0;
    for (auto earlier = expectations_.begin(); earlier != expectation; ++earlier) {
      earlier->met |= earlier->verb == BotVerb::kAsk;
    }
  }
  return true;
}

void ExpectedPercepts::Answered(bool expect_percept) {
  const Expectation expectation = std::move(expectations_.front());
  expectations_.erase(expectations_.begin());
  if (!expect_percept) return;
  if (expectation.verb == BotVerb::kAsk && !expectation.met) {
    ++unheard_;
    return;
  }
  recorder_.Expect(1);
  if (expectation.met) return;
  recorder_.AddLoss(
      1, fmt::format("bot {} did not perceive its own `{}`", bot_, VerbName(expectation.verb)));
}

void ExpectedPercepts::Cancel() {
  unheard_ = 0;
  for (Expectation& expectation : expectations_) expectation.met = true;
}

void ExpectedPercepts::CountLosses() {
  if (unheard_ == 0) return;
  recorder_.Expect(unheard_);
  recorder_.AddLoss(std::exchange(unheard_, 0),
                    fmt::format("bot {} did not hear itself ask", bot_));
}

bool ExpectedPercepts::Meets(const PerceptSummary& summary, const Expectation& expectation) {
  using enum PerceptSummary::Type;
  switch (expectation.verb) {
    case BotVerb::kLook:
      return summary.type == kView;
    case BotVerb::kGo:
      return summary.type == kArrival;
    case BotVerb::kWalk:
      return summary.type == kSelfChanged;
    case BotVerb::kTake:
    case BotVerb::kDrop:
      // In the dark there is no event, but the thing appears in the bot's scene or vanishes from
      // it.
      return summary.type == kThing && summary.thing == expectation.thing;
    case BotVerb::kSay:
    case BotVerb::kAsk:
      return summary.type == kOwnAction && summary.event.verb == VerbName(expectation.verb);
  }
  return false;
}

}  // namespace umwelt::load

#include "loadtest/swarm/expected_percepts.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace umwelt::load {

void ExpectedPercepts::Sent(Deed deed, uint64_t thing, std::string words) {
  claims_.push_back({deed, thing, std::move(words)});
}

bool ExpectedPercepts::Notice(const Sign& sign) {
  if (sign.sort == Sign::Sort::kNone) return true;
  if (sign.sort == Sign::Sort::kOwnDeed && sign.verb == VerbOf(Deed::kAsk) && unheard_ > 0) {
    --unheard_;
    recorder_.Expect(1);
    return true;
  }
  const auto claim = std::ranges::find_if(
      claims_, [&](const Claim& each) { return !each.met && Meets(sign, each); });
  if (claim == claims_.end()) {
    if (sign.sort != Sign::Sort::kArrival) return true;
    Excuse();
    return false;
  }
  claim->met = true;
  if (claim->deed == Deed::kSay && claim->words != sign.words) {
    recorder_.report().set_garbled(recorder_.report().garbled() + 1);
  }
  if (claim->deed == Deed::kGo) {
    // To leave cuts speech short.
    unheard_ = 0;
    for (auto earlier = claims_.begin(); earlier != claim; ++earlier) {
      earlier->met |= earlier->deed == Deed::kAsk;
    }
  }
  return true;
}

void ExpectedPercepts::Answered(bool owed) {
  const Claim claim = std::move(claims_.front());
  claims_.erase(claims_.begin());
  if (!owed) return;
  if (claim.deed == Deed::kAsk && !claim.met) {
    ++unheard_;
    return;
  }
  recorder_.Expect(1);
  if (claim.met) return;
  recorder_.Lose(1, fmt::format("bot {} did not perceive its own `{}`", bot_, VerbOf(claim.deed)));
}

void ExpectedPercepts::Excuse() {
  unheard_ = 0;
  for (Claim& claim : claims_) claim.met = true;
}

void ExpectedPercepts::WriteOff() {
  if (unheard_ == 0) return;
  recorder_.Expect(unheard_);
  recorder_.Lose(std::exchange(unheard_, 0), fmt::format("bot {} did not hear itself ask", bot_));
}

bool ExpectedPercepts::Meets(const Sign& sign, const Claim& claim) {
  using enum Sign::Sort;
  switch (claim.deed) {
    case Deed::kLook:
      return sign.sort == kView;
    case Deed::kGo:
      return sign.sort == kArrival;
    case Deed::kWalk:
      return sign.sort == kSelfChanged;
    case Deed::kTake:
    case Deed::kDrop:
      // In the dark there is no event, but the thing comes to hand or is lost.
      return sign.sort == kThing && sign.thing == claim.thing;
    case Deed::kSay:
    case Deed::kAsk:
      return sign.sort == kOwnDeed && sign.verb == VerbOf(claim.deed);
  }
  return false;
}

}  // namespace umwelt::load

#include "loadtest/scenarios/crowd/delivery_checker.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "actors/rules/core/random.h"
#include "actors/rules/language/text.h"

namespace umwelt::load {
namespace {

struct LineNumbers {
  uint64_t line = 0;
  uint64_t speaker = 0;
  uint64_t checksum = 0;
};

std::string FormatLine(const LineNumbers& numbers) {
  return fmt::format("Line {:07} of bot {:06} ends with {:06}", numbers.line, numbers.speaker,
                     numbers.checksum);
}

// Takes the words, and then a number of so many digits, off the front of the text.
bool TakeNumber(std::string_view& text, std::string_view words, size_t digits, uint64_t& number) {
  if (!text.starts_with(words)) return false;
  for (const char digit : text.substr(words.size(), digits)) {
    if (digit < '0' || digit > '9') return false;
    number = (number * 10) + (digit - '0');
  }
  text.remove_prefix(words.size() + digits);
  return true;
}

std::optional<LineNumbers> ParseLine(std::string_view text) {
  LineNumbers numbers;
  const bool valid = text.size() == kLineLength && TakeNumber(text, "Line ", 7, numbers.line) &&
                     TakeNumber(text, " of bot ", 6, numbers.speaker) &&
                     TakeNumber(text, " ends with ", 6, numbers.checksum);
  return valid ? std::optional(numbers) : std::nullopt;
}

// Whether `text` could be a bot's line with words missing, and not a creature's speech.
bool IsPartialLine(std::string_view text) {
  static const std::vector<std::string> kUsual = SplitWords(FormatLine({}));
  return text.size() == kLineLength ||
         std::ranges::all_of(SplitWords(text), [&](const std::string& word) {
           return word.find_first_not_of(".0123456789") == std::string::npos ||
                  std::ranges::count(kUsual, word) > 0;
         });
}

}  // namespace

DeliveryChecker::DeliveryChecker(int bots, int room_size, Recorder& recorder)
    : room_size_(room_size),
      recorder_(recorder),
      salt_(SteadyClock::now().time_since_epoch().count()),
      participants_(bots),
      links_(participants_.size() * room_size) {
  SetHearing([](int, int) { return Hearing::kWhole; });
}

void DeliveryChecker::SetHearing(const std::function<Hearing(int listener, int speaker)>& hearing) {
  for (int speaker = 0; speaker < std::ssize(participants_); ++speaker) {
    participants_[speaker].audience = 0;
    for (int listener = RoomStart(speaker); listener < RoomEnd(speaker); ++listener) {
      Link& link = LinkBetween(listener, speaker) = {.hearing = hearing(listener, speaker)};
      if (link.hearing != Hearing::kNothing) ++participants_[speaker].audience;
    }
  }
}

std::string DeliveryChecker::Say(int speaker, Instant due) {
  Participant& participant = participants_[speaker];
  const uint64_t line = participant.lines.size();
  participant.lines.push_back(due);
  expected_ += participant.audience;
  recorder_.Expect(participant.audience);
  return FormatLine({line, static_cast<uint64_t>(speaker), ChecksumOf(speaker, line)});
}

void DeliveryChecker::Hear(int listener, std::string_view words, Instant now, bool recalled) {
  Participant& participant = participants_[listener];
  const std::optional<LineNumbers> numbers = ParseLine(words);
  if (!numbers || numbers->checksum != ChecksumOf(numbers->speaker, numbers->line) ||
      numbers->speaker >= participants_.size() ||
      numbers->line >= participants_[numbers->speaker].lines.size()) {
    if (recalled || !IsPartialLine(words)) return;
    ++participant.heard_faintly;
    ++arrived_;
    recorder_.Delivered(Instant::min(), now);
    return;
  }

  const auto speaker = static_cast<int>(numbers->speaker);
  Link& link = LinkBetween(listener, speaker);
  if (RoomStart(speaker) != RoomStart(listener) || link.hearing == Hearing::kNothing) {
    recorder_.AddError(fmt::format("bot {} heard bot {}, and should not have", listener, speaker));
  } else if (numbers->line >= link.next_line) {
    link.next_line = numbers->line + 1;
    ++(link.hearing == Hearing::kWhole ? participant.heard_whole : participant.heard_faintly);
    ++arrived_;
    recorder_.Delivered(participants_[speaker].lines[numbers->line], now);
  } else if (!recalled) {
    recorder_.report().set_doubled(recorder_.report().doubled() + 1);
    recorder_.AddError(fmt::format("bot {} heard line {} of bot {} twice, or out of turn", listener,
                                   numbers->line, speaker));
  }
}

void DeliveryChecker::CountLosses() {
  for (int listener = 0; listener < std::ssize(participants_); ++listener) {
    uint64_t whole = 0;
    uint64_t faint = 0;
    for (int speaker = RoomStart(listener); speaker < RoomEnd(listener); ++speaker) {
      const Hearing hearing = LinkBetween(listener, speaker).hearing;
      if (hearing == Hearing::kWhole) whole += participants_[speaker].lines.size();
      if (hearing == Hearing::kFaint) faint += participants_[speaker].lines.size();
    }
    const Participant& participant = participants_[listener];
    const uint64_t expected_faint = std::min(faint, participant.heard_faintly);
    recorder_.report().set_garbled(recorder_.report().garbled() +
                                   static_cast<double>(participant.heard_faintly - expected_faint));
    if (const uint64_t missed = whole + faint - participant.heard_whole - expected_faint;
        missed > 0) {
      recorder_.AddLoss(
          missed, fmt::format("bot {} missed {} of {} lines", listener, missed, whole + faint));
    }
  }
}

int DeliveryChecker::RoomEnd(int bot) const {
  return std::min(RoomStart(bot) + room_size_, static_cast<int>(participants_.size()));
}

DeliveryChecker::Link& DeliveryChecker::LinkBetween(int listener, int speaker) {
  return links_[(static_cast<size_t>(listener) * room_size_) + (speaker % room_size_)];
}

uint64_t DeliveryChecker::ChecksumOf(uint64_t speaker, uint64_t line) const {
  return Mix(salt_ + speaker, line) % 1'000'000;
}

}  // namespace umwelt::load

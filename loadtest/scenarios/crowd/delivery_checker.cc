#include "loadtest/swarm/talk.h"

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
  uint64_t check = 0;
};

std::string Spell(const LineNumbers& numbers) {
  return fmt::format("Line {:07} of bot {:06} ends with {:06}", numbers.line, numbers.speaker,
                     numbers.check);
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

std::optional<LineNumbers> ReadLine(std::string_view text) {
  LineNumbers numbers;
  const bool sound = text.size() == kLineLength && TakeNumber(text, "Line ", 7, numbers.line) &&
                     TakeNumber(text, " of bot ", 6, numbers.speaker) &&
                     TakeNumber(text, " ends with ", 6, numbers.check);
  return sound ? std::optional(numbers) : std::nullopt;
}

// Whether it could be what is left of a line. Creatures talk too.
bool IsRemnant(std::string_view text) {
  static const std::vector<std::string> kUsual = SplitWords(Spell({}));
  return text.size() == kLineLength ||
         std::ranges::all_of(SplitWords(text), [&](const std::string& word) {
           return word.find_first_not_of(".0123456789") == std::string::npos ||
                  std::ranges::count(kUsual, word) > 0;
         });
}

}  // namespace

Talk::Talk(int bots, int room_size, Recorder& recorder)
    : room_size_(room_size),
      recorder_(recorder),
      salt_(SteadyClock::now().time_since_epoch().count()),
      members_(bots),
      ears_(members_.size() * room_size) {
  SetHearing([](int, int) { return Hearing::kWhole; });
}

void Talk::SetHearing(const std::function<Hearing(int listener, int speaker)>& hearing) {
  for (int speaker = 0; speaker < std::ssize(members_); ++speaker) {
    members_[speaker].audience = 0;
    for (int listener = RoomStart(speaker); listener < RoomEnd(speaker); ++listener) {
      Ear& ear = EarOf(listener, speaker) = {.hearing = hearing(listener, speaker)};
      if (ear.hearing != Hearing::kNot) ++members_[speaker].audience;
    }
  }
}

std::string Talk::Say(int speaker, Instant due) {
  Member& member = members_[speaker];
  const uint64_t line = member.lines.size();
  member.lines.push_back(due);
  expected_ += member.audience;
  recorder_.Expect(member.audience);
  return Spell({line, static_cast<uint64_t>(speaker), CheckOf(speaker, line)});
}

void Talk::Hear(int listener, std::string_view words, Instant now, bool recalled) {
  Member& member = members_[listener];
  const std::optional<LineNumbers> numbers = ReadLine(words);
  if (!numbers || numbers->check != CheckOf(numbers->speaker, numbers->line) ||
      numbers->speaker >= members_.size() ||
      numbers->line >= members_[numbers->speaker].lines.size()) {
    if (recalled || !IsRemnant(words)) return;
    ++member.heard_faintly;
    ++arrived_;
    recorder_.Delivered(Instant::min(), now);
    return;
  }

  const auto speaker = static_cast<int>(numbers->speaker);
  Ear& ear = EarOf(listener, speaker);
  if (RoomStart(speaker) != RoomStart(listener) || ear.hearing == Hearing::kNot) {
    recorder_.Err(fmt::format("bot {} heard bot {}, and should not have", listener, speaker));
  } else if (numbers->line >= ear.next_line) {
    ear.next_line = numbers->line + 1;
    ++(ear.hearing == Hearing::kWhole ? member.heard_whole : member.heard_faintly);
    ++arrived_;
    recorder_.Delivered(members_[speaker].lines[numbers->line], now);
  } else if (!recalled) {
    recorder_.report().set_doubled(recorder_.report().doubled() + 1);
    recorder_.Err(fmt::format("bot {} heard line {} of bot {} twice, or out of turn", listener,
                              numbers->line, speaker));
  }
}

void Talk::WriteOff() {
  for (int listener = 0; listener < std::ssize(members_); ++listener) {
    uint64_t whole = 0;
    uint64_t faint = 0;
    for (int speaker = RoomStart(listener); speaker < RoomEnd(listener); ++speaker) {
      const Hearing hearing = EarOf(listener, speaker).hearing;
      if (hearing == Hearing::kWhole) whole += members_[speaker].lines.size();
      if (hearing == Hearing::kFaint) faint += members_[speaker].lines.size();
    }
    const Member& member = members_[listener];
    const uint64_t rightly_faint = std::min(faint, member.heard_faintly);
    recorder_.report().set_garbled(recorder_.report().garbled() +
                                   static_cast<double>(member.heard_faintly - rightly_faint));
    if (const uint64_t missed = whole + faint - member.heard_whole - rightly_faint; missed > 0) {
      recorder_.Lose(missed,
                     fmt::format("bot {} missed {} of {} lines", listener, missed, whole + faint));
    }
  }
}

int Talk::RoomEnd(int bot) const {
  return std::min(RoomStart(bot) + room_size_, static_cast<int>(members_.size()));
}

Talk::Ear& Talk::EarOf(int listener, int speaker) {
  return ears_[(static_cast<size_t>(listener) * room_size_) + (speaker % room_size_)];
}

uint64_t Talk::CheckOf(uint64_t speaker, uint64_t line) const {
  return Mix(salt_ + speaker, line) % 1'000'000;
}

}  // namespace umwelt::load

#include "actors/rules/dialog/typed_dialog.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/find.h"
#include "actors/rules/dialog/heard_topics.h"
#include "actors/rules/dialog/topics.h"
#include "actors/rules/dialog/typed_deeds.h"
#include "actors/rules/language/english.h"
#include "actors/rules/language/name_words.h"
#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

constexpr double kPlainIntensity = 0.4;
constexpr double kExclaimedIntensity = 0.8;
constexpr size_t kMaxValueWords = 8;
constexpr size_t kMaxOwnWords = 16;

using WordList = std::vector<std::string>;
using TopicList = std::vector<const v1::Topic*>;
using TypedOrRefused = std::variant<TypedDialog, std::string>;

bool IsAmong(const std::string& word, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, Lowercase(word)) > 0;
}

// Without case, hyphens or an article, so that "the old-mill" is "Old Mill".
std::string Normalized(std::string_view name) {
  std::string plain = Lowercase(name);
  std::ranges::replace_if(plain, [](char c) { return c == '-' || c == '_'; }, ' ');
  for (const std::string_view article : {"the ", "a ", "an ", "some ", "your "}) {
    if (plain.starts_with(article)) return plain.substr(article.size());
  }
  return plain;
}

// Takes the adverbs off both ends.
Feeling TakeTone(WordList& words) {
  Feeling tone;
  while (!words.empty()) {
    const auto word = FeelingOfTone(Lowercase(words.front())) ? words.begin() : words.end() - 1;
    const std::optional<Feeling> feeling = FeelingOfTone(Lowercase(*word));
    if (!feeling) break;
    tone = Sum(tone, *feeling);
    words.erase(word);
  }
  return tone;
}

// Removes the first word that names a topic. Words before it go too, unless it is the last word.
const v1::Topic* TakeTopic(const TopicList& topics, WordList& words) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string name = Fold(*word);
    for (const v1::Topic* topic : topics) {
      if (Fold(topic->key()) != name && std::ranges::count(topic->keywords(), name, Fold) == 0)
        continue;
      words.erase(word + 1 == words.end() ? word : words.begin(), word + 1);
      return topic;
    }
  }
  return nullptr;
}

// Among Places of one name, prefers one in the speaker's region.
const v1::Place* PlaceCalled(const World& world, const v1::Place& here, const std::string& name) {
  const std::string folded = Fold(name);
  const v1::Place* found = nullptr;
  for (const v1::Place& place : world.content().places()) {
    if (Fold(Normalized(place.key())) != folded && Fold(Normalized(place.name())) != folded)
      continue;
    if (found == nullptr || place.region() == here.region()) found = &place;
  }
  return found;
}

std::optional<double> NumberAmong(const WordList& words) {
  for (const std::string& word : words) {
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error == std::errc() && end == word.data() + word.size() && std::abs(number) < 1e15)
      return number;
    if (const auto cardinal = ParseCardinal(Lowercase(word))) return static_cast<double>(*cardinal);
  }
  return std::nullopt;
}

// The first of `values` that is among the words. Null if none is.
const std::string* ValueAmong(const auto& values, const std::string& words) {
  const std::string spaced = fmt::format(" {} ", Fold(words));
  return FindIf(values, [&](const std::string& value) {
    return spaced.find(fmt::format(" {} ", Fold(Normalized(value)))) != std::string::npos;
  });
}

std::string ListTopics(const TopicList& topics, v1::Purpose purpose) {
  std::vector<std::string_view> keys;
  keys.reserve(topics.size());
  for (const v1::Topic* topic : topics) keys.emplace_back(topic->key());
  if (keys.empty()) return "You have yet to hear of anything to talk about.";
  return fmt::format("You {}: {}.",
                     purpose == v1::PURPOSE_COMMAND ? "can order somebody to"
                     : purpose == v1::PURPOSE_QUERY ? "know to ask about"
                                                    : "know to tell of",
                     fmt::join(keys, ", "));
}

class TypedDialogParser {
 public:
  TypedDialogParser(const World& world, const v1::Place& here, const v1::HeardTopics* heard,
                    v1::Purpose purpose)
      : world_(world), here_(here), heard_(heard), purpose_(purpose) {
    if (purpose == v1::PURPOSE_COMMAND) {
      for (const v1::Topic& behaviour : Behaviours()) known_.push_back(&behaviour);
      return;
    }
    for (const v1::Topic& topic : world.topics()) {
      if (topic.type() != v1::Information::TYPE_DEED)
        (Knows(topic) ? known_ : secret_).push_back(&topic);
    }
  }

  TypedOrRefused Read(WordList words) const {
    if (const v1::Topic* topic = TakeTopic(known_, words))
      return ParseValue(*topic, std::move(words));
    if (!words.empty() && IsAmong(words.front(), {"about", "that"})) words.erase(words.begin());
    if (purpose_ == v1::PURPOSE_COMMAND || words.empty() || words.size() > kMaxOwnWords)
      return ListTopics(known_, purpose_);
    if (std::optional<TypedDialog> tale = ParseTale(words)) return *std::move(tale);
    TypedDialog message = ParseUnknownTopic(words);
    if (purpose_ == v1::PURPOSE_QUERY && !message.dialog.has_information()) {
      if (auto question = NewsAbout(world_, words))
        *message.dialog.mutable_information() = *std::move(question);
    }
    return message;
  }

 private:
  bool Knows(const v1::Topic& topic, std::string_view value = "") const {
    return heard_ == nullptr || IsKnown(*heard_, topic, value);
  }

  // A tale is spoken in the player's own words, so only a creature's reply can confirm a guess.
  std::optional<TypedDialog> ParseTale(const WordList& words) const {
    const auto find_place = [&](const std::string& name) {
      return Normalized(name) == "here" ? &here_ : PlaceCalled(world_, here_, Normalized(name));
    };
    std::optional<v1::Information> tale = ParseTypedDeed(world_, purpose_, words, find_place);
    if (!tale) return std::nullopt;
    TypedDialog message = tale->has_deed() ? ParseUnknownTopic(words) : TypedDialog();
    message.hint.clear();
    *message.dialog.mutable_information() = *std::move(tale);
    return message;
  }

  // Creatures understand a right guess. Nothing that a player gets shows whether it is one.
  TypedDialog ParseUnknownTopic(WordList words) const {
    const bool bare = purpose_ == v1::PURPOSE_QUERY &&
                      !IsAmong(words.front(), {"who", "what", "where", "when", "why", "how",
                                               "which", "is", "are", "do", "does", "did"});
    TypedDialog message{
        .own_words = fmt::format("{}{}", bare ? "what about " : "", fmt::join(words, " ")),
        .hint = ListTopics(known_, purpose_)};
    message.dialog.set_own_words(true);
    const v1::Topic* topic = TakeTopic(secret_, words);
    if (topic == nullptr) return message;
    const TypedOrRefused meant = ParseValue(*topic, std::move(words));
    if (const auto* understood = std::get_if<TypedDialog>(&meant))
      *message.dialog.mutable_information() = understood->dialog.information();
    return message;
  }

  TypedOrRefused ParseValue(const v1::Topic& topic, WordList words) const {
    TypedDialog message;
    v1::Information& information = *message.dialog.mutable_information() = InformationOn(topic);
    if (purpose_ == v1::PURPOSE_QUERY || topic.type() == v1::Information::TYPE_UNSPECIFIED)
      return message;
    if (topic.type() == v1::Information::TYPE_NUMBER) {
      const std::optional<double> number = NumberAmong(words);
      if (!number) return fmt::format(R"(Give a number, as in "{} is 3".)", topic.key());
      information.set_number(*number);
      return message;
    }
    const auto is_filler = [](const std::string& word) {
      return IsAmong(word, {"that", "there", "is", "are", "was", "in", "at", "to", "me", "about"});
    };
    words.erase(words.begin(), std::ranges::find_if_not(words, is_filler));
    const std::string said = fmt::to_string(fmt::join(words, " "));
    const std::string name = Normalized(said);
    const bool wants_place = topic.type() == v1::Information::TYPE_PLACE;
    const bool listed = !wants_place && !topic.values().empty();

    if (listed) {
      std::vector<std::string> known(topic.values().begin(), topic.values().end());
      std::erase_if(known, [&](const std::string& value) { return !Knows(topic, value); });
      if (const std::string* value = ValueAmong(known, name)) {
        information.set_text(*value);
        return message;
      }
      // If this were refused only after the character had heard every value, the refusal would
      // reveal that there are no more.
      if (heard_ == nullptr || topic.common_values_size() == topic.values_size())
        return fmt::format("Choose from: {}.", fmt::join(known, ", "));
      if (!known.empty()) message.hint = fmt::format("You know of: {}.", fmt::join(known, ", "));
    }
    if (words.empty() || words.size() > kMaxValueWords)
      return fmt::format("Say {}, in a few words.", wants_place ? "where" : "what");

    information.set_said(said);
    if (listed) {
      if (const std::string* value = ValueAmong(topic.values(), name)) information.set_text(*value);
    } else if (!wants_place) {
      information.set_text(name);
    } else if (name == "here") {
      information.set_text(here_.key());
      information.set_said("this place");
    } else if (const v1::Place* place = PlaceCalled(world_, here_, name)) {
      information.set_text(place->key());
    }
    return message;
  }

  const World& world_;
  const v1::Place& here_;
  const v1::HeardTopics* const heard_;
  const v1::Purpose purpose_;
  TopicList known_, secret_;
};

}  // namespace

std::variant<TypedDialog, std::string> ParseTypedDialog(const World& world, const v1::Place& here,
                                                        const v1::HeardTopics* heard,
                                                        v1::Purpose purpose,
                                                        std::string_view text) {
  WordList words = SplitWords(text);
  for (std::string& word : words) {
    word.erase(word.find_last_not_of("!?.,\"") + 1);
    word.erase(0, word.find_first_not_of('"'));
  }
  std::erase(words, "");
  const Feeling tone = TakeTone(words);

  TypedOrRefused reading = TypedDialogParser(world, here, heard, purpose).Read(std::move(words));
  if (auto* message = std::get_if<TypedDialog>(&reading)) {
    const bool exclaimed = text.find('!') != std::string::npos;
    message->dialog.set_purpose(purpose);
    message->dialog.set_intensity(exclaimed ? kExclaimedIntensity : kPlainIntensity);
    *message->dialog.mutable_emotion() = ToProto(tone);
  }
  return reading;
}

}  // namespace umwelt

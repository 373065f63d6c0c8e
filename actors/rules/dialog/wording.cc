#include "actors/rules/dialog/wording.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/dialog/information.h"
#include "actors/rules/language/english.h"
#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

constexpr double kPlainIntensity = 0.4;
constexpr double kExclaimedIntensity = 0.8;
constexpr size_t kMaxValueWords = 8;

using Wording = std::vector<std::string>;

bool IsAmong(const std::string& word, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, Lowercase(word)) > 0;
}

// Without case, hyphens or an article, so that "the old-mill" is "Old Mill".
std::string Plain(std::string_view name) {
  std::string plain = Lowercase(name);
  std::ranges::replace_if(plain, [](char c) { return c == '-' || c == '_'; }, ' ');
  for (const std::string_view article : {"the ", "a ", "an ", "some ", "your "}) {
    if (plain.starts_with(article)) return plain.substr(article.size());
  }
  return plain;
}

// Takes the adverbs off both ends.
Feeling TakeTone(Wording& words) {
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

// Takes out the first word that names one, with all before it unless nothing comes after.
const v1::Topic* TakeTopic(const auto& topics, Wording& words) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string name = Lowercase(*word);
    for (const v1::Topic& topic : topics) {
      if (Lowercase(topic.key()) != name && std::ranges::count(topic.keywords(), name) == 0)
        continue;
      words.erase(word + 1 == words.end() ? word : words.begin(), word + 1);
      return &topic;
    }
  }
  return nullptr;
}

// Of several of one name, one in the speaker's region.
const v1::Place* PlaceCalled(const World& world, const v1::Place& here, const std::string& name) {
  const v1::Place* found = nullptr;
  for (const v1::Place& place : world.content().places()) {
    if (Plain(place.key()) != name && Plain(place.name()) != name) continue;
    if (found == nullptr || place.region() == here.region()) found = &place;
  }
  return found;
}

std::optional<double> NumberAmong(const Wording& words) {
  for (const std::string& word : words) {
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error == std::errc() && end == word.data() + word.size() && std::abs(number) < 1e15)
      return number;
    if (const auto cardinal = ParseCardinal(Lowercase(word))) return static_cast<double>(*cardinal);
  }
  return std::nullopt;
}

std::variant<v1::Information, std::string> ReadValue(const World& world, const v1::Place& here,
                                                     const v1::Topic& topic, Wording words) {
  if (topic.type() == v1::Information::TYPE_NUMBER) {
    if (const auto number = NumberAmong(words)) return InformationOn(topic, *number);
    return fmt::format(R"(Give a number, as in "{} is 3".)", topic.key());
  }
  const auto is_filler = [](const std::string& word) {
    return IsAmong(word, {"that", "there", "is", "are", "was", "in", "at", "to", "me", "about"});
  };
  words.erase(words.begin(), std::ranges::find_if_not(words, is_filler));
  const std::string said = fmt::to_string(fmt::join(words, " "));
  const std::string name = Plain(said);

  if (topic.type() == v1::Information::TYPE_WORD && !topic.values().empty()) {
    for (const std::string& value : topic.values()) {
      if (fmt::format(" {} ", name).find(fmt::format(" {} ", Plain(value))) != std::string::npos)
        return InformationOn(topic, value);
    }
    return fmt::format("Choose from: {}.", fmt::join(topic.values(), ", "));
  }
  const bool wants_place = topic.type() == v1::Information::TYPE_PLACE;
  if (words.empty() || words.size() > kMaxValueWords)
    return fmt::format("Say {}, in a few words.", wants_place ? "where" : "what");
  v1::Information information = InformationOn(topic);
  information.set_said(said);
  if (!wants_place) {
    information.set_text(name);
  } else if (name == "here") {
    information.set_text(here.key());
    information.set_said("this place");
  } else if (const v1::Place* place = PlaceCalled(world, here, name)) {
    information.set_text(place->key());
  }
  return information;
}

std::string OfferTopics(const auto& topics, v1::Purpose purpose) {
  std::vector<std::string_view> keys;
  for (const v1::Topic& topic : topics) keys.emplace_back(topic.key());
  return fmt::format("You can {}: {}.",
                     purpose == v1::PURPOSE_COMMAND ? "order somebody to"
                     : purpose == v1::PURPOSE_QUERY ? "ask about"
                                                    : "tell of",
                     fmt::join(keys, ", "));
}

}  // namespace

std::variant<v1::Dialog, std::string> ReadWording(const World& world, const v1::Place& here,
                                                  v1::Purpose purpose, std::string_view text) {
  v1::Dialog dialog;
  dialog.set_purpose(purpose);
  dialog.set_intensity(text.find('!') != std::string::npos ? kExclaimedIntensity : kPlainIntensity);
  Wording words = SplitWords(text);
  for (std::string& word : words) {
    word.erase(word.find_last_not_of("!?.,\"") + 1);
    word.erase(0, word.find_first_not_of('"'));
  }
  std::erase(words, "");
  *dialog.mutable_emotion() = ToProto(TakeTone(words));

  const auto& topics = world.content().topics();
  const bool command = purpose == v1::PURPOSE_COMMAND;
  const v1::Topic* topic = command ? TakeTopic(Behaviours(), words) : TakeTopic(topics, words);
  if (topic == nullptr)
    return command ? OfferTopics(Behaviours(), purpose) : OfferTopics(topics, purpose);
  *dialog.mutable_information() = InformationOn(*topic);
  if (purpose == v1::PURPOSE_QUERY || topic->type() == v1::Information::TYPE_UNSPECIFIED)
    return dialog;

  auto value = ReadValue(world, here, *topic, std::move(words));
  if (auto* fault = std::get_if<std::string>(&value)) return std::move(*fault);
  *dialog.mutable_information() = std::get<v1::Information>(std::move(value));
  return dialog;
}

}  // namespace umwelt

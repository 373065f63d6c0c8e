#include "services/content/mind/topics.h"

#include <algorithm>

#include <fmt/format.h>

#include "actors/rules/dialog/information.h"
#include "actors/rules/language/text.h"

namespace umwelt::content {
namespace {

constexpr Range kToldNumber{Dimension::kNumber, -1e15, 1e15};
constexpr Range kShift{Dimension::kNumber, 0.001, 100};
constexpr Range kBeliefSpan{Dimension::kDuration, 1, 3650.0 * 86400};
constexpr int kFarthestMistake = 5;
constexpr double kUsualShift = 0.5;
constexpr int64_t kUsualBeliefMs = 3'600'000;

std::string ReadSentence(const Value& value) {
  std::string sentence = value.Name();
  if (!sentence.empty() && sentence.find("{}") == std::string::npos) {
    value.Report(fmt::format("the sentence {} has no place for the value", Quote(sentence)),
                 "Put {} where it goes, and the whole in quotes: \"There is food in {}\".");
  }
  return sentence;
}

v1::Information::Type ReadType(const Value& value) {
  const std::string type = value.OneOf({"place", "number", "word"});
  if (type.empty()) return v1::Information::TYPE_UNSPECIFIED;
  return type == "place"    ? v1::Information::TYPE_PLACE
         : type == "number" ? v1::Information::TYPE_NUMBER
                            : v1::Information::TYPE_WORD;
}

// Each type has its own rule for a believable wrong value.
void ReadMistakes(Fields& fields, const Value& definition, const Definitions& all,
                  v1::Topic& topic) {
  const bool any = topic.type() == v1::Information::TYPE_UNSPECIFIED;
  const bool place = topic.type() == v1::Information::TYPE_PLACE;
  if (any || topic.type() == v1::Information::TYPE_NUMBER) {
    const auto shift = fields["shift"];
    topic.set_shift(shift ? shift->Number(kShift) : kUsualShift);
    if (!any) return;
  }
  if (any || place) {
    const auto within = fields["within"];
    topic.set_within(within ? within->Count(1, kFarthestMistake) : 1);
  }
  const auto values = fields["values"];
  for (const Value& item : values ? values->Items() : std::vector<Value>())
    topic.add_values(place ? all.places.Resolve(item) : item.Name());
  if (topic.type() == v1::Information::TYPE_WORD && topic.values().empty()) {
    definition.Report(fmt::format("the information {} has no words", Quote(topic.key())),
                      "List what it can be: `values: [the miller, the baker]`.");
  }
}

}  // namespace

v1::Topic ReadTopic(const Value& definition, const Definitions& all) {
  v1::Topic topic;
  const std::string& key = definition.key();
  topic.set_key(key);
  if (key == kConsent || key == kRefusal || key.find(' ') != std::string::npos) {
    definition.Report(fmt::format("{} cannot name information", Quote(key)),
                      "Use one word, other than yes and no.");
  }
  Fields fields(definition);
  if (const auto v = fields.Require("type")) topic.set_type(ReadType(*v));
  const bool place = topic.type() == v1::Information::TYPE_PLACE;
  const std::string words = WordsOfKey(key);
  topic.set_query((place ? "Where is there " : "What is the ") + words);
  topic.set_statement(place ? "There is " + words + " in {}" : "The " + words + " is {}");
  if (const auto v = fields["query"]) topic.set_query(v->Name());
  if (const auto v = fields["statement"]) topic.set_statement(ReadSentence(*v));
  if (const auto v = fields["friendly"]) topic.set_friendly(ReadSentence(*v));
  if (const auto v = fields["hostile"]) topic.set_hostile(ReadSentence(*v));
  if (const auto v = fields["warning"]) topic.set_warning(v->Switch());
  const auto lasts = fields["lasts"];
  topic.set_lasts_ms(lasts ? lasts->Milliseconds(kBeliefSpan) : kUsualBeliefMs);
  if (const auto v = fields["keywords"]) {
    for (const std::string& word : v->Words()) topic.add_keywords(Lowercase(word));
  }
  // A player may type "old well" for old-well.
  if (words != key && !words.empty()) topic.add_keywords(Lowercase(SplitWords(words).back()));
  ReadMistakes(fields, definition, all, topic);
  return topic;
}

v1::Information ReadInformation(const Value& entry, const Definitions& all) {
  if (!all.topics.Check(entry.key(), entry)) return {};
  const v1::Topic topic = ReadTopic(all.topics.all().at(entry.key()), all);
  if (topic.type() == v1::Information::TYPE_NUMBER)
    return InformationOn(topic, entry.Number(kToldNumber));
  if (topic.type() == v1::Information::TYPE_PLACE)
    return InformationOn(topic, all.places.Resolve(entry));
  const std::string word = entry.Name();
  if (!topic.values().empty() && std::ranges::count(topic.values(), word) == 0) {
    const std::vector<std::string_view> values(topic.values().begin(), topic.values().end());
    entry.Report(fmt::format("{} is not among the values of {}", Quote(word), Quote(topic.key())),
                 OfferChoices(word, values));
  }
  return InformationOn(topic, word);
}

}  // namespace umwelt::content

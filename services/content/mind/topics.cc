#include "services/content/mind/topics.h"

#include <set>

#include <fmt/format.h>

#include "actors/rules/dialog/deeds.h"
#include "actors/rules/dialog/heard_topics.h"
#include "actors/rules/dialog/topics.h"
#include "actors/rules/language/text.h"
#include "services/content/definitions/built_in.h"
#include "services/content/definitions/scripts.h"
#include "services/content/files/choices.h"
#include "services/content/mind/mentality.h"

namespace umwelt::content {
namespace {

constexpr NumberRange kToldNumber{Dimension::kNumber, -1e15, 1e15};
constexpr NumberRange kShift{Dimension::kNumber, 0.001, 100};
constexpr NumberRange kBeliefSpan{Dimension::kDuration, 1, 3650.0 * 86400};
constexpr int kMaxMistakeExits = 5;
constexpr double kDefaultShift = 0.5;
constexpr int64_t kDefaultBeliefMs = 3'600'000;

std::string ReadSentence(const YamlValue& value) {
  std::string sentence = value.Name();
  if (!sentence.empty() && sentence.find("{}") == std::string::npos) {
    value.Report(fmt::format("the sentence {} has no place for the value", Quote(sentence)),
                 "Put {} where it goes, and the whole in quotes: \"There is food in {}\".");
  }
  return sentence;
}

v1::Information::Type ReadType(const YamlValue& value) {
  const std::string type = value.OneOf({"place", "number", "word", "deed", "news"});
  if (type.empty()) return v1::Information::TYPE_UNSPECIFIED;
  if (type == "deed" || type == "news") return v1::Information::TYPE_DEED;
  return type == "place"    ? v1::Information::TYPE_PLACE
         : type == "number" ? v1::Information::TYPE_NUMBER
                            : v1::Information::TYPE_WORD;
}

// Each type has its own rule for a believable wrong value.
void ReadMistakes(FieldReader& fields, const YamlValue& definition, const Definitions& all,
                  v1::Topic& topic) {
  const bool any = topic.type() == v1::Information::TYPE_UNSPECIFIED;
  const bool place = topic.type() == v1::Information::TYPE_PLACE;
  if (any || topic.type() == v1::Information::TYPE_NUMBER) {
    const auto shift = fields.Get("shift", "How far off a wrong number is.");
    topic.set_shift(shift ? shift->Number(kShift) : kDefaultShift);
    if (!any) return;
  }
  if (any || place) {
    const auto within = fields.Get("within", "How many exits off a wrong Place is.");
    topic.set_within(within ? within->Count(1, kMaxMistakeExits) : 1);
  }
  for (const YamlValue& item : ItemsOf(fields.Get("values", "What it can be.")))
    topic.add_values(place ? all.places.Resolve(item) : item.Name());
  if (topic.type() == v1::Information::TYPE_WORD && topic.values().empty()) {
    definition.Report(fmt::format("the information {} has no words", Quote(topic.key())),
                      "List what it can be: `values: [the miller, the baker]`.");
  }
}

void AddDeedVerb(const std::string& name, const YamlValue& user, const Definitions& all,
                 v1::Topic& topic) {
  const auto makes_event = [](const Verb& verb) { return !verb.narration.empty(); };
  const Verb* verb = all.scripts.FindVerb(name);
  if (verb != nullptr ? !makes_event(*verb) : !name.empty() && !all.scripts.has_errors()) {
    user.Report(verb != nullptr ? Quote(name) + " makes no event" : "unknown verb " + Quote(name),
                "List under `verbs` those that others can see done.");
  }
  topic.add_verbs(name);
  if (name != kDeathVerb && name != "gesture") topic.add_keywords(name);
}

// The keys that only a deed has.
void ReadDeed(FieldReader& fields, const YamlValue& definition, const Definitions& all,
              v1::Topic& topic) {
  const bool deed = topic.type() == v1::Information::TYPE_DEED;
  if (const auto v = fields.Get("did", "How a deed is told: \"stabbed\", \"gave {object} to\".")) {
    topic.set_did(v->Name());
    if (!topic.did().empty()) topic.add_keywords(Lowercase(SplitWords(topic.did()).front()));
  } else if (deed) {
    fields.ReportMissing("did");
  }
  const auto verbs = fields.Get("verbs", "The verbs that do a deed. By default its key.");
  for (const YamlValue& item : ItemsOf(verbs)) AddDeedVerb(item.Name(), item, all, topic);
  if (!verbs && deed) AddDeedVerb(topic.key(), definition, all, topic);
  if (const auto v = fields.Get("words", "The words of the gesture that is a deed."))
    topic.set_words(v->Name());
  for (const YamlValue& item : ItemsOf(fields.Get("to", "The kinds that a deed can be done to.")))
    topic.add_victims(all.kinds.Resolve(item));
  if (const auto v = fields.Get("becomes", "The deed that it may be exaggerated to.")) {
    topic.set_becomes(all.topics.Resolve(*v));
    const auto worse = all.topics.all().find(topic.becomes());
    const auto type = worse != all.topics.all().end() ? worse->second.Find("type") : std::nullopt;
    if (type ? Lowercase(type->node().text) != "deed" : topic.becomes() == "news")
      v->Report(Quote(topic.becomes()) + " is not a deed", "Name one with `type: deed`.");
  }
}

std::string NotAValue(const std::string& word, const v1::Topic& topic) {
  return fmt::format("{} is not among the values of {}", Quote(word), Quote(topic.key()));
}

// `common` is true for the topic and all its values, or a list of the values that are common.
void ReadCommon(const YamlValue& common, v1::Topic& topic) {
  const bool words = topic.type() == v1::Information::TYPE_WORD;
  topic.set_common(common.IsList() || common.Bool());
  if (!topic.common() && IsAlwaysCommon(topic.key())) {
    common.Report(fmt::format("the information {} is always common", Quote(topic.key())),
                  "Remove `common`, or give a secret another key.");
  }
  if (!common.IsList()) {
    if (topic.common() && words) *topic.mutable_common_values() = topic.values();
    return;
  }
  if (!words && !common.Items().empty()) {
    common.Report(fmt::format("the information {} has no words to make common", Quote(topic.key())),
                  "Write `common: true`.");
    return;
  }
  const std::vector<std::string_view> all(topic.values().begin(), topic.values().end());
  const Choices values(all);
  std::set<std::string> listed;
  for (const YamlValue& item : common.Items()) {
    const std::string word = item.Name();
    if (!values.Contains(word)) item.Report(NotAValue(word, topic), values.Suggest(word));
    if (listed.insert(word).second) topic.add_common_values(word);
  }
}

}  // namespace

v1::Topic ReadTopic(const YamlValue& definition, const Definitions& all) {
  v1::Topic topic;
  const std::string& key = definition.key();
  topic.set_key(key);
  if (key == kConsent || key == kRefusal || key.find(' ') != std::string::npos) {
    definition.Report(fmt::format("{} cannot name information", Quote(key)),
                      "Use one word, other than yes and no.");
  }
  FieldReader fields(definition);
  const auto type = fields.Require("type", "What its values are.");
  if (type) topic.set_type(ReadType(*type));
  const bool tale = topic.type() == v1::Information::TYPE_DEED;
  const bool news = tale && Lowercase(type->node().text) == "news";
  const bool any = topic.type() == v1::Information::TYPE_UNSPECIFIED;
  const bool place = topic.type() == v1::Information::TYPE_PLACE;
  const std::string words = WordsOfKey(key);
  topic.set_query((place ? "Where is there " : "What is the ") + words);
  topic.set_statement(place ? "There is " + words + " in {}" : "The " + words + " is {}");
  if (tale) topic.set_statement("{}");
  if (tale && !news) topic.set_query("Do you know of any " + words);
  if (const auto v = fields.Get("query", "How it is asked for.")) topic.set_query(v->Name());
  if (const auto v = fields.Get("statement", "How it is told, with {} for the value."))
    topic.set_statement(ReadSentence(*v));
  if (const auto v = fields.Get("friendly", "How it is told to a friend."))
    topic.set_friendly(ReadSentence(*v));
  if (const auto v = fields.Get("hostile", "How it is told to an enemy."))
    topic.set_hostile(ReadSentence(*v));
  if (const auto v = fields.Get("warning", "Its value is something to keep away from."))
    topic.set_warning(v->Bool());
  const auto lasts = fields.Get("lasts", "How long it is believed.");
  topic.set_lasts_ms(lasts ? lasts->Milliseconds(kBeliefSpan) : kDefaultBeliefMs);
  if (const auto v = fields.Get("keywords", "Further words that players can ask by.")) {
    for (const std::string& word : v->Words()) topic.add_keywords(Lowercase(word));
  }
  // A player may type "old well" for old-well.
  if (words != key && !words.empty()) topic.add_keywords(Lowercase(SplitWords(words).back()));
  if (any || (tale && !news)) ReadDeed(fields, definition, all, topic);
  if (any || (tale && !news) || topic.type() == v1::Information::TYPE_WORD) {
    if (const auto v =
            fields.Get("harm", "From -1 to 1: to a deed's victim, or to whoever a word names."))
      topic.set_harm(v->Number(kLevel));
  }
  if (tale) return topic;
  ReadMistakes(fields, definition, all, topic);
  if (const auto v =
          fields.Get("common", "Every player knows of it, and of all its values or of these."))
    ReadCommon(*v, topic);
  return topic;
}

v1::Information ReadInformation(const YamlValue& entry, const Definitions& all) {
  if (!all.topics.Check(entry.key(), entry)) return {};
  const auto& [topic, values] = all.known_topics.at(entry.key());
  if (topic.type() == v1::Information::TYPE_NUMBER)
    return InformationOn(topic, entry.Number(kToldNumber));
  if (topic.type() == v1::Information::TYPE_PLACE)
    return InformationOn(topic, all.places.Resolve(entry));
  if (topic.type() == v1::Information::TYPE_DEED) {
    v1::Information blaming = InformationOn(topic, all.kinds.Resolve(entry));
    blaming.mutable_deed()->mutable_doer()->set_kind(blaming.text());
    return blaming;
  }
  const std::string word = entry.Name();
  if (!topic.values().empty() && !values.Contains(word))
    entry.Report(NotAValue(word, topic), values.Suggest(word));
  return InformationOn(topic, word);
}

}  // namespace umwelt::content

#include "services/content/mind/conditions.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/mind/condition.h"
#include "services/content/definitions/scripts.h"
#include "services/content/mind/topics.h"

namespace umwelt::content {
namespace {

constexpr NumberRange kLimit{Dimension::kNumber, -1e15, 1e15};
constexpr NumberRange kDistanceLimit{Dimension::kLength, 0, 100'000};
// The limit for one condition, including the conditions that it names.
constexpr int kMaxConditionParts = 256;
// Protobuf reads no message that is nested more than 100 deep, and the store keeps a world as one.
constexpr int kMaxNegations = 64;

void CheckMeasure(const YamlValue& entry) {
  std::vector<std::string_view> names(kMeasures.begin(), kMeasures.end());
  names.insert(names.end(), kEmotionNames.begin(), kEmotionNames.end());
  const std::string& name = entry.key();
  if (name.starts_with(kObjectPrefix) || name.starts_with(kOwnPrefix) ||
      name.starts_with(kMemoryPrefix) || std::ranges::count(names, name) > 0) {
    return;
  }
  entry.Report("unknown measure " + Quote(name),
               SuggestChoices(name, names) + " Or write its.PROPERTY, my.PROPERTY or memory.PATH.");
}

v1::Property ReadLimit(const YamlValue& entry) {
  CheckMeasure(entry);
  return MakeProperty(entry.key(),
                      entry.Number(entry.key() == "distance" ? kDistanceLimit : kLimit));
}

class ConditionReader {
 public:
  explicit ConditionReader(const Definitions& all) : all_(all) {}

  void Read(const YamlValue& value, Repeated<v1::Clause>& clauses) {
    for (const YamlValue& item : value.Items()) {
      if (++parts_ == kMaxConditionParts) {
        item.Report(fmt::format("this condition has more than {} parts", kMaxConditionParts),
                    "Simplify it.");
      }
      if (parts_ >= kMaxConditionParts) return;
      item.IsMap() ? ReadTests(item, clauses) : ReadNamed(item, clauses);
    }
  }

 private:
  void ReadNamed(const YamlValue& reference, Repeated<v1::Clause>& clauses) {
    const std::string name = reference.Name();
    const Choices& scripted = all_.scripts.condition_names();
    if (scripted.Contains(name)) {
      v1::Clause& clause = *clauses.Add();
      clause.set_test(v1::Clause::TEST_SCRIPT);
      return clause.add_keys(name);
    }
    if (!all_.conditions.all().contains(name)) {
      if (all_.scripts.has_errors()) return;
      if (!scripted.Nearest(name).empty())
        return reference.Report("unknown condition " + Quote(name), scripted.Suggest(name));
    }
    const std::string key = all_.conditions.Resolve(reference);
    if (key.empty()) return;
    if (std::ranges::count(reading_, key) > 0) {
      return reference.Report(fmt::format("the condition {} depends on itself", Quote(key)),
                              "Remove this.");
    }
    reading_.push_back(key);
    Read(all_.conditions.all().at(key), clauses);
    reading_.pop_back();
  }

  void ReadTests(const YamlValue& map, Repeated<v1::Clause>& clauses) {
    using Clause = v1::Clause;
    FieldReader fields(map);
    const auto add = [&](Clause::Test test) -> Clause& {
      Clause& clause = *clauses.Add();
      clause.set_test(test);
      return clause;
    };
    if (const auto v = fields.Get("is", "It is one of these kinds."))
      ReadKeys(*v, all_.kinds, add(Clause::TEST_IS));
    if (const auto v = fields.Get("carries", "It has one of these kinds."))
      ReadKeys(*v, all_.kinds, add(Clause::TEST_CARRIES));
    if (const auto v = fields.Get("at", "It is in one of these Places, or `home`."))
      ReadKeys(*v, all_.places, add(Clause::TEST_AT));
    for (const YamlValue& entry :
         EntriesOf(fields.Get("seems", "The object is perceived to have these attributes.")))
      *add(Clause::TEST_SEEMS).mutable_property() = ReadProperty(entry);
    for (const YamlValue& entry :
         EntriesOf(fields.Get("above", "Each measure, such as hunger, is above its number.")))
      *add(Clause::TEST_ABOVE).mutable_property() = ReadLimit(entry);
    for (const YamlValue& entry :
         EntriesOf(fields.Get("below", "Each measure is below its number.")))
      *add(Clause::TEST_BELOW).mutable_property() = ReadLimit(entry);
    for (const YamlValue& entry :
         EntriesOf(fields.Get("believes", "By information, what it trusts most."))) {
      if (const auto believed = ValueOf(ReadInformation(entry, all_)))
        *add(Clause::TEST_BELIEVES).mutable_property() = MakeProperty(entry.key(), *believed);
    }
    if (const auto v = fields.Get("hours", "The world's clock is between these two, of 24."))
      ReadHours(*v, clauses);
    if (const auto v = fields.Get("not", "That condition does not hold."))
      ReadNegated(*v, add(Clause::TEST_UNSPECIFIED));
  }

  // From 22 to 6 is "not from 6 to 22".
  static void ReadHours(const YamlValue& value, Repeated<v1::Clause>& clauses) {
    constexpr NumberRange kHour{Dimension::kNumber, 0, 24};
    const std::vector<YamlValue> ends = value.Items();
    std::vector<double> hours;
    hours.reserve(ends.size());
    for (const YamlValue& end : ends) hours.push_back(end.Number(kHour));
    if (hours.size() != 2)
      return value.Report("\"hours\" takes a start and an end", "Write it as [22, 6].");
    Repeated<v1::Clause>& both = hours[0] <= hours[1] ? clauses : *clauses.Add()->mutable_unless();
    for (const auto& [test, hour] : {std::pair(v1::Clause::TEST_ABOVE, std::ranges::min(hours)),
                                     {v1::Clause::TEST_BELOW, std::ranges::max(hours)}}) {
      v1::Clause& clause = *both.Add();
      clause.set_test(test);
      *clause.mutable_property() = MakeProperty("hour", hour);
    }
  }

  void ReadNegated(const YamlValue& value, v1::Clause& clause) {
    if (negations_ == kMaxNegations) {
      return value.Report(fmt::format("this condition has `not` more than {} deep", kMaxNegations),
                          "Simplify it.");
    }
    ++negations_;
    Read(value, *clause.mutable_unless());
    --negations_;
  }

  void ReadKeys(const YamlValue& list, const DefinitionIndex& index, v1::Clause& clause) const {
    for (const YamlValue& item : list.Items()) {
      const bool home = &index == &all_.places && item.node().text == kHome;
      clause.add_keys(home ? item.Name() : index.Resolve(item));
    }
  }

  const Definitions& all_;
  std::vector<std::string> reading_;
  int parts_ = 0;
  int negations_ = 0;
};

}  // namespace

Repeated<v1::Clause> ReadCondition(const YamlValue& value, const Definitions& all) {
  Repeated<v1::Clause> clauses;
  if (!value.IsNone()) ConditionReader(all).Read(value, clauses);
  return clauses;
}

}  // namespace umwelt::content

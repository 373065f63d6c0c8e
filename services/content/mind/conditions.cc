#include "services/content/mind/conditions.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/mind/condition.h"
#include "services/content/definitions/scripts.h"
#include "services/content/mind/topics.h"

namespace umwelt::content {
namespace {

constexpr Range kLimit{Dimension::kNumber, -1e15, 1e15};
constexpr Range kDistanceLimit{Dimension::kLength, 0, 100'000};
// Of one condition, with those that it names written out.
constexpr int kMaxConditionParts = 256;
// Protobuf reads no message that is nested more than 100 deep, and the store keeps a world as one.
constexpr int kMaxNegations = 64;

void CheckMeasure(const Value& entry) {
  std::vector<std::string_view> names(kMeasures.begin(), kMeasures.end());
  names.insert(names.end(), kEmotionNames.begin(), kEmotionNames.end());
  const std::string& name = entry.key();
  if (name.starts_with(kObjectPrefix) || name.starts_with(kOwnPrefix) ||
      name.starts_with(kMemoryPrefix) || std::ranges::count(names, name) > 0) {
    return;
  }
  entry.Report("unknown measure " + Quote(name),
               OfferChoices(name, names) + " Or write its.PROPERTY, my.PROPERTY or memory.PATH.");
}

class ConditionReader {
 public:
  explicit ConditionReader(const Definitions& all) : all_(all) {}

  void Read(const Value& value, Repeated<v1::Clause>& clauses) {
    for (const Value& item : value.Items()) {
      if (++parts_ == kMaxConditionParts) {
        item.Report(fmt::format("this condition has more than {} parts", kMaxConditionParts),
                    "Simplify it.");
      }
      if (parts_ >= kMaxConditionParts) return;
      item.IsMap() ? ReadTests(item, clauses) : ReadNamed(item, clauses);
    }
  }

 private:
  void ReadNamed(const Value& reference, Repeated<v1::Clause>& clauses) {
    const std::string name = reference.Name();
    const Choices& scripted = all_.scripts.condition_names();
    if (scripted.Contains(name)) {
      v1::Clause& clause = *clauses.Add();
      clause.set_test(v1::Clause::TEST_SCRIPT);
      return clause.add_keys(name);
    }
    if (!all_.conditions.all().contains(name)) {
      if (all_.scripts.doubtful()) return;
      if (!scripted.Nearest(name).empty())
        return reference.Report("unknown condition " + Quote(name), scripted.Offer(name));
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

  void ReadTests(const Value& map, Repeated<v1::Clause>& clauses) {
    using Clause = v1::Clause;
    Fields fields(map);
    const auto add = [&](Clause::Test test) -> Clause& {
      Clause& clause = *clauses.Add();
      clause.set_test(test);
      return clause;
    };
    const auto entries = [&](std::string_view key) {
      const auto value = fields[key];
      return value ? value->Entries() : std::vector<Value>();
    };
    if (const auto v = fields["is"]) ReadKeys(*v, all_.kinds, add(Clause::TEST_IS));
    if (const auto v = fields["carries"]) ReadKeys(*v, all_.kinds, add(Clause::TEST_CARRIES));
    if (const auto v = fields["at"]) ReadKeys(*v, all_.places, add(Clause::TEST_AT));
    for (const Value& entry : entries("seems"))
      *add(Clause::TEST_SEEMS).mutable_property() = ReadProperty(entry);
    for (const auto& [key, test] :
         {std::pair("above", Clause::TEST_ABOVE), {"below", Clause::TEST_BELOW}}) {
      for (const Value& entry : entries(key)) {
        CheckMeasure(entry);
        *add(test).mutable_property() = MakeProperty(
            entry.key(), entry.Number(entry.key() == "distance" ? kDistanceLimit : kLimit));
      }
    }
    for (const Value& entry : entries("believes")) {
      if (const auto believed = ValueOf(ReadInformation(entry, all_)))
        *add(Clause::TEST_BELIEVES).mutable_property() = MakeProperty(entry.key(), *believed);
    }
    if (const auto v = fields["not"]) ReadNegated(*v, add(Clause::TEST_UNSPECIFIED));
  }

  void ReadNegated(const Value& value, v1::Clause& clause) {
    if (negations_ == kMaxNegations) {
      return value.Report(fmt::format("this condition has `not` more than {} deep", kMaxNegations),
                          "Simplify it.");
    }
    ++negations_;
    Read(value, *clause.mutable_unless());
    --negations_;
  }

  void ReadKeys(const Value& list, const Index& index, v1::Clause& clause) const {
    for (const Value& item : list.Items()) {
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

Repeated<v1::Clause> ReadCondition(const Value& value, const Definitions& all) {
  Repeated<v1::Clause> clauses;
  if (!value.IsNone()) ConditionReader(all).Read(value, clauses);
  return clauses;
}

}  // namespace umwelt::content

#include "services/content/definitions/trait_keys.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <ranges>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/erase_if.h"
#include "actors/rules/language/text.h"
#include "actors/rules/stimuli/media.h"
#include "services/content/definitions/keyed_list.h"

namespace umwelt::content {
namespace {

constexpr Range kStrength{Dimension::kNumber, 0, 1e12};
constexpr Range kPropertyNumber{Dimension::kNumber, -1e15, 1e15};
constexpr Range kDazzleControl{Dimension::kNumber, 0, 10};
constexpr int64_t kUsualSensoryMemoryMs = 60'000;
constexpr Range kUpToAYear{Dimension::kDuration, 0.001, 365 * 86400};

constexpr std::array<std::pair<std::string_view, std::string_view>, 2> kUsualMedia = {
    {{"sight", "light"}, {"hearing", "sound"}}};

double ReadStrength(const Value& value) { return value.IsNone() ? 0 : value.Number(kStrength); }

// Whether it was meant as a number, well written or not.
bool LooksNumeric(const Node& node) {
  if (!node.plain) return false;
  const std::string text = Lowercase(node.text);
  const std::string_view bare =
      std::string_view(text).substr(std::min(text.find_first_not_of("+-."), text.size()));
  return bare == "nan" || bare == "inf" || ParseQuantity(text, Dimension::kNumber).value ||
         (!bare.empty() && bare.find_first_not_of("0123456789,") == std::string_view::npos);
}

v1::Sense& AddSense(const std::string& name, KeyedList<v1::Sense>& senses) {
  v1::Sense& sense = senses.FindOrAdd(name);
  if (sense.name().empty()) {
    // Touch, taste, smell and the like are named for their media.
    const auto* usual = std::ranges::find(kUsualMedia, name, [](auto pair) { return pair.first; });
    sense.set_name(name);
    sense.set_medium(usual == kUsualMedia.end() ? name : std::string(usual->second));
    sense.set_power(1);
    sense.set_dazzle_control(1);
    sense.set_memory_ms(kUsualSensoryMemoryMs);
    sense.set_skill(1);
  }
  return sense;
}

void CheckMediumOf(const v1::Sense& sense, const Index& media, const Value& user) {
  if (media.all().contains(sense.medium()) || user.problems().MayHaveSkipped(sense.name())) return;
  constexpr std::array<std::string_view, 5> kUsual = {"sight", "hearing", "touch", "taste",
                                                      "smell"};
  user.Report(fmt::format("the sense {} has no medium", Quote(sense.name())),
              fmt::format("{} A sense of your own is written `{}: {{medium: ...}}`.",
                          OfferChoices(sense.name(), kUsual), sense.name()));
}

}  // namespace

bool IsInnateProperty(std::string_view name) {
  return name != kColourAttribute && std::ranges::count(kInnateAttributes, name) > 0;
}

v1::Closure ReadClosure(const Value& value) {
  const std::string word = value.OneOf({"open", "closed", "locked"});
  if (word == "open") return v1::CLOSURE_OPEN;
  return word == "locked" ? v1::CLOSURE_LOCKED : v1::CLOSURE_CLOSED;
}

void MergeDetails(const Value& value, Repeated<v1::Detail>& details) {
  const auto words_of = [](const v1::Detail& detail) {
    return fmt::to_string(fmt::join(detail.keywords(), ","));
  };
  KeyedList by_words(details, words_of);
  for (const Value& entry : value.Entries()) {
    v1::Detail detail;
    const std::string key = Lowercase(Sanitize(entry.key()));
    for (const auto part : std::views::split(key, ',')) {
      const std::string_view word = Trim({part.begin(), part.end()});
      if (!word.empty()) detail.add_keywords(std::string(word));
    }
    const std::string words = words_of(detail);
    by_words.Erase(words);
    if (entry.IsNone()) continue;
    if (detail.keywords().empty() || entry.IsEmpty()) {
      entry.Report(fmt::format("the detail {} needs both words and a text", Quote(entry.key())),
                   "Write `word, other words: What looking at it tells.`");
    }
    detail.set_description(entry.Prose());
    by_words.FindOrAdd(words) = std::move(detail);
  }
}

Numeric ReadNumeric(const Value& value) {
  std::string_view text = value.node().text;
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  int64_t integer = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), integer);
  if (error == std::errc() && end == text.data() + text.size()) return Numeric::Integer(integer);
  const double number = value.Number(kPropertyNumber);
  return text.find('.') != std::string_view::npos ? Numeric::Float(number) : Numeric(number);
}

v1::Property ReadProperty(const Value& entry) {
  return LooksNumeric(entry.node()) ? MakeProperty(entry.key(), ReadNumeric(entry))
                                    : MakeProperty(entry.key(), entry.Name());
}

void MergeProperties(const Value& value, Repeated<v1::Property>& properties) {
  KeyedList by_name(properties, &v1::Property::name);
  for (const Value& entry : value.Entries()) {
    if (IsInnateProperty(entry.key()) || entry.key() == "intensity") {
      entry.Report(fmt::format("the property name {} is reserved", Quote(entry.key())),
                   "Choose another name.");
      continue;
    }
    CheckKey(entry.key(), entry);
    by_name.FindOrAdd(entry.key()) = ReadProperty(entry);
  }
}

void MergeSenses(const Value& value, const Index& media, Repeated<v1::Sense>& senses) {
  if (value.IsNone()) {
    senses.Clear();
    return;
  }
  KeyedList by_name(senses, &v1::Sense::name);
  for (const Value& item : value.Items()) {
    if (!item.IsMap()) {
      for (const std::string& name : item.Words())
        CheckMediumOf(AddSense(name, by_name), media, item);
      continue;
    }
    for (const Value& entry : item.Entries()) {
      if (!CheckKey(entry.key(), entry)) continue;
      v1::Sense& sense = AddSense(entry.key(), by_name);
      std::optional<Value> medium;
      if (entry.IsMap()) {
        Fields fields(entry);
        medium = fields["medium"];
        if (medium) sense.set_medium(media.Resolve(*medium));
        if (const auto power = fields["power"]) sense.set_power(ReadStrength(*power));
        if (const auto v = fields["dazzle_control"])
          sense.set_dazzle_control(v->Number(kDazzleControl));
        if (const auto v = fields["memory"]) sense.set_memory_ms(v->Milliseconds(kUpToAYear));
        if (const auto v = fields["skill"]) sense.set_skill(v->Number(kStrength));
      } else if (!entry.IsEmpty()) {
        sense.set_power(ReadStrength(entry));
      }
      if (!medium && !sense.medium().empty()) CheckMediumOf(sense, media, entry);
    }
  }
  EraseIf(senses, [](const v1::Sense& sense) { return sense.power() == 0; });
}

void MergeShows(const Value& value, const Index& media, Repeated<v1::Column>& columns,
                ShownSources& sources) {
  KeyedList by_medium(columns, &v1::Column::medium);
  for (const Value& medium : value.Entries()) {
    media.Check(medium.key(), medium);
    v1::Column& column = by_medium.FindOrAdd(medium.key());
    column.set_medium(medium.key());
    // To write a column is to want it, even if an ancestor took it away.
    if (column.intensity() == 0) column.clear_intensity();
    if (!medium.IsMap() && !medium.IsEmpty()) {
      column.set_intensity(ReadStrength(medium));
      if (column.intensity() == 0) column.clear_entries();
      continue;
    }
    KeyedList entries(*column.mutable_entries(), &v1::Shown::property);
    for (const Value& entry : medium.Entries()) {
      if (entry.key() == "intensity") {
        column.set_intensity(ReadStrength(entry));
        continue;
      }
      v1::Shown& shown = entries.FindOrAdd(entry.key());
      shown.set_property(entry.key());
      shown.set_intensity(ReadStrength(entry));
      sources[{medium.key(), entry.key()}] = entry.source();
    }
  }
}

}  // namespace umwelt::content

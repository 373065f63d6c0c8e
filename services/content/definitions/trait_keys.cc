#include "services/content/definitions/trait_keys.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "actors/rules/core/erase_if.h"
#include "actors/rules/language/text.h"
#include "actors/rules/stimuli/media.h"
#include "services/content/definitions/keyed_list.h"

namespace umwelt::content {
namespace {

constexpr NumberRange kStrength{Dimension::kNumber, 0, 1e12};
constexpr NumberRange kPropertyNumber{Dimension::kNumber, -1e15, 1e15};
constexpr NumberRange kDazzleControl{Dimension::kNumber, 0, 10};
constexpr NumberRange kArc{Dimension::kNumber, 0.001, 360};
constexpr int64_t kDefaultSensoryMemoryMs = 60'000;
constexpr NumberRange kUpToAYear{Dimension::kDuration, 0.001, 365 * 86400};

constexpr std::array<std::pair<std::string_view, std::string_view>, 2> kDefaultMedia = {
    {{"sight", "light"}, {"hearing", "sound"}}};

double ReadStrength(const YamlValue& value) { return value.IsNone() ? 0 : value.Number(kStrength); }

// Whether the node was meant as a number, valid or not.
bool LooksNumeric(const YamlNode& node) {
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
    const auto* fallback =
        std::ranges::find(kDefaultMedia, name, [](auto pair) { return pair.first; });
    sense.set_name(name);
    sense.set_medium(fallback == kDefaultMedia.end() ? name : std::string(fallback->second));
    sense.set_power(1);
    sense.set_dazzle_control(1);
    sense.set_memory_ms(kDefaultSensoryMemoryMs);
    sense.set_skill(1);
  }
  return sense;
}

void CheckMediumOf(const v1::Sense& sense, const DefinitionIndex& media, const YamlValue& user) {
  if (media.all().contains(sense.medium()) || user.problems().MayHaveSkipped(sense.name())) return;
  constexpr std::array<std::string_view, 5> kCommonSenses = {"sight", "hearing", "touch", "taste",
                                                             "smell"};
  user.Report(fmt::format("the sense {} has no medium", Quote(sense.name())),
              fmt::format("{} A sense of your own is written `{}: {{medium: ...}}`.",
                          SuggestChoices(sense.name(), kCommonSenses), sense.name()));
}

}  // namespace

bool IsInnateProperty(std::string_view name) {
  return name != kColourAttribute && std::ranges::count(kInnateAttributes, name) > 0;
}

v1::Closure ReadClosure(const YamlValue& value) {
  const std::string word = value.OneOf({"open", "closed", "locked"});
  if (word == "open") return v1::CLOSURE_OPEN;
  return word == "locked" ? v1::CLOSURE_LOCKED : v1::CLOSURE_CLOSED;
}

void MergeDetails(const YamlValue& value, Repeated<v1::Detail>& details) {
  const auto words_of = [](const v1::Detail& detail) {
    return fmt::to_string(fmt::join(detail.keywords(), ","));
  };
  KeyedList by_words(details, words_of);
  for (const YamlValue& entry : value.Entries()) {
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

Numeric ReadNumeric(const YamlValue& value) {
  std::string_view text = value.node().text;
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  int64_t integer = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), integer);
  if (error == std::errc() && end == text.data() + text.size()) return Numeric::Integer(integer);
  const double number = value.Number(kPropertyNumber);
  return text.find('.') != std::string_view::npos ? Numeric::Float(number) : Numeric(number);
}

v1::Property ReadProperty(const YamlValue& entry) {
  return LooksNumeric(entry.node()) ? MakeProperty(entry.key(), ReadNumeric(entry))
                                    : MakeProperty(entry.key(), entry.Name());
}

void MergeProperties(const YamlValue& value, Repeated<v1::Property>& properties) {
  KeyedList by_name(properties, &v1::Property::name);
  for (const YamlValue& entry : value.Entries()) {
    if (IsInnateProperty(entry.key()) || entry.key() == "intensity") {
      entry.Report(fmt::format("the property name {} is reserved", Quote(entry.key())),
                   "Choose another name.");
      continue;
    }
    CheckKey(entry.key(), entry);
    by_name.FindOrAdd(entry.key()) = ReadProperty(entry);
  }
}

void MergeSenses(const YamlValue& value, const DefinitionIndex& media,
                 Repeated<v1::Sense>& senses) {
  if (value.IsNone()) {
    senses.Clear();
    return;
  }
  KeyedList by_name(senses, &v1::Sense::name);
  for (const YamlValue& item : value.Items()) {
    if (!item.IsMap()) {
      for (const std::string& name : item.Words())
        CheckMediumOf(AddSense(name, by_name), media, item);
      continue;
    }
    for (const YamlValue& entry : item.Entries()) {
      if (!CheckKey(entry.key(), entry)) continue;
      v1::Sense& sense = AddSense(entry.key(), by_name);
      std::optional<YamlValue> medium;
      if (entry.IsMap()) {
        FieldReader fields(entry);
        medium = fields.Get("medium", "What it perceives.");
        if (medium) sense.set_medium(media.Resolve(*medium));
        if (const auto power = fields.Get("power", "1 is a human's."))
          sense.set_power(ReadStrength(*power));
        if (const auto v = fields.Get("dazzle_control", "How well it bears a strong stimulus."))
          sense.set_dazzle_control(v->Number(kDazzleControl));
        if (const auto v = fields.Get("memory", "How long it remembers. 1 min."))
          sense.set_memory_ms(v->Milliseconds(kUpToAYear));
        if (const auto v = fields.Get("skill", "How much it gains by being focused."))
          sense.set_skill(v->Number(kStrength));
        if (const auto v = fields.Get("arc", "How wide it is, in degrees. 360 is all round."))
          sense.set_arc(std::fmod(v->Number(kArc), kArc.max));
        if (const auto v = fields.Get("range", "It receives nothing from beyond this distance."))
          sense.set_range(v->IsNone() ? 0 : v->Number(kReachRange));
      } else if (!entry.IsEmpty()) {
        sense.set_power(ReadStrength(entry));
      }
      if (!medium && !sense.medium().empty()) CheckMediumOf(sense, media, entry);
    }
  }
  EraseIf(senses, [](const v1::Sense& sense) { return sense.power() == 0; });
}

void MergeShows(const YamlValue& value, const DefinitionIndex& media, Repeated<v1::Column>& columns,
                ShownSources& sources) {
  KeyedList by_medium(columns, &v1::Column::medium);
  for (const YamlValue& medium : value.Entries()) {
    media.Check(medium.key(), medium);
    v1::Column& column = by_medium.FindOrAdd(medium.key());
    column.set_medium(medium.key());
    // Naming a medium turns it back on, even if an ancestor turned it off.
    if (column.intensity() == 0) column.clear_intensity();
    if (!medium.IsMap() && !medium.IsEmpty()) {
      column.set_intensity(ReadStrength(medium));
      if (column.intensity() == 0) column.clear_entries();
      continue;
    }
    KeyedList entries(*column.mutable_entries(), &v1::Shown::property);
    for (const YamlValue& entry : medium.Entries()) {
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

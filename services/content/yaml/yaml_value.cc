#include "services/content/yaml/yaml_value.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt::content {
namespace {

// A text must fit in a frame along with many others.
constexpr size_t kMaxTextBytes = 32 << 10;

}  // namespace

void YamlValue::Report(std::string message, std::string remedy) const {
  problems_->Add(source(), std::move(message), std::move(remedy));
}

void YamlValue::ReportText(std::string_view fault, std::string remedy) const {
  Report(fmt::format("{}: {} {}", label_, Quote(node_->text), fault), std::move(remedy));
}

YamlValue YamlValue::Child(const YamlNode& node) const {
  YamlValue child(node, file_, *problems_);
  if (node.key.empty()) child.label_ = label_;
  return child;
}

bool YamlValue::ExpectScalar(std::string_view what) const {
  if (node_->type == YamlNode::Type::kScalar) return true;
  if (IsEmpty()) {
    Report(fmt::format("{} has no value", Quote(label_)),
           fmt::format("Give it {}, or remove it.", what));
  } else {
    Report(fmt::format("{} takes {}, not a {}", Quote(label_), what, IsMap() ? "map" : "list"),
           "Write one value. A text with brackets or \": \" in it needs quotes.");
  }
  return false;
}

bool YamlValue::IsNone() const {
  if (usage()) usage()->none = true;
  return node_->plain && Lowercase(node_->text) == "none";
}

std::string YamlValue::Text() const { return Sanitize(Prose()); }

std::string YamlValue::Prose() const {
  if (usage()) usage()->text = true;
  if (IsEmpty() || !ExpectScalar("a text")) return "";
  if (node_->text.size() > kMaxTextBytes) {
    ReportText(fmt::format("is longer than {} kB", kMaxTextBytes >> 10), "Shorten it.");
    return "";
  }
  std::string prose(Trim(node_->text));
  std::ranges::replace(prose, '\t', ' ');
  return prose;
}

std::string YamlValue::Name() const {
  if (!ExpectScalar("a name")) return "";
  std::string name = Text();
  if (Sanitize(node_->text).empty()) ReportText("is empty", "Give it a name, or remove it.");
  return name;
}

std::vector<std::string> YamlValue::Words() const {
  std::vector<std::string> words;
  for (const YamlValue& item : Items()) {
    const std::string text = item.Text();
    for (const auto part : std::views::split(text, ',')) {
      const std::string_view word = Trim({part.begin(), part.end()});
      if (!word.empty()) words.emplace_back(word);
    }
  }
  return words;
}

std::string YamlValue::OneOf(const std::vector<std::string_view>& choices) const {
  if (usage()) usage()->choices.assign(choices.begin(), choices.end());
  if (!ExpectScalar(fmt::format("one of {}", fmt::join(choices, ", ")))) return "";
  std::string word = Lowercase(Text());
  if (std::ranges::find(choices, word) != choices.end()) return word;
  ReportText("is not one of the choices", SuggestChoices(word, choices));
  return "";
}

std::string YamlValue::KnownName(std::string_view what,
                                 const std::vector<std::string_view>& names) const {
  if (usage()) usage()->choices.assign(names.begin(), names.end());
  std::string name = Name();
  if (name.empty() || std::ranges::count(names, name) > 0) return name;
  Report(fmt::format("unknown {} {}", what, Quote(name)), SuggestChoices(name, names));
  return "";
}

bool YamlValue::Bool() const {
  const std::string word = OneOf({"true", "false", "yes", "no", "on", "off"});
  return word == "true" || word == "yes" || word == "on";
}

double YamlValue::Number(NumberRange range) const {
  if (usage()) usage()->quantity = true;
  const double harmless = std::clamp(1.0, range.min, range.max);
  if (!ExpectScalar("a number")) return harmless;
  const Quantity quantity = ParseQuantity(node_->text, range.dimension);
  if (!quantity.value) {
    ReportText(quantity.fault, quantity.remedy);
    return harmless;
  }
  if (*quantity.value < range.min || *quantity.value > range.max) {
    ReportText("is out of range", fmt::format("Give a value from {} to {}.",
                                              FormatQuantity(range.min, range.dimension),
                                              FormatQuantity(range.max, range.dimension)));
    return harmless;
  }
  return *quantity.value;
}

int YamlValue::Count(int min, int max) const {
  const double number = Number({Dimension::kNumber, 1.0 * min, 1.0 * max});
  // 1.000 is a thousand in much of the world.
  if (number != std::floor(number) || node_->text.ends_with(".000")) {
    ReportText("is not a whole number", "Write digits alone.");
  }
  return static_cast<int>(number);
}

int64_t YamlValue::Milliseconds(NumberRange range) const {
  return std::llround(Number(range) * 1000);
}

std::optional<v1::Point> YamlValue::Point(NumberRange range, double default_z) const {
  if (usage()) usage()->point = true;
  const std::vector<YamlValue> items = Items();
  // [2,5] can only be two numbers, but [2,5, 3] seems to use commas in two ways.
  const auto tight = std::ranges::count_if(node_->children, &YamlNode::after_decimal_comma);
  if (tight > 0 && (tight + 1 < std::ssize(items) || items.size() > 3)) {
    Report(fmt::format("{} seems to have a decimal comma, or one for thousands", Quote(label_)),
           "Write decimals with a point and thousands with no mark, and put a space after each "
           "comma: [2.5, 1200].");
    return std::nullopt;
  }
  if (!IsList() || items.size() < 2 || items.size() > 3) {
    Report(fmt::format("{} takes two or three lengths", Quote(label_)),
           "Write them as [4, 2.5] or [4, 2.5, 3].");
    return std::nullopt;
  }
  const size_t before = problems_->count();
  v1::Point point;
  point.set_x(static_cast<float>(items[0].Number(range)));
  point.set_y(static_cast<float>(items[1].Number(range)));
  point.set_z(static_cast<float>(items.size() == 3 ? items[2].Number(range) : default_z));
  if (problems_->count() > before) return std::nullopt;
  return point;
}

std::vector<YamlValue> YamlValue::Items() const {
  if (usage()) usage()->AddItems();
  if (IsEmpty()) return {};
  if (!IsList()) return {*this};
  std::vector<YamlValue> items;
  items.reserve(node_->children.size());
  for (const YamlNode& child : node_->children) items.push_back(Child(child));
  return items;
}

std::optional<YamlValue> YamlValue::Find(std::string_view key) const {
  const auto found = std::ranges::find(node_->children, key, &YamlNode::key);
  if (found == node_->children.end()) return std::nullopt;
  return Child(*found);
}

std::vector<YamlValue> YamlValue::Entries() const {
  if (usage()) usage()->AddEntries();
  return MapChildren();
}

std::vector<YamlValue> YamlValue::MapChildren() const {
  std::vector<YamlValue> entries;
  if (IsMap()) {
    entries.reserve(node_->children.size());
    for (const YamlNode& child : node_->children) entries.push_back(Child(child));
  } else if (!IsEmpty()) {
    Report(fmt::format("{} takes keys with values, not {}",
                       label_.empty() ? "a world file" : Quote(label_),
                       IsList() ? "a list" : Quote(node_->text)),
           "Write each as `key: value`, with a space after the colon and no dash before it.");
  }
  return entries;
}

FieldReader::~FieldReader() {
  std::optional<Choices> known;
  for (const YamlValue& entry : entries_) {
    if (Asked(entry.key())) continue;
    if (!known) known.emplace(asked_);
    const std::string_view meant = known->Nearest(entry.key());
    std::erase(missing_, meant);
    std::string remedy = known->Suggest(entry.key());
    if (meant.empty() && entry.IsEmpty() && entries_.front().node().line == entry.node().line) {
      remedy.insert(0, "Within { }, a text with a comma needs quotes, and a colon a space. ");
    }
    entry.Report("unknown key " + Quote(entry.key()), std::move(remedy));
  }
  if (!map_.IsMap() && !map_.IsEmpty()) return;
  for (const std::string_view key : missing_) {
    map_.Report(fmt::format("{} is missing here", Quote(key)), fmt::format("Add `{}: ...`.", key));
  }
}

std::optional<YamlValue> FieldReader::Get(std::string_view key, std::string_view help) {
  if (map_.usage()) map_.usage()->AddKey({key, help});
  asked_.push_back(key);
  return map_.Find(key);
}

bool FieldReader::Asked(std::string_view key) const {
  return std::ranges::find(asked_, key) != asked_.end();
}

std::optional<YamlValue> FieldReader::Require(std::string_view key, std::string_view help) {
  if (map_.usage()) map_.usage()->AddKey({key, help, /*required=*/true});
  std::optional<YamlValue> value = Get(key, help);
  if (!value) ReportMissing(key);
  return value;
}

}  // namespace umwelt::content

#include "services/content/mind/brains.h"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/dialog/topics.h"
#include "actors/rules/mind/condition.h"
#include "actors/rules/mind/loops/loop_table.h"
#include "services/content/definitions/scripts.h"
#include "services/content/definitions/spots.h"
#include "services/content/definitions/trait_keys.h"
#include "services/content/mind/conditions.h"
#include "services/content/mind/mentality.h"

namespace umwelt::content {
namespace {

constexpr NumberRange kMagnitude{Dimension::kNumber, 0, 1e12};
constexpr NumberRange kLoopSpan{Dimension::kDuration, 0.001, 100 * 365.0 * 86400};
constexpr NumberRange kLoopDistance{Dimension::kLength, 0, 100'000};
constexpr size_t kMaxLoopPoints = 256;
constexpr std::string_view kTopicsHelp = "Keys under `information`.";
constexpr ValueUsage::Key kWhen{"when", "It runs only while this holds."};

std::string ReadBehaviour(const YamlValue& value) {
  std::vector<std::string_view> names;
  for (const v1::Topic& behaviour : Behaviours()) names.emplace_back(behaviour.key());
  return value.KnownName("behaviour", names);
}

std::string ReadPlaceTopic(const YamlValue& value, const Definitions& all) {
  std::string key = value.IsNone() ? "" : all.topics.Resolve(value);
  if (!key.empty() && all.known_topics.at(key).topic.type() != v1::Information::TYPE_PLACE) {
    value.Report(fmt::format("the information {} does not name a Place", Quote(key)),
                 "Name one with `type: place`.");
  }
  return key;
}

bool IsDoneToOneThing(const Verb& verb) {
  return verb.place_rule != nullptr && verb.Takes(verb.PartFor(false), false);
}

std::string ReadVerbOnAThing(const YamlValue& value, const Definitions& all) {
  std::string name = value.Name();
  const Verb* verb = all.scripts.FindVerb(name);
  if (verb != nullptr ? !IsDoneToOneThing(*verb) : !name.empty() && !all.scripts.has_errors()) {
    value.Report(verb != nullptr ? Quote(name) + " cannot be done to one thing"
                                 : "unknown verb " + Quote(name),
                 all.scripts.VerbsThat(IsDoneToOneThing).Suggest(name));
  }
  return name;
}

// Each point is stored as its three coordinates.
void AddPoints(const YamlValue& list, std::string_view name, v1::LoopPlan& loop) {
  const std::vector<YamlValue> items = list.Items();
  if (items.size() > kMaxLoopPoints) {
    return list.Report(fmt::format("{} has more than {} points", Quote(name), kMaxLoopPoints),
                       "Leave some out. A walker finds its own way between them.");
  }
  for (const YamlValue& item : items) {
    if (!item.IsList()) {
      return item.Report(fmt::format("{} takes a list of points", Quote(name)),
                         "Write them as [[0, 0], [4, 2.5]].");
    }
    const v1::Point point = item.Point(kCoordinate, 0).value_or(v1::Point());
    for (const double coordinate : {point.x(), point.y(), point.z()})
      *loop.add_settings() = MakeProperty(std::string(name), coordinate);
  }
}

void ReadSetting(FieldReader& fields, const LoopSetting& setting, const Definitions& all,
                 v1::LoopPlan& loop) {
  const auto add = [&](const Value& read) {
    *loop.add_settings() = MakeProperty(std::string(setting.name), read);
  };
  const auto number = [&](NumberRange range, std::string_view help) {
    if (const auto v = fields.Get(setting.name, help)) add(v->Number(range));
  };
  const auto list = [&](const auto& read, std::string_view help) {
    for (const YamlValue& item : ItemsOf(fields.Get(setting.name, help))) add(read(item));
  };
  switch (setting.type) {
    using enum LoopSetting::Type;
    case kNumber:
      return number(kMagnitude, "A number.");
    case kChance:
      return number(kShare, "From 0 to 1.");
    case kDuration:
      return number(kLoopSpan, "A duration, such as 30 s.");
    case kLength:
      return number(kLoopDistance, "A length, such as 5 m.");
    case kSwitch:
      if (const auto v = fields.Get(setting.name, "True or false.")) add(v->Bool() ? 1.0 : 0.0);
      return;
    case kKinds:
      return list([&](const YamlValue& item) { return all.kinds.Resolve(item); }, "Kinds.");
    case kTopics:
      return list([&](const YamlValue& item) { return all.topics.Resolve(item); }, kTopicsHelp);
    case kBehaviours:
      return list(ReadBehaviour, "Things that a creature can be told to do.");
    case kPlaceTopic:
      if (const auto v = fields.Get(setting.name, kTopicsHelp)) add(ReadPlaceTopic(*v, all));
      return;
    case kPoints:
      if (const auto v = fields.Get(setting.name, "Points, each [x, y] from the Place's middle."))
        AddPoints(*v, setting.name, loop);
      return;
    case kVerb:
      if (const auto v = fields.Get(setting.name, "A verb, built in or scripted."))
        add(ReadVerbOnAThing(*v, all));
      return;
    case kPlace:
      if (const auto v = fields.Get(setting.name, "A Place, or `home`."))
        add(v->node().text == kHome ? v->Name() : all.places.Resolve(*v));
      return;
  }
}

// The setting has the type of its default. A number may be a length or a time.
Value ReadScriptedSetting(const YamlValue& value, const v1::Property& fallback) {
  if (fallback.text() == "true" || fallback.text() == "false")
    return value.Bool() ? "true" : "false";
  if (fallback.has_text()) return value.Name();
  if (fallback.name() == "weight") return value.Number(kMagnitude);
  if (ParseQuantity(value.node().text, Dimension::kNumber).value) return ReadNumeric(value);
  for (const Dimension dimension : {Dimension::kLength, Dimension::kDuration}) {
    if (const auto si = ParseQuantity(value.node().text, dimension).value) return *si;
  }
  return value.Number({Dimension::kNumber, -kMagnitude.max, kMagnitude.max});
}

void ReportUnknownLoop(const std::string& name, const YamlValue& user, const Definitions& all) {
  if (!name.empty() && !all.scripts.has_errors())
    user.Report("unknown loop " + Quote(name), all.scripts.loop_names().Suggest(name));
}

// `value` is the loop's name alone, or else its settings.
void AppendLoop(const YamlValue& value, bool has_settings, const Definitions& all,
                Repeated<v1::LoopPlan>& loops) {
  const std::string name = has_settings ? value.key() : value.Name();
  const scripting::LoopScript* script = all.scripts.FindLoop(name);
  const auto spec = std::ranges::find(BuiltInLoops(), name, &LoopSpec::name);
  if (spec == BuiltInLoops().end() && script == nullptr) return ReportUnknownLoop(name, value, all);
  v1::LoopPlan& loop = *loops.Add();
  loop.set_name(name);
  if (!has_settings) return;
  FieldReader fields(value);
  if (script == nullptr) {
    for (const LoopSetting& setting : spec->settings) ReadSetting(fields, setting, all, loop);
  } else {
    for (const v1::Property& fallback : script->settings) {
      if (const auto v = fields.Get(fallback.name(), ""))
        *loop.add_settings() = MakeProperty(fallback.name(), ReadScriptedSetting(*v, fallback));
    }
  }
  if (const auto v = fields.Get(kWhen.name, kWhen.help))
    *loop.mutable_condition() = ReadCondition(*v, all);
}

// Loops are looked up by name, and not asked for, so the schema must be told of them.
void DescribeLoops(ValueUsage& item) {
  item.examples.clear();
  for (const LoopSpec& spec : BuiltInLoops()) {
    item.examples.emplace_back(spec.name);
    item.AddKey({spec.name, "A built-in loop."});
  }
  ValueUsage& scripted = item.AddEntries();
  scripted.AddKey(kWhen);
  scripted.AddEntries().text = true;
}

void AppendLoops(const YamlValue& list, const Definitions& all, Repeated<v1::LoopPlan>& loops) {
  for (const YamlValue& item : list.Items()) {
    if (item.usage()) DescribeLoops(*item.usage());
    if (!item.IsMap()) {
      AppendLoop(item, false, all, loops);
      continue;
    }
    for (const YamlValue& entry : item.Entries()) AppendLoop(entry, true, all, loops);
  }
}

}  // namespace

void ReplaceBrain(const YamlValue& value, const Definitions& all, v1::Kind& kind) {
  kind.clear_brain();
  if (value.IsNone()) return;
  v1::BrainPlan& brain = *kind.mutable_brain();
  FieldReader fields(value);
  if (const auto both = fields.Get("both", "Loops for each side, which come first."))
    AppendLoops(*both, all, *brain.mutable_left());
  *brain.mutable_right() = brain.left();
  if (const auto left = fields.Get("left", "Loops of the side that wins a tie."))
    AppendLoops(*left, all, *brain.mutable_left());
  if (const auto right = fields.Get("right", "Loops of the side that runs first."))
    AppendLoops(*right, all, *brain.mutable_right());
}

std::vector<BrainFault> FaultsOf(const v1::Kind& kind, const WorldScripts& scripts) {
  // "needs" for that loop, and "needs.hunger" for that setting of it.
  std::set<std::string> has;
  for (const auto* side : {&kind.brain().right(), &kind.brain().left()}) {
    for (const v1::LoopPlan& loop : *side) {
      has.insert(loop.name());
      for (const v1::Property& setting : loop.settings())
        has.insert(loop.name() + '.' + setting.name());
    }
  }
  std::vector<BrainFault> faults;
  const auto needs = [&](std::initializer_list<const char*> parts, bool met, const char* lack,
                         const char* remedy) {
    const auto* part =
        std::ranges::find_if(parts, [&](const char* each) { return has.contains(each); });
    if (!met && part != parts.end())
      faults.push_back({fmt::format("has `{}` in its brain, but {}", *part, lack), remedy});
  };
  needs({"seed", "breed", "needs.starve", "needs.lifespan"}, kind.has_life(),
        "can neither be born nor die",
        "Add `life: {}`, or let it inherit from `animal` or `plant`.");
  needs({"seed", "breed"}, has.contains("grow"), "its young would never grow up",
        "Add the loop `grow`.");
  needs({"needs.starve"}, has.contains("needs.hunger"), "never hungers",
        "Give `needs` a `hunger`.");
  needs({"rest"}, has.contains("needs.fatigue"), "never tires", "Add `needs: {fatigue: 30 min}`.");
  needs({"ask"}, has.contains("ask.about") || has.contains("ask.for"), "nothing to ask",
        "Give `ask` an `about` or a `for`.");
  needs({"report"}, has.contains("report.to") || scripts.FindLoop("report") != nullptr,
        "nobody to tell", "Give `report` a `to`, such as `guard`.");
  return faults;
}

}  // namespace umwelt::content

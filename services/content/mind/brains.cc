#include "services/content/mind/brains.h"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/dialog/topics.h"
#include "actors/rules/mind/loops/loop_table.h"
#include "services/content/definitions/scripts.h"
#include "services/content/definitions/trait_keys.h"
#include "services/content/mind/conditions.h"
#include "services/content/mind/mentality.h"

namespace umwelt::content {
namespace {

constexpr Range kMagnitude{Dimension::kNumber, 0, 1e12};
constexpr Range kLoopSpan{Dimension::kDuration, 0.001, 100 * 365.0 * 86400};
constexpr Range kLoopDistance{Dimension::kLength, 0, 100'000};

std::string ReadBehaviour(const Value& value) {
  std::vector<std::string_view> names;
  for (const v1::Topic& behaviour : Behaviours()) names.emplace_back(behaviour.key());
  std::string name = value.Name();
  if (!name.empty() && std::ranges::count(names, name) == 0)
    value.Report("unknown behaviour " + Quote(name), OfferChoices(name, names));
  return name;
}

std::string ReadWhereabouts(const Value& value, const Definitions& all) {
  std::string key = value.IsNone() ? "" : all.topics.Resolve(value);
  if (!key.empty() && all.known_topics.at(key).topic.type() != v1::Information::TYPE_PLACE) {
    value.Report(fmt::format("the information {} does not name a Place", Quote(key)),
                 "Name one with `type: place`.");
  }
  return key;
}

void ReadSetting(const Value& value, const LoopSetting& setting, const Definitions& all,
                 v1::LoopPlan& loop) {
  const auto add = [&](const umwelt::Value& read) {
    *loop.add_settings() = MakeProperty(std::string(setting.name), read);
  };
  const auto add_each = [&](const auto& read) {
    for (const Value& item : value.Items()) add(read(item));
  };
  switch (setting.type) {
    using enum LoopSetting::Type;
    case kNumber:
      return add(value.Number(kMagnitude));
    case kChance:
      return add(value.Number(kShare));
    case kDuration:
      return add(value.Number(kLoopSpan));
    case kLength:
      return add(value.Number(kLoopDistance));
    case kSwitch:
      return add(value.Switch() ? 1.0 : 0.0);
    case kKinds:
      return add_each([&](const Value& item) { return all.kinds.Resolve(item); });
    case kTopics:
      return add_each([&](const Value& item) { return all.topics.Resolve(item); });
    case kBehaviours:
      return add_each(ReadBehaviour);
    case kWhereabouts:
      return add(ReadWhereabouts(value, all));
  }
}

// It is of the same sort as its usual value. A number may be a length or a time.
umwelt::Value ReadScriptedSetting(const Value& value, const v1::Property& usual) {
  if (usual.text() == "true" || usual.text() == "false") return value.Switch() ? "true" : "false";
  if (usual.has_text()) return value.Name();
  if (usual.name() == "weight") return value.Number(kMagnitude);
  if (ParseQuantity(value.node().text, Dimension::kNumber).value) return ReadNumeric(value);
  for (const Dimension dimension : {Dimension::kLength, Dimension::kDuration}) {
    if (const auto si = ParseQuantity(value.node().text, dimension).value) return *si;
  }
  return value.Number({Dimension::kNumber, -kMagnitude.most, kMagnitude.most});
}

void ReportUnknownLoop(const std::string& name, const Value& user, const Definitions& all) {
  if (!name.empty() && !all.scripts.doubtful())
    user.Report("unknown loop " + Quote(name), all.scripts.loop_names().Offer(name));
}

// `value` is the loop's name alone, or else its settings.
void AppendLoop(const Value& value, bool has_settings, const Definitions& all,
                Repeated<v1::LoopPlan>& loops) {
  const std::string name = has_settings ? value.key() : value.Name();
  const scripting::LoopScript* script = all.scripts.FindLoop(name);
  const auto spec = std::ranges::find(BuiltInLoops(), name, &LoopSpec::name);
  if (spec == BuiltInLoops().end() && script == nullptr) return ReportUnknownLoop(name, value, all);
  v1::LoopPlan& loop = *loops.Add();
  loop.set_name(name);
  if (!has_settings) return;
  Fields fields(value);
  if (spec != BuiltInLoops().end()) {
    for (const LoopSetting& setting : spec->settings) {
      if (const auto v = fields[setting.name]) ReadSetting(*v, setting, all, loop);
    }
  } else {
    for (const v1::Property& usual : script->settings) {
      if (const auto v = fields[usual.name()])
        *loop.add_settings() = MakeProperty(usual.name(), ReadScriptedSetting(*v, usual));
    }
  }
  if (const auto v = fields["when"]) *loop.mutable_condition() = ReadCondition(*v, all);
}

void AppendLoops(const Value& list, const Definitions& all, Repeated<v1::LoopPlan>& loops) {
  for (const Value& item : list.Items()) {
    if (!item.IsMap()) {
      AppendLoop(item, false, all, loops);
      continue;
    }
    for (const Value& entry : item.Entries()) AppendLoop(entry, true, all, loops);
  }
}

}  // namespace

void ReplaceBrain(const Value& value, const Definitions& all, v1::Kind& kind) {
  kind.clear_brain();
  if (value.IsNone()) return;
  v1::BrainPlan& brain = *kind.mutable_brain();
  Fields fields(value);
  if (const auto both = fields["both"]) AppendLoops(*both, all, *brain.mutable_left());
  *brain.mutable_right() = brain.left();
  if (const auto left = fields["left"]) AppendLoops(*left, all, *brain.mutable_left());
  if (const auto right = fields["right"]) AppendLoops(*right, all, *brain.mutable_right());
}

std::vector<BrainFault> FaultsOf(const v1::Kind& kind) {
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
  return faults;
}

}  // namespace umwelt::content

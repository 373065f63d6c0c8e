#include "actors/rules/mind/loops/loop_helpers.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/scripting/scripts.h"
#include "actors/rules/scripting/mind_call.h"

namespace umwelt {
namespace {

// What it does for a teller's standing to be proved right, or wrong.
constexpr double kCredit = 0.2;
// How often it renews a belief in what is before its eyes.
constexpr Millis kRenewal = std::chrono::seconds(20);

Loop MakeBareLoop(const World& world, const v1::LoopPlan& plan, size_t variant) {
  const auto spec = std::ranges::find(LoopCatalog(), plan.name(), &LoopSpec::name);
  if (spec != LoopCatalog().end()) return spec->make({world, *spec, plan, variant});
  const auto* script =
      world.scripts() != nullptr ? world.scripts()->FindLoop(plan.name()) : nullptr;
  if (script == nullptr) throw std::out_of_range("no loop is called " + plan.name());
  return scripting::MakeScriptedLoop(*script, plan);
}

Loop MakeLoop(const World& world, const v1::LoopPlan& plan, size_t variant) {
  Loop loop = MakeBareLoop(world, plan, variant);
  if (plan.condition().empty()) return loop;
  return [&plan, loop = std::move(loop)](const Cycle& cycle) {
    if (Holds(plan.condition(), cycle, nullptr)) loop(cycle);
  };
}

}  // namespace

std::span<const LoopSpec> LoopCatalog() {
  static const std::vector<LoopSpec> kLoops = {
      NeedsLoop(), WanderLoop(), ForageLoop(), HuntLoop(),  FleeLoop(),
      RestLoop(),  GrowLoop(),   SeedLoop(),   BreedLoop(), SocialiseLoop(),
      AskLoop(),   AnswerLoop(), GossipLoop(), ObeyLoop()};
  return kLoops;
}

Brain MakeBrain(const World& world, const v1::Kind& kind, const v1::BrainState& state) {
  Brain brain(world, kind, state);
  // A loop that is on both sides is one variant.
  std::map<std::string_view, std::vector<std::string>> variants;
  for (const Side side : {Side::kRight, Side::kLeft}) {
    for (const v1::LoopPlan& loop :
         side == Side::kLeft ? kind.brain().left() : kind.brain().right()) {
      std::vector<std::string>& known = variants[loop.name()];
      const std::string plan = loop.SerializeAsString();
      const size_t variant = std::ranges::find(known, plan) - known.begin();
      if (variant == known.size()) known.push_back(plan);
      brain.Add(side, MakeLoop(world, loop, variant + 1));
    }
  }
  return brain;
}

double LoopSettings::operator[](std::string_view name) const {
  const auto given = std::ranges::find(plan_.settings(), name, &v1::Property::name);
  if (given != plan_.settings().end()) return given->number();
  const auto setting = std::ranges::find(spec_.settings, name, &LoopSetting::name);
  if (setting != spec_.settings.end()) return setting->fallback;
  throw std::out_of_range(plan_.name() + " has no setting called " + std::string(name));
}

Keys LoopSettings::keys(std::string_view name) const {
  Keys keys;
  for (const v1::Property& setting : plan_.settings()) {
    if (setting.name() == name) keys.emplace_back(setting.text());
  }
  return keys;
}

const v1::Topic* LoopSettings::whereabouts(std::string_view name, std::string_view usual) const {
  const Keys given = keys(name);
  const v1::Topic* topic =
      FindTopic(world_, v1::PURPOSE_STATEMENT, given.empty() ? usual : given.front());
  return topic != nullptr && topic->type() == v1::Information::TYPE_PLACE ? topic : nullptr;
}

Rhythm LoopSettings::rhythm(double seconds) const {
  return {fmt::format("{}.due{}", spec_.name, variant_ > 1 ? std::to_string(variant_) : ""),
          seconds};
}

bool Rhythm::IsDue(const Cycle& cycle) const {
  const double now = SecondsOf(cycle.psyche.age);
  const std::optional<double> due = cycle.memory.Number(path);
  // The builder may have quickened it since.
  if (due && *due <= now + (2 * seconds)) return now >= *due;
  cycle.Share(path, now + (seconds * cycle.random.Fraction()));
  return false;
}

void Rhythm::Restart(const Cycle& cycle) const {
  cycle.Share(path, SecondsOf(cycle.psyche.age) + (seconds * cycle.random.Between(0.5, 1.5)));
}

void Witness(const Cycle& cycle, const v1::Topic& topic, bool found) {
  Psyche& psyche = cycle.psyche;
  const std::string& here = cycle.scene().place->key();
  const auto& all = psyche.beliefs.all();
  const auto held = std::ranges::find_if(all, [&](const v1::Belief& belief) {
    return belief.information().text() == here && belief.information().name() == topic.key();
  });
  if (held != all.end() && held->innate()) {
    if (!found && !IsLatelyBare(cycle, *held)) psyche.fascinations.Wear(held->rumour(), psyche.age);
    return;
  }
  const bool hearsay = held != all.end() && held->retellings() > 0;
  if (held == all.end() ? !found
                        : found && !hearsay && psyche.age - Age(held->learnt_ms()) < kRenewal)
    return;

  v1::Belief seen;
  *seen.mutable_information() = InformationOn(topic, here);
  seen.set_trust(1);
  seen.set_rumour(held != all.end() ? held->rumour() : cycle.random.Next());
  if (hearsay)
    psyche.relations.Credit(EntityId{held->teller()}, found ? kCredit : -kCredit, psyche.age);
  if (hearsay || !found) psyche.beliefs.Drop(seen.information());
  if (found) psyche.beliefs.Adopt(std::move(seen), psyche.age);
}

bool IsLatelyBare(const Cycle& cycle, const v1::Belief& belief) {
  constexpr double kWorthAnotherLook = 0.75;
  return belief.innate() &&
         cycle.psyche.fascinations.Of(belief.rumour(), cycle.psyche.age) < kWorthAnotherLook;
}

bool HeadHome(const Cycle& cycle, const Urge& urge) {
  std::optional<Decision> step = HeadFor(cycle, urge, *cycle.psyche.atlas.home());
  if (step) cycle.Propose(std::move(*step));
  return step.has_value();
}

}  // namespace umwelt

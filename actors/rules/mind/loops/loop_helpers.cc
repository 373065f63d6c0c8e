#include "actors/rules/mind/loops/loop_helpers.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace umwelt {
namespace {

// The change in attitude toward a teller who is proved right, or wrong.
constexpr double kTellerAttitudeChange = 0.2;
// How often a belief in something that is being perceived is refreshed.
constexpr Millis kBeliefRefresh = std::chrono::seconds(20);

}  // namespace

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

std::vector<Vec> LoopSettings::points(std::string_view name) const {
  std::vector<double> coordinates;
  for (const v1::Property& setting : plan_.settings()) {
    if (setting.name() == name) coordinates.push_back(setting.number());
  }
  std::vector<Vec> points;
  for (size_t i = 0; i + 2 < coordinates.size(); i += 3)
    points.push_back({coordinates[i], coordinates[i + 1], coordinates[i + 2]});
  return points;
}

const v1::Topic* LoopSettings::place_topic(std::string_view name, std::string_view usual) const {
  const Keys given = keys(name);
  const v1::Topic* topic =
      FindTopic(world_, v1::PURPOSE_STATEMENT, given.empty() ? usual : given.front());
  return topic != nullptr && topic->type() == v1::Information::TYPE_PLACE ? topic : nullptr;
}

RepeatTimer LoopSettings::timer(double seconds) const {
  return {fmt::format("{}.due{}", spec_.name, variant_ > 1 ? std::to_string(variant_) : ""),
          seconds};
}

std::string LoopSettings::memory_root() const {
  return fmt::format("{}{}", spec_.name, variant_ > 1 ? std::to_string(variant_) : "");
}

bool RepeatTimer::IsDue(const Cycle& cycle) const {
  const double now = SecondsOf(cycle.mind.age);
  const std::optional<double> due = cycle.memory.Number(path);
  // The builder may have shortened the period since.
  if (due && *due <= now + (2 * seconds)) return now >= *due;
  cycle.Share(path, now + (seconds * cycle.random.Fraction()));
  return false;
}

void RepeatTimer::Restart(const Cycle& cycle) const {
  cycle.Share(path, SecondsOf(cycle.mind.age) + (seconds * cycle.random.Between(0.5, 1.5)));
}

void NoteTopicHere(const Cycle& cycle, const v1::Topic& topic, bool found) {
  MindState& mind = cycle.mind;
  const std::string& here = WholeKeyOf(*cycle.scene().place);
  const auto& all = mind.beliefs.all();
  const auto held = std::ranges::find_if(all, [&](const v1::Belief& belief) {
    return belief.information().text() == here && belief.information().name() == topic.key();
  });
  if (held != all.end() && held->innate()) {
    if (!found && !WasRecentlyEmpty(cycle, *held)) mind.fascinations.Wear(held->rumour(), mind.age);
    return;
  }
  const bool hearsay = held != all.end() && held->retellings() > 0;
  if (held == all.end() ? !found
                        : found && !hearsay && mind.age - Age(held->learnt_ms()) < kBeliefRefresh)
    return;

  v1::Belief seen;
  *seen.mutable_information() = InformationOn(topic, here);
  seen.set_trust(1);
  seen.set_since_ms(mind.age.count());
  seen.set_rumour(held != all.end() ? held->rumour() : cycle.random.Next());
  if (hearsay)
    mind.relations.AdjustAttitude(EntityId{held->teller()},
                                  found ? kTellerAttitudeChange : -kTellerAttitudeChange, mind.age);
  if (hearsay || !found) mind.beliefs.Drop(seen.information());
  if (found) mind.beliefs.Adopt(std::move(seen), mind.age);
}

bool WasRecentlyEmpty(const Cycle& cycle, const v1::Belief& belief) {
  constexpr double kWorthAnotherLook = 0.75;
  return belief.innate() &&
         cycle.mind.fascinations.Of(belief.rumour(), cycle.mind.age) < kWorthAnotherLook;
}

bool HeadHome(const Cycle& cycle, const LoopPriority& priority) {
  std::optional<Decision> step = HeadFor(cycle, priority, *cycle.mind.routes.home());
  if (step) cycle.Propose(std::move(*step));
  return step.has_value();
}

const v1::Place* PlaceMeant(const Cycle& cycle, const Keys& setting) {
  if (setting.empty()) return nullptr;
  return setting[0] == kHome ? cycle.mind.routes.home() : &cycle.world().place(setting[0]);
}

uint64_t CauseOfBlame(const Cycle& cycle, const Thing& other) {
  const auto blame = [&](const v1::Belief& belief) { return BlameIn(belief, other.identity); };
  const auto most = std::ranges::max_element(cycle.mind.beliefs.all(), {}, blame);
  return most != cycle.mind.beliefs.all().end() && blame(*most) > 0 ? most->entry() : 0;
}

bool CanAfford(const Cycle& cycle, double cost) {
  return cycle.memory.Number(kHunger).value_or(0) + cost <= 1;
}

}  // namespace umwelt

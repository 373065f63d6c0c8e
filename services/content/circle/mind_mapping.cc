#include "services/content/circle/mind_mapping.h"

#include <utility>

#include "services/content/circle/bulk_estimates.h"

namespace umwelt::circle {
namespace {

Yaml Pair(std::string_view key, std::string_view value) {
  return Yaml::Map(Yaml::Layout::kCompact).Set(key, value);
}

Yaml LoopWith(std::string_view name, std::string_view setting, std::string_view value) {
  return Yaml::Map().Set(name, Pair(setting, value));
}

// Beasts do not talk.
bool Talks(const Mob& mob) {
  const std::string shape = GuessMob(mob).shape().key();
  return shape.empty() || shape == "humanoid";
}

}  // namespace

void MapMind(const Mob& mob, Yaml& kind) {
  const Flags& flags = mob.actions;
  // Players have no alignment, so they are neutral.
  const bool aggressive = flags[kMobAggressive] || flags[kMobAggressiveToNeutral];
  kind.Set("range", flags[kMobStaysPut] ? "place" : flags[kMobStaysInZone] ? "region" : "");
  if (aggressive) kind.Set("feelings", Yaml::Map().Set("human", Pair("angry", "0.8")));
  if (flags[kMobScavenges]) kind.Set("properties", Pair("greed", "1"));

  Yaml right = Yaml::List();
  if (flags[kMobWimpy]) right.Add(Yaml::Text("flee"));
  if (aggressive || flags[kMobHoldsGrudges]) right.Add(LoopWith("hunt", "prey", "human"));
  if (flags[kMobScavenges]) right.Add(LoopWith("socialise", "every", "2 min"));
  if (!flags[kMobStaysPut]) right.Add(Yaml::Text("wander"));
  // With no loop it would have no brain. In its one Place, this makes it shy from a blow.
  if (right.empty() && !Talks(mob)) right.Add(Yaml::Text("flee"));
  Yaml left = Yaml::List(Yaml::Layout::kCompact);
  if (Talks(mob)) left.Add(Yaml::Text("answer"));
  if (Talks(mob) && !flags[kMobCannotBeCharmed]) left.Add(Yaml::Text("obey"));
  kind.Set("brain", Yaml::Map().Set("right", std::move(right)).Set("left", std::move(left)));
}

std::string_view SharedMinds() {
  return R"yaml(
opportunities:
  # A mob strikes only those whom it has come to dislike, or always did. Nobody has a `life` to lose.
  attack: {do: attack, users: any, lasts: 10 s, when: {below: {attitude: -0.5}}}

kinds:
  item:
    portable: true
    posture: lying
    offers:
      scavenge: {do: take, when: {above: {my.greed: 0, distance: 0}}}
)yaml";
}

}  // namespace umwelt::circle

#include "services/content/circle/kind_mapping.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/content/circle/bulk_estimates.h"
#include "services/content/circle/keys.h"
#include "services/content/circle/naming.h"
#include "services/content/circle/scripts.h"
#include "services/content/circle/source/prose.h"

namespace umwelt::circle {
namespace {

// A container's second value.
constexpr int kLidClosable = 1;
constexpr int kLidClosed = 4;
constexpr int kLidLocked = 8;

// A day is 24 game hours in CircleMUD, and two real hours in Umwelt.
constexpr int kMinutesPerGameHour = 5;
// A light with more hours never burns out, like one with -1.
constexpr int kMaxBurningHours = 1'000'000;

struct Sex {
  std::string_view pronoun;
  std::string_view noun;
};

constexpr std::array<Sex, 3> kSexes = {{{"", "creature"}, {"he", "man"}, {"she", "woman"}}};

void SetNaming(const Naming& naming, Yaml& kind) {
  kind.Set("name", naming.name)
      .Set("article", naming.article)
      .Set("adjectives", Yaml::Words(naming.adjectives))
      .Set("noun", naming.noun)
      .Set("plural", naming.plural)
      .Set("keywords", Yaml::Words(naming.keywords));
}

void SetLid(DoorState state, std::optional<int> key, const Records& records, Yaml& kind) {
  constexpr std::array<std::string_view, 3> kStates = {"open", "closed", "locked"};
  kind.Set("state", kStates[static_cast<size_t>(state)]);
  if (key) kind.Set("key", KeyOf(records.objects.at(*key), records));
}

// Takes out the extra that is about the object as a whole: the one with its foremost keyword.
Extra TakeDescription(const Object& object, std::vector<Extra>& extras) {
  for (const std::string& keyword : SplitKeywords(object.keywords)) {
    const auto found = std::ranges::find_if(extras, [&](const Extra& extra) {
      return std::ranges::count(SplitKeywords(extra.keywords), keyword) > 0;
    });
    if (found == extras.end()) continue;
    Extra description = std::move(*found);
    extras.erase(found);
    return description;
  }
  return {};
}

void MapContainer(const Object& object, const Records& records, Yaml& kind, Warnings& warnings) {
  const int lid = object.values[1];
  if ((lid & (kLidClosable | kLidClosed | kLidLocked)) == 0) return;
  DoorState state = (lid & kLidClosed) != 0 ? DoorState::kClosed : DoorState::kOpen;
  if ((lid & kLidLocked) != 0) state = DoorState::kLocked;
  const std::optional<int> key = FindKey(object.values[2], object.source, records, warnings);
  if (state == DoorState::kLocked && !key) {
    warnings.Count(object.source, "containers are locked and have no key, so they stay shut");
  }
  SetLid(state, key, records, kind);
}

// The thing then shows only to those who see the invisible.
void MakeInvisible(Yaml& shows) {
  shows.Set("light", "none").Set("infrared", "none");
  shows.Set("invisible", Yaml::Map(Yaml::Layout::kCompact).Set("kind", "10").Set("identity", "1"));
}

void MapSenses(const Mob& mob, Yaml& kind) {
  const bool blind = mob.affects[kMobBlind];
  Yaml senses = Yaml::Map(Yaml::Layout::kCompact);
  if (blind) senses.Set("sight", "none");
  if (mob.affects[kMobSeesInvisible] && !blind) senses.Set("invisible", "1");
  if (mob.affects[kMobInfravision] && !blind) senses.Set("infrared", "1");
  if (mob.affects[kMobSensesLife]) senses.Set("life", "1");
  if (mob.affects[kMobSensesMagic]) senses.Set("magic", "1");
  Yaml shows = Yaml::Map();
  if (mob.affects[kMobInvisible]) MakeInvisible(shows);
  kind.Set("senses", std::move(senses)).Set("shows", std::move(shows));
}

Yaml Pair(std::string_view key, std::string_view value) {
  return Yaml::Map(Yaml::Layout::kCompact).Set(key, value);
}

Yaml LoopWith(std::string_view name, std::string_view setting, std::string_view value) {
  return Yaml::Map().Set(name, Pair(setting, value));
}

// As a whole number. Empty unless that is positive.
std::string IfPositive(double number) {
  constexpr double kMost = 1e9;
  return number >= 1 ? fmt::format("{:.0f}", std::min(number, kMost)) : "";
}

// Beasts do not talk.
bool Talks(const Mob& mob) {
  const std::string shape = GuessMob(mob).shape().key();
  return shape.empty() || shape == "humanoid";
}

// The loops rely on the opportunities in shared_minds.yaml.
void MapMind(const Mob& mob, Yaml& kind) {
  const Flags& flags = mob.actions;
  // Players have no alignment, so they are neutral.
  const bool aggressive = flags[kMobAggressive] || flags[kMobAggressiveToNeutral];
  kind.Set("range", flags[kMobStaysPut] ? "place" : flags[kMobStaysInZone] ? "region" : "");
  if (aggressive) kind.Set("feelings", Yaml::Map().Set("human", Pair("angry", "0.8")));

  Yaml right = Yaml::List();
  if (flags[kMobWimpy]) right.Add(Yaml::Text("flee"));
  if (aggressive || flags[kMobHoldsGrudges]) right.Add(LoopWith("hunt", "prey", "human"));
  if (flags[kMobScavenges]) right.Add(LoopWith("socialise", "every", "2 min"));
  if (!flags[kMobStaysPut]) right.Add(Yaml::Text("wander"));
  if (!flags[kMobWimpy]) right.Add(LoopWith("avenge", "blows", "100"));
  Yaml left = Yaml::List(Yaml::Layout::kCompact);
  if (Talks(mob)) left.Add(Yaml::Text("answer"));
  if (Talks(mob) && !flags[kMobCannotBeCharmed]) left.Add(Yaml::Text("obey"));
  kind.Set("brain", Yaml::Map().Set("right", std::move(right)).Set("left", std::move(left)));
}

void MapEmissions(const Object& object, Yaml& kind, Warnings& warnings) {
  const int hours = object.values[2];
  if (object.type == kTypeLight && hours != 0) {
    Yaml flame = Yaml::Map(Yaml::Layout::kCompact).Set("intensity", "3");
    if (hours > 0 && hours <= kMaxBurningHours)
      flame.Set("burns", fmt::format("{} min", hours * kMinutesPerGameHour));
    kind.Set("flame", std::move(flame));
    if (object.effects[kObjectGlows])
      warnings.Count(object.source, "lights that also glow do so only when lit");
  } else if (object.effects[kObjectGlows]) {
    kind.Set("glow", "0.1");
  }
  if (object.type == kTypeLight && hours == 0)
    warnings.Count(object.source, "lights with no hours left cannot be lit");
  Yaml shows = Yaml::Map();
  if (object.effects[kObjectHums]) {
    kind.Set("sound", "a hum");
    shows.Set("sound", "0.1");
  }
  if (object.effects[kObjectMagic]) shows.Set("magic", "1");
  if (object.effects[kObjectInvisible]) MakeInvisible(shows);
  kind.Set("shows", std::move(shows));
}

}  // namespace

Yaml MapMob(const Mob& mob) {
  const Sex& sex = kSexes[mob.sex > 0 && mob.sex < std::ssize(kSexes) ? mob.sex : 0];
  Yaml kind = Yaml::Map().Set("is", "mob");
  SetNaming(NameThing(mob.short_name, mob.keywords, sex.noun), kind);
  kind.Set("pronoun", sex.pronoun)
      .Set("line", Sanitize(mob.line))
      .Set("description", Unwrap(mob.description));
  kind.Set("properties", Yaml::Map(Yaml::Layout::kCompact)
                             .Set("health", IfPositive(mob.health))
                             .Set("damage", IfPositive(mob.damage))
                             .Set("gold", IfPositive(mob.gold))
                             .Set("greed", mob.actions[kMobScavenges] ? "1" : ""));
  MapSenses(mob, kind);
  MapMind(mob, kind);
  return kind;
}

Yaml MapObject(const Object& object, const Records& records, const InitialState& initial,
               Warnings& warnings) {
  std::vector<Extra> extras = object.extras;
  const Extra description = TakeDescription(object, extras);
  Yaml kind = Yaml::Map();
  if (object.wear[kWearTake]) kind.Set("is", "item");
  SetNaming(NameThing(object.short_name, object.keywords + ' ' + description.keywords, "thing"),
            kind);
  kind.Set("line", Sanitize(object.line))
      .Set("description", Unwrap(description.text))
      .Set("details", MapDetails(extras, warnings));
  if (object.type == kTypeFood) kind.Set("edible", "true");
  if ((object.wear & kWearOnBody).any()) kind.Set("wearable", "true");
  const double damage = object.values[1] * (object.values[2] + 1.0) / 2;
  kind.Set("properties", Yaml::Map(Yaml::Layout::kCompact)
                             .Set("cost", IfPositive(object.cost))
                             .Set("sort", object.cost > 0 ? SortOf(object.type) : "")
                             .Set("damage", object.type == kTypeWeapon ? IfPositive(damage) : ""));
  MapEmissions(object, kind, warnings);
  if (object.type == kTypeContainer || initial.holders.contains(object.number)) {
    kind.Set("container", "true");
  }
  if (object.type == kTypeContainer) MapContainer(object, records, kind, warnings);
  return kind;
}

Yaml MapDoor(const Door& door, const Records& records) {
  Naming naming = NameDoor(door.keywords);
  if (naming.noun == "door") naming.noun.clear();
  Yaml kind = Yaml::Map();
  SetNaming(naming, kind);
  SetLid(door.state, door.key, records, kind);
  return kind;
}

Yaml MapDetails(std::span<const Extra> extras, Warnings& warnings) {
  std::vector<std::pair<std::string, std::string>> texts;
  for (const Extra& extra : extras) {
    const std::string words = fmt::format("{}", fmt::join(SplitKeywords(extra.keywords), ", "));
    const std::string text = Unwrap(extra.text);
    const auto same = std::ranges::find(texts, words, [](const auto& pair) { return pair.first; });
    if (words.empty() || text.empty()) {
      warnings.Count(extra.source, "details with no keywords or no text are left out");
    } else if (same == texts.end()) {
      texts.emplace_back(words, text);
    } else if (same->second != text) {
      same->second += '\n' + text;
    }
  }
  Yaml details = Yaml::Map();
  for (const auto& [words, text] : texts) {
    // The bare word would mean that there is no such detail.
    details.Set(words, Lowercase(text) == "none" ? text + '.' : text);
  }
  return details;
}

}  // namespace umwelt::circle

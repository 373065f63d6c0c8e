#include "services/content/circle/bulk_estimates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/bulk/units.h"
#include "actors/rules/language/text.h"
#include "services/content/circle/naming.h"

namespace umwelt::circle {
namespace {

constexpr double kKgPerPound = 0.45359237;
constexpr double kMaxPounds = 20'000;
// How closely things are taken to pack, which turns a container's pounds into a volume.
constexpr double kPackedKgPerM3 = 500;
constexpr double kMaxCapacityM3 = 2;
constexpr double kDrinkUnitM3 = 0.0001;
constexpr int kMaxDrinkUnits = 50'000;
constexpr double kFixtureKg = 50;
constexpr int kTypeFountain = 23;

// By CircleMUD's number for each liquid.
constexpr auto kDrinkKinds = std::to_array<std::string_view>(
    {"water", "beer", "wine", "beer", "beer", "liquor", "", "liquor", "liquor", "", "milk", "tea",
     "coffee", "", "", "water"});

// Applies to a mob with one of `words` in its name. The first matching row is used.
struct BodyClue {
  std::string_view words;
  std::string_view shape;
  double kg;
};

constexpr auto kBodyClues = std::to_array<BodyClue>({
    {"dragon dracolich cryohydra hydra", "winged", 4000},
    {"wyvern sphinx gynosphinx androsphinx criosphinx hieracosphinx chimera pegasus griffon",
     "winged", 500},
    {"sparrow robin duckling bat", "winged", 0.1},
    {"bird crow duck hen chicken swan vulture eagle hawk owl", "winged", 3},
    {"worm behir naga couatl basilisk", "serpent", 300},
    {"snake serpent asp cobra viper", "serpent", 5},
    {"fish ray shark", "fish", 8},
    {"bug cockroach roach wasp hornet maggot", "crawler", 0.2},
    {"spider centipede scorpion beetle crab crawler", "crawler", 5},
    {"blob slime slimeball gelatinous mimic beholder", "blob", 100},
    {"elephant mammoth", "quadruped", 4000},
    {"horse camel bear nightmare cow bull", "quadruped", 450},
    {"lion deer buck boar warg tiger", "quadruped", 120},
    {"wolf dog fido rottweiler beagle goat sheep wolverine", "quadruped", 30},
    {"cat fox rabbit bobcat badger mongoose lizard turtle puppy", "quadruped", 5},
    {"rat mouse squirrel chipmunk kitten", "quadruped", 0.4},
    {"giant ettin golem statue tree", "humanoid", 600},
    {"ogre troll minotaur", "humanoid", 200},
    {"dwarf dwarven duergar", "humanoid", 55},
    {"goblin kobold gnome halfling boy girl kid child", "humanoid", 30},
    {"sprite brownie imp quasit homunculus", "humanoid", 8},
});

// These words scale the mass of a mob that is not humanoid.
constexpr std::string_view kLargeWords = "giant gigantic huge large";
constexpr std::string_view kSmallWords = "baby small tiny young";
constexpr double kSizeWordFactor = 5;

struct ThingClue {
  std::string_view words;
  std::string_view material;
  std::string_view shape;
  // Zero to estimate the length from the mass.
  double metres = 0;
};

constexpr auto kThingClues = std::to_array<ThingClue>({
    {"dagger knife dirk chisel", "iron", "rod", 0.35},
    {"lance spear pike halberd trident", "iron", "rod", 2.2},
    {"sword sabre scimitar rapier blade longsword", "iron", "rod", 1},
    {"staff broom branch", "wood", "rod", 1.7},
    {"wand stick rod flute torch", "wood", "rod", 0.45},
    {"club", "wood", "rod", 0.8},
    {"rope whip", "hemp", "rod"},
    {"shield", "iron", "sheet", 0.7},
    {"robe robes cloak cape shirt banner sack bag", "cloth", "box"},
    {"backpack pouch beltpouch belt boots sandals gloves hide saddle", "leather", "box"},
    {"basket nest", "wicker", "cube"},
    {"corpse", "flesh", "box"},
    {"bottle glass vial jar", "glass", "box"},
    {"cup mug pot", "clay", "cube"},
    {"ring necklace amulet bracelet pendant", "silver", "cube"},
    {"ruby sapphire emerald diamond jewel", "gem", "cube"},
    {"safe cauldron oven", "iron", "cube"},
    {"sarcophagus altar fireplace statue", "stone", "box"},
});

// By CircleMUD's number for each type of object.
constexpr auto kTypeClues = std::to_array<ThingClue>({
    {"undefined", "wood", "cube"}, {"light", "wood", "box"},        {"scroll", "paper", "box"},
    {"wand", "wood", "rod", 0.45}, {"staff", "wood", "box"},        {"weapon", "iron", "rod", 0.8},
    {"bow", "wood", "rod", 1.2},   {"missile", "wood", "rod", 0.7}, {"treasure", "gold", "cube"},
    {"armour", "iron", "sheet"},   {"potion", "glass", "box"},      {"worn", "cloth", "box"},
    {"other", "wood", "box"},      {"trash", "wood", "box"},        {"trap", "iron", "box"},
    {"container", "wood", "box"},  {"note", "paper", "sheet"},      {"drink", "wood", "box"},
    {"key", "iron", "box"},        {"food", "food", "box"},         {"money", "gold", "cube"},
    {"pen", "wood", "rod", 0.2},   {"boat", "wood", "sheet"},       {"fountain", "stone", "box"},
});

// Words that name a material better than any other clue does.
constexpr auto kMaterialWords = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"leather", "leather"},
    {"wooden oak", "wood"},
    {"iron metal", "iron"},
    {"steel mithril", "steel"},
    {"gold golden platinum", "gold"},
    {"silver", "silver"},
    {"brass", "brass"},
    {"bronze", "bronze"},
    {"stone granite", "stone"},
    {"bone", "bone"},
    {"fur silk", "cloth"},
});

class NameWords {
 public:
  explicit NameWords(const Prototype& record)
      : words_(SplitKeywords(record.keywords + ' ' + record.short_name)) {}

  bool HasAny(std::string_view clue) const {
    const std::vector<std::string> wanted = SplitWords(clue);
    return std::ranges::find_first_of(words_, wanted) != words_.end();
  }

  // Null if no row fits.
  template <typename Rows>
  const typename Rows::value_type* Find(const Rows& rows) const {
    const auto* found =
        std::ranges::find_if(rows, [&](const auto& row) { return HasAny(row.words); });
    return found == rows.end() ? nullptr : found;
  }

 private:
  std::vector<std::string> words_;
};

void Guess(v1::Measure& measure, double value) { measure.set_value(RoundTo(3, value)); }

double KgOf(const Object& object) {
  // A drink container's weight includes a pound for each unit in it.
  const double drink = object.type == kTypeDrink ? std::max(object.values[1], 0) : 0;
  const double pounds = std::min(object.weight_pounds - drink, kMaxPounds);
  if (pounds > 0) return pounds * kKgPerPound;
  return object.wear[kWearTake] || object.type == kTypeFood ? kKgPerPound / 2 : kFixtureKg;
}

double M3OfDrink(int units) { return std::clamp(units, 1, kMaxDrinkUnits) * kDrinkUnitM3; }

}  // namespace

bool IsVessel(const Object& object) {
  return object.type == kTypeDrink || object.type == kTypeFountain;
}

std::optional<Drink> DrinkIn(const Object& object) {
  if (!IsVessel(object) || object.values[1] == 0) return std::nullopt;
  const int liquid = object.values[2];
  // tbaMUD writes -1 for a vessel that never runs dry.
  const int units = object.values[1] < 0 ? kMaxDrinkUnits : object.values[1];
  return Drink{liquid >= 0 && liquid < std::ssize(kDrinkKinds) ? kDrinkKinds[liquid] : "",
               M3OfDrink(object.type == kTypeDrink && object.values[1] < 0 ? 10 : units)};
}

v1::Bulk GuessMob(const Mob& mob) {
  v1::Bulk guess;
  guess.set_role(v1::Bulk::ROLE_CREATURE);
  const NameWords name(mob);
  const BodyClue* clue = name.Find(kBodyClues);
  if (clue == nullptr) return guess;
  double kg = clue->kg;
  if (clue->shape != "humanoid" && name.HasAny(kLargeWords) && kg < 100) kg *= kSizeWordFactor;
  if (clue->shape != "humanoid" && name.HasAny("gigantic") && kg < 100) kg *= kSizeWordFactor;
  if (clue->shape != "humanoid" && name.HasAny(kSmallWords)) kg /= kSizeWordFactor;
  guess.mutable_shape()->set_key(std::string(clue->shape));
  Guess(*guess.mutable_mass(), kg);
  return guess;
}

v1::Bulk GuessObject(const Object& object, bool container) {
  const NameWords name(object);
  const bool known_type = object.type >= 0 && object.type < std::ssize(kTypeClues);
  const ThingClue* clue = object.type == kTypeFood ? nullptr : name.Find(kThingClues);
  if (clue == nullptr) clue = &kTypeClues[known_type ? object.type : 0];
  const auto* named =
      std::ranges::find_if(kMaterialWords, [&](const auto& row) { return name.HasAny(row.first); });
  const bool renamed = named != kMaterialWords.end() && object.type != kTypeFood;

  v1::Bulk guess;
  guess.mutable_material()->set_key(std::string(renamed ? named->second : clue->material));
  guess.mutable_shape()->set_key(std::string(clue->shape));
  Guess(*guess.mutable_mass(), KgOf(object));
  if (!container) {
    // Ignore a length that is too short for the object's weight.
    const double matter = bulk::Estimate(guess).min_volume().value();
    if (clue->metres > 2 * std::cbrt(matter)) Guess(*guess.mutable_longest(), clue->metres);
    return guess;
  }
  guess.set_role(v1::Bulk::ROLE_CONTAINER);
  if (IsVessel(object)) {
    const double m3 = std::max(M3OfDrink(object.values[0]), DrinkIn(object).value_or(Drink()).m3);
    guess.mutable_tight()->set_value(true);
    guess.mutable_capacity()->set_value(RoundTo(6, m3));
    Guess(*guess.mutable_max_weight(), 2 * bulk::kWaterKgPerM3 * m3);
  } else if (object.type == kTypeContainer && object.values[0] > 0) {
    const double kg = std::min<double>(object.values[0], kMaxPounds) * kKgPerPound;
    Guess(*guess.mutable_capacity(), std::min(kg / kPackedKgPerM3, kMaxCapacityM3));
    Guess(*guess.mutable_max_weight(), kg);
  }
  return guess;
}

}  // namespace umwelt::circle

#include "services/content/mind/ecology.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/core/find.h"
#include "actors/rules/core/nutrition.h"
#include "actors/rules/core/world.h"
#include "actors/rules/mind/loops/loop_table.h"
#include "services/content/files/problems.h"

namespace umwelt::content {
namespace {

// A creature whose best food is less of a meal than this would do nothing but eat.
constexpr double kLeastMeal = 0.01;

bool OffersVerb(const v1::Kind& kind, std::string_view verb) {
  return std::ranges::count(kind.offers(), verb, &v1::Opportunity::verb) > 0;
}

// In one mouthful. Zero if it is no food.
double MouthfulOf(const v1::Kind& food) {
  if (OffersVerb(food, "graze")) return FoodIn(food) * food.life().bite();
  return OffersVerb(food, "eat") && food.edible() ? FoodIn(food) : 0;
}

// The food chain of one kind.
class DietChecker {
 public:
  DietChecker(const v1::World& world, const std::set<std::string_view>& placed,
              const v1::Kind& kind, std::vector<EcologyFault>& faults)
      : world_(world), placed_(placed), kind_(kind), faults_(faults) {
    for (const auto* side : {&kind.brain().left(), &kind.brain().right()}) {
      for (const v1::LoopPlan& loop : *side) Read(loop);
    }
  }

  void Check() const {
    for (const std::string& food : eats_) CheckFood(food);
    if (scripted_ || !needs_.contains("hunger")) return;
    if (hunts_ && !forages_)
      return Report("hunts, but never eats what it kills",
                    "Add the loop `forage: {eats: carcass}`.");
    if (!forages_ && needs_.contains("starve"))
      return Report("can starve, but never eats", "Add the loop `forage`.");
    if (eats_anything_ && needs_.contains("starve")) CheckAnyFood();
    for (const std::string& prey : prey_) CheckPrey(prey);
  }

 private:
  void Read(const v1::LoopPlan& loop) {
    scripted_ |= std::ranges::count(BuiltInLoops(), loop.name(), &LoopSpec::name) == 0;
    hunts_ |= loop.name() == "hunt";
    if (loop.name() == "forage") {
      forages_ = true;
      eats_anything_ |= FindBy(loop.settings(), "eats", &v1::Property::name) == nullptr;
    }
    for (const v1::Property& setting : loop.settings()) {
      if (loop.name() == "needs") needs_[setting.name()] = setting.number();
      if (loop.name() == "forage" && setting.name() == "eats") eats_.insert(setting.text());
      if (loop.name() == "hunt" && setting.name() == "prey") prey_.insert(setting.text());
    }
  }

  std::vector<const v1::Kind*> KindsUnder(const std::string& key) const {
    std::vector<const v1::Kind*> kinds;
    for (const v1::Kind& each : world_.kinds()) {
      if (IsA(each, key)) kinds.push_back(&each);
    }
    return kinds;
  }

  void CheckFood(const std::string& key) const {
    const std::vector<const v1::Kind*> kinds = KindsUnder(key);
    double best = 0;
    for (const v1::Kind* food : kinds) best = std::max(best, MouthfulOf(*food));
    if (best == 0) {
      const bool rooted = std::ranges::any_of(
          kinds, [](const v1::Kind* food) { return food->creature() && food->speed() == 0; });
      return Report(
          fmt::format("eats {}, which {}", Quote(key), rooted ? "has no `bite`" : "is no food"),
          rooted ? "Give the plant `life: {bite: 0.25}`."
                 : "Make it `edible`. For an animal, `hunt` it and eat `carcass`.");
    }
    const double appetite = needs_.contains("appetite") ? needs_.at("appetite") : kUsualAppetite;
    const double meal = ShareOfMeal(best, kind_.bulk().mass().value(), appetite);
    if (needs_.contains("hunger") && meal < kLeastMeal) {
      Report(fmt::format("would need {:.0f} of {} for one meal", 1 / meal, Quote(key)),
             "Give the food more mass or `energy`, or `needs` a smaller `appetite`.");
    }
  }

  void CheckAnyFood() const {
    const auto is_food = [&](const v1::Kind& each) {
      const bool never_left =
          IsA(each, "carcass") && std::ranges::none_of(placed_, [&](std::string_view key) {
            return key != kind_.key() && each.key() == fmt::format("carcass/{}", key);
          });
      return MouthfulOf(each) > 0 && !never_left;
    };
    if (std::ranges::any_of(world_.kinds(), is_food)) return;
    const v1::Kind* plant = FindIf(world_.kinds(), [](const v1::Kind& each) {
      return IsA(each, "plant") && each.key() != "plant";
    });
    if (plant == nullptr)
      return Report("forages, but the world has no food", "Add a plant, or something `edible`.");
    Report(fmt::format("forages, but {} has no `bite`", Quote(plant->key())),
           "Give the plant `life: {bite: 0.25}`.");
  }

  void CheckPrey(const std::string& key) const {
    const std::vector<const v1::Kind*> kinds = KindsUnder(key);
    if (std::ranges::none_of(kinds, &v1::Kind::has_life))
      return Report(fmt::format("hunts {}, which cannot die", Quote(key)),
                    "Give the prey a `life`.");
    const auto is_eaten = [&](const v1::Kind* prey) {
      const v1::Kind* carcass = FindBy(world_.kinds(), prey->life().carcass(), &v1::Kind::key);
      return carcass != nullptr && MouthfulOf(*carcass) > 0 &&
             (eats_anything_ || std::ranges::any_of(eats_, [&](const std::string& food) {
                return IsA(*carcass, food);
              }));
    };
    if (std::ranges::none_of(kinds, is_eaten)) {
      Report(fmt::format("hunts {}, but never eats what that leaves", Quote(key)),
             "Give the prey an edible `carcass`, and list that under `forage: {eats: ...}`.");
    }
  }

  void Report(std::string_view fault, std::string remedy) const {
    faults_.push_back(
        {kind_.key(), fmt::format("{} {}", Quote(kind_.key()), fault), std::move(remedy)});
  }

  const v1::World& world_;
  const std::set<std::string_view>& placed_;
  const v1::Kind& kind_;
  std::vector<EcologyFault>& faults_;
  std::map<std::string, double> needs_;
  std::set<std::string> eats_, prey_;
  bool scripted_ = false;
  bool hunts_ = false;
  bool forages_ = false;
  bool eats_anything_ = false;
};

}  // namespace

std::vector<EcologyFault> FindEcologyFaults(const v1::World& world) {
  std::set<std::string_view> placed;
  for (const v1::Place& place : world.places()) {
    for (const v1::Placement& placement : place.population()) placed.insert(placement.kind());
  }
  std::vector<EcologyFault> faults;
  for (const v1::Kind& kind : world.kinds()) {
    if (kind.has_brain() && placed.contains(kind.key()))
      DietChecker(world, placed, kind, faults).Check();
  }
  return faults;
}

}  // namespace umwelt::content

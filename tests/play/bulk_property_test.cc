// Random moves, pours and trades through the real verbs. After each, the stored rows are weighed
// and measured afresh, with none of the running totals that the rules keep.
#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "actors/rules/core/random.h"
#include "services/content/loader.h"
#include "tests/play/playground.h"

namespace umwelt {
namespace {

constexpr int kJumbleCommands = 2500;

constexpr const char* kJumble = R"(
format: 1
playable: [{kind: human, start: start}]
kinds:
  holder: {is: item, container: true}
  sack: {is: holder, material: cloth, mass: 200 g, capacity: 30 l, longest: 70 cm, max_weight: 25 kg}
  crate: {is: holder, material: wood, longest: 45 cm, state: open}
  casket: {is: holder, material: wood, longest: 20 cm, max_weight: 8 kg}
  jug: {is: holder, material: clay, capacity: 3 l, entrance: 40 cm2}
  pail: {is: holder, material: iron, mass: 2 kg, capacity: 20 l}
  ingot: {is: item, material: iron, mass: 12 kg}
  pole: {is: item, material: wood, shape: rod, longest: 60 cm}
  rope: {is: item, material: hemp, mass: 2 kg, longest: 10 m}
  pebble: {is: item, material: stone, mass: 77 g}
  oil: {material: oil}
  stool: {is: item, seat: true, mass: 3 kg, max_weight: 90 kg}
places:
  start:
    exits: {hole: {to: cellar, entrance: 0.15 m2}}
    population:
      - {kind: sack, contents: [{kind: sack, contents: [pebble]}, rope]}
      - {kind: jug, contents: [{kind: oil, amount: 2777 ml}]}
      - {kind: pail, contents: [{kind: water, amount: 19 l}]}
      - {kind: ingot, count: 3}
      - {kind: crate, contents: [sack, jug]}
      - casket
      - {kind: pail, count: 2}
      - jug
      - pole
      - stool
  cellar:
    max_weight: 200 kg
    exits: {hole: start}
)";

// What the store says is where.
class Stocktake {
 public:
  Stocktake(const v1::World& world, const std::vector<v1::Row>& rows) {
    for (const v1::Row& row : rows) {
      const v1::EntityState& state = row.state();
      const v1::Bulk& bulk =
          state.has_place()
              ? std::ranges::find(world.places(), state.place().key(), &v1::Place::key)->bulk()
              : std::ranges::find(world.kinds(), state.kind(), &v1::Kind::key)->bulk();
      items_[row.id()] = {&bulk, state.amount()};
      held_.emplace(state.seat() != 0 ? state.seat() : row.parent(), row.id());
      facts.insert(fmt::format("{} {} in {} on {}: {} {} {}", row.id(), state.kind(), row.parent(),
                               state.seat(), state.amount(), +state.closure(), +state.holding()));
      if (state.amount() > 0) millilitres[state.kind()] += state.amount();
    }
    for (auto [place, end] = held_.equal_range(0); place != end; ++place)
      kg += Measure(place->second).kg;
    EXPECT_EQ(measured_, rows.size()) << "something is in a loop, and so in no Place";
  }

  double kg = 0;
  std::map<std::string, int64_t> millilitres;
  std::set<std::string> facts;

 private:
  struct Item {
    const v1::Bulk* bulk;
    int64_t amount;
  };
  struct Totals {
    double kg = 0, m3 = 0, metres = 0;
  };

  Totals Measure(uint64_t id) {
    constexpr double kError = 1e-6;
    ++measured_;
    const auto [bulk, amount] = items_.at(id);
    const double litres = static_cast<double>(amount) / 1000;
    if (amount > 0) return {litres * bulk->density().value(), litres / 1000};

    Totals load;
    int fluids = 0;
    for (auto [held, end] = held_.equal_range(id); held != end; ++held) {
      const Totals one = Measure(held->second);
      load = {load.kg + one.kg, load.m3 + one.m3, std::max(load.metres, one.metres)};
      fluids += items_.at(held->second).amount > 0 ? 1 : 0;
    }
    EXPECT_LE(load.kg, bulk->max_weight().value() + kError);
    EXPECT_LE(load.m3, bulk->capacity().value() + kError);
    EXPECT_LE(load.metres, bulk->max_depth().value() + kError);
    EXPECT_LE(fluids, bulk->tight().value() ? 1 : 0);

    const double mass = bulk->mass().value() + load.kg;
    if (!bulk->flexible().value())
      return {mass, bulk->actual_volume().value(), bulk->longest().value()};
    const double bundle = bulk->min_volume().value() + load.m3;
    return {mass, bundle, std::max(std::cbrt(bundle), load.metres)};
  }

  std::map<uint64_t, Item> items_;
  std::multimap<uint64_t, uint64_t> held_;
  size_t measured_ = 0;
};

// An order that is well formed, and as likely as not absurd.
v1::Order RandomOrder(const Guest& guest, Random& random) {
  const auto pick = [&](v1::Reference& reference, const auto& suits) {
    std::vector<uint64_t> handles;
    const bool any = random.Chance(0.1);
    for (const auto& [handle, thing] : guest.scene) {
      if (any || suits(thing)) handles.push_back(handle);
    }
    reference.set_handle(handles.empty() ? 0 : handles[random.Below(handles.size())]);
  };
  const auto among = [](const std::set<std::string>& nouns) {
    return [nouns](const v1::Thing& thing) { return nouns.contains(thing.noun()); };
  };
  const auto held = [](const v1::Thing& thing) { return thing.holder() != 0; };
  const auto inert = [](const v1::Thing& thing) { return !thing.creature(); };
  const std::vector<std::string> verbs = {"take",  "take", "take", "put",  "put",  "put",  "put",
                                          "drop",  "give", "give", "pour", "pour", "fill", "sit",
                                          "stand", "go",   "push", "open", "close"};
  v1::Order order;
  const std::string& verb = verbs[random.Below(verbs.size())];
  order.set_verb(verb);
  if (verb == "go" || verb == "push") order.set_words("hole");
  if (verb == "take" || verb == "push") pick(*order.mutable_object(), inert);
  if (verb == "put" || verb == "drop" || verb == "give") pick(*order.mutable_object(), held);
  if (verb == "put")
    pick(*order.mutable_target(), among({"sack", "crate", "casket", "jug", "pail"}));
  if (verb == "give") pick(*order.mutable_target(), among({"human"}));
  if (verb == "sit") pick(*order.mutable_object(), among({"stool"}));
  if (verb == "open" || verb == "close") pick(*order.mutable_object(), among({"crate"}));
  if (verb == "pour" || verb == "fill") {
    const bool pour = verb == "pour";
    pick(pour ? *order.mutable_object() : *order.mutable_target(), among({"oil", "water"}));
    pick(pour ? *order.mutable_target() : *order.mutable_object(),
         among({"jug", "pail", "casket"}));
  }
  if (verb == "pour" && random.Chance(0.7))
    order.set_words(fmt::format("{} ml", 1 + random.Below(1500)));
  return order;
}

bool SeemsToHold(const Guest& guest, uint64_t outer, uint64_t inner) {
  const auto thing = guest.scene.find(inner);
  return thing != guest.scene.end() &&
         (thing->second.holder() == outer || SeemsToHold(guest, outer, thing->second.holder()));
}

class Jumble : public testing::TestWithParam<uint64_t> {};

TEST_P(Jumble, ConservesMassExceedsNoLimitAndMakesNoLoop) {
  const TempDir folder;
  folder.Put("world.yaml", kJumble);
  const v1::World content = LoadWorld(folder.path()).world;
  Playground world(folder.path());
  const std::vector<Guest*> guests = {&world.Join("Ann"), &world.Join("Bob"), &world.Join("Cat")};
  const Stocktake first(content, world.Rows());

  Random random(GetParam());
  std::set<std::string> facts = first.facts;
  std::map<std::string, int> seen;
  for (int i = 0; i < kJumbleCommands && !HasFailure(); ++i) {
    Guest& guest = *guests[random.Below(guests.size())];
    const v1::Order order = RandomOrder(guest, random);
    const uint64_t object = order.object().handle();
    const bool laden = std::ranges::any_of(
        guest.scene, [&](const auto& each) { return each.second.holder() == object; });
    const bool inward =
        order.verb() == "put" && object != 0 && SeemsToHold(guest, object, order.target().handle());
    SCOPED_TRACE(fmt::format("command {}, {}: {}", i, order.verb(), guest(order)));
    const bool done = guest.outcome() == v1::OUTCOME_OK;
    ++seen[done ? order.verb() : v1::Outcome_Name(guest.outcome())];

    if (done && laden && order.verb() == "give") ++seen["a trade of a bag with its contents"];
    if (inward && guest.outcome() == v1::OUTCOME_TOO_DEEP) ++seen["a bag into its own inner bag"];

    Stocktake now(content, world.Rows());
    EXPECT_NEAR(now.kg, first.kg, 1e-9);
    EXPECT_EQ(now.millilitres, first.millilitres);
    EXPECT_EQ(now.facts != facts, done) << "a refusal changes nothing, and a success something";
    facts = std::move(now.facts);
  }
  EXPECT_THAT(world.AuditProblems(), testing::IsEmpty());
  for (const char* each : {"take", "put", "drop", "give", "pour", "fill", "go", "push",
                           "a trade of a bag with its contents", "a bag into its own inner bag",
                           "OUTCOME_TOO_HEAVY", "OUTCOME_TOO_BULKY", "OUTCOME_TOO_WIDE"}) {
    EXPECT_GE(seen[each], 3) << "the run hardly tried " << each;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Jumble, testing::Values(1, 2, 3, 4));

}  // namespace
}  // namespace umwelt

// The sample's shop, with other wares than the sample has.
#include "tests/play/scripting/helpers.h"

namespace umwelt {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kStock = R"(
format: 1
playable: [{kind: human, start: fair, kit: [{kind: coin, count: 9}, mug]}]
kinds:
  coin: {is: item, mass: 5 g}
  mug: {is: item, container: true, tight: true, capacity: 300 ml}
  pedlar: {is: human, contents: [{kind: coin, count: 9}]}
  stall: {is: item, container: true, capacity: 200 l, mass: 5 kg}
  ware: {is: item, mass: 100 g, properties: {price: 1}}
  bottle: {is: ware, container: true, tight: true, capacity: 1 l, contents: [{kind: wine, amount: 700 ml}]}
  candle: {is: ware, flame: {burns: 1 h}}
  bun: {is: ware, edible: true}
  basket: {is: item, container: true, capacity: 10 l, mass: 200 g, contents: [bun]}
  gem: {is: ware, mass: 1 g, properties: {price: 4}}
  casket: {is: ware, container: true, capacity: 1 l, contents: [gem]}
  curse: {is: ware, properties: {price: -3}}
  crumb: {is: ware, properties: {price: 0.5}}
  relic: {is: ware, properties: {price: priceless}}
places:
  start: {}
  fair:
    size: [3, 3]
    exits: {north: start}
    population: [pedlar, {kind: stall, contents: [bottle, candle, basket, casket, curse, crumb, relic]}]
)";

class Shop : public testing::Test {
 protected:
  void TearDown() override { EXPECT_THAT(TakeFaults(world), testing::IsEmpty()); }

  Playground world{
      Scripted(kStock, ReadWholeFile(SourcePath("deploy/worlds/sample/scripts/shop.lua")))};
  Guest& ann = world.Join("Ann");
};

TEST_F(Shop, LetsNothingBeUsedUpOrCarriedOffUnpaid) {
  for (const char* line :
       {"drink wine", "drink from bottle", "drink 10 ml of wine", "pour wine into mug",
        "pour bottle into mug", "put wine in mug", "fill mug from bottle", "light candle",
        "eat bun", "take bun", "take basket", "take gem from casket", "push basket north",
        "take stall", "push stall north", "extinguish candle"}) {
    EXPECT_THAT(ann(line), HasSubstr("You must buy")) << line;
  }
  ann("buy bottle");
  ann("drink wine");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);
  EXPECT_EQ(ann("sell bottle"), "Some of the bottle is gone.");
}

TEST_F(Shop, LetsAPlayerTakeBackWhatIsNoWare) {
  ann("put mug in stall");
  ann("take mug from stall");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);
}

TEST_F(Shop, ChargesForTheWaresInAWare) {
  EXPECT_THAT(ann("buy casket"), HasSubstr("You pay 5 coins."));
  EXPECT_THAT(ann("buy bun"), HasSubstr("You pay 1 coin."));
  EXPECT_THAT(ann("sell casket"), HasSubstr("You get 5 coins."));
}

TEST(ShopAndCharm, BuysBackACharmOnlyWithAllItsCharges) {
  Playground world(std::vector<std::string>{
      R"(
format: 1
playable: [{kind: human, start: start, kit: [charm]}]
influences: {seems-sheep: {seems: coin}, seems-wolf: {seems: coin}, seems-loaf: {seems: coin}}
kinds:
  coin: {is: item, mass: 5 g}
  pedlar: {is: human, contents: [{kind: coin, count: 9}]}
  stall: {container: true, capacity: 200 l}
  ware: {is: item, mass: 100 g}
  charm: {is: ware, properties: {price: 3, charges: 3}}
places: {start: {size: [3, 3], population: [pedlar, stall]}}
)",
      ReadWholeFile(SourcePath("deploy/worlds/sample/scripts/shop.lua")),
      ReadWholeFile(SourcePath("deploy/worlds/sample/scripts/illusion.lua"))});
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(ann("sell charm"), HasSubstr("You get 3 coins."));
  ann("buy charm");
  ann("dispel stall");
  EXPECT_EQ(ann("sell charm"), "She will not take back what has been used.");
}

TEST_F(Shop, TradesOnlyAtAWholePriceOfAtLeastZero) {
  for (const std::string ware : {"curse", "crumb", "relic"}) {
    EXPECT_EQ(ann("buy " + ware), "The " + ware + " is not for sale.");
    EXPECT_THAT(ann("prices"), AllOf(HasSubstr("candle"), Not(HasSubstr(ware))));
  }
}

}  // namespace
}  // namespace umwelt

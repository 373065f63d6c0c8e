// A command moves what was asked for, and never more.
#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/play/playground.h"

namespace umwelt {
namespace {

constexpr const char* kCountingHouse = R"(
kinds:
  coin: {is: item, edible: true, wearable: true, mass: 1 g}
  purse: {is: item, container: true}
places:
  start: {population: [purse, {kind: coin, count: 130}]}
)";

size_t CoinsHeldBy(Playground& world, const std::string& holder) {
  return std::ranges::count(world.Contents(holder), holder + "/coin");
}

TEST(Amounts, AreReadInDigitsAndInWords) {
  Playground world(kCountingHouse);
  Guest& ann = world.Join("Ann");
  for (const auto& [phrase, count] :
       std::vector<std::pair<std::string, size_t>>{{"1 coins", 1},
                                                   {"one coins", 1},
                                                   {"a coins", 1},
                                                   {"second coins", 1},
                                                   {"last coins", 1},
                                                   {"twenty-first coin", 1},
                                                   {"both coins", 2},
                                                   {"a couple of coins", 2},
                                                   {"coin and coin", 2},
                                                   {"both coin and coin", 2},
                                                   {"both coins and a coin", 3},
                                                   {"all 3 coins", 3},
                                                   {"the first three coins", 3},
                                                   {"last 3 of the coins", 3},
                                                   {"2 coins and 3 coins", 5},
                                                   {"half a dozen coins", 6},
                                                   {"a dozen coins", 12},
                                                   {"１２ coins", 12},
                                                   {"١٢ coins", 12},
                                                   {"nineteen coins", 19},
                                                   {"twenty coins", 20},
                                                   {"twenty-one coins", 21},
                                                   {"twenty one coins", 21},
                                                   {"2 dozen coins", 24},
                                                   {"a hundred and five coins", 105},
                                                   {"all but two coins", 128},
                                                   {"all coins but one", 129},
                                                   {"coins", 130}}) {
    ann("take " + phrase);
    EXPECT_EQ(CoinsHeldBy(world, "Ann"), count) << phrase;
    EXPECT_EQ(world.Contents("Ann").size(), 1 + count) << phrase;
    ann("drop all");
  }
}

TEST(Amounts, OneIsOneForEveryVerb) {
  Playground world(kCountingHouse);
  Guest& ann = world.Join("Ann");
  world.Join("Bob");
  ann("take 7 coins");
  EXPECT_EQ(ann("give 1 coins to Bob"), "You give the coin to Bob.");
  EXPECT_EQ(ann("give Bob 1 coins"), "You give the coin to Bob.");
  EXPECT_EQ(ann("drop 1 coins"), "You drop the coin.");
  EXPECT_EQ(ann("eat 1 coins"), "You eat the coin.");
  EXPECT_EQ(ann("wear 1 coins"), "You put on the coin.");
  EXPECT_EQ(ann("put 1 coins in purse"), "You put the coin in the purse.");
  EXPECT_EQ(CoinsHeldBy(world, "Ann"), 2);
  EXPECT_EQ(CoinsHeldBy(world, "Bob"), 2);
}

TEST(Amounts, WhatCountsNothingMovesNothing) {
  Playground world(kCountingHouse);
  Guest& ann = world.Join("Ann");
  world.Join("Bob");
  ann("take 7 coins");
  for (const char* amount : {"0", "-1", "−1", "- 1", "minus one", "zero", "no", "0.5", ".5", "1.5",
                             "1,5", "1/2", "½", "1e0", "50%", "2²", "some", "a few", "half the"}) {
    for (const char* form : {"drop {} coins", "take {} coins", "give {} coins to Bob",
                             "give Bob {} coins", "put {} coins in purse", "eat {} coins"}) {
      const std::string line = fmt::format(fmt::runtime(form), amount);
      EXPECT_EQ(ann(line), R"(Say how many: a whole number from 1, or "all".)") << line;
    }
    v1::Order order;
    order.set_verb("drop");
    order.mutable_object()->set_name(std::string(amount) + " coins");
    ann(order);
    EXPECT_EQ(ann.outcome(), v1::OUTCOME_BAD_SYNTAX) << amount;
  }
  EXPECT_EQ(ann("give coins 1 Bob"), "A number goes before the things that it counts.");
  EXPECT_EQ(ann("give coins to both humans"), "One thing at a time.");
  for (const char* line : {"drop 1-2 coins", "drop 0.coins", "drop coins 2"}) {
    ann(line);
    EXPECT_NE(ann.outcome(), v1::OUTCOME_OK) << line;
  }
  EXPECT_EQ(CoinsHeldBy(world, "Ann"), 7);
}

TEST(Amounts, AreNotTakenForAPlayerOfThatName) {
  Playground world(kCountingHouse);
  Guest& ann = world.Join("Ann");
  for (const char* name : {"Two", "Dozen", "Both", "The", "My", "Please", "Bob"}) world.Join(name);
  ann("take 20 coins");
  for (const char* line :
       {"give two coins", "give dozen coins", "give both coins", "give the coins", "give my coins",
        "give coins two", "give coins please", "give two coins please"}) {
    EXPECT_EQ(ann(line), R"(To whom? Try "give <things> to <target>".)") << line;
  }
  EXPECT_EQ(CoinsHeldBy(world, "Ann"), 20);
  EXPECT_EQ(ann("give two coins Bob"), "You give two coins to Bob.");
  EXPECT_EQ(ann("give Bob two coins"), "You give two coins to Bob.");
  EXPECT_EQ(ann("give two coins to Two"), "You give two coins to Two.");
}

TEST(Amounts, MoreThanThereAreIsRefusedWithHowManyThereAre) {
  Playground world(kCountingHouse);
  Guest& ann = world.Join("Ann");
  world.Join("Bob");
  ann("take 10 coins");
  ann("put 3 coins in purse");
  for (const char* line : {"drop 99 coins", "give Bob 8 coins", "give 1,000 coins to Bob",
                           "drop 18446744073709551617 coins",
                           "drop 99999999999999999 million coins", "drop 4 coins and 4 coins"}) {
    EXPECT_EQ(ann(line), "You have only seven coins.") << line;
    EXPECT_EQ(ann.outcome(), v1::OUTCOME_NOT_ENOUGH);
  }
  EXPECT_EQ(ann("take 4 coins from purse"), "You find only three coins in the purse.");
  EXPECT_EQ(ann("take 200 coins"), "You find only 123 coins here.");
  EXPECT_EQ(CoinsHeldBy(world, "Ann"), 7);
}

TEST(Amounts, ANumberInAThingsOwnNameDoesNotMakeItAll) {
  Playground world(R"(
kinds:
  coin: {is: item, adjectives: [2 euro]}
  sword: {is: item, adjectives: [two-handed]}
  dagger: {is: item, adjectives: ["-1"]}
places:
  start: {population: [{kind: coin, count: 5}, {kind: sword, count: 3}, dagger]}
)");
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("take 2 coins"), "You take two 2 euro coins.");
  EXPECT_EQ(ann("take 2 euro coin"), "You take the 2 euro coin.");
  EXPECT_EQ(ann("take two-handed swords"), "You take three two-handed swords.");
  EXPECT_EQ(ann("drop two two-handed swords"), "You drop two two-handed swords.");
  EXPECT_EQ(ann("take -1 dagger"), "You take the -1 dagger.");
}

TEST(Amounts, OfALiquidAreReadOrExplained) {
  Playground world(R"(
kinds:
  jug: {is: item, container: true, tight: true, capacity: 2 l}
  mug: {is: jug}
places:
  start: {population: [{kind: jug, contents: [{kind: water, amount: 2 l}]}, mug]}
)");
  Guest& ann = world.Join("Ann");
  const auto least_water = [&] {
    int64_t least = 2000;
    for (const v1::Row& row : world.Rows()) {
      if (row.state().kind() == "water")
        least = std::min(least, static_cast<int64_t>(row.state().amount()));
    }
    return least;
  };
  for (const auto& [amount, millilitres] : std::vector<std::pair<std::string, int64_t>>{
           {"1/4 l", 250}, {"¼ l", 250}, {"1 1/2 dl", 150}, {"0,1 l", 100}, {"0,125 l", 125}}) {
    ann("pour " + amount + " from jug into mug");
    EXPECT_EQ(least_water(), millilitres) << amount;
    ann("pour mug into jug");
  }
  for (const char* line : {"pour half the water from jug into mug", "pour half of jug into mug",
                           "pour 1,000 ml from jug into mug", "pour 1/0 l from jug into mug",
                           "pour 100 ml water into mug", "pour a third of the water into mug",
                           "drink a little water", "drink a sip from jug", "drink 2 water"}) {
    EXPECT_THAT(ann(line), testing::StartsWith("Write an amount as")) << line;
  }
  EXPECT_EQ(least_water(), 2000);
  EXPECT_EQ(ann("drink 50 ml of beer"), R"(You find no "beer" here.)");
}

TEST(Amounts, OfALiquidAreNeverRoundedUp) {
  Playground world(R"(
kinds:
  jug: {is: item, container: true, tight: true, capacity: 1 l}
places:
  start: {population: [{kind: jug, contents: [{kind: water, amount: 100 ml}]}]}
)");
  Guest& ann = world.Join("Ann");
  for (const char* amount : {"0.6 ml", "0 ml", "-1 ml"})
    EXPECT_EQ(ann(fmt::format("drink {} from jug", amount)), "That is too little to drink.");
  ann("drink 1.9 ml from jug");
  const std::vector<v1::Row> rows = world.Rows();
  const auto water =
      std::ranges::find(rows, "water", [](const v1::Row& row) { return row.state().kind(); });
  ASSERT_NE(water, rows.end());
  EXPECT_EQ(water->state().amount(), 99);
}

}  // namespace
}  // namespace umwelt

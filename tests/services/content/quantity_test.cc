#include "services/content/yaml/quantity.h"

#include <tuple>
#include <utility>

#include <gmock/gmock.h>

#include "tests/services/content/worlds.h"

namespace umwelt::content {
namespace {

TEST(Quantities, AreReadAsPeopleWriteThem) {
  using enum Dimension;
  constexpr double kSixFootTwo = 1.8796;
  for (const auto& [text, dimension, si] : {std::tuple("5 mins", kDuration, 300.0),
                                            {"90 sec", kDuration, 90},
                                            {"2 Hrs.", kDuration, 7200},
                                            {"2 weeks", kDuration, 1'209'600},
                                            {"1 h 30 min", kDuration, 5400},
                                            {"1h30min", kDuration, 5400},
                                            {"1 hour and 30 minutes", kDuration, 5400},
                                            {"1 h, 30 min, and 5 s", kDuration, 5405},
                                            {"1 and 1/2 hours", kDuration, 5400},
                                            {"2 kilos", kMass, 2},
                                            {"2\u00A0kgs", kMass, 2},
                                            {"1/2 kg", kMass, 0.5},
                                            {"1 1/2 kg", kMass, 1.5},
                                            {"1½ kg", kMass, 1.5},
                                            {"1 lb 8 oz", kMass, 0.680388555},
                                            {"1e3 g", kMass, 1},
                                            {"6'2\"", kLength, kSixFootTwo},
                                            {"6' 2", kLength, kSixFootTwo},
                                            {"6’2”", kLength, kSixFootTwo},
                                            {"6 feet 2 inches", kLength, kSixFootTwo},
                                            {"-6'2\"", kLength, -kSixFootTwo},
                                            {"3/4\"", kLength, 0.01905},
                                            {"2 sq. m", kArea, 2},
                                            {"2 m2", kArea, 2},
                                            {"75 cl", kVolume, 0.00075},
                                            {"36 km/hr", kSpeed, 10},
                                            {"-.5", kNumber, -0.5}}) {
    const Quantity quantity = ParseQuantity(text, dimension);
    EXPECT_NEAR(quantity.value.value_or(0), si, 1e-9) << text << ' ' << quantity.fault;
  }
}

TEST(Quantities, AreRefusedRatherThanMisread) {
  for (const char* text :
       {"5 ms", "2 m2", "6 ft2", "1/0 m", "1/2/3", "1 m 80", "2 in 6 ft", "1'200", "2 m 3 m",
        "2-3 m", "--2", "1 2", "m", "", "1.2.3 m", "6 ft -2 in"}) {
    const Quantity quantity = ParseQuantity(text, Dimension::kLength);
    EXPECT_EQ(quantity.value, std::nullopt) << text;
    EXPECT_NE(quantity.remedy, "") << text;
  }
}

TEST(Quantities, WithMarksGetAdviceThatKeepsTheirValue) {
  for (const auto& [text, remedy] :
       {std::pair(
            "1,200 kg",
            "Write 1200 kg if the comma marks thousands, or 1.200 kg if it is a decimal comma."),
        {"1,200,000 kg", "Write 1200000 kg."},
        {"1,200.5 kg", "Write 1200.5 kg."},
        {"1.200,5 kg", "Write 1200.5 kg."},
        {"1.200.000", "Write 1200000."},
        {"1\u202F200 kg", "Write 1200 kg."},
        {"0,200 kg", "Write 0.200 kg, with a point."},
        {"-1,25 kg", "Write -1.25 kg, with a point."}}) {
    EXPECT_EQ(ParseQuantity(text, Dimension::kMass).remedy, remedy);
  }
  EXPECT_THAT(Described(LoadWith("kinds: {ox: {mass: 1,200 kg}}").problems),
              testing::ElementsAre(ProblemAt("a.yaml:1", "Write 1200 kg if")));
}

TEST(Quantities, AreNotSeenInAPropertysText) {
  const v1::World world =
      ValidWorld(LoadWith("kinds: {jig: {longest: 6'2\", properties: {time: 6/8, lot: 1 200}}}"));
  const v1::Kind& jig = ByKey(world.kinds(), "jig");
  EXPECT_NEAR(jig.bulk().longest().value(), 1.8796, 1e-6);
  EXPECT_EQ(jig.properties(0).text(), "6/8");
  EXPECT_EQ(jig.properties(1).text(), "1 200");
}

}  // namespace
}  // namespace umwelt::content

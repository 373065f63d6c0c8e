#include "actors/rules/bulk/units.h"

#include <gmock/gmock.h>

namespace umwelt {
namespace {

TEST(Units, AreKnownBySymbolOrByWordInEitherSpelling) {
  for (const char* name : {"m3", "M³", "m^3", "cubic metres", "cubic meter"}) {
    ASSERT_NE(FindUnit(name, Dimension::kVolume), nullptr) << name;
    EXPECT_EQ(FindUnit(name, Dimension::kVolume)->si, 1);
  }
  EXPECT_DOUBLE_EQ(FindUnit("feet", Dimension::kLength)->si, 0.3048);
  EXPECT_DOUBLE_EQ(FindUnit("lbs", Dimension::kMass)->si, 0.45359237);
  EXPECT_EQ(FindUnit("kg", Dimension::kLength), nullptr);
}

TEST(Units, PlayersWriteVolumesAsTheySpeak) {
  EXPECT_DOUBLE_EQ(*ParseVolume("250ml"), 0.00025);
  EXPECT_DOUBLE_EQ(*ParseVolume("two litres"), 0.002);
  EXPECT_DOUBLE_EQ(*ParseVolume("half a liter"), 0.0005);
  EXPECT_NEAR(*ParseVolume("A pint"), 0.000473176, 1e-9);
  for (const char* text : {"", "2", "l", "2 kg", "nan l", "inf l", "1e999 l"}) {
    EXPECT_FALSE(ParseVolume(text)) << text;
  }
}

TEST(Units, AreSpeltAsThePlayerLikes) {
  const auto both = [](double si, Dimension dimension) {
    return FormatMeasure(si, dimension, v1::UNITS_UNSPECIFIED) + ", " +
           FormatMeasure(si, dimension, v1::UNITS_IMPERIAL);
  };
  EXPECT_EQ(both(0.00025, Dimension::kVolume), "250 milliliters, 8.5 fluid ounces");
  EXPECT_EQ(both(0.000999, Dimension::kVolume), "1 liter, 2.1 pints");
  EXPECT_EQ(both(2, Dimension::kVolume), "2000 liters, 530 gallons");
  EXPECT_EQ(both(30, Dimension::kLength), "30 meters, 98 feet");
  EXPECT_EQ(both(0.4536, Dimension::kMass), "450 grams, 1 pound");
}

}  // namespace
}  // namespace umwelt

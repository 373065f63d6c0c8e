// The classic cases of bulk, played in the sample world.
#include <gmock/gmock.h>

#include "tests/play/playground.h"

namespace umwelt {
namespace {

using testing::Contains;
using testing::Not;

class Quarry : public testing::Test {
 protected:
  Quarry() : world_(SourcePath("deploy/worlds/sample")) {}

  static v1::Outcome Do(Guest& guest, std::string_view line) {
    guest(line);
    return guest.outcome();
  }

  // How many of these, in turn, find room on the bench. They all get up again.
  int Seated(const std::vector<std::string>& kinds) {
    std::vector<Guest*> sitters;
    for (const std::string& kind : kinds) {
      Guest& guest = world_.Join(kind + std::to_string(joined_++), "quarry", kind);
      if (Do(guest, "sit on bench") == v1::OUTCOME_OK) {
        sitters.push_back(&guest);
      } else {
        EXPECT_EQ(guest.results.back().message(), "There is not enough room on the bench for you.");
      }
    }
    for (Guest* sitter : sitters) EXPECT_EQ(Do(*sitter, "stand"), v1::OUTCOME_OK);
    return static_cast<int>(sitters.size());
  }

  Playground world_;
  int joined_ = 0;
};

TEST_F(Quarry, ADragonCannotPassAHouseDoor) {
  Guest& dragon = world_.Join("Smoulder", "", "dragon");
  EXPECT_EQ(dragon("east"), "You are too wide to go that way.");
  EXPECT_EQ(dragon.outcome(), v1::OUTCOME_TOO_WIDE);
  EXPECT_EQ(Do(world_.Join("Grunt", "", "ogre"), "east"), v1::OUTCOME_OK);
}

TEST_F(Quarry, ARopePassesASmallHoleIntoALargeCaveAndAnElephantDoesNot) {
  Guest& ann = world_.Join("Ann", "quarry");
  EXPECT_EQ(ann("feed rope through hole"), "You push the rope through the hole.");
  EXPECT_THAT(world_.Contents("cave"), Contains("rope"));
  EXPECT_THAT(world_.Contents("quarry"), Not(Contains("rope")));
  EXPECT_EQ(Do(ann, "push elephant through hole"), v1::OUTCOME_TOO_WIDE);
  EXPECT_EQ(Do(world_.Join("Jumbo", "", "elephant"), "hole"), v1::OUTCOME_TOO_WIDE);
  EXPECT_EQ(Do(ann, "down"), v1::OUTCOME_OK);
  EXPECT_EQ(Do(ann, "take rope"), v1::OUTCOME_OK);
}

TEST_F(Quarry, OneBenchSeatsTwoOgresOrFourHumansOrSixDwarvesOrAMix) {
  using Kinds = std::vector<std::string>;
  EXPECT_EQ(Seated(Kinds(3, "ogre")), 2);
  EXPECT_EQ(Seated(Kinds(5, "traveller")), 4);
  EXPECT_EQ(Seated(Kinds(7, "dwarf")), 6);
  EXPECT_EQ(Seated({"ogre", "traveller", "dwarf", "dwarf"}), 3);
}

TEST_F(Quarry, AScabbardTakesOneSwordAndADirkOnlyWithCotton) {
  Guest& ann = world_.Join("Ann", "lodge");
  for (const char* line : {"take swords", "take dirk", "take cotton"}) ann(line);
  EXPECT_EQ(ann("put sword in scabbard"), "You put the sword in the scabbard.");
  EXPECT_EQ(ann("put sword in scabbard"),
            "There is not enough room in the scabbard for the sword.");
  EXPECT_EQ(Do(ann, "take sword from scabbard"), v1::OUTCOME_OK);

  EXPECT_EQ(ann("put dirk in scabbard"),
            "The dirk is too small to stay in the scabbard without packing.");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_TOO_LOOSE);
  EXPECT_EQ(Do(ann, "stuff cotton into scabbard"), v1::OUTCOME_OK);
  EXPECT_EQ(ann("put dirk in scabbard"), "You put the dirk in the scabbard.");
  EXPECT_EQ(Do(ann, "take cotton from scabbard"), v1::OUTCOME_WEDGED);
}

TEST_F(Quarry, AGasKeepsToATightContainerAndCannotBeDrunk) {
  Guest& ann = world_.Join("Ann", "cave");
  EXPECT_EQ(ann("open flask"), "You open the flask.\nSome marsh gas is in the flask.");
  EXPECT_EQ(ann("drink gas"), "You cannot drink the marsh gas.");
  EXPECT_EQ(Do(ann, "pour flask into satchel"), v1::OUTCOME_NOT_TIGHT);
}

TEST_F(Quarry, ALockedBoxTakesAPennyThroughItsSlotAndNothingWider) {
  Guest& ann = world_.Join("Ann", "lodge");
  for (const char* line : {"take penny", "take cup"}) ann(line);
  EXPECT_EQ(Do(ann, "push penny through slot"), v1::OUTCOME_OK);
  EXPECT_THAT(world_.Contents("lodge"), Contains("alms-box/penny"));
  EXPECT_EQ(Do(ann, "put cup in box"), v1::OUTCOME_TOO_WIDE);
  EXPECT_EQ(Do(ann, "take penny from box"), v1::OUTCOME_CLOSED);
}

}  // namespace
}  // namespace umwelt

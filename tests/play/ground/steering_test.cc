#include <chrono>
#include <limits>
#include <string>
#include <vector>

#include "tests/play/ground/movement_helpers.h"
#include "tests/play/perception/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;

std::vector<v1::Steered> EchoesTo(const Guest& guest) {
  std::vector<v1::Steered> echoes;
  for (const v1::Percept& percept : guest.percepts) {
    if (percept.has_steered()) echoes.push_back(percept.steered());
  }
  return echoes;
}

TEST(Steering, IsEchoedAndHoldsUntilTheNextInput) {
  Playground world(Drawn("@" + std::string(40, '.')));
  Guest& ann = world.Join("Ann");
  ann.Steer(90, 1);
  world.Wait(seconds(10));
  ann.Steer(0, 0, 180);
  world.Settle();
  const std::vector<v1::Steered> echoes = EchoesTo(ann);
  ASSERT_EQ(echoes.size(), 2);
  EXPECT_EQ(echoes[0].number(), 1);
  EXPECT_THAT(FromProto(echoes[0].position()), IsAbout(-20, 0, 0));
  EXPECT_THAT(FromProto(echoes[0].motion().to()), IsAbout(-17.2, 0, 0.001));
  EXPECT_EQ(echoes[0].facing(), 90);
  EXPECT_EQ(echoes[1].number(), 2);
  EXPECT_THAT(FromProto(echoes[1].position()), IsAbout(-6, 0, 0.001));
  EXPECT_EQ(echoes[1].facing(), 180);
  EXPECT_FALSE(IsOnTheMove(ann));
  EXPECT_THAT(ann.results, testing::IsEmpty());
}

TEST(Steering, TheServerDecidesTheSpeed) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  Playground world(Drawn("@" + std::string(40, '.'), "", "influences: {rooted: {speed: 0}}"));
  Guest& ann = world.Join("Ann");
  const auto speed_at = [&](float heading, float pace) {
    ann.Steer(heading, pace);
    world.Settle();
    return MetresASecond(ann);
  };
  EXPECT_NEAR(speed_at(90, 0.25), 0.35, 0.01);
  EXPECT_NEAR(speed_at(450, 1.5), 2.1, 0.01);
  EXPECT_NEAR(speed_at(-270, 1e30F), 2.8, 0.01);
  EXPECT_NEAR(speed_at(kInfinity, 1), 2.8, 0.01) << "ignored";
  EXPECT_NEAR(speed_at(90, std::numeric_limits<float>::quiet_NaN()), 2.8, 0.01) << "ignored";
  EXPECT_EQ(speed_at(90, -1), 0);

  PutUnder(world, "Ann", "rooted", seconds(1));
  EXPECT_EQ(speed_at(270, 1), 0);
  EXPECT_EQ(ann.self().facing(), 270);
  world.Wait(seconds(1));
  EXPECT_NEAR(MetresASecond(ann), 1.4, 0.01) << "the key is still held";
}

TEST(Steering, SlidesAlongAWallAndIntoAGap) {
  Playground world(Drawn("####.## ####.## @......"));
  Guest& ann = world.Join("Ann");
  ann.Steer(0, 1);
  world.Wait(seconds(5));
  EXPECT_THAT(SpotOf(ann), IsAbout(-3, -0.5, 0.02));
  EXPECT_FALSE(IsOnTheMove(ann));
  ann.Steer(30, 1);
  world.Settle();
  EXPECT_NEAR(MetresASecond(ann), 0.7, 0.01);
  UntilStill(world, ann);
  EXPECT_THAT(SpotOf(ann), IsAbout(1.5, 1.5, 0.03));
}

TEST(Steering, StopsAtTheEdgeOfAPlaceWithoutGround) {
  Playground world("places: {start: {size: [6, 8]}}");
  Guest& ann = world.Join("Ann");
  ann.Steer(200, 2);
  world.Settle();
  UntilStill(world, ann);
  EXPECT_THAT(SpotOf(ann), IsAbout(-3, -4, 0));
}

TEST(Steering, TellsOfNoWallThatIsNotSeen) {
  const auto first_stretch = [](const std::string& keys, const char* line) {
    Playground world(Drawn("@.#....", keys));
    Guest& ann = world.Join("Ann");
    ann(line);
    ann.Steer(90, 1);
    world.Wait(seconds(3));
    EXPECT_THAT(SpotOf(ann), IsAbout(-1.5, 0, 0.02));
    return EchoesTo(ann).at(0).motion().to().x() + 3;
  };
  EXPECT_NEAR(first_stretch("", "look"), 1.5, 0.02);
  EXPECT_NEAR(first_stretch("dark: true", "look"), 0.3, 0.001);
  EXPECT_NEAR(first_stretch("", "close eyes"), 0.3, 0.001);
}

TEST(Steering, EndsAWalkAndIsEndedByOne) {
  Playground world(Drawn("...@...", "population: [{kind: bench, at: [0, 0]}]",
                         "kinds: {bench: {seat: true, longest: 2 m}}"));
  Guest& ann = world.Join("Ann");
  ann("sit on bench");
  ann.Steer(90, 1);
  world.Settle();
  EXPECT_EQ(ann.Read(), "You stand up.");
  WalkTo(world, ann, "1 0");
  EXPECT_THAT(SpotOf(ann), IsAbout(1, 0, 0));
  ann("walk to 3 0");
  ann.Steer(270, 1);
  world.Wait(seconds(1));
  EXPECT_EQ(ann("stop"), "You stop.");
  world.Wait(seconds(5));
  EXPECT_THAT(SpotOf(ann), IsAbout(-0.12, 0, 0.01));
}

TEST(Steering, GoesOnThroughAnExitWhileTheKeyIsHeld) {
  Playground world(Drawn(
      "@......", "exits: {east: {to: hall, area: {at: [0, 0], size: [1, 1]}, arrive: [-3, 1]}}",
      "  hall: {exits: {west: {to: start, area: {at: [-3, 1], size: [1, 1]}}}}"));
  Guest& ann = world.Join("Ann");
  ann.Steer(90, 2);
  world.Wait(seconds(10));
  EXPECT_EQ(PlaceSeenBy(ann), "Hall");
  EXPECT_THAT(SpotOf(ann), IsAbout(3.5, 1, 0.001));
}

TEST(Steering, EndsWithTheStreamAndWithTheShard) {
  Playground world(Drawn("@" + std::string(40, '.')));
  Guest& ann = world.Join("Ann");
  ann.Steer(90, 1);
  world.Wait(seconds(1));
  ann.HangUp();
  world.Wait(seconds(3));
  EXPECT_THAT(SpotsOfAll(world, "human").at(0), IsAbout(-18.6, 0, 0.01));

  world.Join("Ann").Steer(90, 1);
  world.Wait(seconds(1));
  world.Restart();
  world.Wait(seconds(3));
  EXPECT_LT(SpotsOfAll(world, "human").at(0).x, -15);
  EXPECT_FALSE(IsOnTheMove(world.Join("Ann")));
}

}  // namespace
}  // namespace umwelt

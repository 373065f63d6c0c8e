#include "services/content/generator/generator.h"

#include <gmock/gmock.h>

#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

size_t CountReachable(const v1::World& world) {
  std::vector<std::string> found = {world.playable(0).start()};
  for (size_t next = 0; next < found.size(); ++next) {
    for (const v1::Exit& exit : ByKey(world.places(), found[next]).exits()) {
      if (std::ranges::count(found, exit.to()) == 0) found.push_back(exit.to());
    }
  }
  return found.size();
}

TEST(Generator, MakesAValidConnectedWorldOfExactlyTheSizeAskedFor) {
  for (const auto& [places, creatures] :
       {std::pair(1, 0), {1, 1}, {1, 500}, {2, 3}, {5, 2500}, {17, 40}, {37, 1000}, {150, 70}}) {
    const TempDir dir;
    const v1::CheckReport report = GenerateWorld({dir / "world", places, creatures});
    ASSERT_THAT(Described(report.problems()), testing::IsEmpty()) << places << ' ' << creatures;
    EXPECT_EQ(report.places(), places);
    EXPECT_EQ(report.creatures(), creatures);
    EXPECT_EQ(CountReachable(ValidWorld(LoadWorld(dir / "world"))), places);
  }
}

TEST(Generator, MakesOneLargePlaceWithWallsOrWithout) {
  for (const bool plain : {false, true}) {
    const TempDir dir;
    const v1::CheckReport report = GenerateWorld(
        {.destination = dir / "world", .creatures = 10'001, .field_side = 100, .plain = plain});
    ASSERT_THAT(Described(report.problems()), testing::IsEmpty());
    EXPECT_EQ(report.places(), 1);
    EXPECT_EQ(report.creatures(), 10'001);
    const v1::Place field = ValidWorld(LoadWorld(dir / "world")).places(0);
    EXPECT_EQ(field.extent().x(), 100);
    EXPECT_EQ(std::ranges::count(field.ground().terrains(), "wall"), plain ? 0 : 1);
  }
}

TEST(Generator, GivesOneWorldForOneSeed) {
  const TempDir dir;
  const auto generate = [&](const char* name, uint64_t seed) {
    GenerateWorld({dir / name, 40, 200, seed});
    return ValidWorld(LoadWorld(dir / name)).places(0).SerializeAsString();
  };
  EXPECT_EQ(generate("a", 7), generate("b", 7));
  EXPECT_NE(generate("c", 7), generate("d", 8));
}

TEST(Generator, OverwritesNothingAndRefusesOvercrowding) {
  const TempDir dir;
  dir.Put("mine.txt", "mine");
  EXPECT_THAT(Described(GenerateWorld({dir.path()}).problems()),
              testing::ElementsAre(testing::HasSubstr("not a new or empty folder")));
  EXPECT_THAT(Described(GenerateWorld({dir / "crush", 2, 1001}).problems()),
              testing::ElementsAre(testing::HasSubstr("500 creatures to a Place")));
  EXPECT_FALSE(std::filesystem::exists(dir / "crush"));
}

}  // namespace
}  // namespace umwelt

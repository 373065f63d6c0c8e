#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "actors/rules/core/random.h"
#include "actors/rules/ground/ground.h"
#include "tests/actors/rules/mind/test_creature.h"

namespace umwelt {
namespace {

class DrawnGround {
 public:
  explicit DrawnGround(const std::vector<std::string>& rows, double cell = 1)
      : world(WorldOf(TextOf(rows, cell))), ground(*world, world->place("start")) {}

  double Gain(Vec from, Vec to, const char* medium = "light") const {
    return ground.Trace({from}, {to}, world->medium(medium)).gain;
  }

  std::unique_ptr<World> world;
  Ground ground;

 private:
  static std::string TextOf(const std::vector<std::string>& rows, double cell) {
    std::string text = "places: {start: {ground: {cell: " + std::to_string(cell) +
                       R"(, legend: {"*": thicket, "=": glass}, rows: [)";
    for (const std::string& row : rows) text += '"' + row + "\", ";
    return text + "]}}}";
  }
};

// `wall` and `thicket` are the shares that a cell of each lets through.
double GainByStepping(const std::vector<std::string>& rows, double cell, Vec from, Vec to,
                      double wall, double thicket) {
  constexpr int kSteps = 2000;
  const double half = static_cast<double>(rows.size()) / 2;
  double in_wall = 0;
  double in_thicket = 0;
  for (int step = 0; step < kSteps; ++step) {
    const double share = (step + 0.5) / kSteps;
    const auto column = static_cast<size_t>(half + ((from.x + ((to.x - from.x) * share)) / cell));
    const auto row = static_cast<size_t>(half - ((from.y + ((to.y - from.y) * share)) / cell));
    in_wall += rows[row][column] == '#' ? 1 : 0;
    in_thicket += rows[row][column] == '*' ? 1 : 0;
  }
  const double cells_a_step = Distance(from, to) / cell / kSteps;
  return std::pow(wall, in_wall * cells_a_step) * std::pow(thicket, in_thicket * cells_a_step);
}

TEST(Tracing, AgreesWithALineWalkedInSmallStepsFromEitherEnd) {
  Random random(1);
  int clear = 0;
  int stopped = 0;
  for (const double cell : {0.25, 1.0, 3.0}) {
    std::vector<std::string> rows(12, std::string(12, '.'));
    for (std::string& row : rows) {
      for (char& each : row) each = random.Chance(0.1) ? '#' : random.Chance(0.15) ? '*' : '.';
    }
    const DrawnGround drawn(rows, cell);
    for (int line = 0; line < 200; ++line) {
      const auto any = [&] { return Vec{random.Between(-6, 6), random.Between(-6, 6)} * cell; };
      const Vec a = any();
      const Vec b = any();
      const double sound = drawn.Gain(a, b, "sound");
      EXPECT_NEAR(std::log(sound), std::log(GainByStepping(rows, cell, a, b, 0.05, 1)), 0.06);
      EXPECT_NEAR(sound, drawn.Gain(b, a, "sound"), 1e-9);

      const double light = drawn.Gain(a, b);
      EXPECT_NEAR(light, drawn.Gain(b, a), 1e-9);
      if (drawn.ground.SpeedAt(drawn.ground.CellAt(a)) == 0 ||
          drawn.ground.SpeedAt(drawn.ground.CellAt(b)) == 0) {
        continue;
      }
      // The steps may miss the very tip of a wall, which the sound does not.
      const double expected = sound < 1 ? 0 : GainByStepping(rows, cell, a, b, 0, 0.2);
      EXPECT_NEAR(light, expected, expected * 0.04);
      ++(light > 0 ? clear : stopped);
    }
  }
  EXPECT_GT(clear, 100);
  EXPECT_GT(stopped, 100);
}

TEST(Tracing, NoLightGetsBetweenWallsThatMeetAtACorner) {
  const DrawnGround sealed({"#...", ".#..", "..#.", "...#"});
  for (const double off : {-0.5, -1e-3, -1e-12, 0.0, 1e-12, 1e-3, 0.4}) {
    EXPECT_EQ(sealed.Gain({-1.5, -1.5}, {1.5 + off, 1.5}), 0) << off;
    EXPECT_EQ(sealed.Gain({0.5, 0.5}, {-0.5, -0.5 + (off / 2)}), 0) << off;
  }
  const DrawnGround grazed({"....", ".#..", "....", "...."});
  EXPECT_EQ(grazed.Gain({-1.5, -1.5}, {1.5, 1.5}), 1);
  EXPECT_EQ(grazed.Gain({1.5, 1.5}, {-1.5, -1.5}), 1);
}

TEST(Tracing, AThicketTakesItsShareForTheLengthWithinIt) {
  const DrawnGround drawn({"..**..", "..**.."}, 2);
  EXPECT_NEAR(drawn.Gain({-5, 1}, {-1, 1}), std::sqrt(0.2), 1e-6);
  EXPECT_NEAR(drawn.Gain({-5, 1}, {0, 1}), 0.2, 1e-6);
  EXPECT_NEAR(drawn.Gain({-5, 1}, {5, 1}), 0.04, 1e-6);
  EXPECT_NEAR(drawn.Gain({-1, -1}, {1, 1}), std::pow(0.2, std::sqrt(2.0)), 1e-6);
}

TEST(Tracing, AWallIsSeenAndAThingIsNotHiddenByItsOwnFootprint) {
  const DrawnGround drawn({".*###.."});
  const v1::Medium& light = drawn.world->medium("light");
  EXPECT_EQ(drawn.Gain({3, 0}, {1, 0}), 1);
  const Ground::Crossing blocked = drawn.ground.Trace({{3, 0}}, {{0, 0}}, light);
  EXPECT_EQ(blocked.gain, 0);
  EXPECT_EQ(blocked.obstacle, (Cell{4, 0}));

  const LineEnd boulder{{0, 0}, drawn.ground.CellsUnder({0, 0}, {3, 1})};
  EXPECT_EQ(boulder.footprint, (CellBox{{2, 0}, {4, 0}}));
  EXPECT_EQ(drawn.ground.Trace({{3, 0}}, boulder, light).gain, 1);
  EXPECT_NEAR(drawn.ground.Trace(boulder, {{-3, 0}}, light).gain, 0.2, 1e-6);
}

TEST(SharedGround, KeepsItsCellsWhateverThePlaceDoesLater) {
  DrawnGround drawn({std::string(200, '.')});
  Ground& ground = drawn.ground;
  const TerrainId floor = ground.IdAt({0, 0});
  const TerrainId wall = FindTerrain(*drawn.world, "wall").value_or(floor);
  const std::shared_ptr<const Ground> open = ground.Share();
  ground.Set({10, 0}, wall);
  const std::shared_ptr<const Ground> shut = ground.Share();
  ground.Set({10, 0}, floor);
  ground.Set({11, 0}, wall);

  EXPECT_EQ(open->TerrainAt({10, 0}).key(), "floor");
  EXPECT_EQ(shut->TerrainAt({10, 0}).key(), "wall");
  EXPECT_EQ(shut->TerrainAt({11, 0}).key(), "floor");
  EXPECT_EQ(ground.TerrainAt({11, 0}).key(), "wall");
  EXPECT_TRUE(shut->MayHaveChanged({{5, 0}, {15, 0}}, open->version()));
  EXPECT_FALSE(shut->MayHaveChanged({{5, 0}, {15, 0}}, shut->version()));
  EXPECT_FALSE(ground.MayHaveChanged({{100, 0}, {199, 0}}, open->version()));
}

}  // namespace
}  // namespace umwelt

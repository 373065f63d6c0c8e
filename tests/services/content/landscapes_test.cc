#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "actors/rules/core/landscape.h"
#include "services/content/tiled/importer.h"
#include "tests/services/content/tiled/drawing.h"
#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kThreePlots = R"(
places:
  a: {ground: {rows: ["..", ".#"]}, population: [{kind: item, at: [0.5, 0.5]}]}
  b: {ground: {rows: ["."]}}
  c: {ground: {cell: 2 m, rows: ["."]}}
  d: {ground: {rows: ["."]}, max_players: 1}
)";

TEST(Landscapes, AreOneGroundWithWallsWhereNoPlaceIs) {
  const v1::World world =
      ValidWorld(LoadWith(kThreePlots, "landscapes: {l: {places: {a: [-2, 5], b: [0, 5]}}}"));
  ASSERT_EQ(world.landscapes_size(), 1);
  EXPECT_THAT(DrawGround(world.landscapes(0).ground()), ElementsAre("...", ".##"));
  EXPECT_EQ(world.landscapes(0).overlap(), 50);
  const v1::Place& a = ByKey(world.places(), "a");
  EXPECT_EQ(OriginOf(a), (Vec{-0.5, 0}));
  EXPECT_EQ(FromProto(a.population(0).position()), (Vec{0, 0.5}));
}

TEST(Landscapes, CutAPlaceIntoRegionsAndShareOutWhatItHas) {
  const v1::World world = ValidWorld(LoadWith(R"(
landscapes: {l: {cut: field, into: [2, 1]}}
places:
  field:
    ground: {rows: ["....", "...."]}
    exits: {west: {to: hut, at: [-2, 0]}}
    population: [{kind: item, count: 20}]
  hut: {exits: {east: field}}
)"));
  const v1::Place& west = ByKey(world.places(), "field-0-0");
  const v1::Place& east = ByKey(world.places(), "field");
  EXPECT_EQ(west.region(), "field-0-0");
  EXPECT_EQ(east.region(), "a");
  EXPECT_EQ(west.exits_size(), 1);
  EXPECT_EQ(ByKey(world.places(), "hut").exits(0).to(), "field-0-0");
  EXPECT_EQ(west.population_size() + east.population_size(), 20);
  EXPECT_GT(std::min(west.population_size(), east.population_size()), 0);
}

TEST(Landscapes, NameWhatIsWrongWithThem) {
  for (const auto& [definition, cause] : std::vector<std::pair<std::string, std::string>>{
           {"{}", "needs just one of"},
           {"{cut: a}", "needs just one of"},
           {"{places: {a: [0, 0], b: [1, 1]}}", "both have the cell [1, 1]"},
           {"{places: {a: [0, 0], c: [2, 0]}}", "the side of a `cell`"},
           {"{places: {a: [0, 0], home: [2, 0]}}", "has no ground"},
           {"{places: {a: [0, 0], bb: [2, 0]}}", "unknown Place"},
           {"{places: {a: [0, 0], d: [2, 0]}}", "limits who may enter"},
           {"{places: {a: [0]}}", "two whole numbers"},
           {"{places: {a: [0, 0], b: [100000, 0]}}", "spans more than"},
           {"{places: {a: [0, 0]}, overlap: 5 m}", "at least 50 m"},
           {"{cut: a, into: [3, 1]}", "cannot be cut into 3 by 1"},
           {"{world: none.world}", "none.world"}}) {
    EXPECT_THAT(Described(LoadWith(kThreePlots, "landscapes: {l: " + definition + "}").problems),
                ElementsAre(ProblemAt("b.yaml:1", cause)))
        << definition;
  }
}

class TiledWorldFile : public testing::Test {
 protected:
  TiledWorldFile() {
    for (const char* name : {"map_0_0.tmx", "map_1_0.tmx"}) folder_.Put(name, Tmx(3, 2, ""));
  }

  LoadedWorld Load(const std::string& arrangement) const {
    folder_.Put("land.world", arrangement);
    folder_.Put("world.yaml", kSmallestWorld);
    folder_.Put("land.yaml", R"(
landscapes: {land: {world: land.world}}
places: {west: {ground: {map: map_0_0.tmx}}, east: {ground: {map: map_1_0.tmx}}}
)");
    return LoadWorld(folder_.path());
  }

  static std::string Listed(int east_x) {
    return fmt::format(R"({{"type": "world", "maps": [{{"fileName": "map_0_0.tmx", "x": 0, "y": 0}},
        {{"fileName": "map_1_0.tmx", "x": {}, "y": 10}}]}})",
                       east_x);
  }

  TempDir folder_;
};

TEST_F(TiledWorldFile, LaysOutTheMapsThatItLists) {
  EXPECT_EQ(ByKey(ValidWorld(Load(Listed(30))).places(), "east").plot().ShortDebugString(),
            R"(landscape: "land" column: 3 row: 1 columns: 3 rows: 2)");
}

TEST_F(TiledWorldFile, LaysOutTheMapsThatMatchAPattern) {
  const v1::World world = ValidWorld(Load(
      R"({"patterns": [{"regexp": "map_(\\d+)_(\\d+)\\.tmx", "multiplierX": 30, "multiplierY": 20}]})"));
  EXPECT_EQ(ByKey(world.places(), "east").plot().column(), 3);
}

TEST_F(TiledWorldFile, NamesWhatIsWrongWithIt) {
  EXPECT_THAT(Described(Load(Listed(35)).problems), ElementsAre(HasSubstr("not on the same grid")));
  EXPECT_THAT(Described(Load("<map/>").problems), ElementsAre(HasSubstr("not a Tiled world")));
}

TEST_F(TiledWorldFile, IsImportedAsALandscape) {
  folder_.Put("land.world", Listed(30));
  const TempDir parent;
  ASSERT_THAT(Described(ImportTiled({folder_.path(), parent / "world"}).errors),
              testing::IsEmpty());
  const v1::World world = ValidWorld(LoadWorld(parent / "world"));
  ASSERT_EQ(world.landscapes_size(), 1);
  EXPECT_THAT(DrawGround(world.landscapes(0).ground()), ElementsAre("...###", "......", "###..."));
}

}  // namespace
}  // namespace umwelt

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "actors/rules/core/geometry.h"
#include "loadtest/harness/process.h"
#include "services/content/tiled/importer.h"
#include "tests/services/content/tiled/drawing.h"
#include "tests/services/content/tiled/maps.h"
#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class TiledImporter : public testing::Test {
 protected:
  void PutTown() const {
    for (const auto& [name, text] : kTownFiles) source_.Put(name, text);
  }

  // Imports, and loads the result.
  v1::World Convert() {
    const ImportOutcome outcome = ImportTiled(request_);
    EXPECT_THAT(Described(outcome.errors), testing::IsEmpty());
    report_ = outcome.report;
    const LoadedWorld loaded = LoadWorld(request_.destination);
    const v1::CheckReport checked = MakeCheckReport(loaded);
    EXPECT_EQ(checked.places(), report_.places());
    EXPECT_EQ(checked.regions(), report_.regions());
    EXPECT_EQ(checked.exits(), report_.exits());
    EXPECT_EQ(checked.kinds(), report_.kinds());
    EXPECT_EQ(checked.creatures(), report_.creatures());
    return ValidWorld(loaded);
  }

  std::vector<std::string> Errors() const {
    const ImportOutcome outcome = ImportTiled(request_);
    EXPECT_FALSE(std::filesystem::exists(request_.destination));
    return Described(outcome.errors);
  }

  std::vector<std::string> Warned() const { return Described(report_.warnings()); }

  // Real maps, which are not ours to ship.
  bool UseRealMaps(const std::string& name) {
    const char* given = std::getenv("UMWELT_TILED_WORLDS");
    const std::filesystem::path folder = given != nullptr ? given : SourcePath("../shared/worlds");
    request_.source = folder / name;
    if (std::filesystem::exists(request_.source)) return true;
    const std::filesystem::path archive = folder / (name + ".tar.gz");
    if (!std::filesystem::exists(archive)) return false;
    Process tar({.arguments = {"xzf", archive, "-C", source_.path()}, .program = "tar"});
    EXPECT_EQ(tar.Wait().status, 0);
    request_.source = source_ / name;
    return true;
  }

  TempDir source_;
  TempDir parent_;
  TiledImport request_{source_.path(), parent_ / "world"};
  v1::ImportReport report_;
};

std::string ObjectLayer(const std::string& objects) {
  return "<objectgroup>" + objects + "</objectgroup>";
}

TEST_F(TiledImporter, MakesAPlaceOfEachMap) {
  PutTown();
  source_.Put("package.json", "{ not even JSON");
  source_.Put("LICENSE", "Ours.");
  const v1::World world = Convert();
  const v1::Place& town = ByKey(world.places(), "town-1");
  EXPECT_EQ(town.name(), "Old Town");
  EXPECT_EQ(town.region(), "town");
  EXPECT_THAT(DrawGround(town.ground()), ElementsAre(".##.##", ".#....", ".#....", ".#...#"));
  EXPECT_THAT(DrawGround(ByKey(world.places(), "town-2").ground()),
              ElementsAre("##..", "....", "...m", "...."));
  EXPECT_EQ(ByKey(world.terrains(), "mud").speed(), 1);
  EXPECT_EQ(ReadWholeFile(request_.destination / "LICENSE"), "Ours.");
}

TEST_F(TiledImporter, MakesExitsOfWarps) {
  PutTown();
  const v1::World world = Convert();
  const v1::Exit& in = ByKey(world.places(), "town-1").exits(0);
  EXPECT_EQ(in.direction(), "inn");
  EXPECT_EQ(in.to(), "town-2");
  EXPECT_EQ(FromProto(in.position()), (Vec{0.5, 1.5}));
  EXPECT_EQ(FromProto(in.arrival()), (Vec{-0.5, 0.5}));

  const v1::Exit& out = ByKey(world.places(), "town-2").exits(0);
  EXPECT_EQ(out.direction(), "old-town");
  EXPECT_EQ(out.area().corners_size(), 3);
  EXPECT_EQ(FromProto(out.area().corners(1)), (Vec{0.5, -2}));
  // The cell that it names is a wall.
  EXPECT_EQ(FromProto(out.arrival()), (Vec{2.5, 0.5}));
  EXPECT_EQ(report_.exits(), 2U);
  EXPECT_EQ(report_.dead_exits(), 1U);
}

TEST_F(TiledImporter, MakesPlacementsOfSpawns) {
  PutTown();
  const v1::World world = Convert();
  const auto& population = ByKey(world.places(), "town-1").population();
  EXPECT_THAT(IdsOf(population),
              ElementsAre("sewer-rat#1", "sewer-rat#2", "sewer-rat#3", "crow#1"));
  EXPECT_EQ(population[0].respawn_ms(), 90'000);
  EXPECT_TRUE(Contains(population[0].area(), {0.9, -1.9}));
  EXPECT_FALSE(Contains(population[0].area(), {1.1, -1}));
  EXPECT_FALSE(population[3].has_area() || population[3].has_position());
  for (const v1::Sense& sense : ByKey(world.kinds(), "crow").senses()) {
    EXPECT_EQ(sense.range(), sense.medium() == "light" || sense.medium() == "sound" ? 15 : 0);
  }
}

TEST_F(TiledImporter, ReportsAllThatItLeavesOutOrChanges) {
  PutTown();
  Convert();
  EXPECT_THAT(
      Warned(),
      testing::UnorderedElementsAre(
          "town-1.tmx:2: properties of maps are left out (1): \"music\" 1",
          "town-1.tmx:8: image layers are left out (1): \"Sky\" 1",
          "town-1.tmx:18: blocked cells become floor, so that a warp can be entered (1)",
          "town-1.tmx:25: warps to missing maps are left out (1): \"atlantis\" 1",
          "town-1.tmx:40: objects of unknown types are left out (1): \"chest\" 1",
          "town-2.tmj:10: warps that land on a blocked cell land on the nearest free one (1)",
          ProblemAt("stones.tsx:11", "new terrains")));
}

TEST_F(TiledImporter, StartsPlayersAtTheStartObject) {
  PutTown();
  const v1::World world = Convert();
  EXPECT_EQ(world.playable(0).start(), "town-1");
  EXPECT_EQ(FromProto(world.playable(0).position()), (Vec{1.5, -0.5}));
}

TEST_F(TiledImporter, StartsPlayersWhereTheyCanReachAnExit) {
  PutTown();
  source_.Put("town-1.tmx", absl::StrReplaceAll(std::string(kTownMap), {{"x=\"72\"", "x=\"8\""}}));
  EXPECT_EQ(FromProto(Convert().playable(0).position()), (Vec{-0.5, -0.5}));
  EXPECT_THAT(Warned(), testing::Contains(HasSubstr("the start is blocked or walled in")));
}

TEST_F(TiledImporter, StartsPlayersInTheMapThatIsAskedFor) {
  PutTown();
  request_.start = "town-3";
  EXPECT_THAT(Errors(), ElementsAre(HasSubstr("there is no map \"town-3\" to start in")));
  request_.start = "Town-2.tmj";
  EXPECT_EQ(Convert().playable(0).start(), "town-2");
}

TEST_F(TiledImporter, TakesAGamesOwnNamesAndUnits) {
  source_.Put(
      "a.tmx",
      Tmx(4, 1,
          CsvLayer("Mauern", "1,0,0,0") +
              ObjectLayer("<object type='Tor' x='10' width='10' height='10'><properties>"
                          "<property name='nachX' value='35'/><property name='y' value='5'/>"
                          "</properties></object>"
                          "<object type='Nest' name='Door' x='25' y='5'><point/></object>")));
  request_.vocabulary.collision.Add("mauern");
  request_.vocabulary.warp.Add("tor");
  request_.vocabulary.spawn.Add("nest");
  request_.vocabulary.dest_x.Add("nach_x");
  request_.dest_in_pixels = true;
  request_.cell = "200 cm";
  request_.blocked = "hedge";
  const v1::World world = Convert();
  const v1::Place& place = world.places(0);
  EXPECT_THAT(DrawGround(place.ground()), ElementsAre("h..."));
  EXPECT_EQ(ByKey(world.terrains(), "hedge").speed(), 0);
  EXPECT_EQ(place.exits(0).to(), "a");
  EXPECT_EQ(FromProto(place.exits(0).arrival()), (Vec{3, 0}));
  EXPECT_EQ(place.population(0).kind(), "door-mob");
  EXPECT_EQ(FromProto(place.population(0).position()), (Vec{1, 0}));
}

TEST_F(TiledImporter, TellsNamesakesApartAndMakesRegionsOfFolders) {
  const std::string warp = "<object type='door'>" + TmxProperty("map", "hall") + "</object>";
  source_.Put("keep/hall.tmx", Tmx(1, 1, ""));
  source_.Put("manor/hall.tmx", Tmx(1, 1, ""));
  source_.Put("manor/Wine Cellar.tmx", Tmx(1, 1, ObjectLayer(warp + warp)));
  const v1::World world = Convert();
  EXPECT_EQ(ByKey(world.places(), "keep-hall").region(), "keep");
  const v1::Place& cellar = ByKey(world.places(), "wine-cellar");
  EXPECT_EQ(cellar.exits(0).to(), "manor-hall");
  EXPECT_EQ(cellar.exits(1).direction(), "manor-hall-2");
}

TEST_F(TiledImporter, LeavesOutOtherOrientationsAndFailsIfThatIsAll) {
  source_.Put("hex.tmx", absl::StrReplaceAll(Tmx(1, 1, ""), {{"orthogonal", "hexagonal"}}));
  EXPECT_THAT(Errors(), testing::Contains(ProblemAt("hex.tmx:1", "only orthogonal")));
  source_.Put("plain.tmx", Tmx(1, 1, ""));
  Convert();
  EXPECT_THAT(Warned(), ElementsAre(ProblemAt("plain.tmx:1", "no collision"),
                                    ProblemAt("hex.tmx:1", "so it is left out")));
}

TEST_F(TiledImporter, ListsEveryBrokenMapAndWritesNothing) {
  EXPECT_THAT(Errors(), ElementsAre(HasSubstr("no Tiled maps")));
  PutTown();
  source_.Put("a.tmx", Tmx(2, 1, CsvLayer("Collision", "1")));
  source_.Put("b.tmj", "{");
  EXPECT_THAT(Errors(), ElementsAre(ProblemAt("a.tmx:2", "tiles"), ProblemAt("b.tmj:1", "JSON")));
}

TEST_F(TiledImporter, ImportsTheManaWorldWhole) {
  if (!UseRealMaps("manaworld")) GTEST_SKIP() << "set UMWELT_TILED_WORLDS";
  const v1::World world = Convert();
  EXPECT_EQ(report_.places(), 141U);
  EXPECT_EQ(report_.exits(), 855U);
  EXPECT_EQ(report_.dead_exits(), 6U);
  EXPECT_EQ(report_.creatures(), 8150U);
  int64_t cells = 0;
  int64_t free = 0;
  int64_t within_a_map = 0;
  for (const v1::Place& place : world.places()) {
    within_a_map += std::ranges::count(place.exits(), place.key(), &v1::Exit::to);
    for (const std::string& row : DrawGround(place.ground())) {
      cells += std::ssize(row);
      free += std::ranges::count(row, '.');
    }
  }
  EXPECT_EQ(cells, 3'153'970);
  EXPECT_EQ(free, 608'587 + 1);
  EXPECT_THAT(Warned(), testing::Contains(HasSubstr("so that a warp can be entered (1)")));
  EXPECT_THAT(Warned(), testing::Contains(HasSubstr("land on the nearest free one (8)")));
  EXPECT_EQ(within_a_map, 185);
  EXPECT_EQ(ByKey(world.places(), "012-4").population_size(), 554);
  EXPECT_EQ(ByKey(world.places(), "009-1").exits(0).to(), "008-1");
}

TEST_F(TiledImporter, ImportsTiledsOwnExamples) {
  if (!UseRealMaps("tiled-examples")) GTEST_SKIP() << "set UMWELT_TILED_WORLDS";
  const v1::World world = Convert();
  EXPECT_EQ(report_.places(), 19U);
  EXPECT_THAT(Warned(), testing::Contains(HasSubstr("only orthogonal")).Times(4));
  EXPECT_EQ(ByKey(world.places(), "sandbox").exits(0).to(), "sandbox2");
  EXPECT_EQ(ByKey(world.places(), "orthogonal-outside").population_size(), 5);
}

}  // namespace
}  // namespace umwelt

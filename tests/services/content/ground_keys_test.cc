// Terrains, drawn ground, and the spots and areas on it.
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "actors/rules/core/geometry.h"
#include "actors/rules/core/limits.h"
#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

using testing::ElementsAre;

constexpr const char* kWalledYard = R"(
terrains:
  mud: {speed: 50%}
  stone: {is: wall, appearance: granite, passes: {sound: 0.01, others: 0}}
  wall: {appearance: brick}
kinds:
  guard: {is: human, senses: {sight: {arc: 120, range: 20 m}}, scene_limit: 30, footsteps: 2}
  owl: {is: guard, senses: {sight: {arc: 360}}}
  torch: {is: item, flame: {intensity: 3, range: 8 m}}
  pillar: {blocks: true}
  screen: {is: pillar, blocks: {as: glass, size: [2, 1]}}
  curtain: {is: pillar, blocks: false}
  column: {is: pillar}
  gate: {is: door, key: torch, state: locked}
influences: {lame: {speed: 0.5}}
places:
  yard:
    height: 5 m
    ground:
      cell: 2 m
      public: true
      legend: {"≈": mud}
      rows: |
        ###.#
        #.≈.#
        #...#
        #####
    exits:
      north: {to: lawn, area: {at: [1, 3], size: [4, 2]}, arrive: [0, -3]}
      west: lawn
    population:
      - {kind: guard, at: {cell: [1, 2]}, facing: east}
      - {kind: owl, count: 2, facing: -90, area: {corners: [[-3, 1], [3, 1], {cell: [2, 2]}]}}
      - {kind: torch, at: {cell: [0, 0]}}
      - {kind: door, at: {cell: [3, 1]}}
      - {kind: gate, at: {cell: [3, 2]}}
  lawn:
    exits:
      south: {to: yard, area: {at: [0, -3.5], size: [2, 2]}, arrive: {cell: [3, 1]}}
)";

v1::World WalledYard() {
  const TempDir folder;
  folder.Put("world.yaml",
             std::string("format: 1\nplayable: [{kind: human, start: yard}]") + kWalledYard);
  return ValidWorld(LoadWorld(folder.path()));
}

// A row of text for each row of cells, with the first letter of each terrain.
std::vector<std::string> InitialsOf(const v1::Ground& ground) {
  std::string all;
  for (int run = 0; run < ground.runs_size(); run += 2)
    all.append(ground.runs(run + 1), ground.terrains(static_cast<int>(ground.runs(run))).front());
  std::vector<std::string> rows;
  for (size_t at = 0; at < all.size(); at += ground.columns())
    rows.push_back(all.substr(at, ground.columns()));
  return rows;
}

std::vector<std::string> InitialsOfDrawing(const std::string& ground) {
  const v1::World world = ValidWorld(LoadWith("places:\n p:\n  ground:\n" + ground));
  return InitialsOf(ByKey(world.places(), "p").ground());
}

std::string OpenField(int columns, int rows) {
  std::string yaml = "places:\n p:\n  ground:\n   rows: |\n";
  for (int row = 0; row < rows; ++row) yaml += "    " + std::string(columns, '.') + '\n';
  return yaml;
}

TEST(GroundKeys, GiveAPlaceItsCellsAndItsSize) {
  const v1::Place yard = ByKey(WalledYard().places(), "yard");
  EXPECT_THAT(InitialsOf(yard.ground()), ElementsAre("wwwfw", "wfmfw", "wfffw", "wwwww"));
  EXPECT_EQ(FromProto(yard.extent()), (Vec{10, 8, 5}));
  EXPECT_TRUE(yard.ground().public_map());
}

TEST(GroundKeys, LetTerrainsInheritAndBeRetuned) {
  const v1::World world = WalledYard();
  std::vector<std::string> keys;
  for (const v1::Terrain& terrain : world.terrains()) keys.push_back(terrain.key());
  EXPECT_THAT(keys, ElementsAre("floor", "glass", "mud", "stone", "thicket", "wall", "water"));
  EXPECT_EQ(ByKey(world.terrains(), "mud").speed(), 0.5);
  EXPECT_EQ(ByKey(world.terrains(), "mud").passes_others(), 1);
  const v1::Terrain wall = ByKey(world.terrains(), "wall");
  EXPECT_EQ(wall.speed(), 0);
  EXPECT_EQ(wall.appearance(), "brick");
  EXPECT_EQ(wall.passes_size(), 4);
  const v1::Terrain stone = ByKey(world.terrains(), "stone");
  EXPECT_EQ(stone.speed(), 0);
  ASSERT_EQ(stone.passes_size(), 1);
  EXPECT_EQ(stone.passes(0).gain(), 0.01);
}

TEST(GroundKeys, LeaveAWorldWithoutGroundAlone) {
  const v1::World world = ValidWorld(LoadWith("places: {p: {exits: {north: home}}}"));
  EXPECT_THAT(world.terrains(), testing::IsEmpty());
  EXPECT_FALSE(world.settings().has_paces());
  EXPECT_FALSE(ByKey(world.places(), "p").exits(0).has_position());
}

TEST(GroundKeys, PutExitsWhereTheyCanBeWalked) {
  const v1::World world = WalledYard();
  const v1::Place yard = ByKey(world.places(), "yard");
  EXPECT_EQ(FromProto(yard.exits(0).position()), (Vec{2, 3}));
  EXPECT_EQ(FromProto(yard.exits(0).arrival()), (Vec{0, -3}));
  EXPECT_EQ(yard.exits(0).area().corners_size(), 4);
  EXPECT_EQ(FromProto(yard.exits(1).position()), (Vec{-2, -1}));
  // Half of this area is beyond the lawn's edge.
  const v1::Exit back = ByKey(world.places(), "lawn").exits(0);
  EXPECT_EQ(FromProto(back.position()), (Vec{0, -3}));
  EXPECT_EQ(FromProto(back.arrival()), (Vec{2, 1}));
}

TEST(GroundKeys, PlaceThingsByCellOrByArea) {
  const v1::Place yard = ByKey(WalledYard().places(), "yard");
  EXPECT_THAT(IdsOf(yard.population()),
              ElementsAre("guard#1", "owl#1", "owl#2", "torch#1", "door#1", "gate#1"));
  EXPECT_EQ(FromProto(yard.population(0).position()), (Vec{-2, -1}));
  EXPECT_EQ(yard.population(0).facing(), 90);
  EXPECT_EQ(yard.population(2).facing(), 270);
  EXPECT_FALSE(yard.population(2).has_position());
  EXPECT_EQ(FromProto(yard.population(2).area().corners(2)), (Vec{0, -1}));
  EXPECT_FALSE(yard.population(3).has_facing());
}

TEST(GroundKeys, LetAPlayerStartOnAWalkableSpot) {
  const auto starting = [](const std::string& at) {
    const TempDir folder;
    folder.Put("world.yaml",
               "format: 1\nplaces: {p: {ground: {rows: '#.'}}}\n"
               "playable: [{kind: human, start: p, at: " +
                   at + "}]");
    return LoadWorld(folder.path());
  };
  EXPECT_EQ(FromProto(ValidWorld(starting("{cell: [1, 0]}")).playable(0).position()),
            (Vec{0.5, 0}));
  EXPECT_THAT(Described(starting("[-0.5, 0]").problems),
              ElementsAre(ProblemAt("world.yaml:3", "cannot be walked")));
}

TEST(GroundKeys, GiveKindsArcsRangesAndBlocking) {
  const v1::World world = WalledYard();
  const auto kind = [&](const char* key) { return ByKey(world.kinds(), key); };
  EXPECT_EQ(kind("guard").senses(0).arc(), 120);
  EXPECT_EQ(kind("owl").senses(0).arc(), 0);
  EXPECT_EQ(kind("owl").senses(0).range(), 20);
  EXPECT_EQ(kind("owl").scene_limit(), 30U);
  EXPECT_EQ(kind("owl").footsteps(), 2);
  EXPECT_EQ(kind("torch").lamp().range(), 8);
  EXPECT_FALSE(kind("torch").has_blocks());
  EXPECT_EQ(kind("column").blocks().terrain(), "wall");
  EXPECT_EQ(kind("screen").blocks().terrain(), "glass");
  EXPECT_EQ(kind("screen").blocks().size().x(), 2);
  EXPECT_TRUE(kind("curtain").has_blocks());
  EXPECT_EQ(kind("curtain").blocks().terrain(), "");
  EXPECT_EQ(ByKey(world.influences(), "lame").speed(), 0.5);
}

TEST(GroundKeys, SetOnlyThePacesThatAreWritten) {
  const TempDir folder;
  folder.Put("world.yaml", std::string(kSmallestWorld) +
                               "settings: {paces: {sneak: {noise: 0}, run: {speed: 3}}}");
  const v1::Paces paces = ValidWorld(LoadWorld(folder.path())).settings().paces();
  EXPECT_TRUE(paces.has_sneak_noise());
  EXPECT_EQ(paces.run_speed(), 3);
  EXPECT_FALSE(paces.has_walk_noise());
}

TEST(GroundKeys, ReadRowsAsPeopleSaveThem) {
  for (const char* rows : {"   rows: |\r\n    #.  \r\n    ..\t\r\n\r\n", "   rows: ['#.', '.. ']\n",
                           "   rows: |+\n\n    #.\n    ..\n\n", "   rows: \"#.\\n..\"\n"}) {
    EXPECT_THAT(InitialsOfDrawing(rows), ElementsAre("wf", "ff")) << rows;
  }
  EXPECT_THAT(InitialsOfDrawing("   legend: {' ': thicket}\n   rows: |1\n     #\n\n    #.#\n"),
              ElementsAre("twt", "ttt", "wfw"));
}

TEST(GroundKeys, NameEachMistakeOnce) {
  struct Slip {
    std::string yaml;
    int line;
    const char* words;
  };
  const std::string block = "places:\n p:\n  ground:\n   rows: |\n    #..\n";
  const std::string in_p = block + "    #..\n  ";
  const std::vector<Slip> slips = {
      {block + "    #.\n", 6, "row 1 has 2 columns, but row 0 has 3"},
      {block + "    ...\n    .x.\n    xxx\n", 7, "row 2, column 1 has \"x\""},
      {block + "    .\t.\n", 6, "a tab"},
      {block + "   legend: {ab: wall}\n", 6, "not one character"},
      {block + "   legend: {x: wal}\n", 6, "Did you mean \"wall\"?"},
      {"places:\n p:\n  ground:\n   rows:\n   - ...\n   - #..\n", 6, "quotes"},
      {"places:\n p:\n  ground:\n   rows:\n    ###\n", 4, "no cells"},
      {"places: {p: {ground: {rows: '##'}, population: [human]}}", 1, "no cell of the ground"},
      {"places: {p: {ground: {cell: 1}}}", 1, "\"rows\" is missing"},
      {in_p + "size: [3, 3]", 7, "the ground is [3, 2]"},
      {in_p + "population: [{kind: human, at: {cell: [0, 1]}}]", 7, "row 1, column 0"},
      {in_p + "population: [{kind: item, at: {cell: [3, 0]}}]", 7, "from 0 to 2"},
      {in_p + "population: [{kind: human, area: {at: [-1, 0], size: [1, 2]}}]", 7, "no part"},
      {in_p + "population: [{kind: item, area: {at: [9, 0], size: [1, 2]}}]", 7, "outside"},
      {in_p + "population: [{kind: item, area: {corners: [[0, 0], [1, 1]]}}]", 7, "from 3 to"},
      {in_p + "population: [{kind: item, facing: up}]", 7, "no way to face"},
      {in_p + "exits: {w: {to: home, area: {at: [-1, 0], size: [1, 1]}}}", 7, "no part"},
      {in_p + "exits: {w: {to: home, at: [-1, 0.5]}}", 7, "{cell: [1, 0]}"},
      {in_p + "exits: {w: {to: p, at: [1, 0], area: {at: [0, 0], size: [1, 1]}}}", 7, "its `area`"},
      {in_p + "exits: {w: {to: p, arrive: {cell: [0, 0]}}}", 7, "the arrival"},
      {in_p + "exits: {w: {to: home, arrive: {cell: [0, 0]}}}", 7, "has no ground"},
      {in_p + "exits: {w: {to: home, arrive: [4, 0]}}", 7, "outside"},
      {"terrains: {a: {is: b}, b: {is: a}}", 1, "inheritance loop"},
      {"terrains: {a: {passes: {light: 2}}}", 1, "out of range"},
      {"kinds: {a: {blocks: wal}}", 1, "unknown terrain"},
      {"kinds: {a: {senses: {sight: {arc: 0}}}}", 1, "out of range"},
      {OpenField(kMaxCellsAcross + 1, 1), 4, "along a side"},
      {OpenField(1, 3 * kMaxCellsAcross), 4, "along a side"},
      {"places: {p: {size: [900, 900], population: [{kind: human, count: 10000},\n"
       "  {kind: human, count: 10000},\n  human]}}",
       3, "more than 20000 creatures"},
  };
  for (const Slip& slip : slips) {
    EXPECT_THAT(Described(LoadWith(slip.yaml).problems),
                ElementsAre(ProblemAt(fmt::format("a.yaml:{}", slip.line), slip.words)))
        << slip.yaml.substr(0, 200);
  }
}

TEST(GroundKeys, RefuseTooManyTerrains) {
  std::string yaml = "terrains:\n";
  for (int n = 0; n < kMaxTerrains; ++n) yaml += fmt::format("  t{}: {{is: t{}}}\n", n, n + 1);
  EXPECT_THAT(Described(LoadWith(yaml).problems),
              ElementsAre(testing::HasSubstr("more than 255 terrains")));
}

TEST(GroundKeys, TakeManyLargePlacesWithManyWarps) {
  constexpr int kMaps = 141;
  std::string yaml = "places:\n";
  for (int map = 0; map < kMaps; ++map) {
    yaml += fmt::format(" m{}:\n  ground:\n   rows: |\n", map);
    for (int row = 0; row < 150; ++row) yaml += "    ##" + std::string(148, '.') + '\n';
    yaml += "  exits:\n";
    // One-way, and all between the same two Places or within one.
    for (int warp = 0; warp < (map == 0 ? 60 : 6); ++warp) {
      yaml += fmt::format(
          "   warp{0}: {{to: m{1}, area: {{at: [{0}, 0], size: [1, 2]}}, arrive: [0, {0}]}}\n",
          warp, (map + (warp % 2)) % kMaps);
    }
    yaml += "  population: [{kind: human, count: 58, area: {at: [0, 0], size: [40, 40]}}]\n";
  }
  EXPECT_EQ(ByKey(ValidWorld(LoadWith(yaml)).places(), "m0").exits_size(), 60);
}

TEST(GroundKeys, TakeAMillionCellsWithTenThousandCreatures) {
  const v1::World world = ValidWorld(LoadWith(
      OpenField(1000, 1000) +
      "  population: [{kind: human, count: 10000, area: {at: [0, 0], size: [900, 900]}}]"));
  const v1::Place& field = ByKey(world.places(), "p");
  EXPECT_THAT(field.ground().runs(), ElementsAre(0, 1'000'000));
  EXPECT_EQ(field.population_size(), 10'000);
}

}  // namespace
}  // namespace umwelt

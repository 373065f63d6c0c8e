// `ground: {map: ...}`, and with it all the ways in which a map can say what blocks the way.
#include <string>
#include <string_view>
#include <vector>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/services/content/tiled/drawing.h"
#include "tests/services/content/tiled/maps.h"
#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

using testing::ElementsAre;

class MapGround : public testing::Test {
 protected:
  LoadedWorld Load(std::string_view map, std::string_view keys = "") const {
    Put("world.yaml", kSmallestWorld);
    Put("wilds/wilds.tmx", map);
    Put("wilds/a.yaml",
        fmt::format("terrains: {{mud: }}\nplaces: {{wilds: {{ground: {{map: wilds.tmx, {}}}}}}}",
                    keys));
    return LoadWorld(parent_ / "world");
  }

  std::vector<std::string> Draw(std::string_view map, std::string_view keys = "") const {
    return DrawGround(ByKey(ValidWorld(Load(map, keys)).places(), "wilds").ground());
  }

  std::vector<std::string> DrawWalls(int columns, int rows, std::string_view objects) const {
    return Draw(
        Tmx(columns, rows, fmt::format("<objectgroup name='Walls'>{}</objectgroup>", objects)));
  }

  std::string Refusal(std::string_view map, std::string_view keys = "") const {
    const std::vector<std::string> problems = Described(Load(map, keys).problems);
    EXPECT_EQ(problems.size(), 1U);
    return problems.empty() ? "" : problems.front();
  }

  void Put(const std::string& name, std::string_view text) const {
    parent_.Put("world/" + name, text);
  }

  TempDir parent_;
};

TEST_F(MapGround, GivesThePlaceItsSize) {
  const v1::World world = ValidWorld(Load(Tmx(3, 2, ""), "cell: 2 m"));
  EXPECT_EQ(ByKey(world.places(), "wilds").extent().x(), 6);
  EXPECT_EQ(ByKey(world.places(), "wilds").extent().y(), 4);
}

TEST_F(MapGround, IsTheSameInEveryEncoding) {
  std::vector<std::string> maps = {
      Tmx(3, 2, CsvLayer("Collision", "\r\n1,0,0,\r\n0,2147483649,1\r\n")),
      "\uFEFF" + Tmx(3, 2,
                     "<layer name='collision'><data><tile gid='1'/><tile/><tile/><tile gid='0'/>"
                     "<tile gid='1'/><tile gid='1'/></data></layer>"),
      Tmj(3, 2,
          R"("layers": [{"data": [1,0,0,0,1,1.0], "name": "Collision", "type": "tilelayer"}])")};
  for (const auto& [compression, tiles] : kPackedTiles) {
    maps.push_back(Tmx(3, 2,
                       fmt::format("<layer name='Collision'><data encoding='base64' "
                                   "compression='{}'>\n   {}\n  </data></layer>",
                                   compression, tiles)));
    maps.push_back(Tmj(3, 2,
                       fmt::format(R"("layers": [{{"type": "tilelayer", "name": "Collision",
                           "data": "{}", "encoding": "base64", "compression": "{}"}}])",
                                   tiles, compression)));
  }
  for (const std::string& map : maps) EXPECT_THAT(Draw(map), ElementsAre("#..", ".##")) << map;
}

TEST_F(MapGround, CoversTheChunksOfAnInfiniteMap) {
  Put("wilds/parts/stones.tsx", kStonesTileset);
  EXPECT_THAT(Draw(kInnMap), ElementsAre("##..", "....", "...m", "...."));
  EXPECT_THAT(Draw(R"(<map orientation="orthogonal" infinite="1" tilewidth="8" tileheight="16">
      <layer name="Empty"><data encoding="csv"/></layer>
      <layer name="Solid"><data encoding="csv">
        <chunk x="-4" y="-1" width="2" height="1">1,0</chunk>
        <chunk x="-2" y="0" width="2" height="1">0,0</chunk></data></layer>
      <objectgroup class="Obstacles"><object x="-8" y="0" width="8" height="16"/></objectgroup></map>)"),
              ElementsAre("#...", "...#"));
}

TEST_F(MapGround, KnowsCollisionByItsUsualNames) {
  for (const char* name : {"COLLISIONS", "Collision Layer", "walls_2", "Obstacles", "blocked"}) {
    EXPECT_THAT(Draw(Tmx(2, 1, CsvLayer(name, "1,0"))), ElementsAre("#.")) << name;
  }
  for (const char* name : {"No collision", "Wallpaper", "Ground", ""}) {
    EXPECT_THAT(Draw(Tmx(2, 1, CsvLayer(name, "1,0"))), ElementsAre("..")) << name;
  }
  EXPECT_THAT(Draw(Tmx(2, 1, CsvLayer("Trees", "1,0", TmxProperty("Collides", "true")))),
              ElementsAre("#."));
  EXPECT_THAT(Draw(Tmx(2, 1, CsvLayer("Walls", "1,0", TmxProperty("collides", "false")))),
              ElementsAre(".."));
  EXPECT_THAT(Draw(Tmx(2, 1, CsvLayer("Mauern", "1,0")), "collision: [mauern], blocked: glass"),
              ElementsAre("g."));
}

TEST_F(MapGround, PaintsLaterLayersOverEarlierOnesAndCollisionOverAll) {
  EXPECT_THAT(Draw(Tmx(4, 1,
                       CsvLayer("Collision", "1,0,0,0") +
                           CsvLayer("River", "1,1,1,0", TmxProperty("terrain", "Water")) +
                           CsvLayer("Bridge", "0,1,0,0", TmxProperty("terrain", "floor")))),
              ElementsAre("#.w."));
}

TEST_F(MapGround, InheritsTheMarksAndOffsetsOfGroups) {
  EXPECT_THAT(Draw(Tmx(4, 2,
                       "<group name='Solid' offsetx='10'><group offsety='10'>" +
                           CsvLayer("a", "1,0,0,0,0,0,0,1") +
                           "<objectgroup offsetx='20'><object width='10' height='10'/>"
                           "</objectgroup></group></group>")),
              ElementsAre("....", ".#.#"));
}

TEST_F(MapGround, BlocksTheCellsWhoseCentresAShapeCovers) {
  EXPECT_THAT(DrawWalls(4, 2, "<object x='9' y='-1' width='22' height='12'/>"),
              ElementsAre(".##.", "...."));
  EXPECT_THAT(DrawWalls(4, 4, "<object width='40' height='40'><ellipse/></object>"),
              ElementsAre(".##.", "####", "####", ".##."));
  EXPECT_THAT(DrawWalls(4, 3, "<object x='0' y='0'><polygon points='0,0 32,0 0,32'/></object>"),
              ElementsAre("###.", "##..", "#..."));
  EXPECT_THAT(DrawWalls(3, 3, "<object x='20' y='0' width='30' height='10' rotation='90'/>"),
              ElementsAre(".#.", ".#.", ".#."));
}

TEST_F(MapGround, LeavesNoGapInAThinFence) {
  EXPECT_THAT(DrawWalls(4, 2, "<object x='0' y='11' width='40' height='2'/>"),
              ElementsAre("....", "####"));
  EXPECT_THAT(DrawWalls(4, 3, "<object x='5' y='2'><polyline points='0,0 20,0 20,25'/></object>"),
              ElementsAre("###.", "..#.", "..#."));
  EXPECT_THAT(DrawWalls(2, 1, "<object x='12' y='2'><point/></object>"), ElementsAre(".#"));
}

TEST_F(MapGround, FlipsTheShapesOfATileWithIt) {
  // The tile covers two cells by two, and its shape is in the top right one.
  Put("wilds/big.tsj", R"({"type": "tileset", "tilewidth": 20, "tileheight": 20, "tiles": [{"id": 0,
      "objectgroup": {"objects": [{"x": 10, "y": 0, "width": 10, "height": 10}]}}]})");
  const auto draw = [&](const char* gid) {
    return Draw(Tmx(2, 2,
                    "<tileset firstgid='5' source='big.tsj'/>" +
                        CsvLayer("Trees", fmt::format("0,0,{},0", gid))));
  };
  EXPECT_THAT(draw("5"), ElementsAre(".#", ".."));
  EXPECT_THAT(draw("2147483653"), ElementsAre("#.", ".."));
  EXPECT_THAT(draw("1073741829"), ElementsAre("..", ".#"));
  EXPECT_THAT(draw("536870917"), ElementsAre("..", "#."));
  // Tiled's quarter turn clockwise.
  EXPECT_THAT(draw("2684354565"), ElementsAre("..", ".#"));
}

TEST_F(MapGround, StandsATileObjectOnItsPositionAndTakesItsTemplate) {
  Put("parts/rock.tj", R"({"type": "template", "tileset": {"firstgid": 1, "source": "rocks.tsx"},
      "object": {"gid": 1, "width": 20, "height": 10}})");
  Put("parts/rocks.tsx",
      "<tileset tilewidth='5' tileheight='5'><tile id='0' class='Obstacle'/></tileset>");
  EXPECT_THAT(Draw(Tmx(4, 2,
                       "<objectgroup><object template='..\\parts\\rock.tj' x='0' y='10'/>"
                       "<object template='../parts/rock.tj' x='30' y='20' width='10'>" +
                           TmxProperty("terrain", "mud") + "</object></objectgroup>")),
              ElementsAre("##..", "...m"));
}

TEST_F(MapGround, ReadsTheJsonOfOldVersions) {
  EXPECT_THAT(
      Draw(Tmj(3, 1, R"("tilesets": [{"firstgid": 1, "tileproperties": {"1": {"collides": true}}}],
      "layers": [{"type": "tilelayer", "data": [1, 2, 0]},
                 {"type": "tilelayer", "data": [0, 0, 1], "properties": {"terrain": "mud"}}])")),
      ElementsAre(".#m"));
}

TEST_F(MapGround, NeedsATilesetOnlyIfNothingElseTellsOfCollision) {
  const std::string lost = "<tileset firstgid='1' source='lost.tsx'/>";
  EXPECT_THAT(Draw(Tmx(2, 1, lost + CsvLayer("Collision", "1,0"))), ElementsAre("#."));
  EXPECT_THAT(Draw(Tmx(2, 1, lost + CsvLayer("Ground", "0,0"))), ElementsAre(".."));
  EXPECT_THAT(Refusal(Tmx(2, 1, lost + CsvLayer("Ground", "1,0"))),
              ProblemAt("wilds.tmx:2", "the tileset \"lost.tsx\" is not in the world's folder"));
}

TEST_F(MapGround, ReadsNothingOutsideTheWorldsFolder) {
  parent_.Put("out.tx", kCrowTemplate);
  EXPECT_THAT(Refusal(Tmx(2, 1, "<objectgroup><object template='../../out.tx'/></objectgroup>")),
              ProblemAt("wilds.tmx:2", "is not in the world's folder"));
  parent_.Put("out.tmx", Tmx(1, 1, ""));
  Put("b.yaml", "places: {out: {ground: {map: ../out.tmx}}}");
  EXPECT_THAT(Refusal(Tmx(1, 1, "")), ProblemAt("b.yaml:1", "folder has no map \"../out.tmx\""));
}

TEST_F(MapGround, SaysWhatIsWrongAndWhere) {
  EXPECT_THAT(Refusal(absl::StrReplaceAll(Tmx(1, 1, ""), {{"orthogonal", "isometric"}})),
              ProblemAt("wilds.tmx:1", "\"isometric\", and only orthogonal"));
  EXPECT_THAT(Refusal(Tmx(2, 2, CsvLayer("a", "\n1,0,\n0,x"))),
              ProblemAt("wilds.tmx:4", "\"x\" is not the number of a tile"));
  EXPECT_THAT(Refusal(Tmx(2, 2, CsvLayer("a", "1,0,0"))),
              ProblemAt("wilds.tmx:2", "should have 4 tiles, and has 3"));
  EXPECT_THAT(Refusal(Tmx(1, 1, "<layer>")), ProblemAt("wilds.tmx:3", "not valid XML"));
  EXPECT_THAT(Refusal(Tmj(1, 1, "\n\"layers\": [,]")), ProblemAt("wilds.tmx:3", "not valid JSON"));
  EXPECT_THAT(Refusal(Tmj(1, 1, R"("layers": [{"type": "objectgroup", "objects": [
                                   {"x": 1e30}]}])")),
              ProblemAt("wilds.tmx:3", "\"x\" is \"1e+30\""));
  EXPECT_THAT(Refusal(kStonesTileset), ProblemAt("wilds.tmx:2", "not a Tiled map"));
  EXPECT_THAT(Refusal(Tmx(2, 1, CsvLayer("a", "1,0", TmxProperty("terrain", "mudd")))),
              ProblemAt("wilds.tmx:2", "Did you mean \"mud\"?"));
  EXPECT_THAT(Refusal(Tmx(1, 1, ""), "rows: ."), ProblemAt("a.yaml:2", "only without `map`"));
}

TEST_F(MapGround, RefusesWhatWouldTakeTooLong) {
  const auto repeat = [](std::string_view text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += text;
    return all;
  };
  EXPECT_THAT(Refusal(Tmx(100'000, 100'000, "")), ProblemAt("wilds.tmx:1", "too large"));
  EXPECT_THAT(Refusal(Tmx(2, 2,
                          fmt::format("<layer><data encoding='base64' compression='zstd'>{}</data>"
                                      "</layer>",
                                      kPackedMegabyte))),
              ProblemAt("wilds.tmx:2", "more than the layer's 4 tiles"));
  EXPECT_THAT(Refusal(Tmx(1, 1, repeat("<group>", 10'000) + repeat("</group>", 10'000))),
              ProblemAt("wilds.tmx:2", "nested more than 32 deep"));
  EXPECT_THAT(Refusal(Tmj(1, 1, "\"a\": " + repeat("[", 10'000))),
              ProblemAt("wilds.tmx:2", "nested more than 128 deep"));

  Put("wilds/ring.tx", "<template><object template='ring.tx'/></template>");
  EXPECT_THAT(Refusal(Tmx(1, 1, "<objectgroup><object template='ring.tx'/></objectgroup>")),
              ProblemAt("ring.tx:1", "no template of its own"));
  Put("wilds/fat.tx", "<template><object/></template>" + std::string(1 << 20, ' '));
  EXPECT_THAT(
      Refusal(Tmx(1, 1,
                  "<objectgroup>" + repeat("<object template='fat.tx'/>", 100) + "</objectgroup>")),
      ProblemAt("wilds.tmx:2", "too many tiles and shapes"));
}

}  // namespace
}  // namespace umwelt

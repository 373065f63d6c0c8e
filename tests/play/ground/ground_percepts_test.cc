// What a player is sent of the ground.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/percepts/ground_writer.h"
#include "tests/play/perception/helpers.h"

namespace umwelt {
namespace {

using testing::HasSubstr;
using testing::Not;

using CellRows = std::vector<std::string>;

// The ground as a client keeps it.
struct SentGround {
  explicit SentGround(const Guest& guest) {
    std::map<uint32_t, char> symbols;
    for (const v1::Percept& percept : guest.percepts) {
      if (percept.view().arrived()) {
        cells.clear();
        symbols.clear();
        repeats = 0;
      }
      for (const v1::GroundPatch::Terrain& terrain : percept.ground().terrains()) {
        const std::string& key = terrain.key();
        const char symbol = key == "wall" ? '#' : key == "floor" ? '.' : key.front();
        EXPECT_TRUE(symbols.emplace(terrain.number(), symbol).second);
      }
      for (const v1::GroundPatch::Run& run : percept.ground().runs()) {
        for (uint32_t i = 0; i < run.count(); ++i) {
          const Cell cell{static_cast<int>(run.column() + i), static_cast<int>(run.row())};
          repeats += cells.insert_or_assign(cell, symbols.at(run.terrain())).second ? 0 : 1;
        }
      }
    }
  }

  // A blank is unknown.
  char At(Cell cell) const { return cells.contains(cell) ? cells.at(cell) : ' '; }
  CellRows Picture() const {
    CellRows rows;
    for (const auto& [cell, symbol] : cells) {
      rows.resize(std::max<size_t>(rows.size(), cell.row + 1));
      rows[cell.row].resize(cell.column, ' ');
      rows[cell.row] += symbol;
    }
    return rows;
  }

  std::map<Cell, char> cells;
  int repeats = 0;
};

// Players start at `at`. `place` and `ground` are more keys for those.
std::vector<std::string> WorldOnCells(const CellRows& rows, const std::string& at,
                                      const std::string& place = "",
                                      const std::string& ground = "") {
  return {fmt::format(R"(
format: 1
playable:
  - {{kind: human, start: start, at: {1}, kit: [torch]}}
  - {{kind: sentry, start: start, at: {1}}}
kinds:
  torch: {{is: item, flame: {{intensity: 3, range: 2.2 m}}}}
  lamp: {{is: item, glow: 3}}
  sentry: {{is: human, senses: {{sight: {{arc: 80, range: 3.2 m}}}}}}
  rat: {{is: creature, mass: 300 g}}
  gate: {{state: closed, blocks: wall}}
places:
  shed: {{exits: {{up: start}}}}
  start: {{ground: {{legend: {{g: glass, t: thicket}}, rows: ["{0}"]{3}}}{2}}}
)",
                      fmt::join(rows, R"(", ")"), at, place.empty() ? "" : ", " + place,
                      ground.empty() ? "" : ", " + ground)};
}

CellRows OpenCells(size_t columns, size_t rows) { return {rows, std::string(columns, '.')}; }

CellRows TwoRooms() {
  return {"#########",  //
          "#...#...#",  //
          "#...#.t.#",  //
          "#...#...#",  //
          "#########"};
}

bool HasAnyGround(const Guest& guest) {
  return std::ranges::any_of(guest.percepts, &v1::Percept::has_ground);
}

void StrollTo(Playground& world, Guest& guest, const std::string& position, int seconds) {
  guest("walk to " + position);
  ASSERT_EQ(guest.outcome(), v1::OUTCOME_OK);
  world.Wait(std::chrono::seconds(seconds));
}

TEST(GroundPercepts, ARoomIsSentWithItsCornersAndNothingBeyond) {
  Playground world(WorldOnCells(TwoRooms(), "{cell: [1, 1]}"));
  const Guest& ann = world.Join("Ann");
  EXPECT_EQ(SentGround(ann).Picture(), (CellRows{"#####", "#...#", "#...#", "#...#", "#####"}));
  EXPECT_THAT(ann.bytes, Not(HasSubstr("thicket")));

  const v1::GroundPatch& first =
      std::ranges::find_if(ann.percepts, &v1::Percept::has_ground)->ground();
  EXPECT_EQ(first.cell(), 1);
  EXPECT_EQ(FromProto(first.corner()), (Vec{-4.5, 2.5}));
}

TEST(GroundPercepts, ACorridorHasNoGapsAndComesOnceAsOneWalksIt) {
  const CellRows corridor = {std::string(101, '#'), '#' + std::string(99, '.') + '#',
                             std::string(101, '#')};
  Playground world(WorldOnCells(corridor, "[-49, 0.2]"));
  Guest& ann = world.Join("Ann");
  // The walls at the very end of the radius are beyond it.
  EXPECT_EQ(
      SentGround(ann).Picture(),
      (CellRows{corridor[0].substr(0, 41), corridor[1].substr(0, 42), corridor[2].substr(0, 41)}));

  StrollTo(world, ann, "20 0", 90);
  EXPECT_EQ(SentGround(ann).Picture(), corridor);
  EXPECT_EQ(SentGround(ann).repeats, 0);
}

TEST(GroundPercepts, GlassHidesNothingAndAThicketHidesWhatIsDeepInIt) {
  Playground world(WorldOnCells({"..g.ttttt.."}, "{cell: [0, 0]}"));
  EXPECT_EQ(SentGround(world.Join("Ann")).Picture(), CellRows{"..g.ttt"});
}

TEST(GroundPercepts, NothingComesInTheDarkAndATorchShowsItsPool) {
  Playground world(WorldOnCells(OpenCells(7, 7), "[0, 0]", "dark: true"));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("map"), "You have seen no ground here to map.");
  EXPECT_FALSE(HasAnyGround(ann));

  ann("light torch");
  EXPECT_EQ(SentGround(ann).Picture(), (CellRows{"", "   .", "  ...", " .....", "  ...", "   ."}));
}

TEST(GroundPercepts, AnothersTorchShowsTheWayThatItGoes) {
  Playground world(WorldOnCells(OpenCells(15, 1), "[-7, 0]", "dark: true"));
  const Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  bob("light torch");
  EXPECT_EQ(SentGround(ann).Picture(), CellRows{"..."});
  StrollTo(world, bob, "1 0", 15);
  EXPECT_EQ(SentGround(ann).Picture(), CellRows{"..........."});
}

TEST(GroundPercepts, ALampShowsAWallOnlyFromItsOwnSide) {
  const std::string lit = "dark: true, population: [{kind: lamp, at: {cell: [5, 2]}}]";
  Playground behind(WorldOnCells(TwoRooms(), "{cell: [2, 2]}", lit));
  EXPECT_FALSE(HasAnyGround(behind.Join("Ann")));

  Playground before(WorldOnCells(TwoRooms(), "{cell: [5, 1]}", lit));
  EXPECT_EQ(SentGround(before.Join("Ann")).At({4, 2}), '#');
}

TEST(GroundPercepts, ClosedEyesGetNothingUntilTheyOpen) {
  Playground world(WorldOnCells(OpenCells(61, 1), "[-30, 0]"));
  Guest& ann = world.Join("Ann");
  ann("close eyes");
  StrollTo(world, ann, "-20 0", 15);
  EXPECT_EQ(SentGround(ann).cells.size(), 41);
  ann("open eyes");
  EXPECT_EQ(SentGround(ann).cells.size(), 51);
}

TEST(GroundPercepts, AViewTellsTheCharactersOwnArcAndRange) {
  Playground world(WorldOnCells(OpenCells(3, 3), "[0, 0]"));
  const auto view_of = [](const Guest& guest) {
    return std::ranges::find_if(guest.percepts, &v1::Percept::has_view)->view();
  };
  const v1::View sentry = view_of(world.Join("Ann", "", "sentry"));
  EXPECT_EQ(sentry.sight_arc(), 80);
  EXPECT_FLOAT_EQ(sentry.sight_range(), 3.2);
  EXPECT_EQ(view_of(world.Join("Bob")).sight_arc(), 0);
}

TEST(GroundPercepts, AnArcAndARangeLimitIt) {
  Playground world(WorldOnCells(OpenCells(21, 21), "[0, 0]"));
  Guest& ann = world.Join("Ann", "", "sentry");
  const auto cell_at = [](double bearing, double metres) {
    const Vec spot = Heading(bearing) * metres;
    return Cell{10 + static_cast<int>(std::lround(spot.x)),
                10 - static_cast<int>(std::lround(spot.y))};
  };
  const double facing = ann.self().facing();
  EXPECT_EQ(SentGround(ann).At(cell_at(facing, 2)), '.');
  EXPECT_EQ(SentGround(ann).At(cell_at(facing, 5)), ' ');
  EXPECT_EQ(SentGround(ann).At(cell_at(facing + 90, 2)), ' ');
  EXPECT_EQ(SentGround(ann).At(cell_at(facing + 180, 2)), ' ');

  // A step back turns her round within her cell.
  const Vec back = Heading(facing + 180) * 0.3;
  StrollTo(world, ann, fmt::format("{:.2f} {:.2f}", back.x, back.y), 1);
  EXPECT_EQ(SentGround(ann).At(cell_at(facing + 180, 2)), '.');
}

TEST(GroundPercepts, ItStartsAgainInEachPlaceAndOnEachStream) {
  Playground world(WorldOnCells(OpenCells(3, 1), "[0, 0]", "exits: {down: shed}"));
  Guest& ann = world.Join("Ann");
  ann("look");
  EXPECT_EQ(SentGround(ann).repeats, 0);
  ann("down");
  world.Wait(std::chrono::seconds(3));
  EXPECT_EQ(SentGround(ann).Picture(), CellRows());
  EXPECT_THAT(ann("map"), HasSubstr("You have seen no ground here to map."));
  ann("up");
  EXPECT_EQ(SentGround(ann).Picture(), CellRows{"..."});
  EXPECT_EQ(SentGround(world.Connect("Ann")).Picture(), CellRows{"..."});
}

TEST(GroundPercepts, AChangeComesOnlyOnceItIsSeenOnAnyMap) {
  for (const std::string ground : {"public: false", "public: true"}) {
    SCOPED_TRACE(ground);
    Playground world(WorldOnCells({"....#."}, "{cell: [1, 0]}",
                                  "population: [{kind: gate, at: {cell: [2, 0]}}]", ground));
    Guest& ann = world.Join("Ann");
    Guest& bob = world.Join("Bob");
    EXPECT_EQ(SentGround(ann).At({2, 0}), '#');

    ann("close eyes");
    bob("open gate");
    EXPECT_EQ(SentGround(bob).At({2, 0}), '.');
    EXPECT_EQ(SentGround(bob).At({4, 0}), '#');
    EXPECT_EQ(SentGround(ann).At({2, 0}), '#');
    EXPECT_THAT(ann("map"), HasSubstr("@#"));
    ann("open eyes");
    EXPECT_EQ(SentGround(ann).At({2, 0}), '.');
    bob("close gate");
    EXPECT_EQ(SentGround(ann).At({2, 0}), '#');
  }
}

TEST(GroundPercepts, APublicMapComesWholeEvenInTheDark) {
  Playground world(WorldOnCells(TwoRooms(), "{cell: [1, 1]}", "dark: true", "public: true"));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(SentGround(ann).Picture(), TwoRooms());
  ann("light torch");
  EXPECT_EQ(SentGround(ann).repeats, 0);
}

TEST(GroundPercepts, ALargePublicMapIsPacedAndComesNearestFirst) {
  CellRows rows = OpenCells(256, 256);
  for (size_t row = 0; row < 255; ++row) {
    for (size_t column = row % 2; column < 256; column += 2) rows[row][column] = 't';
  }
  Playground world(WorldOnCells(rows, "{cell: [255, 255]}", "", "public: true"));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(SentGround(ann).At({255, 255}), '.');
  EXPECT_EQ(SentGround(ann).At({0, 0}), ' ') << "it is paced even where all is still";
  const size_t before = ann.bytes.size();
  for (int i = 0; i < 20; ++i) ann.Send("face north");
  world.Wait(GroundWriter::kInterval);
  EXPECT_LT(ann.bytes.size() - before, 3 * GroundWriter::kPublicBytes) << "commands hurry nothing";
  world.Wait(std::chrono::seconds(5));
  EXPECT_EQ(SentGround(ann).Picture(), rows);
  EXPECT_EQ(SentGround(ann).repeats, 0);

  ann("walk to 100 -127.5");
  const Guest& bob = world.Join("Bob");
  EXPECT_EQ(SentGround(bob).At({255, 255}), '.');
  EXPECT_EQ(SentGround(bob).At({0, 0}), ' ');
  world.Wait(std::chrono::seconds(5));
  EXPECT_EQ(SentGround(bob).Picture(), rows);
  for (const v1::Percept& percept : bob.percepts) EXPECT_LT(percept.ByteSizeLong(), 64'000);
}

TEST(GroundPercepts, TheFarthestIsForgottenBeyondTheBound) {
  KnownGround known;
  const auto cell_in = [](size_t chunk) {
    return Cell{static_cast<int>(chunk) * KnownGround::kChunkSide, 0};
  };
  for (size_t i = 0; i < KnownGround::kMaxChunks; ++i) known.Set(cell_in(i), 7);
  EXPECT_EQ(known.At(cell_in(0)), 7);
  EXPECT_EQ(known.At({1, 0}), std::nullopt);
  known.Set(cell_in(KnownGround::kMaxChunks), 7);
  EXPECT_EQ(known.At(cell_in(0)), std::nullopt);
  EXPECT_EQ(known.At(cell_in(1)), 7);
}

TEST(GroundPercepts, TheMapVerbDrawsWhatIsKnownAndPerceived) {
  Playground world(WorldOnCells(TwoRooms(), "{cell: [1, 1]}", R"(
    exits: {down: {to: shed, at: {cell: [1, 3]}}},
    population: [{kind: rat, at: {cell: [3, 2]}}, {kind: torch, at: {cell: [2, 1]}},
                 {kind: lamp, at: {cell: [5, 2]}}])"));
  EXPECT_EQ(world.Join("Ann")("map"), R"(You are at -3.0 1.0. North is up, and a cell is 1 m.
#####
#@t.#
#..R#
#>..#
#####
# wall; . floor; > exit down; @ you; R a rat; t a torch)");
}

// The cells that some ray from `eye` reaches, found by trying each ray on each cell. `eye` is in
// columns and rows. A cell counts if the ray comes within `margin` of it.
std::set<Cell> CellsOnRays(const CellRows& rows, Vec eye, double margin) {
  std::vector<Cell> cells;
  std::vector<Vec> rays;
  const int side = static_cast<int>(rows.size());
  for (int i = 0; i < (side + 1) * (side + 1); ++i) {
    const Cell cell{i % (side + 1), i / (side + 1)};
    if (cell.column < side && cell.row < side) cells.push_back(cell);
    const double angle = std::atan2(cell.row - eye.y, cell.column - eye.x);
    for (const double turn : {-1e-6, 1e-6})
      rays.push_back({std::cos(angle + turn), std::sin(angle + turn)});
  }
  const auto distance = [&](Vec ray, Cell cell, double more) {
    const auto [west, east] = std::minmax(
        {(cell.column - more - eye.x) / ray.x, (cell.column + 1 + more - eye.x) / ray.x});
    const auto [north, south] =
        std::minmax({(cell.row - more - eye.y) / ray.y, (cell.row + 1 + more - eye.y) / ray.y});
    const double enters = std::max({west, north, 0.0});
    return enters <= std::min(east, south) ? enters : 1e9;
  };
  std::set<Cell> reached;
  for (const Vec ray : rays) {
    double stops = 1e6;
    for (const Cell cell : cells) {
      if (rows[cell.row][cell.column] == '#') stops = std::min(stops, distance(ray, cell, 0));
    }
    for (const Cell cell : cells) {
      if (distance(ray, cell, rows[cell.row][cell.column] == '#' ? margin : 0) <= stops)
        reached.insert(cell);
    }
  }
  return reached;
}

TEST(GroundPercepts, AmongRandomWallsItIsWhatRaysReach) {
  for (uint64_t seed = 1; seed <= 12; ++seed) {
    Random random(seed);
    CellRows rows = OpenCells(13, 13);
    for (std::string& row : rows) {
      for (char& cell : row) cell = random.Next() % 4 == 0 ? '#' : '.';
    }
    rows[6][6] = '.';
    const auto offset = [&] { return (static_cast<double>(random.Next() % 63) - 31) / 64; };
    const Vec spot{offset(), offset()};
    Playground world(WorldOnCells(rows, fmt::format("[{}, {}]", spot.x, spot.y)));
    const SentGround sent(world.Join("Ann"));

    SCOPED_TRACE(fmt::format("seed {}\n{}\n\n{}", seed, fmt::join(rows, "\n"),
                             fmt::join(sent.Picture(), "\n")));
    const Vec eye{6.5 + spot.x, 6.5 - spot.y};
    for (const Cell cell : CellsOnRays(rows, eye, 0))
      EXPECT_EQ(sent.At(cell), rows[cell.row][cell.column]) << cell.column << ", " << cell.row;
    const std::set<Cell> touched = CellsOnRays(rows, eye, 1e-3);
    for (const auto& [cell, symbol] : sent.cells)
      EXPECT_TRUE(touched.contains(cell)) << cell.column << ", " << cell.row;
  }
}

}  // namespace
}  // namespace umwelt

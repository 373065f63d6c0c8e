#include "services/content/circle/importer.h"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "actors/rules/bulk/estimate.h"
#include "tests/services/content/circle/importer_fixture.h"
#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(Importer, MakesPlacesOfRooms) {
  const v1::World world = Convert();
  const v1::Place& yard = ByKey(world.places(), "farm-yard-100");
  EXPECT_EQ(yard.description(),
            "Hens scratch about in the straw, between the pump and the long wall of the barn. "
            "Write to farm@home.");
  EXPECT_TRUE(yard.players_only());
  ASSERT_EQ(yard.exits_size(), 1);
  EXPECT_EQ(yard.exits(0).description(), "The barn looms.");
  EXPECT_THAT(yard.details(0).keywords(), ElementsAre("pump", "handle"));
  EXPECT_THAT(yard.details(1).keywords(), ElementsAre("east"));
  EXPECT_EQ(ByKey(world.places(), "barn-101").max_players(), 2);
  EXPECT_EQ(ByKey(world.places(), "barn-101").max_occupants(), 0);
  EXPECT_EQ(ByKey(world.regions(), yard.region()).credits(), "Written by Ann Example");
  EXPECT_EQ(report_.dead_exits(), 2);
}

TEST_F(Importer, PairsTheSidesOfADoor) {
  const v1::World world = Convert();
  ASSERT_EQ(world.doors_size(), 1);
  EXPECT_EQ(ByKey(world.places(), "barn-101").exits(0).door(), world.doors(0).key());
  const v1::Kind& door = ByKey(world.kinds(), world.doors(0).kind());
  EXPECT_EQ(door.closure(), v1::CLOSURE_LOCKED);
  EXPECT_EQ(door.lock_key(), "key-102");
}

TEST_F(Importer, GivesMobsBrainsFromTheirFlags) {
  using Range = v1::Mentality;
  for (const auto& [flags, loops, range] :
       {std::tuple("b", "avenge answer obey", Range::RANGE_PLACE),
        {"cg", "socialise wander avenge answer obey", Range::RANGE_REGION},
        {"fn", "hunt wander avenge answer", Range::RANGE_UNSPECIFIED},
        {"bhl", "flee hunt answer obey", Range::RANGE_PLACE}}) {
    std::string mobs(kFarm.mobs);
    Put("mob", mobs.replace(mobs.find("b 0 0 S"), 1, flags));
    const v1::World world = Convert();
    std::filesystem::remove_all(parent_ / "new");
    const v1::Kind& farmer = ByKey(world.kinds(), "farmer-100");
    std::string names;
    for (const auto* side : {&farmer.brain().right(), &farmer.brain().left()}) {
      for (const v1::LoopPlan& loop : *side) names += (names.empty() ? "" : " ") + loop.name();
    }
    EXPECT_EQ(names, loops);
    EXPECT_EQ(farmer.mentality().range(), range);
    EXPECT_EQ(farmer.mentality().prejudices_size(), *flags == 'f' ? 1 : 0);
  }
}

TEST_F(Importer, MakesKindsOfMobsAndObjects) {
  const v1::World world = Convert();
  EXPECT_EQ(ByKey(world.kinds(), "farmer-100").pronoun(), "she");
  const v1::Kind& bin = ByKey(world.kinds(), "corn-bin-100");
  EXPECT_EQ(bin.description(), "It is made of tin.");
  EXPECT_THAT(bin.details(0).keywords(), ElementsAre("label"));
  EXPECT_EQ(bin.closure(), v1::CLOSURE_LOCKED);
  EXPECT_FALSE(bin.portable());
  EXPECT_TRUE(ByKey(world.kinds(), "egg-101").edible());
}

TEST_F(Importer, RunsTheResetsAsAtBoot) {
  const v1::World world = Convert();
  EXPECT_THAT(
      IdsOf(ByKey(world.places(), "farm-yard-100").population()),
      ElementsAre("farmer-100#1", "farmer-100#1/key-102#1", "brown-hen-101#1", "brown-hen-101#2"));
  const v1::Place& barn = ByKey(world.places(), "barn-101");
  ASSERT_THAT(IdsOf(barn.population()), ElementsAre("corn-bin-100#1", "corn-bin-100#1/egg-101#1"));
  EXPECT_EQ(barn.population(0).contents(0).respawn_ms(), 15 * 60'000);
  EXPECT_EQ(report_.creatures(), 3);
}

TEST_F(Importer, EstimatesBulkAndEnlargesWhatIsTooSmall) {
  Put("obj",
      "#100\nchest~\na chest~\nA chest.~\n~\n15 0 0\n15 0 0 0\n0 0 0\n"
      "#101\nsword~\na sword~\nA sword.~\n~\n5 0 a\n0 0 0 0\n22 0 0\n"
      "#102\nbox~\na box~\nA box.~\n~\n15 0 a\n10 0 0 0\n5 0 0\n"
      "#103\nmug~\na mug~\nA mug.~\n~\n17 0 a\n5 3 1 0\n4 0 0\n$\n");
  Put("zon",
      "#1\nZ~\n100 199 15 2\nO 0 100 1 100\nP 1 101 9 100\nO 0 102 9 101\nP 1 102 9 102\n"
      "M 0 101 1 100\nG 1 101 9\nO 0 103 1 100\nS\n$\n");
  const v1::World world = Convert();
  const v1::Bulk& sword = ByKey(world.kinds(), "sword-101").bulk();
  EXPECT_EQ(sword.mass().ShortDebugString(), "value: 9.98");
  EXPECT_EQ(sword.longest().ShortDebugString(), "value: 1");
  EXPECT_EQ(ByKey(world.kinds(), "brown-hen-101").bulk().shape().key(), "winged");
  EXPECT_EQ(ByKey(world.kinds(), "mug-103").contents(0).kind(), "beer");
  EXPECT_EQ(ByKey(world.kinds(), "mug-103").contents(0).amount(), 300);
  const std::vector<std::string> warnings = Described(report_.warnings());
  EXPECT_THAT(warnings, Contains(ProblemAt("1.obj:1", "weigh nothing")));
  EXPECT_THAT(
      warnings,
      Contains(ProblemAt("1.obj:1", "enlarged to hold what is put in it: max depth, max weight")));
  EXPECT_THAT(warnings, Contains(HasSubstr("object 102 is enlarged")))
      << "it is loaded into itself";
  EXPECT_THAT(warnings, Contains(HasSubstr("strong enough")));
}

TEST_F(Importer, FoldsObjectsThatAreLoadedIntoEachOtherAndKeepsThemSmall) {
  Put("obj",
      "#100\nwand~\na wand~\n~\n~\n3 0 a\n0 0 0 0\n8 0 0\n"
      "#101\nscroll~\na scroll~\n~\n~\n2 0 a\n0 0 0 0\n2 0 0\n$\n");
  Put("zon",
      "#1\nZ~\n100 199 15 2\nO 0 100 9 100\nP 0 101 9 100\nP 0 101 9 101\nP 0 100 9 100\n"
      "P 0 100 9 101\nP 0 101 9 100\nS\n$\n");
  const v1::World world = Convert();
  for (const char* key : {"wand-100", "scroll-101"}) {
    EXPECT_TRUE(ByKey(world.kinds(), key).bulk().flexible().value()) << key;
    EXPECT_LT(ByKey(world.kinds(), key).bulk().capacity().value(), 0.1) << key;
  }
}

TEST_F(Importer, RespawnsNothingInAZoneThatNeverResets) {
  Put("zon", "#1\nThe Farm~\n100 199 15 0\nO 0 101 1 101\nS\n$\n");
  EXPECT_EQ(ByKey(Convert().places(), "barn-101").population(0).respawn_ms(), 0);
}

TEST_F(Importer, ReportsWhatItLeavesOutAndCopiesTheCredits) {
  source_.Put("trg/1.trg", "$~\n");
  Put("shp", "CircleMUD v3.0 Shop File~\n#100~\n101\n-1\nmuch\n$~\n");
  source_.Put("wld/2.wld", "$\n");
  source_.Put("CREDITS", "Ann");
  Convert();
  const std::vector<std::string> warnings = Described(report_.warnings());
  EXPECT_THAT(warnings, Contains(ProblemAt("1.wld:1", "sector types")));
  EXPECT_THAT(warnings, Contains(ProblemAt("1.wld:17", "no room 999")));
  EXPECT_THAT(warnings, Contains(ProblemAt("1.mob:12", "AWARE 1")));
  EXPECT_THAT(warnings, Contains(HasSubstr("bonuses are not carried over (1)")));
  EXPECT_THAT(warnings, Contains(ProblemAt("1.zon:7", "max")));
  EXPECT_THAT(warnings, Contains(ProblemAt("1.zon:17", "no object 555")));
  EXPECT_THAT(warnings, Contains(ProblemAt("trg", "triggers")));
  EXPECT_THAT(warnings, Contains(ProblemAt("1.shp:2", "shops that cannot be read")));
  EXPECT_THAT(warnings, Contains(ProblemAt("2.wld", "no index names")));
  EXPECT_THAT(warnings, Contains(HasSubstr("players start in 100")));
  EXPECT_EQ(ReadWholeFile(parent_ / "new/world/CREDITS"), "Ann");
}

TEST_F(Importer, StartsPlayersWhereAskedWithAKit) {
  EXPECT_THAT(Described(Import(7).errors), ElementsAre(HasSubstr("no room 7")));
  const v1::World world = Convert(101);
  EXPECT_EQ(world.playable(0).start(), "barn-101");
  EXPECT_THAT(IdsOf(world.playable(0).kit()), ElementsAre("egg-101#1"));
}

TEST_F(Importer, ReadsTbaMud) {
  Put(kRoost);
  const v1::World world = Convert();
  const v1::Place& place = ByKey(world.places(), "caf\u00E9-100");
  EXPECT_EQ(place.name(), "Caf\u00E9");
  EXPECT_EQ(place.description(), "Mail me@home.");
  EXPECT_EQ(place.exits(0).direction(), "northeast");
  EXPECT_TRUE(place.exits(0).hidden());
  EXPECT_THAT(IdsOf(place.population()), ElementsAre("owl-100#1", "owl-100#1/owl-100-object#1"));
  EXPECT_EQ(ByKey(world.regions(), "roost-1").credits(), "Built by Ann");
  const std::vector<std::string> warnings = Described(report_.warnings());
  EXPECT_THAT(warnings, Contains(HasSubstr("attached triggers are not carried over (3)")));
  EXPECT_EQ(ByKey(world.kinds(), "owl-100").shows().rbegin()->medium(), "invisible");
}

TEST_F(Importer, MapsLightAndTheSenses) {
  Put("wld",
      "#100\nCrypt~\n~\n1 af 0\nS\n#101\nField~\n~\n1 0 2\nS\n#102\nTent~\n~\n1 d 2\nS\n$\n");
  const std::string numbers = " 0 S\n1 2 3 1d1+1 1d1+1\n0 0\n8 8 1\n";
  Put("mob", "#100\nbat~\na bat~\n~\n~\nb af" + numbers + "#101\nimp~\nan imp~\n~\n~\nb bdk" +
                 numbers + "$\n");
  Put("obj",
      "#100\ntorch~\na torch~\n~\n~\n1 0 a\n0 0 24 0\n1 1 1\n"
      "#101\nlamp~\na lamp~\n~\n~\n1 0 a\n0 0 -1 0\n1 1 1\n"
      "#102\nring~\na ring~\n~\n~\n9 abg ab\n0 0 0 0\n1 1 1\n$\n");
  Put("zon", "#1\nZone~\n100 199 10 2\nS\n$\n");
  const v1::World world = Convert();
  const v1::Place& crypt = ByKey(world.places(), "crypt-100");
  EXPECT_TRUE(crypt.dark() && crypt.soundproof() && !crypt.outdoors());
  EXPECT_TRUE(ByKey(world.places(), "field-101").outdoors());
  EXPECT_FALSE(ByKey(world.places(), "tent-102").outdoors());

  const auto media = [](const auto& entries) {
    std::vector<std::string> names;
    for (const auto& entry : entries) names.push_back(entry.medium());
    return names;
  };
  EXPECT_THAT(media(ByKey(world.kinds(), "bat-100").senses()),
              ElementsAre("sound", "touch", "taste", "smell", "life"));
  const v1::Kind& imp = ByKey(world.kinds(), "imp-101");
  EXPECT_THAT(media(imp.senses()), testing::IsSupersetOf({"light", "invisible", "infrared"}));
  EXPECT_THAT(imp.ShortDebugString(), HasSubstr(R"(shows { medium: "light" intensity: 0 })"));

  EXPECT_EQ(ByKey(world.kinds(), "torch-100").lamp().ShortDebugString(),
            "intensity: 3 flame: true burns_ms: 7200000");
  EXPECT_EQ(ByKey(world.kinds(), "lamp-101").lamp().ShortDebugString(), "intensity: 3 flame: true");
  const v1::Kind& ring = ByKey(world.kinds(), "ring-102");
  EXPECT_EQ(ring.lamp().ShortDebugString(), "intensity: 0.1");
  EXPECT_THAT(media(ring.shows()), ElementsAre("sound", "magic"));
  EXPECT_TRUE(ring.wearable());
}

TEST_F(Importer, TakesALightWithAgesLeftNeverToBurnOut) {
  Put("obj", "#100\nlamp~\na lamp~\n~\n~\n1 0 a\n0 0 9999999 0\n1 1 1\n$\n");
  EXPECT_EQ(ByKey(Convert().kinds(), "lamp-100").lamp().ShortDebugString(),
            "intensity: 3 flame: true");
}

TEST_F(Importer, KeepsADrawingThatBeginsWithInvisibleBlanks) {
  Put("wld", "#100\nMap~\n \uFEFF\u00A0+--+\n+--+\n~\n1 0 0\nS\n$\n");
  EXPECT_EQ(Convert().places(0).description(), "+--+\n+--+");
}

TEST_F(Importer, KeepsADetailWithHundredsOfKeywords) {
  std::string keywords;
  for (int i = 0; i < 300; ++i) keywords += " rune" + std::to_string(i);
  Put("wld", "#100\nVault~\n~\n1 0 0\nE\n" + keywords + "~\nIt glows.\n~\nS\n$\n");
  const v1::Detail detail = Convert().places(0).details(0);
  EXPECT_EQ(detail.keywords_size(), 300);
  EXPECT_EQ(detail.description(), "It glows.");
}

TEST_F(Importer, TakesRoomsAlone) {
  for (const char* name : {"mob", "obj", "zon", "wld/index"}) {
    std::filesystem::remove_all(source_ / name);
  }
  EXPECT_EQ(Convert().places_size(), 2);
}

TEST_F(Importer, ReportsEveryBadRecordAndWritesNothing) {
  Put("wld", "#1\nA~\nB~\n1 0 x\nS\n#2\nA~\nB~\n1 0 0\nD12\n#3\nA~\nNo end\n");
  Put("zon", "#1\nZ~\n1 9 1 1\nM 0 1\nS\n$\n");
  source_.Put("mob/index", "1.mob\n2.mob\n$\n");
  EXPECT_THAT(Described(Import().errors),
              ElementsAre(ProblemAt("index:2", "2.mob"), ProblemAt("1.wld:4", "\"x\""),
                          ProblemAt("1.wld:10", "D0 to D9"), ProblemAt("1.wld:13", "never ends"),
                          ProblemAt("1.zon:4", "4 numbers")));
  EXPECT_TRUE(std::filesystem::is_empty(parent_.path()));
}

TEST_F(Importer, RefusesAFileCutShortAnywhere) {
  for (size_t size = 0; size < kFarm.objects.find('$'); size += 7) {
    Put("obj", kFarm.objects.substr(0, size));
    EXPECT_THAT(Described(Import().errors), ElementsAre(testing::StartsWith("1.obj"))) << size;
  }
}

TEST_F(Importer, NeverOverwrites) {
  const std::filesystem::path mine = parent_.Put("new/world/world.yaml", "mine");
  EXPECT_THAT(Described(Import().errors), ElementsAre(HasSubstr("not a new or empty folder")));
  EXPECT_EQ(ReadWholeFile(mine), "mine");
  std::filesystem::remove(mine);
  EXPECT_EQ(Convert().places_size(), 2);
}

TEST_F(Importer, LeavesNothingWhenAFileCannotBeWritten) {
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
  const rlimit tiny{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &tiny), 0);
  const ImportOutcome outcome = Import();
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(Described(outcome.errors), ElementsAre(HasSubstr("File too large")));
  EXPECT_TRUE(std::filesystem::is_empty(parent_.path()));
}

TEST(StockCircleWorld, ConvertsWhole) {
  const auto source = CircleWorld();
  if (!source) GTEST_SKIP() << "the stock CircleMUD world is not here";
  const TempDir folder;
  ImportOutcome outcome = ImportCircle({*source, folder.path()});
  ASSERT_THAT(Described(outcome.errors), IsEmpty());
  outcome.report.clear_warnings();
  EXPECT_EQ(outcome.report.ShortDebugString(),
            "places: 1688 exits: 3893 kinds: 1161 creatures: 1009 regions: 27 mob_kinds: 529 "
            "object_kinds: 630 dead_exits: 26");

  const LoadedWorld loaded = LoadWorld(folder.path());
  EXPECT_EQ(MakeCheckReport(loaded).ShortDebugString(),
            "places: 1688 exits: 3893 kinds: 1161 creatures: 1009 regions: 27");
  EXPECT_EQ(loaded.world.playable(0).start(), "temple-of-midgaard-3001");
  EXPECT_EQ(loaded.world.playable(0).kit_size(), 2);
  EXPECT_EQ(std::ranges::count(loaded.world.kinds(), true, &v1::Kind::has_brain), 529);

  // That all fits where it is loaded is among what `check` has found no problem with.
  double widest = 0;
  const std::function<void(const v1::Placement&)> measure = [&](const v1::Placement& placement) {
    widest = std::max(widest,
                      ByKey(loaded.world.kinds(), placement.kind()).bulk().frontal_area().value());
    std::ranges::for_each(placement.contents(), measure);
  };
  double narrowest = bulk::kUnlimited;
  for (const v1::Place& place : loaded.world.places()) {
    for (const v1::Exit& exit : place.exits()) narrowest = std::min(narrowest, exit.entrance());
    for (const v1::Placement& placement : place.population()) {
      if (ByKey(loaded.world.kinds(), placement.kind()).creature()) measure(placement);
    }
  }
  EXPECT_GT(widest, 2) << "there are dragons";
  EXPECT_LE(widest, narrowest);
  for (const v1::Kind& kind : loaded.world.kinds())
    EXPECT_FALSE(kind.bulk().mass().entered()) << kind.key();
}

}  // namespace
}  // namespace umwelt

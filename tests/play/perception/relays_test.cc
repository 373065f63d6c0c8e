#include <fmt/format.h>

#include "tests/play/perception/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kDevices = R"(
format: 1
playable: [{kind: human, start: start}]
kinds:
  telephone: {relays: {sound: electric, electric: sound}}
  wire: {relays: {electric: 1}}
  stone: {is: item, relays: {sound: 1}}
  booster: {relays: {sound: 2}}
  window: {relays: {light: 1}}
  eye: {is: item, edible: true, relays: {light: 1}}
  mirror: {relays: {light: 1}}
  burning-glass: {relays: {light: 2}}
  box: {is: item, container: true, state: open}
  candle: {is: item, flame: {intensity: 1}}
  torch: {is: item, flame: {intensity: 1, lit: true}}
  loaf: {is: item}
)";

// Each text is one region's Places.
std::vector<std::string> Installed(const std::vector<std::string>& regions) {
  std::vector<std::string> files = {kDevices};
  for (const std::string& places : regions) files.push_back("places: {" + places + "}");
  return files;
}

// Whether a minute passes with nothing more dispatched.
bool HasSettled(Playground& world) {
  world.Wait(seconds(2));
  const uint64_t stimuli = world.tallies.counts[Counter::kStimuli];
  world.Wait(seconds(60));
  return world.tallies.counts[Counter::kStimuli] == stimuli;
}

TEST(Telephones, AloneDoNothingAndOnALineCarrySpeechBetweenShards) {
  constexpr const char* kWired =
      "size: [1, 1], population: [telephone, {kind: wire, channel: line}]";
  Playground world(
      Installed({fmt::format("start: {{{}}}, booth: {{population: [telephone]}}", kWired),
                 fmt::format("mill: {{{}}}", kWired)}));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob", "mill");
  Guest& cat = world.Join("Cat", "booth");
  EXPECT_EQ(cat("say Hello?"), R"(You say, "Hello?")");
  EXPECT_EQ(ann("say Come here"), R"(You say, "Come here")");
  EXPECT_EQ(bob.Read(), R"(Ann says through the telephone, "Come here")");
  const v1::Event& event = bob.percepts.back().event();
  EXPECT_EQ(event.through().relay(), bob.Find("telephone")->handle());
  EXPECT_EQ(event.subject().handle(), 0);
  bob("say Coming");
  EXPECT_EQ(ann.Read(), R"(Bob says through the telephone, "Coming")");
  EXPECT_EQ(cat.Read(), "");
}

TEST(Telephones, SideBySideSettle) {
  Playground world(Installed({"start: {size: [1, 1], population: [{kind: telephone, count: 2}]}"}));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  const uint64_t before = world.tallies.counts[Counter::kStimuli];
  ann("say Howl");
  EXPECT_TRUE(HasSettled(world));
  EXPECT_EQ(bob.Read(), R"(Ann says, "Howl")");
  EXPECT_EQ(world.tallies.counts[Counter::kStimuli] - before, 4)
      << "said, made electric twice, and back once";
}

TEST(SpeakingStones, WorkWhileCarriedAcrossShardsParkedAndRestarted) {
  Playground world(Installed(
      {"start: {exits: {east: road}, population: [box, {kind: stone, count: 2, channel: c}]}",
       "road: {exits: {east: far}}", "far: {}"}));
  Guest* ann = &world.Join("Ann");
  Guest* bob = &world.Join("Bob");
  const auto carries = [&] {
    bob->Read();
    (*ann)("say There?");
    const std::string out = bob->Read();
    (*bob)("say Here");
    return out + ' ' + ann->Read();
  };
  const std::string both_ways =
      R"(Ann says through the stone, "There?" Bob says through the stone, "Here")";
  (*bob)("take stone");
  (*bob)("take box");
  for (int crossing = 0; crossing < 2; ++crossing) {
    (*bob)("east");
    EXPECT_EQ(carries(), both_ways);
  }

  bob->HangUp();
  world.Wait(seconds(31));
  (*ann)("say Anybody?");
  bob = &world.Join("Bob");
  EXPECT_EQ(carries(), both_ways);

  world.Crash();
  ann = &world.Join("Ann");
  bob = &world.Join("Bob");
  EXPECT_EQ(carries(), both_ways);

  (*bob)("put stone in box");
  (*bob)("close box");
  (*ann)("shout Loudly");
  EXPECT_EQ(bob->percepts.back().event().impression().strength(), v1::STRENGTH_HIGH)
      << "a tenth of a shout";
}

TEST(Rings, OfRelaysThatAmplifyEndAndDeliverNothingTwice) {
  std::vector<std::string> regions;
  regions.reserve(5);
  for (int i = 0; i < 5; ++i) {
    regions.push_back(fmt::format(
        "{}: {{population: [{{kind: booster, channel: c{}}}, {{kind: booster, channel: c{}}}]}}",
        i == 0 ? "start" : fmt::format("p{}", i), i, (i + 1) % 5));
  }
  Playground world(Installed(regions));
  Guest& ann = world.Join("Ann");
  std::vector<Guest*> others;
  for (int i = 1; i < 5; ++i)
    others.push_back(&world.Join(fmt::format("Bob{}", i), fmt::format("p{}", i)));
  const uint64_t before = world.tallies.counts[Counter::kStimuli];
  ann.Send("say Round");
  EXPECT_TRUE(HasSettled(world));
  EXPECT_EQ(ann.Read(), R"(You say, "Round")");
  for (Guest* other : others) EXPECT_EQ(other->Read(), R"(Ann says through the booster, "Round")");
  EXPECT_LE(world.tallies.counts[Counter::kStimuli] - before, 11) << "once each way round";
}

TEST(Chains, OfRelaysEndAfterEightHops) {
  std::string places;
  for (int i = 0; i <= 9; ++i) {
    places += fmt::format(
        "{}: {{{}}}, ", i == 0 ? "start" : fmt::format("p{}", i),
        i < 9 ? fmt::format("exits: {{east: {{to: p{}, passes: {{sound: 1}}}}}}", i + 1) : "");
  }
  Playground world(Installed({places}));
  Guest& eighth = world.Join("Bob", "p8");
  Guest& ninth = world.Join("Cat", "p9");
  world.Join("Ann")("say Far");
  EXPECT_EQ(eighth.Read(), R"(Ann says from somewhere nearby, "Far")");
  EXPECT_EQ(ninth.Read(), "");
}

TEST(Mirrors, FacingEachOtherSettleAndShowNothingTwice) {
  Playground world(Installed({"start: {population: [{kind: mirror, count: 2}, candle, loaf]}"}));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  const uint64_t before = world.tallies.counts[Counter::kStimuli];
  ann("light candle");
  EXPECT_TRUE(HasSettled(world));
  EXPECT_LT(world.tallies.counts[Counter::kStimuli] - before, 200);
  EXPECT_EQ(bob.Read(), "Ann lights a candle.");
  EXPECT_EQ(bob.scene.size(), 6);
}

TEST(Mirrors, ThatAmplifyDoNotFeedEachOtherWithoutEnd) {
  Playground world(Installed(
      {"start: {dark: true, population: [{kind: burning-glass, count: 2}, torch, loaf]}"}));
  world.Join("Ann");
  EXPECT_TRUE(HasSettled(world));
  EXPECT_EQ(Why(world, "Ann", "loaf", "light").strongest(), 8)
      << "one glass, lit by the other and seen through both";
}

TEST(Mirrors, ByTheDozenAmongLampsSettleWithinABound) {
  Playground world(
      Installed({"start: {size: [20, 20], population: [{kind: burning-glass, count: 60}, {kind: "
                 "torch, count: 100}]}"}));
  world.Join("Ann");
  EXPECT_TRUE(HasSettled(world));
  EXPECT_LT(world.tallies.counts[Counter::kStimuli], 20'000);
}

TEST(SpeakingStones, ByTheDozenEachPassASoundOnOnce) {
  std::string stones;
  for (int pair = 0; pair < 50; ++pair)
    stones += fmt::format("{{kind: stone, count: 2, channel: c{}}}, ", pair);
  Playground world(Installed({"start: {population: [" + stones + "]}"}));
  Guest& ann = world.Join("Ann");
  const uint64_t before = world.tallies.counts[Counter::kStimuli];
  EXPECT_EQ(ann("say Echo"), R"(You say, "Echo")");
  EXPECT_EQ(world.tallies.counts[Counter::kStimuli] - before, 101);
}

TEST(SpeakingStones, CarryWhatIsAllAroundTheFarEndUntilItEnds) {
  Playground world(
      Installed({"start: {exits: {east: ford}, population: [{kind: stone, count: 2, channel: c}]}",
                 "ford: {exits: {west: start}, ambient: [{medium: sound, what: water}]}"}));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  bob("take stone");
  bob("east");
  EXPECT_THAT(ann.Read(), testing::EndsWith("You hear water from the stone."));
  world.Wait(seconds(100));
  EXPECT_EQ(ann("listen"), "You hear water from the stone.");
  EXPECT_EQ(ann("listen to stone"), "You hear water from the stone.");
  bob("west");
  EXPECT_THAT(ann.Read(), HasSubstr("You no longer hear water from the stone."));
}

TEST(Windows, ShowAnotherPlaceAsItIsAndLetItsLightInButNoHand) {
  Playground world(Installed(
      {"start: {dark: true, population: [{kind: window, channel: w}]}",
       "yard: {exits: {east: lane}, population: [{kind: window, channel: w}, loaf]}, lane: {}"}));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob", "yard");
  EXPECT_THAT(ann("look"), AllOf(HasSubstr("Through the window, you see a loaf."),
                                 HasSubstr("Through the window, you see Bob.")));
  EXPECT_EQ(ann.Find("loaf")->through().relay(), ann.Find("window")->handle());
  EXPECT_NE(ann.Find("loaf")->handle(), bob.Find("loaf")->handle());
  EXPECT_EQ(ann("take loaf"), "You cannot get at the loaf.");

  bob("say Mine");
  bob("take loaf");
  EXPECT_EQ(ann.Read(), "Through the window, Bob takes a loaf.");
  const auto action =
      std::ranges::find_if(ann.percepts.rbegin(), ann.percepts.rend(), &v1::Percept::has_event);
  EXPECT_EQ(action->event().subject().handle(), ann.Find("Bob")->handle());
  EXPECT_EQ(ann.Find("loaf"), nullptr);
  world.Crash();
  Guest& again = world.Join("Ann");
  EXPECT_NE(again.Find("Bob"), nullptr);
  world.Join("Bob")("east");
  EXPECT_EQ(again.Find("Bob"), nullptr);
  EXPECT_TRUE(HasSettled(world));
}

TEST(ScryingStones, ShowWhereverTheOtherPartIsCarried) {
  Playground world(
      Installed({"start: {exits: {east: road}, population: [{kind: eye, count: 2, channel: c}]}",
                 "road: {population: [loaf]}"}));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  bob("take eye");
  bob("east");
  EXPECT_THAT(ann.Read(), HasSubstr("Through the eye, you see a loaf."));
  bob.HangUp();
  world.Wait(seconds(31));
  EXPECT_EQ(ann.Find("loaf"), nullptr);
}

TEST(ScryingStones, ShowNothingOnceTheOtherPartIsEaten) {
  Playground world(Installed({"start: {population: [{kind: eye, channel: c}]}",
                              "road: {population: [loaf, {kind: eye, channel: c}]}"}));
  Guest& ann = world.Join("Ann");
  ASSERT_NE(ann.Find("loaf"), nullptr);
  world.Join("Bob", "road")("eat eye");
  EXPECT_EQ(ann.Find("loaf"), nullptr);
}

TEST(Doors, AndExitsPassWhatTheBuilderSays) {
  Playground world(R"(
kinds: {pie: {smell: plums}}
doors: {glass: {passes: {closed: {light: 1}}}}
places:
  start: {size: [1, 1], exits: {north: {to: shop, door: glass}, east: kitchen, west: cell}}
  shop: {exits: {south: {to: start, door: glass}}}
  kitchen: {size: [1, 1], exits: {west: {to: start, passes: {smell: 0.5}}}, population: [pie]}
  cell: {soundproof: true, exits: {east: start}}
)");
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob", "shop");
  Guest& cat = world.Join("Cat", "cell");
  bob("emote waves");
  EXPECT_EQ(ann.Read(), "* From the north, Bob waves.");
  EXPECT_EQ(ann("smell"), "You smell plums from the east.");
  ann("shout Hello");
  cat("shout Help");
  EXPECT_THAT(ann.Read() + cat.Read(), Not(HasSubstr("shouts")));
}

TEST(Doors, NeverShowYouYourselfOnTheSideThatYouHaveLeft) {
  Playground world(R"(
places:
  start: {exits: {north: {to: shop, passes: {light: 1}}}}
  shop: {exits: {south: {to: start, passes: {light: 1}}}}
)");
  EXPECT_EQ(world.Join("Ann")("north"), "Shop\nExits: south.");
}

TEST(Relays, DoNotRepeatWhatIsEverywhereAlready) {
  Playground world(
      Installed({"start: {exits: {east: road}, population: [{kind: stone, channel: c}]}",
                 "road: {exits: {west: start}, population: [{kind: stone, channel: c}]}"}));
  Guest& ann = world.Join("Ann");
  Emit(world, "", SignalOf("sound", 100, "thunder"));
  EXPECT_EQ(ann.Read(), "You hear thunder; it is strong.");
}

TEST(Containers, PassWhatTheirWallsDo) {
  Playground world(R"(
kinds:
  case: {container: true, state: closed, passes: {closed: {light: 0.5}}}
  chest: {container: true, state: closed}
  ring: {is: item}
  clock: {is: item, sound: ticking}
places:
  start: {population: [{kind: case, contents: [ring]}, {kind: chest, contents: [clock]}]}
)");
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("look case"), "A case. It is closed. It holds a ring.");
  EXPECT_EQ(ann.Find("ring")->through().relay(), ann.Find("case")->handle());
  EXPECT_EQ(Why(world, "Ann", "ring", "light").walls(), 0.5);
  EXPECT_EQ(ann("take ring"), "You cannot get at the ring.");
  EXPECT_EQ(ann("listen"), "You hear ticking from inside the chest; it is low.");
  EXPECT_THAT(ann.bytes, Not(HasSubstr("clock")));
}

TEST(Spectacles, SharpenOrConvertForTheirWearerAlone) {
  Playground world(OneFile({"human", "mole"}, R"(
kinds:
  mole: {is: human, senses: {sight: 0.1}}
  pince-nez: {is: item, wearable: true, lens: {light: 10}}
  monocle: {is: item, wearable: true, lens: {invisible: light}}
  ghost: {is: human, shows: {light: none, invisible: {kind: 1}}}
places: {start: {outdoors: true, population: [pince-nez, monocle, ghost]}}
)"));
  Guest& ann = world.Join("Ann");
  Guest& mo = world.Join("Mo", "", "mole");
  mo("take pince nez");
  EXPECT_EQ(mo.Find("Ann"), nullptr);
  mo("wear pince nez");
  EXPECT_NE(mo.Find("Ann"), nullptr);

  ann("take monocle");
  EXPECT_THAT(ann("wear monocle"), HasSubstr("A ghost is standing"));
  EXPECT_EQ(ann("remove monocle"), "You take off the monocle.\nYou lose sight of a ghost.");
  EXPECT_EQ(ann.Find("ghost"), nullptr);
  EXPECT_THAT(mo.bytes, Not(HasSubstr("ghost")));
}

}  // namespace
}  // namespace umwelt

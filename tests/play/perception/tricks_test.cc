#include "tests/play/perception/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::HasSubstr;
using testing::Not;

const std::vector<std::string> kFair = {R"(
kinds:
  bell-pull: {use: {emit: {medium: sound, what: a bell, in: far}}}
  horn: {use: {emit: {medium: sound, what: a horn, from: everywhere}}}
  censer: {use: {emit: {medium: smell, what: incense, from: here, lasts: 20 s}}}
  gong: {use: {emit: {medium: sound, intensity: 10, what: a boom}}}
  puppet: {is: item, use: {emit: {medium: sound, speaks: true, from: target}}}
  wand: {is: item, use: {influence: gilded, lasts: 1 min}}
  mask: {is: item, wearable: true, confers: [wolfish]}
  lead-bar: {is: item, appearance: lead, colour: grey, smell: soot}
  gold-bar: {is: item, appearance: gold, colour: yellow, relative_size: 50, feel: cold}
  wolf: {is: creature, speed: 3}
  hat: {is: item, wearable: true}
influences:
  gilded: {seems: gold-bar}
  wolfish: {seems: wolf}
places:
  start:
    size: [2, 2]
    population: [bell-pull, horn, censer, gong, puppet, wand, mask, hat, lead-bar, gold-bar]
)",
                                        "places: {far: {}}"};

// The percept, without the fields that always differ between two things.
std::string ShapeOf(v1::Thing thing) {
  thing.clear_handle();
  thing.clear_motion();
  thing.clear_facing();
  return thing.DebugString();
}

TEST(Signals, ComeFromAThingFromAllAroundFromElsewhereOrFromEverywhere) {
  Playground world(kFair);
  Guest& ann = world.Join("Ann");
  Guest& far = world.Join("Bob", "far");
  EXPECT_EQ(ann("use gong"), "You use the gong.\nYou hear a boom from the gong; it is high.");
  EXPECT_EQ(ann("use bell pull"), "You use the bell pull.");
  EXPECT_EQ(far.Read(), "You hear a bell.");
  EXPECT_FALSE(far.percepts.back().event().has_subject());
  EXPECT_EQ(ann("use horn"), "You use the horn.\nYou hear a horn.");
  EXPECT_EQ(far.Read(), "You hear a horn.");
  EXPECT_EQ(ann("use gold bar"), "You cannot think how to use the small yellow gold bar.");

  EXPECT_EQ(ann("use censer"), "You use the censer.\nYou smell incense.");
  world.Restart();
  Guest& again = world.Join("Ann");
  world.Wait(seconds(20));
  EXPECT_EQ(again.Read(), "You no longer smell incense.");
}

TEST(Signals, FromAnOperatorAreChecked) {
  Playground world(kFair);
  Guest& ann = world.Join("Ann");
  Guest& far = world.Join("Bob", "far");
  Emit(world, "", SignalOf("light", 1, "a comet\x1b[2J"));
  EXPECT_EQ(ann.Read() + far.Read(), "You see a comet [2J.You see a comet [2J.");

  const auto refusal = [&](const std::string& where, const v1::Signal& signal) {
    v1::EmitRequest request;
    request.set_where(where);
    *request.mutable_signal() = signal;
    return std::string(world.node().Admin(request).status().message());
  };
  EXPECT_EQ(refusal("start", SignalOf("ether", 1, "")), R"(the world has no medium "ether")");
  EXPECT_EQ(refusal("start", SignalOf("sound", std::nan(""), "")),
            "the intensity must be above zero");
  EXPECT_THAT(refusal("Ann", SignalOf("smell", 1, "fish", 5)), HasSubstr("use an influence"));
}

TEST(Ventriloquism, CannotBeToldFromSpeech) {
  Playground world(kFair);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  Guest& cat = world.Join("Cat");
  ann("take puppet");
  const auto heard = [&](const std::function<void()>& speak) {
    cat.percepts.clear();
    const size_t frames = cat.frames;
    speak();
    std::string all = std::to_string(cat.frames - frames);
    for (v1::Percept percept : cat.percepts) {
      percept.clear_time_ms();
      all += percept.SerializeAsString();
    }
    return all;
  };
  const std::string real = heard([&] { bob("say I stole it"); });
  EXPECT_THAT(real, HasSubstr(R"(Bob says, "I stole it")"));
  EXPECT_EQ(heard([&] { ann("use puppet on bob I stole it"); }), real);
  v1::Signal words = SignalOf("sound", 1, "");
  words.set_words("I stole it");
  EXPECT_EQ(heard([&] { Emit(world, "Bob", words); }), real);
}

TEST(Illusions, ChangeTheDescriptionAndNotTheStateAndCannotBeToldByShape) {
  Playground world(kFair);
  Guest& ann = world.Join("Ann");
  const uint64_t lead = ann.Find("lead bar")->handle();
  const uint64_t gold = ann.Find("gold bar")->handle();
  EXPECT_THAT(ann("use wand on lead"),
              HasSubstr("The grey lead bar now seems to be a small yellow gold bar."));

  Guest& bob = world.Join("Bob");
  EXPECT_FALSE(bob.scene.contains(lead)) << "to Bob it is a thing that was never lead";
  const auto gilded = std::ranges::find_if(bob.scene, [&](const auto& each) {
    return each.first != gold && each.second.noun() == "gold bar";
  });
  ASSERT_NE(gilded, bob.scene.end());
  EXPECT_EQ(ShapeOf(gilded->second), ShapeOf(bob.scene[gold]));
  EXPECT_EQ(gilded->second.appearance(), "gold");
  EXPECT_EQ(bob("touch first gold bar"), bob("touch second gold bar"));
  EXPECT_THAT(bob.bytes, Not(HasSubstr("lead")));
  EXPECT_THAT(world.Contents("start"), testing::Contains("lead-bar"));

  world.Crash();
  Guest& again = world.Join("Bob");
  EXPECT_EQ(again.Find("lead bar"), nullptr);
  world.Wait(seconds(60));
  EXPECT_THAT(again.Read(), HasSubstr("now seems to be a grey lead bar."));
}

TEST(Illusions, AreNotGivenAwayByWhatTheyHoldOrHowTheyLie) {
  Playground world(kFair);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann("take mask");
  EXPECT_EQ(ann.Find("mask")->facing(), 0);
  ann("drop mask");
  EXPECT_EQ(bob.Find("mask")->facing(), bob.Find("Ann")->facing());

  ann("take hat");
  ann("wear hat");
  EXPECT_NE(bob.Find("hat")->holder(), 0);
  ann("use wand");
  EXPECT_EQ(bob.Find("hat")->holder(), 0) << "a gold bar wears nothing";
}

TEST(Invisibility, IsSeenToBeginAndLeavesOnlyARoughBearing) {
  Playground world(R"(
kinds: {ring: {is: item, wearable: true, confers: [unseen]}}
influences: {unseen: {sound: a hum, shows: {light: none}}}
places: {start: {size: [12, 2], population: [{kind: ring, at: [0, 0]}]}}
)");
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  WalkTo(world, ann, "0 0");
  WalkTo(world, bob, "5.5 0.5");
  bob("take ring");
  ann.Read();
  const uint64_t handle = ann.Find("Bob")->handle();
  bob("wear ring");
  EXPECT_THAT(ann.Read(), testing::AllOf(testing::StartsWith("Bob puts on a ring."),
                                         HasSubstr("You hear a hum.")));
  EXPECT_EQ(ann.scene[handle].motion().ShortDebugString(), "to { x: 4 }");
  EXPECT_EQ(ann("take ring"), "You cannot get at the ring.");
  EXPECT_EQ(bob("emote waves"), "* Bob waves.");
  EXPECT_EQ(ann.Read(), "");
}

TEST(Illusions, ADisguiseHidesANameEvenFromThoseWhoKnowIt) {
  Playground world(kFair);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  bob("name ann Sweetheart");
  ann("take mask");
  ann("wear mask");
  bob.Read();
  ann("say Grr");
  EXPECT_EQ(bob.Read(), R"(A wolf says, "Grr")");
  EXPECT_EQ(bob.Find("wolf")->speed(), 3);
  ann("remove mask");
  EXPECT_NE(bob.Find("Sweetheart"), nullptr);
}

}  // namespace
}  // namespace umwelt

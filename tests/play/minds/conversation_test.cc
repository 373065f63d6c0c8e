
#include "actors/rules/language/text.h"
#include "tests/play/minds/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using testing::HasSubstr;

const std::vector<std::string> kInn = {R"(
information:
  price: {type: number, statement: "A bed costs {} pence", common: true}
kinds:
  mug: {is: item}
  stool: {seat: true, material: wood, mass: 5 kg, capacity: 100 l, max_weight: 100 kg}
  host:
    is: human
    believes: {price: 4}
    contents: [mug]
    knows: region
    brain: {both: [answer, obey]}
  mime: {is: human, believes: {price: 7}, voice: {medium: light}, brain: {left: [answer]}}
  mumbler: {is: human, believes: {price: 7}, voice: {clarity: 0.3}, brain: {left: [answer]}}
  horn: {relays: {sound: 1}}
doors:
  gate: {state: closed}
places:
  start:
    exits: {east: yard}
    population: [host, stool, {kind: horn, channel: tube}]
  yard: {exits: {west: start, east: {to: road, door: gate}}}
  stage: {population: [mime, mumbler]}
  cellar: {population: [{kind: horn, channel: tube}]}
)",
                                       "places: {road: {exits: {west: {to: yard, door: gate}}}}"};

class Conversations : public testing::Test {
 protected:
  std::string Say(const std::string& line) { return Converse(world, ann, line); }
  void Befriend() { Say("ask host tenderly about food"); }

  Playground world{kInn};
  Guest& ann = world.Join("Ann");
};

TEST_F(Conversations, AQueryGetsOneStatementAndThereItEnds) {
  Guest& bob = world.Join("Bob");
  EXPECT_EQ(Say("ask host about price"),
            "You ask the host, \"What is the price?\"\nA host tells you, \"A bed costs 4 pence.\"");
  EXPECT_EQ(bob.Read(),
            "Ann asks a host, \"What is the price?\"\nA host tells Ann, \"A bed costs 4 pence.\"");
  const v1::Speech& speech = ann.percepts.back().event().speech();
  EXPECT_EQ(speech.purpose(), v1::PURPOSE_STATEMENT);
  EXPECT_EQ(speech.topic(), "price");
  EXPECT_EQ(speech.value(), "4");
  world.Wait(seconds(60));
  EXPECT_EQ(ann.Read(), "");
  EXPECT_THAT(Say("ask host about danger"), HasSubstr("I do not know."));
}

TEST_F(Conversations, ShowTheirToneWhichIsCaught) {
  EXPECT_EQ(Say("ask host angrily about danger!"),
            "You ask the host angrily, \"Where is there danger?!\"\n"
            "A host tells you angrily, \"I do not know.\"");
  v1::Order order;
  order.set_verb("tell");
  order.mutable_target()->set_name("host");
  order.set_words("price 5");
  order.mutable_emotion()->set_sad(1e300);
  order.mutable_emotion()->set_happy(std::nan(""));
  ann(order);
  world.Wait(seconds(2));
  EXPECT_EQ(ann.Read(), "You tell the host sadly, \"A bed costs 5 pence.\"\nA host glares at you.");
  EXPECT_EQ(world.tallies.traces.back().emotion().sad(), 1);
}

TEST_F(Conversations, TakeTheirTimeInTurnAndCanBeCutShort) {
  Guest& bob = world.Join("Bob");
  ann("tell host the price is 9");
  ann("ask host about food");
  world.Wait(Millis(700));
  EXPECT_EQ(bob.Read(), "");
  world.Wait(Millis(300));
  EXPECT_EQ(bob.Read(), "Ann tells a host, \"A bed costs 9 pence.\"\nA host nods to Ann.");
  world.Wait(Millis(400));
  ann("east");
  EXPECT_EQ(bob.Read(), "Ann asks a host, \"Where is--\"\nAnn leaves east.");
  world.Wait(seconds(5));
  EXPECT_EQ(bob.Read(), "");
  EXPECT_THAT(world.tallies.traces.back().causes(), ElementsAre(v1::DISTORTION_CUT_SHORT));
}

TEST_F(Conversations, AreRefusedWithACause) {
  EXPECT_EQ(ann("ask ghost about food"), R"(You find no "ghost" here.)");
  EXPECT_EQ(ann("order old ghost to go to the yard"), R"(You find no "old ghost" here.)");
  EXPECT_EQ(ann("tell ghost food is in the yard"), R"(You find no "ghost" here.)");
  EXPECT_EQ(ann("ask host angrily"), "You know to ask about: danger, food, price.");
  EXPECT_EQ(ann("tell me food here"), "Talking to yourself gets you nowhere.");
  for (int i = 0; i < 4; ++i) ann("tell host the price is 9");
  EXPECT_EQ(ann("tell host the price is 9"), "Finish what you are saying first.");
  for (const char* instinct : {"die", "seed", "graze host", "help mate"}) {
    ann(instinct);
    EXPECT_EQ(ann.outcome(), v1::OUTCOME_UNKNOWN_VERB) << instinct;
  }
  v1::Order order;
  order.set_verb("grow");
  ann(order);
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_UNKNOWN_VERB);
}

TEST_F(Conversations, AreOverheardAndRelayed) {
  Guest& bob = world.Join("Bob");
  Say("tell Bob that danger is in the yard");
  EXPECT_TRUE(world.tallies.traces.at(0).overheard());
  EXPECT_EQ(BeliefIn(Watch(world, "host").mind(), "danger")->teller_name(), "Ann");
  Say("ask Bob about price");
  EXPECT_THAT(bob.Read(), testing::Not(HasSubstr("pence"))) << "nobody asked the host";

  Guest& cy = world.Join("Cy", "cellar");
  EXPECT_THAT(Converse(world, cy, "ask everybody about price"),
              HasSubstr("says through the horn, \"A bed costs 4 pence.\""));
}

TEST_F(Conversations, TravelInAnyMediumAndLoseWordsWithClarity) {
  Guest& bob = world.Join("Bob", "stage");
  EXPECT_THAT(Converse(world, bob, "ask mime about price"),
              HasSubstr("A mime signals to you, \"A bed costs 7 pence.\""));
  bob("close eyes");
  EXPECT_THAT(Converse(world, bob, "ask everybody about price"),
              testing::Not(HasSubstr("A bed costs 7 pence")));
  EXPECT_EQ(bob.percepts.back().event().verb(), "tell");
  EXPECT_EQ(bob.percepts.back().event().speech().value(), "");
}

TEST_F(Conversations, TellAPlayerNothingOfWhatWasMeant) {
  world.Restart({R"(
kinds:
  host: {is: human, believes: {food: secret-store}, confusion: predefined, lies: {food: yard}, brain: {left: [answer]}}
  mug: {is: item}
  stool: {}
  horn: {relays: {sound: 1}}
  mime: {is: human}
  mumbler: {is: human}
  fibber: {is: host}
places: {start: {population: [fibber]}, yard: {}, stage: {}, cellar: {}, secret-store: {}}
)",
                 "places: {road: {}}"});
  Guest& bob = world.Join("Bob");
  EXPECT_THAT(Converse(world, bob, "ask fibber about food"), HasSubstr("There is food in Yard."));
  EXPECT_THAT(Lowercase(bob.bytes), testing::Not(HasSubstr("secret")));
}

TEST_F(Conversations, AnOrderIsObeyedOnlyWithGoodwill) {
  EXPECT_THAT(Say("order host to give me a mug"), HasSubstr("\"No.\""));
  Befriend();
  EXPECT_THAT(Say("order host to give me the moon"), HasSubstr("\"No.\""));
  EXPECT_THAT(Say("order host to give me a mug"), HasSubstr("\"Very well.\""));
  world.Wait(seconds(5));
  EXPECT_THAT(world.Contents("Ann"), ElementsAre("Ann", "Ann/mug"));
  ann.Read();
  for (const char* line : {"order host to go to the moon", "order host to go to the cellar"})
    EXPECT_THAT(Say(line), HasSubstr("\"No.\"")) << "it knows no way to either";
  Say("order host to sit");
  EXPECT_TRUE(
      Within(world, seconds(10), [&] { return Watch(world, "host").entities(0).seat() != 0; }));
}

TEST_F(Conversations, AFollowerKeepsUpAcrossShardsUntilItIsToldToStay) {
  Befriend();
  Say("order host to follow me");
  for (const char* line : {"east", "open door", "east"}) {
    ann(line);
    world.Wait(seconds(3));
  }
  EXPECT_EQ(Where(world, "host"), "road");
  ann.Read();
  Say("order host to stay");
  ann("west");
  world.Wait(seconds(10));
  EXPECT_EQ(Where(world, "host"), "road");
}

TEST_F(Conversations, AMindSurvivesACrossingARestartAndACrash) {
  Befriend();
  Say("tell host that danger is in the cellar");
  Say("order host to go to the road");
  ASSERT_TRUE(Within(world, seconds(30), [&] { return Where(world, "host") == "road"; }))
      << "by the gate";
  world.Wait(seconds(1));
  const auto expect_whole = [&] {
    const v1::MindReport mind = Watch(world, "host").mind();
    EXPECT_EQ(BeliefIn(mind, "danger")->teller_name(), "Ann");
    EXPECT_EQ(BeliefIn(mind, "price")->information().number(), 4);
    EXPECT_EQ(mind.relationships(0).name(), "Ann");
    EXPECT_GT(mind.relationships(0).stance().attitude(), 0.1);
    EXPECT_GT(mind.mood().tender(), 0);
    EXPECT_THAT(mind.known_places(), ElementsAre("start", "yard", "road"));
    EXPECT_EQ(mind.home(), "start");
  };
  expect_whole();
  world.Restart();
  expect_whole();

  Guest& bob = world.Join("Bob", "road");
  Converse(world, bob, "tell host that food is in the yard");
  world.Wait(seconds(30));
  world.Crash();
  expect_whole();
  EXPECT_EQ(BeliefIn(Watch(world, "host").mind(), "food")->teller_name(), "Bob");
}

TEST(Relationships, HaveOneIntimacyOnBothSidesAndFascinationSurvives) {
  Playground world(R"(
kinds:
  lad: {is: human, brain: {right: [{socialise: {every: 5 s}}]}}
  lass: {is: human, feelings: {lad: {attitude: -0.5}}, brain: {right: [{socialise: {every: 7 s}}]}}
places:
  start: {population: [lad, lass]}
)");
  world.Wait(seconds(40));
  const v1::Stance his = Watch(world, "lad").mind().relationships(0).stance();
  const v1::Stance hers = Watch(world, "lass").mind().relationships(0).stance();
  EXPECT_GT(his.intimacy(), 0.2);
  EXPECT_NEAR(his.intimacy(), hers.intimacy(), 0.001);
  EXPECT_GT(his.attitude(), hers.attitude() + 0.3);

  for (int restart = 0; restart < 2; ++restart) world.Restart();
  for (const v1::Row& row : world.Rows()) {
    v1::InnerState inner;
    if (row.state().kind() != "lad" || !inner.ParseFromString(row.state().inner())) continue;
    EXPECT_LT(inner.brain().mind().fascinations(0).level(), 0.2);
  }
}

}  // namespace
}  // namespace umwelt

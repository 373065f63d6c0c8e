#include <gmock/gmock.h>

#include "tests/play/playground.h"

namespace umwelt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

constexpr const char* kLarder = R"(
kinds:
  loaf: {is: item, edible: true, keywords: [bread]}
  white-loaf: {is: loaf, noun: loaf, adjectives: [white]}
  rye-loaf: {is: loaf, noun: loaf, adjectives: [rye]}
  sword: {is: item, adjectives: [two-handed]}
  epee: {is: item, noun: épée}
  bag: {is: item, container: true}
  anvil: {}
  ghost: {is: creature, shows: {light: none}}
places:
  start:
    population: [white-loaf, rye-loaf, rye-loaf, sword, epee, bag, anvil, ghost]
)";

TEST(Naming, ByNounKeywordOrAdjectiveInAnyCase) {
  Playground world(kLarder);
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("TAKE the RYE Loaf"), "You take the rye loaf.");
  EXPECT_EQ(ann("get bread"), "You take the white loaf.");
  EXPECT_EQ(ann("drop white"), "You drop the white loaf.");
  EXPECT_EQ(ann("pick it up"), "You take the white loaf.");
  EXPECT_EQ(ann("take ÉPÉE"), "You take the épée.");
  EXPECT_EQ(ann("take two handed sword"), "You take the two-handed sword.");
  EXPECT_EQ(ann("drop swo"), "You drop the two-handed sword.");
}

TEST(Naming, ByOrdinal) {
  Playground world(kLarder);
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("take fourth loaf"), R"(You find no "fourth loaf" here.)");
  EXPECT_EQ(ann("take second loaf"), "You take the rye loaf.");
  EXPECT_EQ(ann("take 2.loaf"), "You take the rye loaf.");
  EXPECT_EQ(ann("take 1st loaf"), "You take the white loaf.");
}

TEST(Naming, AllTakesWhatCanBeCarried) {
  Playground world(kLarder);
  Guest& ann = world.Join("Ann");
  ann("take all");
  ann("put all in bag");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);
  EXPECT_EQ(ann("i"), R"(You are carrying:
  a bag
    a white loaf
    two rye loaves
    a two-handed sword
    an épée)");
  EXPECT_EQ(ann("take all"), "You find nothing to take here.");
  EXPECT_EQ(ann("take all rye from bag"), "You take two rye loaves from the bag.");
}

TEST(Naming, CountsAndPlurals) {
  Playground world(kLarder);
  Guest& ann = world.Join("Ann");
  ann("take 2 loaves");
  EXPECT_THAT(world.Contents("Ann"), ElementsAre("Ann", "Ann/white-loaf", "Ann/rye-loaf"));
  ann("drop loaves");
  EXPECT_THAT(world.Contents("Ann"), ElementsAre("Ann"));
  EXPECT_EQ(ann("take five loaves"), "You find only a white loaf and two rye loaves here.");
  EXPECT_EQ(ann("open all"), "One thing at a time.");
}

TEST(Naming, GiveInEitherOrderButNeverToHalfAName) {
  Playground world(kLarder);
  Guest& ann = world.Join("Ann");
  world.Join("Bobby");
  ann("take all loaves");
  EXPECT_EQ(ann("give loaf to bob"), R"(You find no "bob" here.)");
  EXPECT_EQ(ann("give bobby white loaf"), "You give the white loaf to Bobby.");
  EXPECT_EQ(ann("give rye loaf bobby"), "You give the rye loaf to Bobby.");
  EXPECT_THAT(world.Contents("Bobby"),
              UnorderedElementsAre("Bobby", "Bobby/white-loaf", "Bobby/rye-loaf"));
}

TEST(Naming, TheUnperceivedAndTheNonexistentGetOneAnswer) {
  Playground world(kLarder);
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("look ghost"), R"(You find no "ghost" here.)");
  EXPECT_EQ(ann("look goose"), R"(You find no "goose" here.)");

  v1::InspectRequest request;
  request.set_subject("start");
  const v1::EntityReport ghost = world.node().Admin<v1::InspectResponse>(request)->entities(7);
  ASSERT_EQ(ghost.kind(), "ghost");
  for (const uint64_t handle : {ghost.handle(), ghost.id(), uint64_t{12345}}) {
    v1::Order order;
    order.set_verb("walk");
    order.mutable_object()->set_handle(handle);
    EXPECT_EQ(ann(order), "You find no such thing here.");
    EXPECT_EQ(ann.outcome(), v1::OUTCOME_NOT_PERCEIVED);
  }
}

TEST(Commands, TypedOrdersDoWhatTextDoes) {
  Playground world(kLarder);
  Guest& ann = world.Join("Ann");
  v1::Order take;
  take.set_verb("take");
  take.mutable_object()->set_handle(ann.Find("sword")->handle());
  EXPECT_EQ(ann(take), "You take the two-handed sword.");
  EXPECT_EQ(ann.Find("sword")->holder(), ann.Find("Ann")->handle());
  EXPECT_EQ(ann.Find("sword")->holding(), v1::HOLDING_CARRIED);

  take.set_words("please");
  ann(take);
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_BAD_SYNTAX);

  v1::Order walk;
  walk.set_verb("walk");
  walk.mutable_position()->set_x(std::numeric_limits<float>::quiet_NaN());
  ann(walk);
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_BAD_SYNTAX);
}

TEST(Commands, MistakesAreExplained) {
  Playground world(kLarder);
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("dance"), R"("dance" is not a verb. Try "help".)");
  EXPECT_EQ(ann("arrive"), R"("arrive" is not a verb. Try "help".)");
  EXPECT_EQ(ann("give"), R"(Try "give <things> to <target>", or "help give".)");
  EXPECT_EQ(ann("  "), R"(Try "help".)");
  EXPECT_THAT(ann("help"), HasSubstr("whisper    Speak into somebody's ear."));
  EXPECT_THAT(ann("help get"), HasSubstr("take|get <things> from <holder>"));
}

}  // namespace
}  // namespace umwelt

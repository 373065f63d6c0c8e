// Deeds that are seen, misread, told and denied, each case with its opposite.
#include "tests/play/minds/helpers.h"

namespace umwelt {
namespace {

using std::chrono::minutes;
using std::chrono::seconds;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// A player's first blow kills. The guard is the baker's friend, and is kind to everybody.
std::vector<std::string> Hamlet(std::string places, std::string script = "--") {
  return {R"(
format: 1
settings: {day: 1 h}
playable: [{kind: traveller, start: start}]
relationships: [{between: [guard, baker], intimacy: 0.8, attitude: 0.8}]
influences: {hooded: {seems: monk}}
kinds:
  traveller: {is: human, life: {might: 1000000}}
  monk: {is: human}
  habit: {is: item, wearable: true, confers: [hooded]}
  cloak: {is: item, wearable: true, colour: red}
  baker: {is: human, life: {}}
  guard:
    is: human
    courage: 1
    suspicion: 0
    feelings: {human: {tender: 0.3}}
    brain: {left: [answer, obey]}
  watchman: {is: guard, brain: {left: [answer, avenge]}}
  maid: {is: human, courage: 0, suspicion: 0, brain: {left: [flee]}}
  tinker: {is: human, feelings: {human: {tender: 0.3}}, brain: {left: [answer]}}
  crone: {is: human, suspicion: 1, brain: {left: [answer]}}
)",
          std::move(places), std::move(script)};
}

// What is read from when the line is spoken until it has been answered.
std::string Exchange(Playground& world, Guest& guest, const std::string& line) {
  EXPECT_THAT(guest(line), HasSubstr("You begin to speak."));
  world.Wait(seconds(5));
  return guest.Read();
}

void Murder(Playground& world, Guest& killer) {
  world.Wait(seconds(2));
  ASSERT_THAT(killer("attack baker"), HasSubstr("dies"));
  world.Wait(seconds(2));
  killer.Read();
}

TEST(Witnesses, AGuardWhoSeesItsFriendKilledHatesTheKiller) {
  Playground world(Hamlet("places: {start: {size: [2, 2], population: [baker, guard]}}"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  Murder(world, ann);
  EXPECT_THAT(TalesOf(world, "guard"), ElementsAre("Ann killed the baker in Start"));
  EXPECT_LT(AttitudeOf(world, "guard", "Ann"), -0.9);
  EXPECT_GT(Watch(world, "guard").mind().mood().angry(), 0.5);
  EXPECT_GT(Watch(world, "guard").mind().mood().sad(), 0.5);
  EXPECT_THAT(Exchange(world, ann, "order guard tenderly to follow me"),
              HasSubstr("A guard tells you angrily, \"No"));
  EXPECT_THAT(Exchange(world, ann, "talk to guard"), HasSubstr("A guard glares at you."));
  EXPECT_THAT(Exchange(world, bob, "ask guard who killed the baker"),
              HasSubstr("\"Ann killed the baker in Start just now"));
}

TEST(Witnesses, AGuardWhoIsElsewhereKnowsNothingAndObeys) {
  Playground world(Hamlet(R"(
places:
  start: {size: [2, 2], exits: {east: gate}, population: [baker]}
  gate: {size: [2, 2], exits: {west: start}, population: [guard]}
)"));
  Guest& ann = world.Join("Ann");
  Murder(world, ann);
  ann("east");
  world.Wait(seconds(3));
  EXPECT_THAT(TalesOf(world, "guard"), IsEmpty());
  EXPECT_THAT(Exchange(world, ann, "ask guard who killed the baker"), HasSubstr("I do not know"));
  EXPECT_THAT(Exchange(world, ann, "order guard tenderly to follow me"), HasSubstr("Very well"));
}

TEST(Witnesses, TheBraveAvengeAFewTimesAndTheTimidFlee) {
  Playground world(Hamlet(R"(
places:
  start: {size: [2, 2], exits: {east: gate}, population: [baker, watchman, maid]}
  gate: {}
)"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  world.Wait(minutes(1));
  EXPECT_EQ(bob.Read(), "") << "nobody has any cause";
  Murder(world, ann);
  world.Wait(minutes(2));
  const std::string seen = bob.Read();
  EXPECT_EQ(TimesIn(seen, "A watchman attacks Ann."), 3) << seen;
  EXPECT_THAT(seen, Not(HasSubstr("attacks you")));
  EXPECT_EQ(Where(world, "maid"), "gate");
}

TEST(Witnesses, OneWhoHatedTheVictimThinksBetterOfTheKiller) {
  Playground world(Hamlet(R"(
kinds: {rival: {is: human, feelings: {baker: {attitude: -1}}, brain: {left: [avenge]}}}
places: {start: {size: [2, 2], population: [baker, rival]}}
)"));
  Murder(world, world.Join("Ann"));
  EXPECT_GT(AttitudeOf(world, "rival", "Ann"), 0.5);
}

// The crone has a grudge against Bob, who has threatened her.
TEST(Witnesses, ByMoonlightTheWrongManIsBlamedAndByDayTheRightOne) {
  for (const bool night : {true, false}) {
    Playground world(Hamlet(R"(
places:
  start: {outdoors: true, size: [2, 2], exits: {east: shed}, population: [baker, crone]}
  shed: {}
)"));
    world.Wait(minutes(night ? 34 : 10));
    Guest& bob = world.Join("Bob");
    world.Wait(seconds(2));
    bob("threaten crone");
    bob("east");
    world.Wait(minutes(7));
    Murder(world, world.Join("Ann"));
    EXPECT_THAT(TalesOf(world, "crone"),
                testing::Contains(night ? "Bob killed the baker in Start"
                                        : "Ann killed the baker in Start"));
    EXPECT_EQ(Chronicled(world, "and took Ann for Bob"), night);
  }
}

TEST(Witnesses, AKillerInDisguiseIsBlamedOnlyWhileSheWearsIt) {
  Playground world(Hamlet(R"(
places:
  start: {size: [2, 2], exits: {east: gate}, population: [baker, guard]}
  gate: {size: [2, 2], exits: {west: start}, population: [habit]}
)"));
  Guest& ann = world.Join("Ann", "gate");
  const auto play = [&](std::initializer_list<const char*> lines) {
    for (const char* line : lines) {
      ann(line);
      world.Wait(seconds(3));
    }
  };
  play({"take habit", "wear habit", "west"});
  Murder(world, ann);
  EXPECT_THAT(TalesOf(world, "guard"), ElementsAre(testing::StartsWith("a monk")));
  EXPECT_THAT(Exchange(world, ann, "talk to guard"), HasSubstr("glares at you"));
  play({"east", "remove habit", "west"});
  EXPECT_THAT(Exchange(world, ann, "talk to guard"), HasSubstr("\"A monk"));
}

TEST(Witnesses, ADescriptionBlamesWhoeverFitsIt) {
  Playground world(Hamlet("places: {start: {size: [2, 2], population: [watchman, cloak]}}"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  Exchange(world, ann, "tell watchman tenderly that a stranger in a red cloak killed the baker");
  world.Wait(seconds(20));
  EXPECT_THAT(bob.Read(), Not(HasSubstr("attacks")));
  bob("take cloak");
  bob("wear cloak");
  world.Wait(seconds(5));
  EXPECT_THAT(bob.Read(), HasSubstr("A watchman attacks you."));
}

TEST(Witnesses, AWitnessRunsToTellTheWatchWhichKnowsNothingWithoutOne) {
  for (const bool seen : {true, false}) {
    Playground world(Hamlet(std::string(R"(
kinds:
  page: {is: human, knows: region, brain: {left: [{report: {to: watchman, at: gate}}]}}
places:
  gate: {size: [2, 2], exits: {west: start}, population: [watchman]}
  start: {size: [2, 2], exits: {east: gate}, population: [baker)") +
                            (seen ? ", page]}" : "]}")));
    Guest& ann = world.Join("Ann");
    Murder(world, ann);
    world.Wait(seconds(30));
    ann("east");
    world.Wait(seconds(10));
    EXPECT_EQ(TimesIn(ann.Read(), "A watchman attacks you."), seen ? 3 : 0);
  }
}

TEST(Witnesses, APlayerCanStartARumourAndAnotherDenyIt) {
  Playground world(Hamlet("places: {start: {size: [2, 2], population: [guard]}}"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  Guest& cyd = world.Join("Cyd");
  EXPECT_THAT(Exchange(world, ann, "tell guard that Bob killed the baker"),
              AllOf(HasSubstr("\"Bob killed the baker.\""), HasSubstr("A guard nods to you.")));
  EXPECT_THAT(Exchange(world, cyd, "ask guard about Bob"), HasSubstr("\"Bob killed a baker"));
  EXPECT_LT(AttitudeOf(world, "guard", "Bob"), 0);

  Exchange(world, bob, "tell guard that I did not kill the baker");
  EXPECT_THAT(TalesOf(world, "guard"), ElementsAre("Bob killed a baker")) << "he would say that";
  Exchange(world, cyd, "tell guard tenderly that Bob never killed the baker");
  EXPECT_THAT(TalesOf(world, "guard"), IsEmpty());
  EXPECT_GT(AttitudeOf(world, "guard", "Bob"), 0);
}

TEST(Witnesses, ADescriptionIsAskedAboutAndDeniedByItsMarks) {
  Playground world(Hamlet("places: {start: {size: [2, 2], population: [guard]}}"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  Exchange(world, ann, "tell guard that a monk in a red cloak killed the baker");
  EXPECT_THAT(Exchange(world, bob, "ask guard about somebody in a red cloak"), HasSubstr("killed"));
  EXPECT_THAT(Exchange(world, bob, "ask guard about a monk in a blue hat"),
              Not(HasSubstr("killed")));
  Exchange(world, bob, "tell guard tenderly that a monk in a blue hat did not kill the baker");
  EXPECT_THAT(TalesOf(world, "guard"), ElementsAre("a monk in a red cloak killed a baker"));
  Exchange(world, bob,
           "tell guard tenderly that a stranger in the red cloak never killed the baker");
  EXPECT_THAT(TalesOf(world, "guard"), IsEmpty());
}

TEST(Witnesses, ATaleIsUnderstoodAsPeoplePutIt) {
  for (const auto& [said, believed] : std::vector<std::pair<std::string, std::vector<std::string>>>{
           {"the baker was killed by Bob", {"Bob killed a baker"}},
           {"the baker has been killed", {"somebody killed a baker"}},
           {"Bob killed the baker last night", {"Bob killed a baker"}},
           {"Bob killed the baker with a knife yesterday", {"Bob killed a baker"}},
           {"buy gold at my shop killed the baker", {"somebody killed a baker"}},
           {"the baker was not killed by Bob", {}},
           {"nobody killed the baker", {}}}) {
    Playground world(Hamlet("places: {start: {size: [2, 2], population: [guard]}}"));
    Exchange(world, world.Join("Ann"), "tell guard that " + said);
    EXPECT_EQ(TalesOf(world, "guard"), believed) << said;
  }
}

TEST(Witnesses, NoDenialShakesAnEyewitness) {
  Playground world(Hamlet("places: {start: {size: [2, 2], population: [baker, guard]}}"));
  Guest& ann = world.Join("Ann");
  Guest& cyd = world.Join("Cyd");
  Murder(world, ann);
  Exchange(world, cyd, "tell guard tenderly that Ann never killed the baker");
  Exchange(world, cyd, "tell guard tenderly that Bob killed the baker");
  EXPECT_THAT(TalesOf(world, "guard"), ElementsAre("Ann killed the baker in Start"));
}

TEST(Witnesses, ACreatureThatIsAccusedDeniesIt) {
  Playground world(Hamlet("places: {start: {size: [2, 2], population: [tinker]}}"));
  Guest& ann = world.Join("Ann");
  Exchange(world, ann, "tell tinker that you killed the baker");
  EXPECT_LT(AttitudeOf(world, "tinker", "Ann"), 0);
  EXPECT_THAT(Exchange(world, world.Join("Bob"), "talk to tinker"),
              HasSubstr("\"I never killed a baker"));
}

TEST(Witnesses, ALiarPutsTheDeedOnSomebodyElse) {
  Playground world(Hamlet(R"(
kinds:
  miller: {is: human, confusion: predefined, lies: {killing: tinker}, brain: {left: [answer]}}
places:
  start: {size: [2, 2], population: [baker, miller]}
  shed: {population: [tinker]}
)"));
  Murder(world, world.Join("Ann"));
  EXPECT_THAT(TalesOf(world, "miller"), ElementsAre("Ann killed the baker in Start"));
  EXPECT_THAT(Exchange(world, world.Join("Bob"), "talk to miller"),
              HasSubstr("\"The tinker killed the baker"));
}

constexpr const char* kCurseAndTrade = R"(--
verb "curse" {
  forms = { "curse <target>" },
  help = "Wish somebody ill.",
  narration = "{subject} curse{s} {whom}.",
  run = function() end,
}
verb "trade" {
  forms = { "trade <target>" },
  help = "Do business.",
  run = function(act)
    if act.target:blame(act.actor) >= 0.2 then refuse("Not with you.") end
    return "A fair deal."
  end,
}
)";

TEST(Witnesses, AScriptedVerbIsADeedIfTheWorldSaysSoAndAScriptCanReadTheBlame) {
  for (const bool deed : {true, false}) {
    Playground world(Hamlet(
        std::string(deed ? "information: {curse: {type: deed, did: cursed, harm: 0.5}}" : "") +
            "\nplaces: {start: {size: [2, 2], population: [baker, guard]}}",
        kCurseAndTrade));
    Guest& ann = world.Join("Ann");
    Guest& bob = world.Join("Bob");
    EXPECT_EQ(ann("trade guard"), "A fair deal.");
    ann("curse baker");
    world.Wait(seconds(2));
    EXPECT_EQ(TalesOf(world, "guard").size(), deed ? 1 : 0);
    EXPECT_EQ(ann("trade guard"), deed ? "Not with you." : "A fair deal.");
    EXPECT_THAT(bob("trade guard"), HasSubstr("A fair deal."));
  }
}

TEST(Witnesses, AConditionReadsWhatIsBelieved) {
  Playground world(Hamlet(R"(
kinds:
  widow: {is: human, brain: {left: [{routine: {at: chapel, when: {believes: {killing: traveller}}}}]}}
places:
  start: {size: [2, 2], exits: {east: chapel}, population: [baker, widow]}
  chapel: {}
)"));
  Guest& ann = world.Join("Ann");
  EXPECT_FALSE(Within(world, seconds(30), [&] { return Where(world, "widow") == "chapel"; }));
  Murder(world, ann);
  EXPECT_TRUE(Within(world, seconds(30), [&] { return Where(world, "widow") == "chapel"; }));
}

TEST(Witnesses, AGrudgeOutlivesARestart) {
  Playground world(Hamlet("places: {start: {size: [2, 2], population: [baker, guard]}}"));
  Murder(world, world.Join("Ann"));
  world.Restart();
  EXPECT_THAT(Exchange(world, world.Join("Ann"), "talk to guard"), HasSubstr("glares at you"));
}

}  // namespace
}  // namespace umwelt

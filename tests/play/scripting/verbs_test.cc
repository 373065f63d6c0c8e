// Scripts' own verbs, and what they can do.
#include "tests/play/scripting/helpers.h"

namespace umwelt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kForge = R"(
kinds:
  nail: {is: item, mass: 10 g, properties: {shine: 2, bent: false}}
  anvil: {is: item, mass: 400 kg, material: gold}
  tin: {is: item, container: true, state: open, capacity: 1 l, tight: true}
  kit: {is: item, container: true, capacity: 1 l, contents: [nail]}
  imp: {is: animal, mass: 5 kg, contents: [nail]}
influences: {gilt: {seems: anvil}}
places:
  start: {size: [4, 4], exits: {down: cellar}, population: [nail, anvil, tin]}
  cellar: {dark: true, size: [4, 4], exits: {up: start}}
  yard: {size: [90, 90], population: [{kind: nail, at: [44, 44]}]}
)";

// A world whose verb "work" runs `code`, which is line 3.
std::vector<std::string> Working(const std::string& code) {
  return Scripted(kForge, fmt::format(R"(verb "work" {{ help = "Work on it.", run = function(act)
    local me, it = act.actor, act.object
    {}
  end, forms = {{ "work|toil", "work on <things>", "work <thing> into <words>" }},
  narration = "{{subject}} work{{s}}[ on {{object}}]." }})",
                                      code));
}

TEST(ScriptedVerbs, AreTypedOrOrderedAndHaveHelp) {
  Playground world(Working("return 'You like ' .. it .. (act.words or '') .. '.'"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  EXPECT_EQ(ann("work on nail"), "You work on the nail.\nYou like the nail.");
  EXPECT_EQ(bob.Read(), "Ann works on a nail.");
  v1::Order order;
  order.set_verb("work");
  order.mutable_object()->set_handle(ann.Find("tin")->handle());
  order.set_words("ware");
  EXPECT_THAT(ann(order), HasSubstr("You like the tinware."));
  EXPECT_EQ(ann.results.back().verb(), "work");
  EXPECT_THAT(bob.bytes, Not(HasSubstr("ware")));
  EXPECT_EQ(ann("work hard"), R"(Try "work", or "help work".)");
  EXPECT_THAT(ann("help"), HasSubstr("work       Work on it."));
  EXPECT_THAT(ann("help toil"), HasSubstr("  work on <things>"));
}

TEST(ScriptedVerbs, ObeyPerceptionAndReach) {
  Playground world(Working("here:create('nail') return 'Made ' .. here:find('nail') .. '.'"));
  Guest& ann = world.Join("Ann", "cellar");
  Guest& bob = world.Join("Bob", "cellar");
  EXPECT_THAT(ann("work"), testing::EndsWith("Made something."));
  EXPECT_EQ(ann("work on nail"), R"(You find no "nail" here.)");
  EXPECT_EQ(bob.Read(), "");
  EXPECT_THAT(ann.bytes + bob.bytes, Not(HasSubstr("noun")));
  EXPECT_EQ(ann.Find("nail"), nullptr);
  Guest& cal = world.Join("Cal", "yard");
  cal("walk to 30 30");
  world.Wait(std::chrono::minutes(2));
  cal("work on nail");
  EXPECT_EQ(cal.outcome(), v1::OUTCOME_OUT_OF_REACH);
}

TEST(ScriptedVerbs, AreUndoneWhollyByAMoveThatDoesNotFit) {
  Playground world(Working(
      "local nail = here:find('nail') nail:move(me) nail.shine = 9 me:create('kit') "
      "here:find('tin'):destroy() me:say('Heave') me:influence('gilt') if it then it:move(me) end "
      "refuse(nail.shine .. ' ' .. #me:all() .. ' ' .. #here:all())"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  const std::vector<std::string> before = world.Contents("start");
  const uint64_t written = world.tallies.counts[Counter::kRowsWritten];
  EXPECT_EQ(ann("work on anvil"), "The anvil is too heavy for you to carry.");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_TOO_HEAVY);
  EXPECT_EQ(ann("work"), "9 2 5") << "a script reads what it has written";
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_REFUSED);
  EXPECT_EQ(world.Contents("start"), before);
  EXPECT_EQ(bob.Read(), "");
  EXPECT_EQ(world.tallies.counts[Counter::kRowsWritten], written);
}

TEST(ScriptedVerbs, CountWhatTheyHaveMadeAgainstBulk) {
  Playground world(Working("for i = 1, 3 do it:create('kit') end"));
  Guest& ann = world.Join("Ann");
  ann("work on tin");
  EXPECT_NE(ann.outcome(), v1::OUTCOME_OK);
  EXPECT_EQ(ann("work on anvil"), "Nothing can go in the anvil.");
  EXPECT_THAT(TakeFaults(world), IsEmpty());
  EXPECT_THAT(world.Contents("start"), ElementsAre("nail", "anvil", "tin", "Ann"));
}

TEST(ScriptedVerbs, HaveCommittedByTheirAnswer) {
  Playground world(Working(
      "if it then it.shine = it.shine + 0.5 it.bent = not it.bent here.tally = 'one' "
      "me:create('kit') here:find('tin').state = 'closed' here:find('anvil'):destroy() return end "
      "it = here:find('nail') "
      "return it.shine .. tostring(it.bent) .. here.tally .. here:find('tin').state"));
  world.Join("Ann")("work on nail");
  world.Crash();
  EXPECT_THAT(world.Join("Ann")("work"), testing::EndsWith("2.5trueoneclosed"));
  EXPECT_THAT(world.Contents("start"),
              testing::UnorderedElementsAre("nail", "tin", "Ann", "Ann/kit", "Ann/kit/nail"));
  EXPECT_THAT(world.AuditProblems(), IsEmpty());
}

TEST(ScriptedVerbs, KeepPropertiesFromAllButOperators) {
  Playground world(Working("it.secret = 'treasure'"));
  Guest& ann = world.Join("Ann");
  ann("work on nail");
  ann("examine nail");
  EXPECT_THAT(ann.bytes, Not(HasSubstr("treasure")));
  v1::InspectRequest request;
  request.set_subject("start");
  EXPECT_THAT(world.node().Admin<v1::InspectResponse>(request)->ShortDebugString(),
              HasSubstr("treasure"));
}

TEST(ScriptedVerbs, RunOnceForEachOfSeveralObjects) {
  Playground world(Working("it:move(me)"));
  world.Join("Ann")("work on all");
  EXPECT_THAT(world.Contents("Ann"), ElementsAre("Ann", "Ann/nail", "Ann/tin"));
}

TEST(ScriptedVerbs, MakeFluidsAndCreaturesWhereTheyBelong) {
  Playground world(
      Working("if it then it:create('water') else here:create('imp'):say('Free') end"));
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(ann("work"), HasSubstr("An imp appears.\nAn imp says, \"Free\""));
  ann("work on me");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_NOT_TIGHT);
  ann("work on tin");
  EXPECT_THAT(world.Contents("start"), testing::IsSupersetOf({"tin/water", "imp/nail"}));
}

TEST(ScriptedVerbs, KillAndBanish) {
  Playground world(Working(
      "if not it then here:create('imp') elseif act.words then it:destroy() else it:kill() end"));
  Guest& ann = world.Join("Ann");
  ann("work");
  EXPECT_THAT(ann("work imp into nothing"), HasSubstr("fades away"));
  EXPECT_THAT(world.Contents("start"), ElementsAre("nail", "anvil", "tin", "Ann"));
  ann("work");
  EXPECT_THAT(ann("work on imp"), HasSubstr("dies"));
  EXPECT_EQ(world.tallies.counts[Counter::kDeaths], 1);
  ann("work on me");
  EXPECT_THAT(TakeFaults(world), ElementsAre(HasSubstr("3: \"human\" cannot die")));
  EXPECT_THAT(world.AuditProblems(), IsEmpty());
}

TEST(ScriptedVerbs, TeleportTheirActorOnceWithItsAnswer) {
  Playground world(
      Working("me.trips = (me.trips or 0) + 1 it:teleport('cellar') "
              "me:teleport('yard') return 'Trip ' .. me.trips"));
  Guest& ann = world.Join("Ann");
  const std::string read = ann("work on nail");
  EXPECT_THAT(read, testing::AllOf(HasSubstr("Trip 1"), HasSubstr("Yard")));
  EXPECT_EQ(ann.results.size(), 1);
  EXPECT_THAT(world.Contents("cellar"), ElementsAre("nail"));
  EXPECT_THAT(world.Contents("yard"), ElementsAre("nail", "Ann"));
  ann("say here");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);
  EXPECT_THAT(world.AuditProblems(), IsEmpty());
}

TEST(ScriptedVerbs, NameTheCauseOfAMistake) {
  for (const auto& [code, fault] : std::vector<std::pair<std::string, std::string>>{
           {"me:create('nial')", R"(the world has no kind "nial")"},
           {"me.kind = 'imp'", R"("kind" cannot be set)"},
           {"me.size = 1", R"(the property name "size" is reserved)"},
           {"me:schedule('nap', 1)", R"("human" has no "nap" among its timers)"},
           {"me:emit { medium = 'sound', wat = 'x' }", R"(emit takes no "wat", only medium)"},
           {"here:destroy()", "this is for an entity"},
           {"it:destroy() it:move(me)", "that nail is no longer here"},
           {"it.move(me)", "bad argument #2 to 'move' (entity expected, got no value)"},
           {"it.state = 'open'", R"("nail" has no lid)"}}) {
    Playground world(Working(code));
    world.Join("Ann")("work on nail");
    EXPECT_THAT(TakeFaults(world), ElementsAre(testing::StartsWith("3: " + fault)));
  }
}

TEST(ScriptedVerbs, ThatAreSpeechCarryTheirWordsAndCanBeMuted) {
  Playground world(Scripted(kForge, R"(verb "sing" { forms = "sing <words>", help = "Sing.",
    narration = "{subject} sing{s}{speech}", speech = true, run = function() end })"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann("sing la la");
  EXPECT_EQ(bob.Read(), R"(Ann sings, "la la")");
  v1::MuteOrder order;
  order.set_name("ann");
  order.mutable_mute();
  ASSERT_TRUE(world.node().Admin(order).status().ok());
  ann("sing la la");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_MUTED);
}

TEST(ScriptedVerbs, ShowNobodyAnObjectOrATargetThatIsShutAwayOrInAPocket) {
  Playground world(Scripted(
      R"(
kinds:
  gem: {is: item}
  safe: {container: true, state: closed}
  urn: {container: true, passes: {open: {light: 0}}}
  miser: {is: human}
places:
  start:
    size: [2, 2]
    population:
      - {kind: safe, contents: [gem]}
      - {kind: urn, contents: [gem]}
      - {kind: miser, contents: [gem]}
)",
      R"(verb "hint" { forms = "hint", help = "Hint.", narration = "{subject} hint{s} at {object}.",
  run = function(act)
    for _, holder in ipairs { "safe", "urn", "miser" } do
      local gem = here:find(holder):find("gem")
      act.actor:show("hint", { object = gem })
      act.actor:show("hint", { object = act.actor, target = gem })
    end
  end })"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann("hint");
  EXPECT_THAT(bob.Read(), testing::HasSubstr("Ann hints at something."));
  for (const Guest* guest : {&ann, &bob}) EXPECT_EQ(guest->bytes.find("gem"), std::string::npos);
  ann("open safe");
  ann("hint");
  EXPECT_THAT(bob.Read(), testing::HasSubstr("Ann hints at a gem."));
}

}  // namespace
}  // namespace umwelt

// What a script stores or writes comes back as it was.
#include "actors/rules/core/value.h"
#include "tests/play/scripting/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

constexpr const char* kCountingHouse = R"(
kinds:
  ledger: {is: item, properties: {serial: 9007199254740993, least: -9223372036854775808, count: 3, rate: 3.0}}
  clerk: {is: creature, brain: {left: [tally: {serial: 9007199254740995}]}}
places: {start: {size: [4, 4], population: [ledger, clerk]}}
)";

// `tell_all(t)` gives the type and the value of each of `samples`, as `t` has it.
constexpr const char* kSamples = R"(
  local samples = { 9007199254740993, math.maxinteger, math.mininteger, 3, 3.0, -0.0, 2^60, 0.1,
                    true, "true", "false", "7" }
  local function store(t) for i, value in ipairs(samples) do t["v" .. i] = value end end
  local function tell_all(t)
    local told = {}
    for i in ipairs(samples) do
      local value = t["v" .. i]
      told[i] = (math.type(value) or type(value)) .. " " .. tostring(value)
    end
    return table.concat(told, ", ")
  end
  local function command(name, run) verb(name) { forms = name, help = "Try it.", run = run } end
  command("store", function(act) store(act.actor) store(here) end)
  command("mine", function(act) return tell_all(act.actor) end)
  command("ours", function() return tell_all(here) end)
  command("retype", function() here.v4, here.v5 = 3.0, 3 return here.v4 .. " " .. here.v5 end)
  command("audit", function()
    local it = here:find("ledger")
    return table.concat({ it.serial, it.least, it.count, it.rate }, " ")
  end)
  kind "ledger" { describe = function(self) return { number = self.serial + 4 } end }
  loop "tally" { settings = { serial = 0 }, think = function(mind)
    if mind.memory.v1 then print(tell_all(mind.memory)) else store(mind.memory) end
    print(mind.settings.serial, mind:find("ledger").number)
  end })";

constexpr const char* kSamplesTold =
    "integer 9007199254740993, integer 9223372036854775807, integer -9223372036854775808, "
    "integer 3, float 3.0, float -0.0, float 1.1529215046068e+18, float 0.1, boolean true, "
    "string true, string false, string 7";

class ScriptValues : public testing::Test {
 protected:
  std::vector<std::string> PrintsOverAWhile() {
    world.tallies.script_notes.clear();
    world.Wait(seconds(3));
    std::vector<std::string> printed;
    for (const ScriptNote& note : world.tallies.script_notes) printed.push_back(note.text);
    return printed;
  }

  Playground world{Scripted(kCountingHouse, kSamples)};
};

TEST_F(ScriptValues, InPropertiesAreExactAfterACrash) {
  world.Join("Ann")("store");
  world.Crash();
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("mine"), kSamplesTold);
  EXPECT_EQ(ann("ours"), kSamplesTold);
  EXPECT_EQ(ann("retype"), "3.0 3");
}

TEST_F(ScriptValues, InMemoriesSettingsAndPerceptsAreExactAfterARestart) {
  world.Join("Ann");
  EXPECT_THAT(PrintsOverAWhile(), Contains(kSamplesTold));
  world.Restart();
  world.Join("Ann");
  EXPECT_THAT(PrintsOverAWhile(),
              AllOf(Contains(kSamplesTold), Contains("9007199254740995 9007199254740997")));
}

TEST_F(ScriptValues, FromWorldFilesAndForClientsAreExact) {
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("audit"), "9007199254740993 -9223372036854775808 3 3.0");
  EXPECT_THAT(ann("examine ledger"), HasSubstr("Its number is 9007199254740997."));
  const auto& attributes = ann.Find("ledger")->attributes();
  const auto number = std::ranges::find(attributes, "number", &v1::Property::name);
  ASSERT_NE(number, attributes.end());
  EXPECT_EQ(number->integer(), 9007199254740997);
  EXPECT_DOUBLE_EQ(number->number(), 9007199254740997.0);
}

TEST(StoredNumbers, WithOnlyADoubleAreIntegersIfTheyAreWhole) {
  v1::Property stored;
  stored.set_name("count");
  stored.set_number(3);
  EXPECT_TRUE(Identical(StoredValueOf(stored), Numeric::Integer(3)));
  EXPECT_EQ(MakeProperty("count", Numeric::Integer(3)).SerializeAsString(),
            stored.SerializeAsString());
  EXPECT_EQ(Value(Numeric::Float(3)), ValueOf(stored));
  EXPECT_NE(Numeric::Integer(9007199254740993), Numeric::Float(0x1p53));
}

constexpr const char* kGate = R"(
kinds: {gem: {is: item}}
places: {start: {size: [4, 4], population: [gem]}}
)";

TEST(ScriptTexts, StayAsTheyWereWritten) {
  Playground world(Scripted(kGate, R"(
    verb "zap" { forms = "zap", help = "Zap.", run = function() refuse("err.cooldown") end }
    verb "whoami" { forms = "whoami", help = "Who?", run = function(act) return act.actor.name end }
    kind "gem" { instead = {
      use = function(self) refuse(self .. " is cold.") end,
      touch = function() return "the gem: 7" end } })"));
  Guest& bot = world.Join("shopbot");
  EXPECT_EQ(bot("zap"), "err.cooldown");
  EXPECT_EQ(bot("whoami"), "shopbot");
  EXPECT_EQ(bot("use gem"), "The gem is cold.");
  EXPECT_THAT(bot("touch gem"), HasSubstr("the gem: 7"));
}

TEST(SecretVerbs, WorkButAreNeverListedOrHintedAt) {
  const char* secret = R"(verb "xyzzy" { forms = "xyzzy|plugh <thing> twice", secret = true,
    help = "Magic.", run = function() return "It glows." end })";
  const auto probe = [](Playground& world) {
    Guest& ann = world.Join("Ann");
    for (const char* line : {"help", "help xyzzy", "help plugh", "xyzzy", "plugh gem", "xyzz"})
      ann(line);
    v1::Order order;
    order.set_verb("xyzzy");
    ann(order);
    std::string told;
    for (const v1::Result& result : ann.results) told += result.DebugString();
    return told;
  };
  Playground with(Scripted(kGate, secret));
  Playground without(Scripted(kGate, ""));
  EXPECT_EQ(probe(with), probe(without));
  EXPECT_THAT(with.node().Content()->verbs(), testing::IsEmpty());
  EXPECT_EQ(with.Join("Bob")("plugh gem twice"), "It glows.");
}

}  // namespace
}  // namespace umwelt

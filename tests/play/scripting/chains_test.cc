// Reactions that lead to each other from Place to Place.
#include "tests/play/scripting/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kChainFault = "it would follow a chain of 8 reactions";

// "near" is in the shard of "ping", and "far" in another.
std::vector<std::string> Chained(const std::string& lua) {
  std::vector<std::string> files = Scripted(R"(
format: 1
playable: [{kind: mortal, start: start, death: {wakes: ping}}]
kinds: {mortal: {is: human, life: {}}, ball: {is: item}, trap: {is: item}}
doors: {gate: {state: open}}
places:
  start: {size: [4, 4], exits: {east: ping}, population: [ball]}
  ping: {size: [4, 4], exits: {north: {to: porch, door: gate}}}
  porch: {size: [4, 4], exits: {south: {to: ping, door: gate}}}
  near: {size: [4, 4]}
)",
                                            lua);
  files.emplace_back("places: {far: {size: [4, 4]}}");
  return files;
}

// Each of two Places runs `code` for whatever comes into it, with the other's key in `to`.
std::vector<std::string> Bouncing(const char* other, const char* code) {
  return Chained(fmt::format(R"(for from, to in pairs {{ ping = "{0}", {0} = "ping" }} do
      local function bounce(_, event) {1} end
      place(from) {{ on = {{ arrive = bounce, appear = bounce }} }}
    end
    kind "ball" {{ instead = {{ use = function(self) self:teleport("ping") end }} }}
    kind "trap" {{ start = function(self)
      here:find("mortal"):teleport(self.to) self:destroy() end }})",
                             other, code));
}

void ExpectChainEnded(Playground& world, Guest& guest) {
  world.Wait(seconds(2));
  EXPECT_THAT(TakeFaults(world), AllOf(Not(IsEmpty()), Each(HasSubstr(kChainFault))));
  world.Wait(seconds(2));
  EXPECT_THAT(TakeFaults(world), IsEmpty());
  EXPECT_EQ(guest.closed, std::nullopt);
  EXPECT_THAT(guest("say here"), HasSubstr("You say"));
  EXPECT_THAT(world.Contents("Ann"), Contains("Ann"));
  EXPECT_THAT(world.AuditProblems(), IsEmpty());
}

TEST(ReactionChains, OfTeleportsEndWithinAShardAndAcrossShards) {
  for (const char* other : {"near", "far"}) {
    Playground world(Bouncing(other, "event.subject:teleport(to)"));
    Guest& ann = world.Join("Ann");
    ann("east");
    ExpectChainEnded(world, ann);
  }
}

TEST(ReactionChains, OfAThingThatIsSentToAndFroEnd) {
  Playground world(Bouncing("far", "event.subject:teleport(to)"));
  Guest& ann = world.Join("Ann");
  ann("use ball");
  ExpectChainEnded(world, ann);
  EXPECT_THAT(world.Contents("ping"), Contains("ball"));
}

TEST(ReactionChains, OfDeathsEnd) {
  Playground world(Bouncing("far", "event.subject:kill()"));
  Guest& ann = world.Join("Ann");
  ann("east");
  ExpectChainEnded(world, ann);
}

TEST(ReactionChains, ThatPassThroughAStartEnd) {
  Playground world(Bouncing("far", "if event.subject.player then here:create('trap').to = to end"));
  Guest& ann = world.Join("Ann");
  ann("east");
  ExpectChainEnded(world, ann);
}

TEST(ReactionChains, ThatPassThroughADoorEnd) {
  Playground world(Chained(R"(
    local function shout() here:find("ball"):emit { medium = "sound", words = "Oi", intensity = 1e6 } end
    place "porch" { start = function() here:create("ball") end, on = { open = shout, close = shout } }
    place "ping" { on = { say = function()
      local gate = here:find("door/gate")
      gate.state = gate.state == "open" and "closed" or "open"
    end } })"));
  Guest& ann = world.Join("Ann", "ping");
  ann("say hello");
  ExpectChainEnded(world, ann);
}

TEST(ReactionChains, BeginAfreshWithEachCommand) {
  Playground world(Chained(R"(
    place "ping" { on = { arrive = function(_, event) event.subject:teleport("far") end } }
    place "far" { on = { appear = function(_, event) event.subject:teleport("start") end } })"));
  Guest& ann = world.Join("Ann");
  for (int trip = 0; trip < 12; ++trip) {
    ann("east");
    ASSERT_THAT(world.Contents("start"), Contains("Ann")) << trip;
  }
  EXPECT_THAT(TakeFaults(world), IsEmpty());
}

}  // namespace
}  // namespace umwelt

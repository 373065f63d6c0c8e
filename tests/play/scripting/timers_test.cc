// Timers and `start` that fail, are refused, or have no script for a while.
#include "tests/play/scripting/helpers.h"

namespace umwelt {
namespace {

using std::chrono::minutes;
using std::chrono::seconds;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

constexpr const char* kMint = R"(
kinds:
  coin: {is: item, mass: 5 g}
  anvil: {is: item, mass: 500 kg}
  machine: {is: item, mass: 1 kg}
  press: {is: machine}
places: {start: {size: [4, 4], population: [press]}}
)";

// Every 10 s the press makes a coin, and then runs `code`, on line 4.
std::vector<std::string> Minting(const std::string& code) {
  return Scripted(kMint, fmt::format(R"(kind "press" {{
    start = function(self) self:schedule("mint", 10) end,
    timers = {{ mint = function(self) self:schedule("mint", 10) here:create("coin")
      {}
    end }} }})",
                                     code));
}

int64_t CoinsMinted(Playground& world) {
  return std::ranges::count(world.Contents("start"), "coin");
}

TEST(FailingTimers, AreTriedAgainLessAndLessOften) {
  Playground world(Minting("error('typo')"));
  world.Wait(Millis(10'500));
  EXPECT_THAT(TakeFaults(world), ElementsAre("4: typo"));
  world.Wait(seconds(1 + 2 + 4 + 8));
  EXPECT_THAT(TakeFaults(world), SizeIs(4));
  world.Wait(minutes(60));
  TakeFaults(world);
  world.Wait(minutes(60));
  EXPECT_THAT(TakeFaults(world), SizeIs(12));
  EXPECT_EQ(CoinsMinted(world), 0);
}

TEST(FailingTimers, SurviveACrashAndRunAsSoonAsTheirScriptIsFixed) {
  Playground world(Minting("error('typo')"));
  world.Wait(minutes(20));
  world.Crash();
  world.Restart(Minting(""));
  world.Wait(seconds(25));
  EXPECT_EQ(CoinsMinted(world), 3);
}

TEST(FailingTimers, ThatAreRefusedSayWhyAndGoOnOnceTheyFit) {
  Playground world(Minting("if self.holder then self.holder:create('anvil') end"));
  Guest& ann = world.Join("Ann");
  ann("take press");
  world.Wait(seconds(12));
  ASSERT_THAT(world.tallies.script_notes, SizeIs(2));
  EXPECT_EQ(world.tallies.script_notes[0].cause, ScriptNote::Cause::kRefused);
  EXPECT_THAT(TakeFaults(world),
              Each(testing::StartsWith(R"(3: the timer "mint" of "press" was refused: "anvil")")));
  ann("drop press");
  world.Wait(seconds(15));
  EXPECT_EQ(CoinsMinted(world), 2);
  EXPECT_THAT(TakeFaults(world), IsEmpty());
}

TEST(FailingTimers, WaitForAScriptThatIsAway) {
  Playground world(Minting(""));
  world.Wait(seconds(9));
  world.Restart(Scripted(kMint, ""));
  world.Wait(seconds(3));
  EXPECT_THAT(TakeFaults(world), ElementsAre(HasSubstr("waits until a script declares it")));
  world.Restart(Minting(""));
  world.Wait(seconds(15));
  EXPECT_EQ(CoinsMinted(world), 2);
}

TEST(FailingTimers, WhoseScriptIsGoneCanBeCancelledAndMakeRoomForOthers) {
  const auto filling = [](const char* prefix, const char* more) {
    return Scripted(kMint, fmt::format(R"(local timers = {{}}
      for i = 1, 16 do timers["{0}" .. i] = function() here:create("coin") end end
      kind "press" {{ timers = timers, instead = {{ use = function(self)
        {1}
        for name in pairs(timers) do self:schedule(name, 60) end
      end }} }})",
                                       prefix, more));
  };
  Playground world(filling("old", ""));
  world.Join("Ann")("use press");
  world.Restart(filling("new", "self:cancel('old7')"));
  world.Join("Ann")("use press");
  world.Wait(seconds(61));
  EXPECT_EQ(CoinsMinted(world), 16);
  EXPECT_THAT(TakeFaults(world), IsEmpty());
}

TEST(FailingTimers, DoNotRepeatWhatASubkindsHandlerHasDone) {
  Playground world(Scripted(kMint, R"(
    kind "press" { start = function() here:create("coin") end }
    kind "machine" { start = function() if not here:find("human") then refuse("Not yet.") end end })"));
  world.Wait(seconds(5));
  EXPECT_THAT(TakeFaults(world), SizeIs(3));
  world.Crash();
  EXPECT_EQ(CoinsMinted(world), 0);
  world.Join("Ann");
  world.Wait(seconds(10));
  world.Restart();
  world.Wait(seconds(10));
  EXPECT_EQ(CoinsMinted(world), 1);
}

}  // namespace
}  // namespace umwelt

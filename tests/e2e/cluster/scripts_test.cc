#include "tests/e2e/cluster/cluster.h"

namespace umwelt {
namespace {

using ScriptsAcrossNodes = ClusterTest;

TEST_F(ScriptsAcrossNodes, ComeFromTheStoreAndKeepTheirTimersWhenAShardMoves) {
  const std::filesystem::path script = world.Put("scripts/clock.lua", R"(place "hall" {
    start = function(self) self:schedule("tick", 0.1) end,
    timers = { tick = function(self)
      self.ticks = (self.ticks or 0) + 1
      self:say(tostring(self.ticks))
      self:schedule("tick", 0.1)
    end } })");
  Server& first = Add("first");
  std::filesystem::remove(script);
  Server& second = Add("second");
  Move("hall", "first");
  const auto next_tick = [&](const Server& node, const char* name) {
    return std::stoi(Client(node, TokenIn(node, name, "hall")).AwaitEvent("say").words());
  };
  const int before = next_tick(first, "Ann");
  Move("hall", "second");
  first.Stop(SIGKILL);
  EXPECT_GT(next_tick(second, "Bob"), before);
}

TEST_F(ScriptsAcrossNodes, StopPassingAPlayerToAndFro) {
  world.Put("scripts/bounce.lua", R"(for from, to in pairs { yard = "mill", mill = "yard" } do
      local function bounce(_, event) event.subject:teleport(to) end
      place(from) { on = { arrive = bounce, appear = bounce } }
    end)");
  AddThree();
  Client ann(nodes[0], TokenIn(nodes[0], "Ann", "hall"));
  ann.Send("east");
  ASSERT_TRUE(Eventually(
      [&] { return nodes[1].Metric(R"(umwelt_script_faults_total{cause="error"})") == 1; }));
  const auto said = ann.Await(ann.Send("say here"));
  ASSERT_TRUE(said);
  EXPECT_EQ(said->outcome(), v1::OUTCOME_OK);
  const ProcessResult moved = nodes[2].Admin({"teleport", "Ann", "hall"});
  EXPECT_EQ(moved.status, 0) << moved.err;
}

}  // namespace
}  // namespace umwelt

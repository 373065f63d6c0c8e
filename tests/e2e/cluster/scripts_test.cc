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
    return std::stoi(Client(node, TokenIn(node, name, "hall")).Witness("say").words());
  };
  const int before = next_tick(first, "Ann");
  Move("hall", "second");
  first.Stop(SIGKILL);
  EXPECT_GT(next_tick(second, "Bob"), before);
}

}  // namespace
}  // namespace umwelt

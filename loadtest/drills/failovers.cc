// Drills in which PostgreSQL's standby takes the place of its primary.
#include <fmt/format.h>

#include "loadtest/drills/faults.h"

namespace umwelt::drill {
namespace {

double RollbacksOf(const RigNode& node) { return node.Metric("umwelt_store_rollbacks_total"); }

absl::StatusOr<v1::IssueTokenResponse> TokenFor(const Rig& rig, const std::string& name) {
  v1::IssueTokenRequest request;
  request.set_name(name);
  return rig.admin().Call<v1::IssueTokenResponse>("IssueToken", request);
}

void RemoveAccount(const Rig& rig, const std::string& name) {
  v1::DeleteAccountRequest request;
  request.set_name(name);
  Must(rig.admin().Call<v1::DeleteAccountResponse>("DeleteAccount", request));
}

}  // namespace

void DatabaseGoingBack(Drill& drill, Rig& rig) {
  Arrange(drill, rig);
  Crowd& crowd = drill.crowd();
  drill.Run({"failover to a standby that lags"}, [&] {
    crowd.Rest();
    crowd.AwaitRest();
    const std::vector<bots::Trader> earlier = crowd.Habits();
    rig.postgres().WaitForStandbys(false);
    rig.standby().Stop();

    Must(TokenFor(rig, "latecomer"));
    crowd.Play();
    crowd.AwaitBustle();
    crowd.Rest();
    crowd.AwaitRest();
    rig.postgres().Crash();
    rig.standby().Start();
    rig.standby().Promote();

    for (int node = 0; node < Rig::kNodes; ++node) {
      Await(rig.node(node).name + " notices", [&] { return RollbacksOf(rig.node(node)) > 0; });
    }
    for (const Member& member : crowd.members()) {
      Await(fmt::format("the {}'s session is dropped", member.name()),
            [&] { return !member.bot->experience().interruptions.empty(); });
    }
    rig.AwaitSpread(Rig::kNodes);
    crowd.GoBackTo(earlier);
    Require(Must(TokenFor(rig, "latecomer")).created(), "a lost account is still known");
    RemoveAccount(rig, "latecomer");
  });
  for (int node = 0; node < Rig::kNodes; ++node) {
    Require(RollbacksOf(rig.node(node)) == 1, rig.node(node).name + " loaded again more than once");
  }
}

void SilentFirstHost(Drill& drill, Rig& rig) {
  Arrange(drill, rig);
  drill.Run({"the first host frozen, and its standby promoted"}, [&] {
    rig.postgres().Freeze();
    rig.standby().Promote();
    drill.crowd().AwaitKeepers();
    rig.AwaitSpread(Rig::kNodes);
  });
  // It takes writes, and has none of what has happened since. The checks read the second host.
  rig.postgres().Thaw();
  rig.postgres().WaitForStandbys(false);
  drill.Run({"the first host back, and the second restarted"}, [&] {
    rig.standby().Restart();
    drill.crowd().AwaitKeepers();
    rig.AwaitSpread(Rig::kNodes);
  });
  for (int node = 0; node < Rig::kNodes; ++node) {
    Require(RollbacksOf(rig.node(node)) == 0, rig.node(node).name + " found commits missing");
  }
}

}  // namespace umwelt::drill

#include <algorithm>
#include <chrono>
#include <map>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/services/cluster/two_nodes.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::HasSubstr;

// Node 0 has the west field, and node 1 the east. The border is at x = 0.
class BorderBetweenNodes : public TwoNodes {
 protected:
  BorderBetweenNodes() {
    const std::string ground =
        fmt::format("ground: {{rows: ['{0}', '{0}', '{0}']}}", std::string(20, '.'));
    more_places = fmt::format("  west: {{{}}}\n", ground);
    more_yard = fmt::format(R"(  east: {{{}, population: [{{kind: loaf, at: [-7, 0]}}]}}
landscapes: {{fields: {{places: {{west: [0, 0], east: [20, 0]}}}}}}
)",
                            ground);
  }

  static bool SeesLoaf(const RecordingStream& player) {
    uint64_t loaf = 0;
    for (const v1::Percept& percept : player.percepts) {
      if (percept.view().first() || (percept.has_vanished() && percept.vanished() == loaf))
        loaf = 0;
      for (const v1::Thing& thing : percept.view().things()) {
        if (thing.noun() == "loaf") loaf = thing.handle();
      }
      for (const v1::Thing* thing : {&percept.appeared(), &percept.changed()}) {
        if (thing->noun() == "loaf") loaf = thing->handle();
      }
    }
    return loaf != 0;
  }

  static void HoldEastward(RecordingStream& player) {
    v1::Steer steer;
    steer.set_number(1);
    steer.set_heading(90);
    steer.set_pace(1);
    player.session->Steer(steer);
  }

  v1::InspectResponse InspectOn(int node) {
    v1::InspectRequest request;
    request.set_subject("Ann");
    return nodes[node]->Admin<v1::InspectResponse>(request).value();
  }

  std::shared_ptr<RecordingStream> JoinBesideTheBorder() {
    auto ann = Join(0, "Ann", "west");
    Do(*ann, "walk to -3 0");
    Wait(seconds(15));
    EXPECT_TRUE(SeesLoaf(*ann));
    return ann;
  }
};

TEST_F(BorderBetweenNodes, IsSteeredOverWithNoNewView) {
  const auto ann = JoinBesideTheBorder();
  const size_t before = ann->percepts.size();
  HoldEastward(*ann);
  Wait(seconds(6));
  EXPECT_EQ(InspectOn(1).place(), "east");
  EXPECT_NEAR(InspectOn(1).entities(0).position().x(), -3 + (6 * 1.4), 0.2);
  for (size_t i = before; i < ann->percepts.size(); ++i)
    EXPECT_FALSE(ann->percepts[i].has_view() || ann->percepts[i].has_vanished());
  EXPECT_THAT(Do(*ann, "take loaf"), HasSubstr("You take"));
}

TEST_F(BorderBetweenNodes, FadesAndHoldsWalkersBackUntilTheNeighbourReturns) {
  const auto ann = JoinBesideTheBorder();
  Cut();
  Wait(seconds(3));
  EXPECT_FALSE(SeesLoaf(*ann));
  HoldEastward(*ann);
  Wait(seconds(10));
  EXPECT_EQ(InspectOn(0).place(), "west");
  EXPECT_NEAR(InspectOn(0).entities(0).position().x(), 0, 0.6);

  Link();
  Wait(seconds(5));
  EXPECT_TRUE(SeesLoaf(*ann));
  EXPECT_EQ(InspectOn(1).place(), "east");
}

TEST_F(BorderBetweenNodes, MendsItselfWhenNewsIsLost) {
  const auto ann = JoinBesideTheBorder();
  const auto bob = Join(1, "Bob", "east");
  Do(*bob, "walk to 4 0");
  Wait(seconds(15));
  Cut();
  ASSERT_THAT(Do(*bob, "take loaf"), HasSubstr("You take"));
  Do(*bob, "walk to 19 0");
  Link();
  Wait(seconds(20));
  Do(*ann, "take loaf");
  EXPECT_EQ(ann->results.back().outcome(), v1::OUTCOME_NOT_PERCEIVED);
}

TEST_F(BorderBetweenNodes, ThoseInAShardDoNotNoticeItMove) {
  const auto ann = JoinBesideTheBorder();
  const size_t before = ann->percepts.size();
  ASSERT_TRUE(nodes[0]->loader().Unload({shards[0]}, Millis(0)));
  Assign(1, {shards[0], shards[1]});
  Wait(seconds(5));
  EXPECT_EQ(InspectOn(1).place(), "west");
  for (size_t i = before; i < ann->percepts.size(); ++i) {
    EXPECT_FALSE(ann->percepts[i].has_view() || ann->percepts[i].has_vanished())
        << ann->percepts[i].ShortDebugString();
  }
  EXPECT_TRUE(SeesLoaf(*ann));
}

}  // namespace
}  // namespace umwelt

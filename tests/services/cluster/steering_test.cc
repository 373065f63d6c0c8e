#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/services/cluster/two_nodes.h"

namespace umwelt {
namespace {

// The players are on node 1, and these Places on node 0.
class SteeringAcrossNodes : public TwoNodes {
 protected:
  static constexpr double kWalkMetresPerSecond = 1.4;

  SteeringAcrossNodes() {
    more_places = R"(
  lane:
    size: [4, 1]
    exits: {east: {to: road, area: {at: [1.85, 0], size: [0.3, 1]}, arrive: [-40, 0]}}
  road: {size: [100, 1], exits: {west: lane}}
)";
  }

  static void HoldEast(RecordingStream& player, uint32_t number = 1) {
    v1::Steer steer;
    steer.set_number(number);
    steer.set_heading(90);
    steer.set_pace(1);
    player.session->Steer(steer);
  }

  static std::vector<uint32_t> Echoes(const RecordingStream& player) {
    std::vector<uint32_t> numbers;
    for (const v1::Percept& percept : player.percepts) {
      if (percept.has_steered()) numbers.push_back(percept.steered().number());
    }
    return numbers;
  }

  // Returns Ann at the west end of the road, and still holding the key.
  std::shared_ptr<RecordingStream> WalkOntoTheRoad() {
    auto ann = Join(1, "Ann", "lane");
    HoldEast(*ann);
    Wait(std::chrono::seconds(4));
    EXPECT_EQ(InspectAnn().place(), "road");
    return ann;
  }

  v1::InspectResponse InspectAnn() {
    v1::InspectRequest request;
    request.set_subject("Ann");
    return nodes[owner]->Admin<v1::InspectResponse>(request).value();
  }

  double AnnsSpeed() {
    const double before = InspectAnn().entities(0).position().x();
    Wait(std::chrono::seconds(3));
    return (InspectAnn().entities(0).position().x() - before) / 3;
  }

  void BreakTheLink() {
    Cut();
    Wait(std::chrono::seconds(1));
    EXPECT_EQ(AnnsSpeed(), 0);
    Link();
    Wait(std::chrono::seconds(1));
  }

  int owner = 0;
};

TEST_F(SteeringAcrossNodes, AHeldKeyWalksOnIntoTheNextPlace) {
  const auto ann = WalkOntoTheRoad();
  EXPECT_NEAR(AnnsSpeed(), kWalkMetresPerSecond, 0.05);
  EXPECT_THAT(Echoes(*ann), testing::ElementsAre(1, 1));
  EXPECT_THAT(ann->results, testing::IsEmpty());
}

TEST_F(SteeringAcrossNodes, AHeldKeyWalksOnOnceTheLinkIsBack) {
  const auto ann = WalkOntoTheRoad();
  BreakTheLink();
  EXPECT_NEAR(AnnsSpeed(), kWalkMetresPerSecond, 0.05);
}

TEST_F(SteeringAcrossNodes, AHeldKeyWalksOnWhenTheShardMoves) {
  const auto ann = WalkOntoTheRoad();
  ASSERT_TRUE(nodes[0]->loader().Unload({shards[0]}, Millis(0)));
  Assign(1, {shards[0], shards[1]});
  owner = 1;
  Wait(std::chrono::seconds(1));
  EXPECT_NEAR(AnnsSpeed(), kWalkMetresPerSecond, 0.05);
}

TEST_F(SteeringAcrossNodes, ASteerThatACommandEndedIsNotTakenUpAgain) {
  const auto ann = WalkOntoTheRoad();
  Do(*ann, "stop");
  BreakTheLink();
  EXPECT_EQ(AnnsSpeed(), 0);
}

TEST_F(SteeringAcrossNodes, ANewStreamBeginsStanding) {
  const auto ann = WalkOntoTheRoad();
  const auto again = Resume(0, "Ann");
  EXPECT_EQ(ann->closed, v1::CLOSE_REASON_REPLACED);
  HoldEast(*ann, 2);
  EXPECT_EQ(AnnsSpeed(), 0);
  EXPECT_THAT(Echoes(*again), testing::IsEmpty());
}

TEST_F(SteeringAcrossNodes, SteersThatPileUpAreEchoedOnce) {
  const auto ann = Join(0, "Ann", "road");
  for (uint32_t number = 1; number <= 1000; ++number) HoldEast(*ann, number);
  Wait(std::chrono::seconds(1));
  EXPECT_THAT(Echoes(*ann), testing::ElementsAre(1000));
}

TEST_F(SteeringAcrossNodes, OnlyOneWhoAsksGetsCompactMotion) {
  const auto bob = Join(1, "Bob", "lane");
  percept_options.compact_motion = true;
  const auto cy = Join(1, "Cy", "lane");
  WalkOntoTheRoad();
  EXPECT_TRUE(std::ranges::none_of(bob->percepts, &v1::Percept::has_moves));
  EXPECT_TRUE(std::ranges::any_of(cy->percepts, &v1::Percept::has_moves));
}

}  // namespace
}  // namespace umwelt

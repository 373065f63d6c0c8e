#include "actors/rules/core/find.h"
#include "tests/play/minds/helpers.h"

namespace umwelt {
namespace {

using std::chrono::minutes;
using std::chrono::seconds;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

absl::StatusOr<v1::WhyResponse> AskWhy(Playground& world, const std::string& subject,
                                       uint32_t latest = 1) {
  v1::WhyRequest request;
  request.set_subject(subject);
  request.set_latest(latest);
  return world.node().Admin<v1::WhyResponse>(request);
}

// The latest entry about the subject, then its cause, and so on.
std::vector<std::string> ChainOf(Playground& world, const std::string& subject) {
  const v1::WhyResponse why = AskWhy(world, subject).value_or(v1::WhyResponse());
  std::vector<std::string> chain;
  for (uint64_t id = why.latest().empty() ? 0 : why.latest(0);
       const auto* entry = FindBy(why.entries(), id, &v1::ChronicleEntry::id);
       id = entry->causes().empty() ? 0 : entry->causes(0)) {
    chain.push_back(entry->subject_name() + ' ' + entry->text());
  }
  return chain;
}

// The gate is in another region, and so in another shard.
std::vector<std::string> TwoTowns(const std::string& chronicle = "100") {
  return {"format: 1\nplayable: [{kind: giant, start: start}]\nsettings: {minds: {chronicle: " +
              chronicle + "}}",
          R"(
kinds:
  giant: {is: human, life: {might: 1000000}}
  baker: {is: human, life: {}}
  page: {is: human, knows: [start], brain: {left: [{report: {to: guard, at: gate}}]}}
  guard: {is: human, brain: {left: [{avenge: {blows: 1}}]}}
  mayfly: {is: animal, mass: 1 g, brain: {right: [{needs: {lifespan: 20 s}}]}}
places:
  start: {size: [2, 2], exits: {east: gate}, population: [baker, page]}
  pond: {population: [{kind: mayfly, respawn: 1 s}]}
)",
          "places: {gate: {size: [2, 2], exits: {west: start}, population: [guard]}}"};
}

TEST(Chronicle, WhyFollowsABlowBackToWhatWasSeenAcrossShardsAndAfterARestartOrACrash) {
  Playground world(TwoTowns());
  Guest& bob = world.Join("Bob");
  world.Wait(seconds(2));
  const std::string baker = std::to_string(Watch(world, "baker").entities(0).id());
  const std::string guard = std::to_string(Watch(world, "guard").entities(0).id());
  EXPECT_THAT(ChainOf(world, guard), IsEmpty());
  bob("attack baker");
  world.Wait(seconds(20));
  bob("east");
  world.Wait(seconds(5));

  const auto whole_story = ElementsAre(
      "guard attacked Bob (avenge)", "guard went after Bob, in revenge",
      "guard believed that Bob killed the baker in Start, told by page with a trust of 0.50",
      StartsWith("page believed that Bob killed the baker in Start, having perceived Bob"),
      "Bob attacked baker");
  EXPECT_THAT(ChainOf(world, guard), whole_story);
  world.Restart();
  EXPECT_THAT(ChainOf(world, guard), whole_story);
  world.Crash();
  EXPECT_THAT(ChainOf(world, guard), whole_story);
  EXPECT_THAT(ChainOf(world, baker), ElementsAre("baker was killed by Bob", "Bob attacked baker"));
}

TEST(Chronicle, APlaceKeepsOnlyItsLatestEntriesAndWithNoChronicleNone) {
  for (const int limit : {5, 0}) {
    Playground world(TwoTowns(std::to_string(limit)));
    world.Wait(minutes(10));
    world.Restart();
    const v1::WhyResponse why = *AskWhy(world, "pond", 100);
    EXPECT_EQ(why.entries_size(), limit);
    for (const v1::ChronicleEntry& entry : why.entries())
      EXPECT_EQ(entry.cause_of_death(), "old_age");
    const std::string first = std::to_string(world.tallies.chronicle.at(0).subject());
    EXPECT_THAT(AskWhy(world, first).status().message(), HasSubstr("has nothing of it"));
  }
}

TEST(Chronicle, WhyRefusesWhatItCannotLookUp) {
  Playground world(TwoTowns());
  EXPECT_TRUE(absl::IsNotFound(AskWhy(world, "Nobody").status()));
  EXPECT_TRUE(absl::IsInvalidArgument(AskWhy(world, "start", 101).status()));
}

}  // namespace
}  // namespace umwelt

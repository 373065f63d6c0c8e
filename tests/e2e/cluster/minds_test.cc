// Creatures talk and travel across nodes.
#include <algorithm>
#include <future>

#include "tests/e2e/cluster/cluster.h"

namespace umwelt {
namespace {

using MindsAcrossNodes = ClusterTest;

// Says a piece of dialog, and returns the first that somebody else tells after it.
v1::Event Answer(Client& speaker, const std::string& line) {
  // This reads past whatever has been overheard.
  EXPECT_EQ(speaker.Do("look"), v1::OUTCOME_OK);
  speaker.percepts.clear();
  EXPECT_EQ(speaker.Do(line), v1::OUTCOME_OK);
  return speaker.AwaitEvent("tell");
}

TEST_F(MindsAcrossNodes, AnswerTheTelephoneAndKeepTheirBeliefsWhenTheyCross) {
  world.Put("miller.yaml", R"(
information:
  price: {type: number, statement: "Flour costs {} pence"}
kinds:
  miller: {is: human, knows: [mill, yard], believes: {price: 4}, brain: {both: [answer, obey]}}
)");
  AddThree();
  const std::string spawned = nodes[0].Admin({"spawn", "miller", "mill"}).out;
  const std::string miller = spawned.substr(0, spawned.find('\n'));
  Client ann(nodes[0], TokenIn(nodes[0], "Ann", "hall"));
  const v1::Event price = Answer(ann, "ask everybody about price");
  EXPECT_EQ(price.speech().value(), "4");
  EXPECT_NE(price.through().relay(), 0);

  // The operator hears of it from another node, though a third has died.
  nodes[1].Stop(SIGKILL);
  EXPECT_TRUE(Eventually([&] {
    auto trace = std::async(std::launch::async, [&] {
      return nodes[0].Admin({"trace", "--place=mill", "--seconds=3"});
    });
    Answer(ann, "ask everybody about price");
    return trace.get().out.find("miller") != std::string::npos;
  }));

  Client bob(nodes[0], TokenIn(nodes[0], "Bob", "mill"));
  ASSERT_EQ(bob.Do("tell miller that food is in the yard"), v1::OUTCOME_OK);
  Answer(bob, "ask miller tenderly about food");
  ASSERT_EQ(bob.Do("order miller to go to the hall"), v1::OUTCOME_OK);
  ASSERT_TRUE(Eventually([&] { return nodes[2].Inspect(miller).place() == "hall"; }));
  const v1::MindReport mind = nodes[2].Inspect(miller).mind();
  EXPECT_EQ(std::ranges::count(mind.beliefs(), "Bob", &v1::Belief::teller_name), 1);
  EXPECT_EQ(Answer(ann, "ask miller about price").speech().value(), "4");
}

}  // namespace
}  // namespace umwelt

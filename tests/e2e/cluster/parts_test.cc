// Channels, messages, services and instances across real nodes.
#include <algorithm>

#include "tests/e2e/cluster/cluster.h"

namespace umwelt {
namespace {

class PartsInCluster : public ClusterTest {
 protected:
  void SetUp() override {
    ClusterTest::SetUp();
    world.Put("crypt.yaml", R"(
region: {instanced: {wakes: hall}}
places: {crypt: {population: [ruby], exits: {up: hall}}}
)");
    world.Put("scripts/parts.lua", R"lua(
channel "ooc" { say = "ooc <words>" }
verb "delve" { forms = "delve", secret = true, run = function(act) act.actor:enter("crypt", "x") end }
verb "deposit" {
  forms = "deposit <thing>", secret = true,
  run = function(act) act.actor:send("bank/main", "deposit", nil, act.object) end,
}
service "bank" {
  messages = {
    deposit = function() end,
    pay = function(self, message)
      self:send(player_named(message.data.to), "paid", nil, self:find("ruby"))
    end,
  },
}
players { messages = { paid = function(self) self:notify("paid") end } }
)lua");
  }
};

bool AwaitPercept(Client& client, bool (v1::Percept::*has)() const) {
  return client.ReadUntil([&] { return std::ranges::any_of(client.percepts, has); });
}

TEST_F(PartsInCluster, ALineReachesAnotherNodeWithOnlyItsSpeakersName) {
  AddThree();
  Client ann(nodes[0], TokenIn(nodes[0], "Ann", "yard"));
  Client bob(nodes[1], TokenIn(nodes[0], "Bob", "mill"));
  ASSERT_EQ(bob.Do("look"), v1::OUTCOME_OK);
  ASSERT_EQ(ann.Do("ooc Hello"), v1::OUTCOME_OK);
  ASSERT_TRUE(AwaitPercept(bob, &v1::Percept::has_chat));
  EXPECT_EQ(std::ranges::find_if(bob.percepts, &v1::Percept::has_chat)->chat().ShortDebugString(),
            R"(type: TYPE_LINE channel: "ooc" speaker: "Ann" words: "Hello")");
}

TEST_F(PartsInCluster, ACopyOfTheStoreKeepsAnInstanceAServiceAndAMessageThatWaits) {
  AddThree();
  const std::string bobs_token = TokenIn(nodes[0], "Bob", "mill");
  const std::string anns_token = TokenIn(nodes[0], "Ann", "yard");
  {
    Client ann(nodes[1], anns_token);
    for (const char* line : {"delve", "take ruby", "deposit ruby"})
      ASSERT_EQ(ann.Do(line), v1::OUTCOME_OK) << line;
  }
  const Words pay = {"send", "bank/main", "pay", "--data", R"({"to": "Bob"})", "--key", "one"};
  EXPECT_EQ(nodes[2].Admin(pay).out, "Sent.\n");
  EXPECT_EQ(nodes[0].Admin(pay).out, "That key has sent it already.\n");
  ASSERT_TRUE(Eventually([&] {
    return FromJson<v1::AuditReport>(Umwelt({"audit", "--store", url, "--json"}).out).posted() ==
               1 &&
           nodes[0].Admin({"inspect", "bank/main"}).out.find("ruby") == std::string::npos;
  }));
  for (Server& node : nodes) node.Stop(SIGKILL);

  Server lone(world.path());
  const ProcessResult copied = Umwelt({"copy", url, lone.store()});
  ASSERT_EQ(copied.status, 0) << copied.err;
  const v1::AuditReport audit = lone.Audit();
  EXPECT_THAT(audit.problems(), testing::IsEmpty());
  EXPECT_EQ(audit.messages(), 1);
  EXPECT_EQ(audit.services(), 1);
  EXPECT_EQ(audit.instances(), 1);

  lone.Start();
  EXPECT_EQ(lone.Admin(pay).out, "That key has sent it already.\n");
  Client bob(lone, bobs_token);
  ASSERT_TRUE(AwaitPercept(bob, &v1::Percept::has_note));
  EXPECT_EQ(lone.Contents("Bob"), Words{"ruby"});
  EXPECT_EQ(Client(lone, anns_token).place, "Crypt");
}

}  // namespace
}  // namespace umwelt

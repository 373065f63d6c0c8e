// Accounts whose names would be taken for those of the world's creatures.
#include <string>

#include <gmock/gmock.h>

#include "tests/e2e/client.h"
#include "tests/e2e/server.h"

namespace umwelt {
namespace {

constexpr const char* kNamedWorld = R"(format: 1
name: Names
playable: [{kind: human, start: inn, kit: [{kind: sword, name: Sting}]}]
kinds:
  miller: {is: human, name: Old Tom}
  baker: {is: human, article: the}
  priest: {is: human, name: José}
  cook: {is: human}
  sword: {is: item}
places:
  inn:
    population:
      - {kind: cook, name: Martha of Leeds, contents: [{kind: sword, name: The Sword of Ann}]}
)";

TEST(Namesakes, NoNewAccountAnswersToACreaturesName) {
  using testing::HasSubstr;
  const TempDir dir;
  Server server(dir.Put("world/world.yaml", kNamedWorld).parent_path());
  server.Start();
  for (const char* name : {"Tom", "tOM", "Old-Tom", "Tom-2", "Martha", "Jose", "Baker", "Sting"}) {
    EXPECT_THAT(server.Admin({"token", name}).err, HasSubstr("choose another name")) << name;
  }
  for (const char* name : {"Tommy", "Cook", "Ann", "Jack-of-Hearts"}) {
    EXPECT_EQ(server.Admin({"token", name}).status, 0) << name;
  }
  // A stranger hears the same as of a player's name, and so not who is in the world.
  EXPECT_THAT(server.Play("Cook", "look\n").err, HasSubstr("wrong password for Cook; if you"));
  EXPECT_THAT(server.Play("martha", "look\n").err, HasSubstr("wrong password for martha; if you"));
}

TEST(Namesakes, AnAccountThatCameFirstIsKeptAndGetsNothingMeantForTheCreature) {
  const TempDir dir;
  const std::string text = kNamedWorld;
  Server server(dir.Put("world/world.yaml", text).parent_path());
  server.Start();
  Client hilda(server, server.Token("Hilda"));
  ASSERT_EQ(hilda.Do("look"), v1::OUTCOME_OK);
  dir.Put("world/world.yaml", text + "      - {kind: cook, name: Hilda}\n");
  ASSERT_EQ(server.Admin({"reload"}).status, 0);
  EXPECT_EQ(server.Admin({"token", "Hilda"}).status, 0);

  Client ann(server, server.Token("Ann"));
  ASSERT_EQ(hilda.Do("introduce myself"), v1::OUTCOME_OK);
  ASSERT_EQ(ann.Do("give sword to hilda"), v1::OUTCOME_OK);
  EXPECT_THAT(server.Contents("Ann"), testing::IsEmpty());
  EXPECT_THAT(server.Contents("Hilda"), testing::ElementsAre("sword"));
}

}  // namespace
}  // namespace umwelt

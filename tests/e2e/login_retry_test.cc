// `umwelt play` against a node that says when to try again.

#include <gmock/gmock.h>

#include "tests/e2e/server.h"

namespace umwelt {
namespace {

TEST(LoginRetry, PlaySaysWhyItWaits) {
  Server server;
  server.Start();
  ASSERT_EQ(server.Play("Ann", "look\n").status, 0);
  const Invocation guess = {{"play", "--server", server.ports().listen(), "--name", "Ann"},
                            {"UMWELT_PASSWORD=a wrong guess"}};
  // Each guess is refused at once, until the node has had too many.
  ASSERT_TRUE(Eventually([&] {
    Process play(guess);
    EXPECT_TRUE(Eventually([&] { return play.Log().ends_with('\n'); }));
    return play.Log().starts_with("Waiting to log in: too many attempts; try again in ");
  }));
}

}  // namespace
}  // namespace umwelt

// A node whose output goes to a pipe that nobody reads.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/e2e/server.h"

namespace umwelt {
namespace {

constexpr const char* kTalkativeWorld = R"(format: 1
settings: {beat: 100 ms, minds: {recovery: 1 s}}
playable: [{kind: human, start: inn}]
kinds:
  talker: {is: human, believes: {food: larder}, brain: {left: [{gossip: {every: 1 s}}]}}
  listener: {is: human, brain: {left: [answer]}}
places: {inn: {population: [talker, listener]}, larder: {}}
)";

class UnreadOutput : public testing::Test {
 protected:
  UnreadOutput() {
    EXPECT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    held = open(pipe.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
    while (write(held, "\n", 1) == 1) continue;
  }
  ~UnreadOutput() override { close(held); }

  Invocation WithFullPipeAs(int descriptor, Invocation invocation) const {
    invocation.program = "sh";
    invocation.arguments.insert(
        invocation.arguments.begin(),
        {"-c", fmt::format(R"(exec "$@" {}>"$0")", descriptor), pipe, PathOfUmwelt()});
    return invocation;
  }

  // Whether `words` come, now that the pipe is read.
  bool ReadUntil(const std::string& words) const {
    std::string text;
    return Eventually([&] {
      std::array<char, 65536> bytes{};
      const ssize_t count = read(held, bytes.data(), bytes.size());
      if (count > 0) text.append(bytes.data(), count);
      return text.find(words) != std::string::npos;
    });
  }

  const TempDir dir;
  const std::filesystem::path pipe = dir / "pipe";
  int held = -1;
};

TEST_F(UnreadOutput, StandardErrorHoldsUpNeitherPlayNorTheStop) {
  Server server;
  server.Start(WithFullPipeAs(STDERR_FILENO, server.Serve()));
  EXPECT_THAT(server.Play("Ann", "take ruby\n").out, testing::HasSubstr("You take"));
  EXPECT_EQ(server.Get("/readyz").status, 200);
  EXPECT_EQ(server.Stop().status, 0);
}

TEST_F(UnreadOutput, TheLogCatchesUpOnceItIsReadAndCountsWhatNobodyWillRead) {
  Server server;
  server.Start(WithFullPipeAs(STDERR_FILENO, server.Serve()));
  EXPECT_EQ(server.Play("Ann", "look\n").status, 0);
  EXPECT_TRUE(ReadUntil("account registered"));
  EXPECT_EQ(server.Metric("umwelt_log_lines_dropped_total"), 0);
  close(std::exchange(held, -1));
  EXPECT_EQ(server.Play("Bob", "look\n").status, 0);
  EXPECT_TRUE(Eventually([&] { return server.Metric("umwelt_log_lines_dropped_total") > 0; }));
}

TEST_F(UnreadOutput, StandardOutputHoldsUpNeitherAReloadNorTheStop) {
  const Server server(PutHarbour(dir));
  Invocation invocation = server.Serve({"--watch"});
  std::erase(invocation.arguments, "--json");
  const std::filesystem::path world = invocation.arguments.at(1);
  Process node(WithFullPipeAs(STDOUT_FILENO, invocation));
  const auto logs = [&](const std::string& words) {
    return Eventually([&] { return node.Log().find(words) != std::string::npos; });
  };
  ASSERT_TRUE(logs("event=ready"));
  for (const int revision : {2, 3}) {
    dir.Put(world / "more.yaml", fmt::format("kinds: {{gem{}: {{is: item}}}}\n", revision));
    ASSERT_TRUE(logs(fmt::format("event=reloaded revision={}", revision)));
  }
  node.Signal(SIGTERM);
  EXPECT_EQ(node.Wait().status, 0);
}

TEST_F(UnreadOutput, TheDialogTraceHoldsUpNeitherTheStartNorTheStop) {
  dir.Put("world/world.yaml", kTalkativeWorld);
  const std::filesystem::path unopened = dir / "unopened";
  ASSERT_EQ(mkfifo(unopened.c_str(), 0600), 0);
  for (const std::filesystem::path& trace : {pipe, unopened}) {
    Server server(dir / "world");
    server.Start(server.Serve({"--dialog-trace", trace}));
    EXPECT_TRUE(Eventually([&] { return server.Metric("umwelt_dialog_trust_count") > 0; }));
    EXPECT_EQ(server.Stop().status, 0);
  }
}

TEST_F(UnreadOutput, TheDialogTraceCatchesUpOnceItIsReadAndFollowsARename) {
  Server server(dir.Put("world/world.yaml", kTalkativeWorld).parent_path());
  server.Start(server.Serve({"--dialog-trace", pipe}));
  EXPECT_TRUE(ReadUntil("larder"));
  std::filesystem::rename(pipe, dir / "rotated");
  EXPECT_TRUE(Eventually([&] {
    return std::filesystem::exists(pipe) && ReadWholeFile(pipe).find("larder") != std::string::npos;
  }));
}

}  // namespace
}  // namespace umwelt

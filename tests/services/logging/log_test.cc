#include "services/logging/log.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <functional>
#include <thread>

#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

namespace umwelt::log {
namespace {

constexpr const char* kForgery = "Ann\" \\\nlevel=error \x1b[2J\xff";

std::string Logged(Level least, Format format, const std::function<void()>& write) {
  Configure(least, format);
  testing::internal::CaptureStderr();
  write();
  Configure(Level::kInfo, Format::kLogfmt);
  return testing::internal::GetCapturedStderr();
}

TEST(LogTest, WritesLogfmt) {
  EXPECT_THAT(Logged(Level::kInfo, Format::kLogfmt,
                     [] { Info("shard loaded", {{"shard", "wood"}, {"rows", 3}, {"note", ""}}); }),
              testing::MatchesRegex("time=[0-9-]{10}T[0-9:]{8}\\.[0-9]{3}Z level=info "
                                    "event=\"shard loaded\" shard=wood rows=3 note=\"\"\n"));
}

TEST(LogTest, LeavesOutLesserLevels) {
  const auto write = [] {
    Debug("a");
    Info("b");
    Warning("c");
    Error("d");
  };
  EXPECT_THAT(Logged(Level::kWarning, Format::kLogfmt, write),
              testing::MatchesRegex("[^ ]+ level=warning event=c\n[^ ]+ level=error event=d\n"));
}

TEST(LogTest, AValueCannotForgeALineOrAField) {
  EXPECT_THAT(Logged(Level::kInfo, Format::kLogfmt, [] { Info("login", {{"name", kForgery}}); }),
              testing::EndsWith(R"( name="Ann\" \\ level=error [2J")"
                                "\n"));
}

TEST(LogTest, WritesJsonWhateverAValueHolds) {
  const std::string line =
      Logged(Level::kInfo, Format::kJson, [] { Info("{}", {{"name", kForgery}}); });
  google::protobuf::Struct object;
  ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(line, &object).ok()) << line;
  EXPECT_EQ(object.fields().at("event").string_value(), "{}");
  EXPECT_EQ(object.fields().at("name").string_value(), R"(Ann" \ level=error [2J)");
}

TEST(LogTest, JsonKeepsTheOrderOfItsKeysAndDropsInvalidUtf8) {
  const auto write = [] { Info("a\xff", {{"z", "\xed\xa0\x80\xf4\x90\x80\x80é\xc3"}, {"a", 2}}); };
  EXPECT_THAT(Logged(Level::kInfo, Format::kJson, write),
              testing::AllOf(testing::StartsWith(R"({"time":")"),
                             testing::EndsWith(R"(Z","level":"info","event":"a","z":"é","a":"2"})"
                                               "\n")));
}

TEST(LogTest, InTheBackgroundItLosesNothingWhileItIsRead) {
  const std::string logged = Logged(Level::kInfo, Format::kLogfmt, [] {
    const BackgroundWriter background;
    for (int i = 1; i <= 5000; ++i) Info("step", {{"number", i}});
    WriteText("the end\n");
  });
  EXPECT_EQ(std::ranges::count(logged, '\n'), 5001);
  EXPECT_THAT(logged, testing::EndsWith("number=5000\nthe end\n"));
}

TEST(LogTest, WhatAPipeDoesNotTakeIsDroppedAndCounted) {
  constexpr int kLines = 600;
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const int usual = dup(STDERR_FILENO);
  dup2(ends[1], STDERR_FILENO);
  close(ends[1]);
  const uint64_t dropped_before = DroppedLines();
  std::string logged;
  std::thread reader;
  {
    const BackgroundWriter background;
    for (int i = 0; i < kLines; ++i) Error("long", {{"text", std::string(10'000, 'x')}});
    reader = std::thread([&] {
      std::array<char, 4096> bytes{};
      for (ssize_t count = 0; (count = read(ends[0], bytes.data(), bytes.size())) > 0;) {
        logged.append(bytes.data(), count);
      }
    });
  }
  dup2(usual, STDERR_FILENO);
  close(usual);
  reader.join();
  close(ends[0]);

  const uint64_t dropped = DroppedLines() - dropped_before;
  EXPECT_GT(dropped, 0);
  EXPECT_EQ(std::ranges::count(logged, '\n'), kLines - dropped + 1);
  EXPECT_TRUE(logged.ends_with(fmt::format("event=\"log lines dropped\" count={}\n", dropped)));
}

}  // namespace
}  // namespace umwelt::log

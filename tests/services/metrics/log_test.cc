#include "services/metrics/log.h"

#include <functional>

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

}  // namespace
}  // namespace umwelt::log

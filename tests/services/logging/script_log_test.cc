#include "services/logging/script_log.h"

#include <algorithm>

#include <gmock/gmock.h>

namespace umwelt {
namespace {

TEST(ScriptLogTest, LogsEachLinesFaultsOnceInAPeriodAndCountsTheRest) {
  ScriptLog log;
  const ScriptLog::Clock::time_point began;
  const ScriptNote fault{ScriptNote::Cause::kError, {"scripts/a.lua", 3}, "oops"};
  testing::internal::CaptureStderr();
  for (int i = 0; i < 5; ++i) log.Write(fault, began);
  log.Write({ScriptNote::Cause::kMemory, {"scripts/a.lua", 4}, "full"}, began);
  log.Write(fault, began + ScriptLog::kPeriod);
  const std::string logged = testing::internal::GetCapturedStderr();
  EXPECT_EQ(std::ranges::count(logged, '\n'), 3);
  EXPECT_THAT(logged, testing::EndsWith("at=scripts/a.lua:3 why=oops unlogged=4\n"));
}

TEST(ScriptLogTest, NamesNoFileForAFaultOfNoLine) {
  testing::internal::CaptureStderr();
  ScriptLog().Write({ScriptNote::Cause::kError, {"scripts"}, "oops"}, {});
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::EndsWith("event=\"script failed\" why=oops unlogged=0\n"));
}

}  // namespace
}  // namespace umwelt

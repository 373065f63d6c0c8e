#include "services/logging/queued_writer.h"

#include <future>
#include <string>

#include <gtest/gtest.h>

namespace umwelt {
namespace {

TEST(QueuedWriterTest, DropsWholeTextsOnlyWhileItIsFull) {
  std::promise<void> resume;
  std::string written;
  QueuedWriter writer(
      [&written, resumed = resume.get_future().share()](std::string_view text) {
        resumed.wait();
        written += text;
        return text != "bad ";
      },
      /*max_queued_bytes=*/10);
  EXPECT_TRUE(writer.Write("one "));
  EXPECT_TRUE(writer.Write("bad "));
  EXPECT_FALSE(writer.Write("three "));
  resume.set_value();
  ASSERT_TRUE(writer.Flush());
  EXPECT_TRUE(writer.Write("longer than the queue"));
  ASSERT_TRUE(writer.Flush());
  EXPECT_EQ(written, "one bad longer than the queue");
  EXPECT_EQ(writer.dropped(), 2);
}

TEST(QueuedWriterTest, AStuckSinkIsLeftBehind) {
  std::promise<void> resume;
  {
    QueuedWriter writer([resumed = resume.get_future().share()](std::string_view) {
      resumed.wait();
      return true;
    });
    writer.Write("never read");
    EXPECT_FALSE(writer.Flush());
  }
  resume.set_value();
}

}  // namespace
}  // namespace umwelt

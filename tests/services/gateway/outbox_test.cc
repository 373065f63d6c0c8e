#include "services/gateway/play/outbox.h"

#include <gmock/gmock.h>

#include "tests/services/gateway/fakes.h"

namespace umwelt {
namespace {

// Each frame as its percepts' texts, its results' ids, and its notice.
std::vector<std::string> FramesOf(Outbox& outbox, size_t frame_bytes = 1000) {
  std::vector<std::string> frames;
  while (!outbox.empty()) {
    std::string bytes;
    outbox.Take(frame_bytes, bytes);
    v1::PlayResponse frame;
    EXPECT_TRUE(frame.ParseFromString(bytes));
    std::string& text = frames.emplace_back();
    for (const auto& percept : frame.percepts()) text += percept.text();
    for (const auto& result : frame.results()) text += std::to_string(result.command_id());
    text += frame.notice().message();
  }
  EXPECT_EQ(outbox.bytes(), 0);
  return frames;
}

TEST(OutboxTest, DeliveriesMergeAsFarAsTheirOrderShows) {
  Outbox outbox;
  outbox.Add({{PerceptSaying("a")}, {}}, {});
  outbox.Add({{PerceptSaying("b")}, {ResultFor(1)}}, {});
  outbox.Add({{}, {ResultFor(2)}}, {});
  outbox.Add({{PerceptSaying("c")}, {ResultFor(3)}}, {});
  EXPECT_THAT(FramesOf(outbox), testing::ElementsAre("ab12", "c3"));
}

TEST(OutboxTest, ResultsFollowTheLastPartOfASplitDelivery) {
  Outbox outbox;
  const EncodedPercept percept = PerceptSaying("a");
  outbox.Add({std::vector(5, percept), {ResultFor(1)}}, {});
  EXPECT_THAT(FramesOf(outbox, 2 * percept->size()), testing::ElementsAre("aa", "aa", "a1"));
}

TEST(OutboxTest, NoticesNeverMerge) {
  Outbox outbox;
  v1::PlayResponse notice;
  outbox.Add({{PerceptSaying("a")}, {}}, {});
  for (const char* message : {"paused", "going"}) {
    notice.mutable_notice()->set_message(message);
    outbox.AddAlone(notice, {});
  }
  outbox.Add({{PerceptSaying("b")}, {}}, {});
  EXPECT_THAT(FramesOf(outbox), testing::ElementsAre("a", "paused", "going", "b"));
}

}  // namespace
}  // namespace umwelt

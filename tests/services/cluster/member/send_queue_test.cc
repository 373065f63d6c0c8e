#include "services/cluster/mesh/send_queue.h"

#include <gtest/gtest.h>

namespace umwelt::peer {
namespace {

class SendQueueTest : public testing::Test, public Meter {
 protected:
  void Count(Counter counter, uint64_t amount) override {
    if (counter == Counter::kDroppedPeerMessages) dropped += amount;
  }
  void Adjust(Gauge /*gauge*/, int64_t change) override { queued += change; }

  void Push(uint64_t number, size_t bytes) {
    v1::PeerMessage message;
    message.set_attachment(number);
    message.mutable_frame()->add_percepts(std::string(bytes, 'x'));
    queue.Push(std::move(message));
  }

  uint64_t dropped = 0;
  int64_t queued = 0;
  int cancels = 0;
  SendQueue queue{*this, [this] { ++cancels; }};
};

TEST_F(SendQueueTest, GivesWhatWaitsInOrderAndInBatches) {
  for (uint64_t number = 0; number < 6; ++number) Push(number, SendQueue::kBatchBytes / 4);
  EXPECT_EQ(queue.Take()->messages_size(), 4);
  const v1::PeerBatch rest = *queue.Take();
  ASSERT_EQ(rest.messages_size(), 2);
  EXPECT_EQ(rest.messages(0).attachment(), 4);
  EXPECT_EQ(queued, 0);
}

TEST_F(SendQueueTest, BreaksTheLinkRatherThanGrowOrSkipAMessage) {
  for (uint64_t number = 0; number < 6; ++number) Push(number, SendQueue::kMaxBytes / 4);
  EXPECT_EQ(cancels, 1);
  EXPECT_EQ(dropped, 6);
  EXPECT_EQ(queued, 0);
  EXPECT_FALSE(queue.Take().has_value());
}

}  // namespace
}  // namespace umwelt::peer

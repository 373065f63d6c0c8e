#include "actors/rules/core/memo.h"

#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

namespace umwelt {
namespace {

TEST(Memos, GiveEveryThreadTheRightResultAndKeepOnlySoMany) {
  constexpr int kKeys = 12;
  constexpr size_t kCapacity = 8;
  using Numbers = Memo<int, std::string, kCapacity>;
  const std::vector<Numbers> memos(500);
  std::atomic<int> wrong = 0;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (const Numbers& memo : memos) {
        for (int key = 0; key < kKeys; ++key)
          wrong += *memo.Get(key, [&] { return std::to_string(key); }) != std::to_string(key);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(wrong, 0);

  const Numbers memo;
  size_t made = 0;
  for (int key = 0; key < 2 * kKeys; ++key)
    memo.Get(key % kKeys, [&] { return std::to_string(++made); });
  EXPECT_EQ(made, (2 * size_t{kKeys}) - kCapacity);
}

}  // namespace
}  // namespace umwelt

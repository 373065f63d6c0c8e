#include "actors/rules/core/shared_trie.h"

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "actors/rules/core/random.h"

namespace umwelt {
namespace {

struct KeyedNumber {
  uint64_t key;
  uint64_t number;
};

struct SumOfNumbers {
  uint64_t sum = 0;

  void Add(const KeyedNumber& entry) { sum += entry.number; }
  void Add(const SumOfNumbers& other) { sum += other.sum; }
};

using NumberTrie = SharedTrie<KeyedNumber, SumOfNumbers>;
using NumberMap = std::map<uint64_t, uint64_t>;

void ExpectToHold(const NumberTrie& trie, const NumberMap& expected) {
  NumberMap listed;
  trie.ForEach([&](const KeyedNumber& entry) {
    EXPECT_TRUE(listed.emplace(entry.key, entry.number).second) << "listed twice";
  });
  ASSERT_EQ(listed, expected);
  EXPECT_EQ(trie.size(), expected.size());
  uint64_t sum = 0;
  for (const auto& [key, number] : expected) {
    ASSERT_NE(trie.Find(key), nullptr);
    EXPECT_EQ(trie.Find(key)->number, number);
    EXPECT_EQ(trie.Find(key ^ 1) != nullptr, expected.contains(key ^ 1));
    sum += number;
  }
  EXPECT_EQ(trie.root() != nullptr ? trie.root()->summary.sum : 0, sum);
}

TEST(SharedTrie, AgreesWithAMapAndItsOldCopiesNeverChange) {
  // Keys that are scattered, that differ only at the bottom, and that form four such clusters.
  for (const uint64_t mask : {~uint64_t{0}, uint64_t{0x1ff}, uint64_t{0xc00000000000003f}}) {
    Random random(mask);
    NumberTrie trie;
    NumberMap map;
    std::vector<std::pair<NumberTrie, NumberMap>> copies;
    for (int step = 0; step < 3000; ++step) {
      // It grows and empties in turn, so nodes split and join.
      if (map.empty() || random.Chance(step % 1000 < 400 ? 0.85 : 0.2)) {
        const KeyedNumber entry{random.Next() & mask, random.Below(1000)};
        trie.Put(entry);
        map[entry.key] = entry.number;
      } else {
        const auto gone = std::next(map.begin(), static_cast<ptrdiff_t>(random.Below(map.size())));
        trie.Erase(gone->first);
        map.erase(gone);
      }
      ASSERT_EQ(trie.size(), map.size());
      if (random.Chance(0.03)) copies.emplace_back(trie.Share(), map);
    }
    for (const auto& [copy, then] : copies) ExpectToHold(copy, then);
  }
}

TEST(SharedTrie, AChangeCopiesOnlyItsPathAndThatOnce) {
  NumberTrie trie;
  for (uint64_t i = 0; i < 1000; ++i) trie.Put({Mix(i), i});
  const NumberTrie before = trie.Share();
  trie.Put({0, 7});
  const NumberTrie::Node* root = trie.root();
  trie.Put({1, 8});
  EXPECT_EQ(trie.root(), root);
  EXPECT_GT(root->version, before.version());
  EXPECT_NE(root->children[0], before.root()->children[0]);
  for (size_t i = 1; i < 4; ++i) EXPECT_EQ(root->children[i], before.root()->children[i]);
}

}  // namespace
}  // namespace umwelt

#include "actors/rules/core/flat_map.h"

#include <vector>

#include <gmock/gmock.h>

namespace umwelt {
namespace {

TEST(FlatMap, KeepsOneEntryForEachKeyInOrder) {
  FlatMap<int, char> map = {{3, 'c'}, {1, 'a'}};
  map[2] = 'b';
  map.emplace(1, 'x');
  map.erase(3);
  map.erase(7);
  EXPECT_THAT(std::vector(map.begin(), map.end()),
              testing::ElementsAre(testing::Pair(1, 'a'), testing::Pair(2, 'b')));
  EXPECT_TRUE(map.contains(2));
  EXPECT_FALSE(map.contains(0));
}

}  // namespace
}  // namespace umwelt

#include "services/content/files/choices.h"

#include <algorithm>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "services/content/files/problems.h"
#include "tests/services/content/worlds.h"

namespace umwelt::content {
namespace {

std::vector<std::string> NumberedWords(int count) {
  std::vector<std::string> words;
  words.reserve(count);
  for (int i = 0; i < count; ++i) words.push_back(fmt::format("thing-{}", i));
  return words;
}

std::vector<std::string_view> ViewsOf(const std::vector<std::string>& words) {
  return {words.begin(), words.end()};
}

// By the definition, however slowly.
size_t EditsBetween(std::string_view a, std::string_view b) {
  if (a.empty() || b.empty()) return a.size() + b.size();
  if (a[0] == b[0]) return EditsBetween(a.substr(1), b.substr(1));
  size_t rest = std::min({EditsBetween(a.substr(1), b), EditsBetween(a, b.substr(1)),
                          EditsBetween(a.substr(1), b.substr(1))});
  if (a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0]) {
    rest = std::min(rest, EditsBetween(a.substr(2), b.substr(2)));
  }
  return rest + 1;
}

TEST(Choices, GiveTheFirstOfTheNearest) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp)
  const auto make_word = [&] {
    std::string word(1 + random() % 7, ' ');
    for (char& letter : word) letter = "abc"[random() % 3];
    return word;
  };
  std::vector<std::string> words(30);
  std::ranges::generate(words, make_word);
  const Choices choices(ViewsOf(words));
  for (int i = 0; i < 200; ++i) {
    const std::string typo = make_word();
    const auto edits = [&](const std::string& word) { return EditsBetween(word, typo); };
    const std::string& nearest = *std::ranges::min_element(words, {}, edits);
    EXPECT_EQ(choices.Nearest(typo), edits(nearest) <= (typo.size() < 6 ? 1 : 2) ? nearest : "");
    EXPECT_EQ(choices.Contains(typo), edits(nearest) == 0);
  }
}

TEST(Choices, TakeAWrongCaseForATypo) {
  const Choices choices(std::vector<std::string_view>{"cot", "Cat"});
  EXPECT_FALSE(choices.Contains("cat"));
  EXPECT_EQ(choices.Nearest("cat"), "Cat");
}

TEST(Choices, SeeThroughFullWidthLettersAndDecomposedAccents) {
  const Choices choices(std::vector<std::string_view>{"cat", "caf\u00E9"});
  EXPECT_EQ(choices.Suggest("ｃａｔ"), "Did you mean \"cat\"?");
  EXPECT_THAT(choices.Suggest("cafe\u0301"), testing::HasSubstr("\"caf\u00E9\"? Copy it"));
}

TEST(Choices, FindATypoWithoutComparingItWithEach) {
  const auto work = [](int count) {
    const std::vector<std::string> words = NumberedWords(count);
    const Choices choices(ViewsOf(words));
    for (int i = 0; i < count; ++i) choices.Nearest(fmt::format("thnig-{}", i));
    EXPECT_EQ(choices.Nearest("thnig-42"), "thing-42");
    return choices.letters_compared();
  };
  EXPECT_LT(work(500), 5 * work(100) * 2);
  EXPECT_LT(work(10'000), 10'000 * 10);
}

TEST(Choices, SpendOnlySoMuchOnWordsThatAreNearNone) {
  const std::vector<std::string> words = NumberedWords(3000);
  const Choices choices(ViewsOf(words));
  for (int i = 0; i < 900; ++i) EXPECT_EQ(choices.Nearest(fmt::format("thing-zzzzz{}", i)), "");
  EXPECT_LT(choices.letters_compared(), 1'200'000);
  EXPECT_EQ(choices.Nearest("thnig-42"), "thing-42");
}

TEST(Choices, ListOnlySoMany) {
  const std::vector<std::string> words = NumberedWords(250);
  EXPECT_THAT(SuggestChoices("x", ViewsOf(words)), testing::EndsWith("thing-99 and 150 more."));
}

TEST(Choices, AreSuggestedForEachProblemThatIsListed) {
  std::string kinds = "kinds:\n";
  std::string subkinds = "kinds:\n";
  for (size_t i = 0; i < kMaxProblems + 10; ++i) {
    kinds += fmt::format("  thing-{}:\n", i);
    subkinds += fmt::format("  heir-{0}: {{is: thnig-{0}}}\n", i);
  }
  const LoadedWorld loaded = LoadWith(kinds, subkinds);
  ASSERT_EQ(loaded.problems.size(), kMaxProblems + 1);
  for (size_t i = 0; i < kMaxProblems; ++i) {
    EXPECT_EQ(loaded.problems[i].remedy(),
              fmt::format("Did you mean \"thing-{}\"?", loaded.problems[i].line() - 2));
  }
  EXPECT_THAT(loaded.problems.back().message(), testing::HasSubstr("only the first"));
}

}  // namespace
}  // namespace umwelt::content

#include "actors/rules/language/english.h"

#include <gtest/gtest.h>

#include "actors/rules/language/text.h"
#include "actors/rules/narration/noun_phrases.h"

namespace umwelt {
namespace {

TEST(English, Plurals) {
  for (const auto& [one, many] : std::initializer_list<std::pair<const char*, const char*>>{
           {"loaf of bread", "loaves of bread"},
           {"wolf", "wolves"},
           {"guardsman", "guardsmen"},
           {"human", "humans"},
           {"key", "keys"},
           {"fairy", "fairies"},
           {"torch", "torches"},
           {"glass", "glasses"},
           {"gloves", "gloves"},
           {"sheep", "sheep"},
           {"knife", "knives"}}) {
    EXPECT_EQ(Pluralize(one), many);
  }
}

TEST(English, ArticlesFollowSound) {
  for (const char* phrase : {"apple", "Orc", "hourglass", "unlit torch", "épée"}) {
    EXPECT_EQ(IndefiniteArticle(phrase), "an") << phrase;
  }
  for (const char* phrase : {"pear", "unicorn", "one-eyed cat", "ewe", "horse"}) {
    EXPECT_EQ(IndefiniteArticle(phrase), "a") << phrase;
  }
}

TEST(English, SizeWordsComeFromRelativeSize) {
  for (const auto& [percent, word] : {std::pair(20, "tiny"),
                                      {50, "small"},
                                      {100, ""},
                                      {150, "large"},
                                      {200, "huge"},
                                      {1000, "gigantic"}}) {
    EXPECT_EQ(SizeWord(percent), word);
  }
}

TEST(Text, SanitizingLeavesOneLineOfValidUtf8) {
  EXPECT_EQ(Sanitize("  a\tb\r\nc\x1b[0m \xc2\x85 d\xe2\x80\xa8x "), "a b c [0m d x");
  EXPECT_EQ(Sanitize("caf\xc3\xa9 \xff\xc0\xaf \xed\xa0\x80 \xf0\x9f\x90\xba\xe2\x82"), "café 🐺");
  EXPECT_FALSE(IsValidUtf8("\xc0\xaf"));
}

TEST(Text, CaseGoesBeyondAscii) {
  EXPECT_EQ(Lowercase("ÉPÉE Łódź ВОЛК ΛΥΚΟ"), "épée łódź волк λυκο");
  EXPECT_EQ(Capitalize("épée"), "Épée");
}

}  // namespace
}  // namespace umwelt

#include "services/content/files/text_file.h"

#include <cstdlib>
#include <string>
#include <string_view>

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

template <typename Unit>
std::string BytesOf(std::basic_string_view<Unit> text, bool big_endian) {
  std::string bytes;
  for (const Unit unit : text) {
    for (size_t i = 0; i < sizeof unit; ++i) {
      bytes += static_cast<char>(unit >> (8 * (big_endian ? sizeof unit - 1 - i : i)));
    }
  }
  return bytes;
}

TEST(Encodings, AreWhatTheByteOrderMarkSaysWithAnyLineEnding) {
  const std::string text = "places:\n  p:\n    description: >\n      Café\n      🐈\n";
  const auto load = [](const std::string& bytes) {
    return ByKey(ValidWorld(LoadWith(bytes)).places(), "p").description();
  };
  for (const char* ending : {"\n", "\r\n", "\r", "\r\r\n", " \t\n"}) {
    EXPECT_EQ(load(absl::StrReplaceAll(text, {{"\n", ending}})), "Café 🐈");
  }
  EXPECT_EQ(load("\uFEFF" + text), "Café 🐈");
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(load(BytesOf<char16_t>(u"\uFEFFplaces: {p: {description: Café 🐈}}", big_endian)),
              "Café 🐈");
    EXPECT_EQ(load(BytesOf<char32_t>(U"\uFEFFplaces: {p: {description: Café 🐈}}", big_endian)),
              "Café 🐈");
  }
}

TEST(Encodings, AreNeverGuessed) {
  // Windows-1252, Windows-1250, Windows-1251 and GBK, then a surrogate and an overlong slash.
  for (const std::string word : {"Caf\xE9", "\xA3\xF3\x64\x9F", "\xC4\xEE\xEC", "\xB9\xE3\xB3\xA1",
                                 "\xED\xA0\x80", "\xC0\xAF"}) {
    EXPECT_THAT(Described(LoadWith("places:\r\n  p:\r    name: " + word + '\n').problems),
                ElementsAre(AllOf(ProblemAt("a.yaml:3", "not valid UTF-8"), HasSubstr("iconv"))));
  }
  EXPECT_THAT(Described(LoadWith(BytesOf<char16_t>(u"places: {p: }", false)).problems),
              ElementsAre(AllOf(ProblemAt("a.yaml:1", "UTF-16LE"), HasSubstr("iconv"))));
}

TEST(Encodings, OfScriptsAreCheckedToo) {
  const TempDir folder;
  folder.Put("world.yaml", kSmallestWorld);
  folder.Put("scripts/s.lua", "\nprint('\xC4\xEE\xEC')\n");
  EXPECT_THAT(Described(LoadWorld(folder.path()).problems),
              ElementsAre(ProblemAt("s.lua:2", "not valid UTF-8")));
}

TEST(Encodings, ThatAMarkPromisesMustHold) {
  EXPECT_THAT(Described(LoadWith("\uFEFF\n# Caf\xE9\n").problems),
              ElementsAre(ProblemAt("a.yaml:2", "not valid UTF-8")));
  EXPECT_THAT(Described(LoadWith(BytesOf<char16_t>(u"\uFEFF\n\n# \xD800\n", true)).problems),
              ElementsAre(ProblemAt("a.yaml:3", "not valid UTF-16BE")));
}

TEST(Encodings, AreFixedByTheCommandInTheRemedy) {
  const TempDir folder;
  folder.Put("Zoë's $world/world.yaml", kSmallestWorld);
  const auto world =
      folder.Put("Zoë's $world/a.yaml", "places: {p: {name: \xC4\xEE\xEC}}").parent_path();
  const std::string remedy = LoadWorld(world).problems.at(0).remedy();
  const size_t start = remedy.find('`') + 1;
  const std::string command = absl::StrReplaceAll(remedy.substr(start, remedy.rfind('`') - start),
                                                  {{"ENCODING", "WINDOWS-1251"}});
  // NOLINTNEXTLINE(bugprone-command-processor, cert-env33-c, concurrency-mt-unsafe)
  ASSERT_EQ(std::system(command.c_str()), 0) << command;
  EXPECT_EQ(ByKey(ValidWorld(LoadWorld(world)).places(), "p").name(), "Дом");
}

TEST(DirectionMarks, StayInProseButOverridesAreRefused) {
  const v1::World world = ValidWorld(LoadWith("places: {p: {description: a\u200Fb}}"));
  EXPECT_EQ(ByKey(world.places(), "p").description(), "a\u200Fb");
  EXPECT_THAT(Described(LoadWith("places: {p: {description: a\xE2\x80\xAE.}}").problems),
              ElementsAre(ProblemAt("a.yaml:1", "U+202E")));
}

TEST(NoBreakSpaces, StayInText) {
  const v1::World world = ValidWorld(LoadWith(
      "places:\n  p:\n    description: Quoi\u00A0?\n  q:\n    description: |\n      a:\u00A0b\n"));
  EXPECT_EQ(ByKey(world.places(), "p").description(), "Quoi\u00A0?");
  EXPECT_EQ(ByKey(world.places(), "q").description(), "a:\u00A0b");
}

TEST(NoBreakSpaces, AreNamedWhereYamlNeedsABlank) {
  for (const char* line : {"  \u00A0\u00A0name: P\n", "    name:\u00A0P\n", "    dark: yes\u00A0\n",
                           "    name:\u00A0P\n    dark: yes\n", "    name: P\u00A0# Or Q.\n",
                           "    population: [item,\u00A0item]\n"}) {
    EXPECT_THAT(Described(LoadWith(std::string("places:\n  p:\n") + line).problems),
                ElementsAre(ProblemAt("a.yaml:3", "no-break space")))
        << line;
  }
}

TEST(NoBreakSpaces, AreNamedInAScriptAndSoAreCurlyQuotes) {
  const TempDir folder;
  folder.Put("world.yaml", kSmallestWorld);
  folder.Put("scripts/a.lua", "\u00A0print(1)");
  folder.Put("scripts/b.lua", "print(“a”)");
  EXPECT_THAT(
      Described(LoadWorld(folder.path()).problems),
      ElementsAre(ProblemAt("a.lua:1", "no-break space"), ProblemAt("b.lua:1", "curly quote")));
}

}  // namespace
}  // namespace umwelt

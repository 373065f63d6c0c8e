#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "services/content/circle/naming.h"
#include "services/content/circle/source/prose.h"
#include "services/content/importing/yaml_writer.h"
#include "services/content/yaml/yaml_file.h"

namespace umwelt::circle {
namespace {

// "name|article|adjectives|noun|keywords"
std::string Parts(const Naming& naming) {
  return fmt::format("{}|{}|{}|{}|{}", naming.name, naming.article,
                     fmt::join(naming.adjectives, ","), naming.noun,
                     fmt::join(naming.keywords, ","));
}

TEST(Naming, SplitsShortNames) {
  const auto split = [](const char* name, const char* keywords) {
    return Parts(NameThing(name, keywords, "man"));
  };
  EXPECT_EQ(split("the miller", "miller"), "|the||miller|");
  EXPECT_EQ(split("a stale loaf of rye", "loaf rye"), "||stale|loaf of rye|loaf,rye");
  EXPECT_EQ(split("some wool socks", "socks wool"), "|some|wool|socks|");
  EXPECT_EQ(split("An old, red and gold cap", "cap red"), "||old,red and gold|cap|red");
  EXPECT_EQ(split("a dented full helm", ""), "||dented,full|helm|");
  EXPECT_EQ(split("a note written on bark", ""), "|||note written on bark|");
  EXPECT_EQ(split("muddy water", "water"), "|none|muddy|water|");
  EXPECT_EQ(split("uma velha espada longa", "espada"), "|uma|velha|espada longa|espada,uma");
  EXPECT_EQ(split("o Pacificador", "pacificador"), "|o||Pacificador|o");
  EXPECT_EQ(split("uma tocha", "uma tocha"), "|uma||tocha|uma");
  EXPECT_EQ(split("de fakkel", "fakkel"), "|de||fakkel|de");
  EXPECT_EQ(split("den lilla dörren", "dörren"), "|den|lilla|dörren|den");
  EXPECT_EQ(split("die of bone", "bone"), "|none||die of bone|bone");
  EXPECT_EQ(split("den key", "key"), "|none|den|key|");
  EXPECT_EQ(split("o ring", "o ring"), "|none|o|ring|");
  EXPECT_EQ(split("de Vries sword", "sword"), "de Vries sword|||sword|");
  EXPECT_EQ(split("several gold coins", "coins"), "several gold coins|some||coins|");
  EXPECT_EQ(split("20 arrows", ""), "20 arrows|some||arrows|");
  EXPECT_EQ(split("lots of sand", ""), "lots of sand|some||sand|");
  EXPECT_EQ(split("two handed cutlass", ""), "|none|two,handed|cutlass|");
  EXPECT_EQ(split("his cap", "cap"), "|his||cap|his");
  EXPECT_EQ(split("El Cid", "cid"), "El Cid|||man|cid");
  EXPECT_EQ(split("Ember", "ember drake"), "Ember|||drake|");
  EXPECT_EQ(split("Odo the Cooper", "odo cooper"), "Odo the Cooper|||cooper|odo");
  EXPECT_EQ(split("Odo's Mallet", ""), "Odo's Mallet|||mallet|");
  EXPECT_EQ(split("Odo", "odo"), "Odo|||man|");
  EXPECT_EQ(split("", ""), "|||man|");
}

TEST(Naming, FindsADoorsNoun) {
  EXPECT_EQ(Parts(NameDoor("secret door door")), "||secret|door|");
  EXPECT_EQ(Parts(NameDoor("gates gate")), "|some||gates|gate,door");
  EXPECT_EQ(Parts(NameDoor("boulder rock")), "|||boulder|rock,door");
  EXPECT_EQ(Parts(NameDoor("")), "|||door|");
}

TEST(Prose, IsUnwrappedIntoParagraphs) {
  EXPECT_EQ(Unwrap("   A lane runs on between two hedges.  It is so narrow that one\n"
                   "Cart fills it.\n"
                   "   A sign says:\n"
                   "Keep out\n"),
            "A lane runs on between two hedges. It is so narrow that one Cart fills it.\n"
            "A sign says:\nKeep out");
}

TEST(Prose, KeepsADrawing) {
  EXPECT_EQ(Unwrap("  +-----+\n  | Inn |\n  +-----+\n"), "+-----+\n| Inn |\n+-----+");
}

TEST(YamlWriter, WritesAnyTextSoThatItReadsBack) {
  std::string long_text = "#";
  for (int i = 0; i < 60; ++i) long_text += " - a: #b";
  for (const std::string& text : std::vector<std::string>{
           "null", "~", "it's: \"so\"", "'tis", "- x", "a #b", "x:", "[a], {b}", "*hic*", "<<",
           "no", "010", "a:\u00A0b", "a |", "back\\slash", "one\ntwo", "# map\n   /\\\n\n---\nend",
           long_text}) {
    const Yaml yaml = Yaml::Map().Set("text", text).Set("list", Yaml::Words({text, text}));
    content::Problems problems;
    const content::YamlNode root =
        content::ParseYaml(content::SplitLines(yaml.Write()), "", problems);
    ASSERT_EQ(problems.count(), 0) << yaml.Write();
    for (const content::YamlNode& node :
         {root.children.at(0), root.children.at(1).children.at(1)}) {
      EXPECT_THAT(node.text, testing::AnyOf(text, text + '\n')) << yaml.Write();
    }
  }
}

TEST(YamlWriter, WritesKeysOfAnyLength) {
  for (const size_t size : {400, 1000, 1024, 1025, 3000}) {
    const std::string key(size, '"');
    const std::string text = Yaml::Map().Set(key, "a").Set("next", "b").Write();
    content::Problems problems;
    EXPECT_EQ(content::ParseYaml(content::SplitLines(text), "", problems).children.at(0).key, key);
    EXPECT_THAT(text, testing::EndsWith("\nnext: b\n"));
  }
}

TEST(YamlWriter, FoldsLongProse) {
  std::string prose = "Rain.";
  for (int i = 0; i < 100; ++i) prose += " More rain.";
  const std::string text = Yaml::Map().Set("description", prose).Write();
  EXPECT_THAT(text, testing::StartsWith("description: >\n  Rain. More"));
  EXPECT_THAT(content::SplitLines(text), testing::Each(testing::SizeIs(testing::Le(100))));
}

}  // namespace
}  // namespace umwelt::circle

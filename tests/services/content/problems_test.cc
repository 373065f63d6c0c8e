#include "services/content/files/problems.h"

#include <filesystem>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "actors/rules/core/ids.h"
#include "actors/rules/core/limits.h"
#include "services/content/files/text_file.h"
#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

using testing::ElementsAre;

struct Mistake {
  const char* name;
  std::string yaml;
  int line;
  const char* words;
};

const std::vector<Mistake> kMistakes = {
    {"TabIndent", "kinds:\n  a:\n\tspeed: 1\n", 3, "tab"},
    {"OpenQuoteAtTheEnd", "kinds:\n  a:\n    name: \"Al\n", 3, "quote"},
    {"OpenQuoteClosedLater", "kinds:\n  a:\n    name: 'Al\n    line: dogs'\n", 3, "quote"},
    {"OpenBracket", "kinds:\n  a: {speed: 1\n  b:\n  c: {is: a}\n", 2, "brackets"},
    {"ColonInText", "kinds:\n  a:\n    line: It says: no\n", 3, "quotes"},
    {"BrokenHeading", "kinds:\n  a:\n    speed: 1\n@b:\n    speed: 2\n", 4, "not valid YAML"},
    {"LoneComma", ",", 1, "not valid YAML"},
    {"SecondDocument", "kinds: {a: {is: b}}\n---\nkinds: {b: }\n", 2, "second"},
    {"Fence", "```yaml\nkinds:\n", 1, "Markdown"},
    {"EmptyLastItem", "places:\n  p:\n    population:\n      -\n\n# The end.\n", 4, "no value"},
    {"EmptyItem", "places:\n  p:\n    population:\n      -\n      - item\n", 4, "no value"},
    {"CyclicAlias", "kinds: &k {a: *k}", 1, "alias"},
    {"UnknownAlias", "kinds:\n  a:\n    line: *sigh\n", 3, "anchor"},
    {"MergeKey", "kinds:\n  a: &a {speed: 1}\n  b:\n    <<: *a\n", 4, "`is`"},
    {"Tag", "kinds:\n  a:\n    line: !Danger here\n", 3, "tag"},
    {"DeepNesting", "kinds: " + std::string(5000, '['), 1, "nested more than 64"},
    {"RawControl", "kinds:\n  a: {line: \x1B}\n", 2, "U+001B"},
    {"ReorderingMark", "kinds:\n  a: {line: a\u2028b}\n", 2, "U+2028"},
    {"EscapedControl", R"(kinds: {a: {line: "\e[2J"}})", 1, "control"},
    {"DamagedUtf8", "# caf\u00E9\n# caf\xE9\n", 2, "UTF-8"},
    {"JoinedFiles", "kinds: {a: }\n\uFEFFplaces: {p: }\n", 2, "byte order mark"},
    {"ZeroByte", std::string("kinds:\n\0", 8), 2, "not text"},
    {"NotAMap", "just words", 1, "key: value"},
    {"ListOfKinds", "kinds:\n  - a:\nplaces: {p: {population: [a]}}", 1, "not a list"},
    {"MisspeltKey", "kinds:\n  a:\n    descripton: x\n", 3, "Did you mean \"description\"?"},
    {"MisspeltSection", "knids: {a: }\nplaces: {p: {population: [a]}}", 1, "\"kinds\"?"},
    {"MisspeltRequiredKey", "places: {p: {population: [{knd: item}]}}", 1, "\"kind\"?"},
    {"MissingKey", "places: {p: {exits: {n: {hidden: true}}}}", 1, "\"to\" is missing"},
    {"DuplicateKey", "kinds:\n  a:\n    speed: 1\n    speed: 2\n", 4, "line 3"},
    {"CommaInFlowText", "kinds: {a: {line: Hello, there}}", 1, "needs quotes"},
    {"WorldKeyElsewhere", "name: Mine", 1, "world.yaml"},
    {"BadKey", "kinds: {a/b: }", 1, "cannot be a key"},
    {"DecimalComma", "kinds:\n  a:\n    speed: 1,5 m/s\n", 3, "1.5 m/s"},
    {"DecimalCommaInFlow", "kinds: {a: {speed: 1,5}}", 1, "decimal comma"},
    {"DecimalCommaInList", "places: {p: {size: [2,5, 3]}}", 1, "decimal comma"},
    {"DecimalCommaInProperty", "kinds: {a: {properties: {x: 1,5}}}", 1, "decimal comma"},
    {"NaN", "kinds: {a: {speed: NaN}}", 1, "finite"},
    {"Infinity", "kinds: {a: {properties: {x: -.inf}}}", 1, "finite"},
    {"Overflow", "kinds: {a: {speed: 1e999}}", 1, "out of range"},
    {"Negative", "kinds: {a: {speed: -1}}", 1, "from 0 to 1000 m/s"},
    {"WrongUnit", "kinds: {a: {speed: 2 min}}", 1, "m/s, km/h, mph"},
    {"NoValue", "kinds:\n  a:\n    speed:\n    name: Al\n", 3, "no value"},
    {"NotASwitch", "kinds: {a: {edible: ture}}", 1, "\"true\"?"},
    {"AbsurdCount", "places: {p: {population: [{kind: item, count: 1e9}]}}", 1, "out of range"},
    {"BrokenCount", "places: {p: {population: [{kind: item, count: 1.5}]}}", 1, "whole"},
    {"UnknownParent", "kinds: {a: {is: creture, brain: {both: [wander]}}}", 1, "\"creature\"?"},
    {"UnknownPlace", "places:\n  p:\n    exits:\n      n: hoem\n", 4, "\"home\"?"},
    {"UnknownMedium", "kinds: {a: {shows: {lihgt: {kind: 1}}}}", 1, "\"light\"?"},
    {"UnknownSense", "kinds: {a: {senses: [sihgt]}}", 1, "\"sight\"?"},
    {"UnknownLoop", "kinds: {a: {is: human, brain: {left: [wandr]}}}", 1, "\"wander\"?"},
    {"LoopSetting", "kinds: {a: {is: human, brain: {left: [wander: {roam: 2}]}}}", 1, "0 to 1"},
    {"UnknownProperty", "kinds:\n  a:\n    shows:\n      light: {hue: 1}\n", 4, "no property"},
    {"ReservedProperty", "kinds: {a: {properties: {state: x}}}", 1, "reserved"},
    {"InheritanceLoop", "kinds:\n  a: {is: b}\n  b: {is: a}\n", 3, "a is b is a"},
    {"ContainmentLoop",
     "kinds:\n  a: {container: true, contents: [b]}\n  b: {container: true, contents: [a]}\n", 3,
     "a contains b contains a"},
    {"NoContainer", "places: {p: {population: [{kind: item, contents: [item]}]}}", 1, "container"},
    {"KindIsNoContainer", "kinds: {a: {contents: [item]}}", 1, "no container"},
    {"HeldCreature", "places: {p: {population: [{kind: human, contents: [human]}]}}", 1, "hold"},
    {"Outside", "places: {p: {population: [{kind: item, at: [4, 0]}]}}", 1, "-3.5 to 3.5"},
    {"ExitOutside", "places: {p: {exits: {n: {to: p, at: [0, 0, 9]}}}}", 1, "outside"},
    {"LockWithNoLid", "kinds: {a: {key: item}}", 1, "no lid"},
    {"StateWithNoLid", "places: {p: {population: [{kind: item, state: locked}]}}", 1, "no lid"},
    {"PortableCreature", "kinds: {a: {is: [creature, item]}}", 1, "portable"},
    {"EdibleCreature", "kinds: {a: {is: creature, edible: yes}}", 1, "edible"},
    {"ContainerCreature", "kinds: {a: {is: creature, container: yes}}", 1, "container"},
    {"ThinkingStone", "kinds: {a: {brain: {both: [wander]}}}", 1, "not a creature"},
    {"TwinIds", "places: {p: {population: [{kind: item, id: x}, {kind: item, id: x}]}}", 1, "id"},
    {"TwinExits", "places: {p: {exits: {n: p, north: p}}}", 1, "already an exit"},
    {"LongDirection", "places: {p: {exits: {far north: p}}}", 1, "one word"},
    {"MuteChannel",
     "kinds: {mike: {relays: {sound: electric}}}\n"
     "places: {p: {population: [{kind: mike, count: 2, channel: c}]}}",
     2, "Add `electric: sound`"},
    {"UnusedDoor", "doors: {d: }", 1, "no exit"},
    {"DoorInThreePlaces",
     "doors: {d: }\nplaces:\n  p: {exits: {n: {to: q, door: d}}}\n"
     "  q: {exits: {n: {to: home, door: d}}}\n",
     4, "already between"},
};

class OneMistake : public testing::TestWithParam<Mistake> {};

TEST_P(OneMistake, GivesOneProblemWithItsLineAndARemedy) {
  const LoadedWorld loaded = LoadWith(GetParam().yaml);
  ASSERT_THAT(Described(loaded.problems),
              ElementsAre(ProblemAt(fmt::format("a.yaml:{}", GetParam().line), GetParam().words)));
  EXPECT_NE(loaded.problems[0].remedy(), "");
}

INSTANTIATE_TEST_SUITE_P(Problems, OneMistake, testing::ValuesIn(kMistakes),
                         [](const auto& test) { return std::string(test.param.name); });

TEST(Problems, AreAllFoundInOneRunWithNoFalseOnes) {
  const LoadedWorld loaded = LoadWith(
      "kinds:\n"
      "  cat:\n"
      "\tis: creature\n"
      "    speed: 1\n"
      "  dog:\n"
      "    keywords: [hound\n"
      "  eel:\n"
      "    speed: 1,5\n"
      "    sped: 1\n",
      "places:\n"
      "  pond: {population: [cat, dog, eel, newt]}\n");
  EXPECT_THAT(Described(loaded.problems),
              ElementsAre(ProblemAt("a.yaml:3", "tab"), ProblemAt("a.yaml:6", "brackets"),
                          ProblemAt("a.yaml:8", "comma"), ProblemAt("a.yaml:9", "sped"),
                          ProblemAt("b.yaml:2", "newt")));
}

TEST(Problems, AreOneForAFileThatIsAllTabs) {
  EXPECT_THAT(Described(LoadWith("kinds:\n\ta:\n\t\tsped: 1\n").problems),
              ElementsAre(ProblemAt("a.yaml:2", "tab")));
}

TEST(Problems, NameBothFilesThatDefineAKey) {
  EXPECT_THAT(Described(LoadWith("\nkinds: {a: }", "kinds: {a: }").problems),
              ElementsAre(ProblemAt("b.yaml:1", "a.yaml:2")));
}

TEST(Problems, IncludeTwoKeysWithOnePlaceId) {
  static_assert(PlaceId("8yn0iYCKYHlIj4-BwPqk") == PlaceId("GReLUrM4wMqfg9yzV3KQ"));
  EXPECT_THAT(
      Described(LoadWith("places: {8yn0iYCKYHlIj4-BwPqk: , GReLUrM4wMqfg9yzV3KQ: }").problems),
      ElementsAre(ProblemAt("a.yaml:1", "same id")));
}

TEST(Problems, BeginJustPastTheContainmentLimit) {
  const auto nest = [](int depth) {
    std::string yaml = "places: {p: {population: [box1]}}\nkinds:\n";
    for (int i = 1; i < depth; ++i) {
      yaml += fmt::format(
          "  box{}: {{container: true, flexible: true, mass: 1 g, capacity: 1 l, max_weight: 1 kg, "
          "contents: [box{}]}}\n",
          i, i + 1);
    }
    return Described(LoadWith(yaml + fmt::format("  box{}: {{is: item}}\n", depth)).problems);
  };
  EXPECT_THAT(nest(kMaxContainmentDepth), testing::IsEmpty());
  EXPECT_THAT(nest(kMaxContainmentDepth + 1), ElementsAre(ProblemAt("a.yaml:34", "32 deep")));
}

TEST(Problems, IncludeCountsThatMultiply) {
  const LoadedWorld loaded = LoadWith(
      "kinds: {box: {container: true, longest: 2 m, contents: [{kind: item, count: 9999}]}}\n"
      "places: {p: {size: [500, 500], population: [{kind: box, count: 9999}]}}");
  EXPECT_THAT(Described(loaded.problems), ElementsAre(testing::HasSubstr("1000000 things")));
}

TEST(Problems, IncludeAnAliasBomb) {
  std::string yaml = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 50; ++i) yaml += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(Described(LoadWith(yaml).problems), ElementsAre(testing::HasSubstr("aliases")));
}

TEST(Problems, IncludeASmallAliasBombThatEachOfManyFilesCouldHave) {
  std::string yaml = "kinds: {a: {keywords: [&a0 [x, x]";
  for (int i = 1; i < 15; ++i) yaml += fmt::format(", &a{0} [*a{1}, *a{1}]", i, i - 1);
  EXPECT_THAT(Described(LoadWith(yaml + "]}}").problems),
              ElementsAre(ProblemAt("a.yaml:1", "4096 times")));
}

TEST(Problems, SearchForNoTypoInAWordThatIsTooLongToBeAKey) {
  for (const size_t size : {100, 30'000}) {
    const std::string choice(size, 'a');
    const std::vector<std::string_view> choices = {choice};
    EXPECT_EQ(content::Nearest(choice + 'b', choices).size(), size == 100 ? size : 0);
  }
}

TEST(Problems, StopAtALimit) {
  std::string yaml = "kinds:\n";
  for (size_t i = 0; i < 2 * content::kMaxProblems; ++i) yaml += fmt::format("  k{}: 1\n", i);
  const LoadedWorld loaded = LoadWith(yaml);
  EXPECT_EQ(loaded.problems.size(), content::kMaxProblems + 1);
  EXPECT_THAT(loaded.problems.back().message(), testing::HasSubstr("only the first"));
}

TEST(Problems, CoverTheFolderAsAWhole) {
  const TempDir folder;
  const auto expect_one = [&](const std::filesystem::path& path, const std::string& words) {
    EXPECT_THAT(Described(LoadWorld(path).problems), ElementsAre(testing::HasSubstr(words)));
  };
  expect_one(folder / "absent", "No such file");
  expect_one(folder.path(), "no .yaml files");
  expect_one(folder.Put("a.yaml", "places: {home: }"), "Not a directory");
  expect_one(folder.path(), "no world.yaml");
  folder.Put("world.yaml", "format: 2\nweather: fine");
  expect_one(folder.path(), "world.yaml:1: format 2 is newer");
  folder.Put("world.yaml", "format: 1");
  expect_one(folder.path(), "nothing that a player can be");
  folder.Put("world.yaml", "playable: [{kind: human, start: home}]");
  expect_one(folder.path(), "\"format\" is missing");
  folder.Put("world.yaml", "format: 1\nplayable: [{kind: item, start: home}]");
  expect_one(folder.path(), "world.yaml:2: \"item\" is not a creature");
  std::filesystem::resize_file(folder / "world.yaml", content::kMaxFileBytes + 1);
  expect_one(folder.path(), "larger than 16 MB");
}

}  // namespace
}  // namespace umwelt

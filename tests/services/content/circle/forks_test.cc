// What forks of CircleMUD have in their files, and tbaMUD's loader takes.
#include <filesystem>
#include <string>
#include <vector>

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include "tests/services/content/circle/importer_fixture.h"

namespace umwelt {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

// The farm, with one change throughout a file.
struct Quirk {
  const char* name;
  const char* subfolder;
  const char* usual;
  const char* odd;
  // Null if nothing is lost.
  const char* warning;
};

const std::vector<Quirk> kQuirks = {
    {"ZoneFields", "zon", "15 2", "15 2 7 x", "after `bottom top lifespan mode` are left out (1)"},
    {"OldZoneFields", "zon", "100 199 15 2", "199 15 2 1 -1", "lifespan mode` are left out (1)"},
    {"ExitFields", "wld", "\n0 -1 -1\n", "\n0 -1 -1 20 0\n",
     "after `door key to_room` are left out (1)"},
    {"NoFinalDollar", "zon", "S\n$\n", "S", "lack their final $ (1)"},
    {"NoFinalS", "zon", "S\n$", "$", "with no S (1)"},
    {"NotesAfterS", "zon", "S\n$", "S\nTo do: a pond.", "what follows the end"},
    {"NameWithoutTilde", "zon", "Farm~", "Farm", "lack their ~ (1)"},
    {"TightComment", "zon", "100   The farmer", "100(The farmer)", nullptr},
    {"NoBreakSpaces", "zon", "O 0 100 1 101", "O\u00A00\u00A0100 1 101", nullptr},
    {"BareAbility", "mob", "Str: 3", "Flying", "not `Key: value` (1)"},
    {"MobFields", "mob", "1d2+0\n", "1d2+0 4\n", "damage_dice` are left out (2)"},
    {"Riches", "mob", "5 10\n", "5 99999999999\n", "32 bits lose the higher ones (1)"},
    {"ObjectValues", "obj", "50 13 102 0", "50 13 102 0 0 0 0 0", "value` are left out (1)"},
    {"ApplyFields", "obj", "A\n1 1\n", "A\n1 1 0 0\n", "modifier` are left out (1)"},
    {"OddFlags", "wld", "1 c 2", "1 0c 2", "only the letters count (1)"},
    {"WordsAfterMarks", "wld", "\nS\n", "\nS end\n", "such as S are left out (2)"},
    {"WordsAfterNumbers", "obj", "#101", "#101 egg", "such as S are left out (1)"},
    {"LastRecord", "wld", "$", "#99999\n$~", nullptr},
};

class Forks : public Importer, public testing::WithParamInterface<Quirk> {};

TEST_P(Forks, GiveTheSameWorldAndOneCountedWarning) {
  const Quirk& quirk = GetParam();
  const std::string usual = Convert().DebugString();
  const int warnings = report_.warnings_size();
  std::filesystem::remove_all(parent_ / "new");
  const std::string subfolder = quirk.subfolder;
  const std::string text = ReadWholeFile(source_ / subfolder / ("1." + subfolder));
  ASSERT_THAT(text, HasSubstr(quirk.usual));
  Put(subfolder, absl::StrReplaceAll(text, {{quirk.usual, quirk.odd}}));
  EXPECT_EQ(Convert().DebugString(), usual);
  EXPECT_EQ(report_.warnings_size(), warnings + (quirk.warning == nullptr ? 0 : 1));
  if (quirk.warning == nullptr) return;
  EXPECT_THAT(Described(report_.warnings()), Contains(HasSubstr(quirk.warning)));
}

INSTANTIATE_TEST_SUITE_P(Importer, Forks, testing::ValuesIn(kQuirks),
                         [](const auto& test) { return std::string(test.param.name); });

TEST_F(Importer, TakesAMobsTriggersBeforeItsE) {
  Put("mob", absl::StrReplaceAll(std::string(kFarm.mobs), {{"Str: 3\n", "T 5\nStr: 3\nT 6\n"}}));
  EXPECT_EQ(ByKey(Convert().kinds(), "brown-hen-101").noun(), "hen");
  const std::vector<std::string> warnings = Described(report_.warnings());
  EXPECT_THAT(warnings, Contains(ProblemAt("1.mob:22", "before their closing E (2)")));
  EXPECT_THAT(warnings, Contains(HasSubstr("attached triggers are not carried over (1)")));
}

TEST_F(Importer, ReadsAForkOfTbaMud) {
  Put("zon", "#1\nAnn~\nThe Roost~\n100 199 10 2 d 0 0 0 1 9 1 0\nS\n");
  Put("wld",
      "#0\nVoid~\n~\n0 0 0 0 0 0\nS\n"
      "#100\n\tRNest\tn~\n\tThe twigs are dry.\n~\n1 0 0 0 0 0 12\nD0\n~\n~\n0 -1 0\nS\n$~\n");
  const v1::World world = Convert();
  const v1::Place& nest = ByKey(world.places(), "nest-100");
  EXPECT_EQ(nest.name(), "Nest");
  EXPECT_EQ(nest.description(), "The twigs are dry.");
  EXPECT_EQ(nest.exits_size(), 0);
  EXPECT_THAT(Described(report_.warnings()), Contains(ProblemAt("1.zon:4", "further fields")));
}

TEST_F(Importer, RefusesAZoneOrAMobThatIsCutShort) {
  Put("zon", "#1\nZ~\n100 199 10 2\nM 0 100 1 100\n");
  Put("mob", absl::StrReplaceAll(std::string(kFarm.mobs), {{"b 0 0 S", "b 0 0 E"}}));
  EXPECT_THAT(Described(Import().errors),
              ElementsAre(ProblemAt("1.mob:12", "or E"), ProblemAt("1.zon:4", "ends too soon")));
}

TEST_F(Importer, ReadsTheEncodingThatItIsGivenAndGuessesNone) {
  Put("wld", "#100\n\xE4\xCF\xCD~\n~\n1 0 0\nS\n$\n");
  EXPECT_THAT(Described(Import().errors),
              ElementsAre(testing::AllOf(ProblemAt("1.wld:2", "not valid UTF-8"),
                                         HasSubstr("iconv"), HasSubstr("--encoding"))));
  encoding_ = "klingon";
  EXPECT_THAT(Described(Import().errors), ElementsAre(HasSubstr("no encoding \"klingon\"")));
  encoding_ = "koi8-r";
  Put("zon", "#1\nДвор~\n100 199 10 2\nS\n$\n");
  EXPECT_EQ(Convert().places(0).name(), "Дом");
  EXPECT_THAT(Described(report_.warnings()), Contains(ProblemAt("1.zon:2", "valid UTF-8")));
}

TEST_F(Importer, TakesNoHalfOfAWideCharacterForATilde) {
  encoding_ = "GBK";
  Put("wld", "#100\nA~\n\x81\x7E\n~\n1 0 0\nS\n$\n");
  EXPECT_EQ(Convert().places(0).description(), "亊");
}

TEST_F(Importer, LightsACityButNotItsDarkAlleysOrTheFields) {
  Put("wld",
      "#100\nStreet~\n~\n1 0 1\nS\n#101\nAlley~\n~\n1 a 1\nS\n#102\nField~\n~\n1 0 2\nS\n$\n");
  const v1::World world = Convert();
  const v1::Place& street = ByKey(world.places(), "street-100");
  EXPECT_TRUE(street.outdoors());
  ASSERT_EQ(street.ambient_size(), 1);
  EXPECT_EQ(street.ambient(0).medium(), "light");
  EXPECT_EQ(street.ambient(0).intensity(), world.settings().indoor_light());
  EXPECT_EQ(ByKey(world.places(), "alley-101").ambient_size(), 0);
  EXPECT_EQ(ByKey(world.places(), "field-102").ambient_size(), 0);
}

}  // namespace
}  // namespace umwelt

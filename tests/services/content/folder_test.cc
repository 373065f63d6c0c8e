#include "services/content/yaml/folder.h"

#include <filesystem>
#include <string>
#include <utility>

#include <gmock/gmock.h>

#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

using testing::ElementsAre;

constexpr const char* kPonder = R"(loop "ponder" {think = function() end})";

// Its one kind needs a loop that no file has yet.
class WorldFolder : public testing::Test {
 protected:
  WorldFolder() {
    folder_.Put("world.yaml", kSmallestWorld);
    folder_.Put("sage.yaml", "kinds: {sage: {is: human, brain: {both: [ponder]}}}");
  }

  LoadedWorld Load() const { return LoadWorld(folder_.path()); }

  TempDir folder_;
};

TEST_F(WorldFolder, RunsItsScriptsWhateverTheCaseOfTheirNames) {
  folder_.Put("Scripts/minds/PONDER.LUA", kPonder);
  EXPECT_EQ(ValidWorld(Load()).scripts(0).path(), "Scripts/minds/PONDER.LUA");
}

TEST_F(WorldFolder, RefusesLuaThatWouldNotBeRun) {
  for (const char* name : {"ponder.lua", "script/ponder.lua", "isle/scripts/ponder.lua"}) {
    const std::filesystem::path file = folder_.Put(name, kPonder);
    EXPECT_THAT(Described(Load().problems), ElementsAre(ProblemAt("ponder.lua:1", "Move it into")));
    std::filesystem::remove(file);
  }
}

TEST_F(WorldFolder, RefusesAFileThatWasSavedUnderAWrongName) {
  for (const auto& [name, meant] : {std::pair("x.yaml.txt", "x.yaml."),
                                    {"x.YML.TXT", "x.YML."},
                                    {"x.lua.txt", "x.lua."},
                                    {"x.yaml.txt.rtf", "x.yaml."},
                                    {"x.yaml ", "x.yaml."},
                                    {"x.ymal", "x.yaml."}}) {
    const std::filesystem::path file = folder_.Put(std::string("scripts/") + name, kPonder);
    EXPECT_THAT(Described(Load().problems),
                ElementsAre(testing::HasSubstr(std::string("with the name ") + meant)));
    std::filesystem::remove(file);
  }
}

TEST_F(WorldFolder, IgnoresBackupsNotesAndAnnotations) {
  folder_.Put("scripts/ponder.lua", kPonder);
  for (const char* name :
       {"sage.yaml~", "#sage.yaml#", "sage.yaml.bak", "sage.yaml.orig", "yaml.txt",
        ".sage.yaml.swp", "scripts/ponder.lua~", ".tools/build.lua", "README.md"}) {
    folder_.Put(name, "\t[");
  }
  folder_.Put("types/annotations.lua", "---@meta\n");
  EXPECT_EQ(ValidWorld(Load()).scripts_size(), 1);
}

TEST_F(WorldFolder, FollowsLinksToScripts) {
  folder_.Put("lua/ponder.lua", kPonder);
  std::filesystem::create_directory_symlink("lua", folder_ / "scripts");
  std::filesystem::create_symlink(folder_.Put("more.lua", ""), folder_ / "lua/more.lua");
  EXPECT_EQ(ValidWorld(Load()).scripts_size(), 2);
}

}  // namespace
}  // namespace umwelt

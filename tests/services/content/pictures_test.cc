#include "services/content/pictures.h"

#include <filesystem>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

class WorldPictures : public testing::Test {
 protected:
  static constexpr const char* kSvg = R"(<svg xmlns="http://www.w3.org/2000/svg"/>)";
  static std::string Png(size_t bytes = 20) {
    return "\x89PNG\r\n\x1a\n" + std::string(bytes - 8, '\0');
  }

  WorldPictures() { folder_.Put("world.yaml", kSmallestWorld); }

  void ExpectProblem(const std::string& where, const std::string& words) const {
    EXPECT_THAT(Described(LoadWorld(folder_.path()).problems),
                testing::ElementsAre(ProblemAt(where, words)));
  }

  TempDir folder_;
};

TEST_F(WorldPictures, AreNamedByTheirPathsAndKeptWhole) {
  folder_.Put("Pictures/loaf.PNG", Png(content::kMaxPictureBytes));
  folder_.Put("Pictures/beasts/grey wolf.svg", kSvg);
  folder_.Put("Pictures/mud.webp", "RIFF1234WEBP");
  folder_.Put("Pictures/sky.jpeg", "\xff\xd8\xff\xe0");
  for (const char* other : {"Pictures/loaf.xcf", "Pictures/.old.png", "maps/tiles.png"})
    folder_.Put(other, "not read");
  for (const std::filesystem::path& path : {folder_.path(), folder_.path() / ""}) {
    const v1::World world = ValidWorld(LoadWorld(path));
    std::vector<std::string> pictures;
    for (const v1::Picture& each : world.pictures())
      pictures.push_back(
          fmt::format("{}|{}|{}", each.appearance(), each.file(), each.media_type()));
    EXPECT_THAT(pictures,
                testing::ElementsAre("beasts/grey wolf|beasts/grey wolf.svg|image/svg+xml",
                                     "loaf|loaf.PNG|image/png", "mud|mud.webp|image/webp",
                                     "sky|sky.jpeg|image/jpeg"));
    EXPECT_EQ(world.pictures().at(1).content(), Png(content::kMaxPictureBytes));
  }
}

TEST_F(WorldPictures, MustBeWhatTheirNamesSay) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"a.png", kSvg, "not a PNG"},
      {"a.png", "", "not a PNG"},
      {"a.jpg", Png(), "not a JPEG"},
      {"a.webp", "RIFF", "not a WebP"},
      {"a.svg", "<svg/>", "xmlns"},
      {"a.svg", R"(<svg xmlns="http://www.w3.org/2000/svg"><g></svg>)", "well-formed"},
      {"a.gif", "GIF89a", "PNG, SVG, WebP or JPEG"},
      {"a.png", Png(content::kMaxPictureBytes + 1), "larger than 1 MB"}};
  for (const auto& [name, bytes, words] : cases) {
    const std::filesystem::path file = folder_.Put("pictures/" + name, bytes);
    ExpectProblem(name, words);
    std::filesystem::remove(file);
  }
}

TEST_F(WorldPictures, HaveNamesInUtf8) {
  folder_.Put("pictures/caf\xe9.png", Png());
  EXPECT_THAT(Described(LoadWorld(folder_.path()).problems),
              testing::ElementsAre(testing::HasSubstr("plain text in UTF-8")));
}

TEST_F(WorldPictures, AreOneToAnAppearance) {
  folder_.Put("pictures/loaf.png", Png());
  folder_.Put("pictures/loaf.svg", kSvg);
  ExpectProblem("loaf.svg", "already has the picture \"loaf.png\"");
}

TEST_F(WorldPictures, AreBoundedInAll) {
  for (size_t i = 0; i < content::kMaxAllPicturesBytes / content::kMaxPictureBytes; ++i)
    folder_.Put(fmt::format("pictures/{}.png", i), Png(content::kMaxPictureBytes));
  EXPECT_EQ(ValidWorld(LoadWorld(folder_.path())).pictures_size(), 16);
  folder_.Put("pictures/more.png", Png());
  ExpectProblem(folder_.path().filename(), "16 MB in all");
}

}  // namespace
}  // namespace umwelt

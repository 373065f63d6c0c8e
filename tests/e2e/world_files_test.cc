// Files as builders really save them, through the real binary.
#include <filesystem>
#include <string>

#include <gmock/gmock.h>

#include "tests/e2e/server.h"

namespace umwelt {
namespace {

using testing::HasSubstr;

TEST(WorldFiles, AreImportedFromTheEncodingThatIsGiven) {
  const TempDir dir;
  dir.Put("lib/wld/1.wld", "#1\n\xE4\xCF\xCD~\n~\n0 0 0\nS\n$\n");
  const ProcessResult refused = Umwelt({"import", "circle", dir / "lib", dir / "world"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("1.wld:2: this line is not valid UTF-8"));

  ASSERT_EQ(Umwelt({"import", "circle", dir / "lib", dir / "world", "--encoding", "KOI8-R"}).status,
            0);
  Server server(dir / "world");
  server.Start();
  EXPECT_THAT(server.Play("Ann", "look\n").out, HasSubstr("Дом"));
}

TEST(WorldFiles, AreWatchedEvenUnderAWrongName) {
  Server server;
  server.Start(server.Serve({"--watch"}));
  const std::filesystem::path file = server.dir().Put("harbour/cave.yaml.txt", "places: {cave: }");
  ASSERT_TRUE(Eventually([&] { return server.Metric("umwelt_reloads_refused_total") > 0; }));
  std::filesystem::rename(file, file.parent_path() / "cave.yaml");
  EXPECT_TRUE(
      Eventually([&] { return server.process().Log().find("reloaded") != std::string::npos; }));
}

}  // namespace
}  // namespace umwelt

// Tiled maps, through the command line and in a running node.
#include <string>

#include <gmock/gmock.h>

#include "tests/e2e/client.h"
#include "tests/services/content/tiled/drawing.h"
#include "tests/services/content/tiled/maps.h"

namespace umwelt {
namespace {

TEST(Tiled, ImportsWithAGamesOwnNamesAndIsPlayed) {
  const TempDir dir;
  for (const auto& [name, text] : kTownFiles) dir.Put("maps/" + std::string(name), text);
  const ProcessResult ending =
      Umwelt({"import", "tiled", "--spawn", "nest,chest", dir / "maps", dir / "world", "--json"});
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_EQ(FromJson<v1::ImportReport>(ending.out).creatures(), 5U);

  Server server(dir / "world");
  server.Start();
  Client ann(server, server.Token("Ann"));
  EXPECT_EQ(ann.place, "Old Town");
  EXPECT_EQ(server.Inspect("Ann").entities(0).position().x(), 1.5);
  EXPECT_EQ(server.Inspect("Ann").entities(0).position().y(), -0.5);
  ann.Send("go inn");
  EXPECT_TRUE(ann.ReadUntil([&] { return ann.place == "Town 2"; }));
}

TEST(Tiled, ASavedTilesetIsReloaded) {
  const TempDir dir;
  dir.Put("world.yaml",
          "format: 1\nplayable: [{kind: human, start: wilds}]\n"
          "places: {wilds: {ground: {map: wilds.tmx}}}\n");
  dir.Put("wilds.tmx", Tmx(2, 1, "<tileset firstgid='1' source='a.tsx'/>" + CsvLayer("a", "1,0")));
  dir.Put("a.tsx", "<tileset/>");
  Server server(dir.path());
  server.Start(server.Serve({"--watch"}));
  dir.Put("a.tsx", "<tileset><tile id='0' class='wall'/></tileset>");
  EXPECT_TRUE(
      Eventually([&] { return server.process().Log().find("reloaded") != std::string::npos; }));
}

}  // namespace
}  // namespace umwelt

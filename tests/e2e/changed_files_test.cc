// A store meets world files other than those that it last ran.
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/e2e/client.h"

namespace umwelt {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

class OwnWorld : public testing::Test {
 protected:
  fs::path Put(const std::string& folder, const std::string& name,
               const std::string& places) const {
    const std::string text = "format: 1\nname: " + name +
                             "\nplayable: [{kind: human, start: hall}]\nplaces: {" + places + "}\n";
    return dir.Put(folder + "/world.yaml", text).parent_path();
  }

  ProcessResult ServeOnce(const fs::path& world) const {
    const Server server(world);
    Process node(server.Serve({"--store", store}));
    if (Eventually([&] { return !node.Output().empty() || node.Log().starts_with("umwelt:"); })) {
      node.Signal(SIGTERM);
    }
    return node.Wait();
  }

  TempDir dir;
  const fs::path store = dir / "world.db";
};

TEST_F(OwnWorld, AnotherGameIsRefusedWithTheRemedy) {
  const fs::path first = Put("a/world", "Alpha", "hall: {}, yard: {}, mill: {}");
  ASSERT_EQ(ServeOnce(first).status, 0);
  const std::string before = ReadWholeFile(store);
  for (const auto& [name, places] :
       {std::pair("Beta", "hall: {}, yard: {}, deck: {}"), {"Alpha", "hall: {}, deck: {}"}}) {
    const ProcessResult refused = ServeOnce(Put("b/world", name, places));
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, AllOf(HasSubstr("another world's store"), HasSubstr("--store"),
                                   HasSubstr(first.string())));
  }
  fs::remove_all(dir / "a");
  EXPECT_EQ(ServeOnce(Put("b/world", "Beta", "hall: {description: A bridge.}")).status, 1);
  EXPECT_EQ(ReadWholeFile(store), before);
}

TEST_F(OwnWorld, OnesOwnMayBeRenamedRewrittenMovedAndCopied) {
  ASSERT_EQ(ServeOnce(Put("world", "Alpha", "hall: {}, yard: {}, mill: {}")).status, 0);
  EXPECT_EQ(ServeOnce(Put("world", "Beta", "hall: {}, yard: {}, mill: {}, pond: {}")).status, 0);
  EXPECT_EQ(ServeOnce(Put("world", "Beta", "hall: {description: New.}, deck: {}")).status, 0);
  fs::rename(dir / "world", dir / "moved");
  EXPECT_EQ(ServeOnce(Put("moved", "Gamma", "hall: {description: New.}, deck: {}")).status, 0);
  EXPECT_EQ(ServeOnce(Put("copy", "Gamma", "hall: {}, deck: {}, hold: {}")).status, 0);
  EXPECT_EQ(ServeOnce(Put("next", "Delta", "hall: {}, deck: {}, hold: {}")).status, 0);
}

TEST_F(OwnWorld, TwoNewWorldsAreTwoGames) {
  for (const char* game : {"a/world", "b/world"}) ASSERT_EQ(Umwelt({"new", dir / game}).status, 0);
  ASSERT_EQ(ServeOnce(dir / "a/world").status, 0);
  EXPECT_THAT(ServeOnce(dir / "b/world").err, HasSubstr("another world's store"));
  EXPECT_EQ(ServeOnce(dir / "a/world").status, 0);
}

TEST_F(OwnWorld, TheLineThatARefusalGivesClaimsTheStore) {
  ASSERT_EQ(ServeOnce(Put("world", "Alpha", "hall: {}, ship: {}, cove: {}")).status, 0);
  // The store has no id the first time, and has one the second.
  for (const std::string name : {"Beta", "Gamma"}) {
    const fs::path world = Put(name, name, "hall: {}, bridge: {}");
    const std::string refusal = ServeOnce(world).err;
    const size_t start = refusal.find("`id: ") + 1;
    ASSERT_NE(start, 0) << refusal;
    const std::string line = refusal.substr(start, refusal.find('`', start) - start);
    dir.Put(name + "/world.yaml", ReadWholeFile(world / "world.yaml") + line);
    EXPECT_EQ(ServeOnce(world).status, 0);
  }
}

TEST_F(OwnWorld, AReloadIsRefusedOnlyForAnotherId) {
  Server server(Put("world", "Alpha", "hall: {}, ship: {}, cove: {}"));
  server.Start();
  const std::string rewritten =
      ReadWholeFile(Put("world", "Beta", "hall: {}, bridge: {}") / "world.yaml");
  const auto reload = [&](const std::string& line) {
    dir.Put("world/world.yaml", rewritten + line);
    const ProcessResult ending = server.Admin({"reload"});
    return ending.status == 0 ? "" : ending.out + ending.err;
  };
  EXPECT_EQ(reload("id: one"), "");
  EXPECT_THAT(reload("id: two"), HasSubstr("write `id: one`"));
  EXPECT_THAT(reload("id: 'a: b'"), HasSubstr("cannot be a world's id"));
  EXPECT_EQ(reload(""), "");
  EXPECT_EQ(reload("id: two"), "");
}

// The crown lies in the vault, which is a region and a file of its own.
class ReturningPlace : public testing::Test {
 protected:
  static constexpr const char* kVault =
      "places: {vault: {size: [1, 1], population: [{kind: chest, contents: [crown, ring]}]}}";

  void PutWorld(const std::string& rest = "", const std::string& crown = "crown") const {
    world.Put("world.yaml",
              "format: 1\nplayable: [{kind: human, start: hall}]\n"
              "places: {hall: {size: [1, 1]}}\n"
              "kinds: {ring: {is: item}, chest: {container: true}, " +
                  crown + ": {is: item}}\n" + rest);
  }

  void Loot(const std::vector<std::string>& lines) {
    server.Start();
    Client ann(server, server.Token("Ann"));
    ASSERT_EQ(server.Admin({"teleport", "Ann", "vault"}).status, 0);
    ASSERT_TRUE(ann.ReadUntil([&] { return ann.place == "Vault"; }));
    for (const std::string& line : lines) ASSERT_EQ(ann.Do(line), v1::OUTCOME_OK) << line;
    ASSERT_EQ(server.Admin({"teleport", "Ann", "hall"}).status, 0);
  }

  void Reload() const {
    const ProcessResult reloaded = server.Admin({"reload"});
    ASSERT_EQ(reloaded.status, 0) << reloaded.out << reloaded.err;
  }

  std::map<std::string, int> Population() {
    EXPECT_EQ(server.Stop().status, 0);
    const v1::AuditReport report = server.Audit();
    EXPECT_THAT(report.problems(), IsEmpty());
    return {report.population().begin(), report.population().end()};
  }

  using Counts = std::map<std::string, int>;
  TempDir world;
  Server server{world.path()};
};

TEST_F(ReturningPlace, DoesNotMakeAgainWhatWasTaken) {
  constexpr const char* kBare = "places: {vault: {size: [1, 1], population: [crown]}}";
  PutWorld();
  const fs::path vault = world.Put("vault.yaml", kBare);
  Loot({"take crown"});
  fs::remove(vault);
  Reload();
  world.Put("vault.yaml", kBare);
  Reload();
  EXPECT_EQ(Population().at("crown"), 1);

  for (const char* absent : {"", "places: {vault: {}}"}) {
    world.Put("vault.yaml", absent);
    server.Start();
    server.Stop();
    world.Put("vault.yaml", kBare);
    server.Start();
    EXPECT_EQ(Population().at("crown"), 1);
  }
}

TEST_F(ReturningPlace, MakesAgainOnlyWhatItsRemovalDestroyed) {
  PutWorld();
  const fs::path vault = world.Put("vault.yaml", kVault);
  Loot({"take crown from chest"});
  fs::remove(vault);
  PutWorld("removed: {places: {vault: none}}");
  Reload();
  PutWorld();
  world.Put("vault.yaml", kVault);
  Reload();
  EXPECT_EQ(Population(), (Counts{{"chest", 1}, {"crown", 1}, {"human", 1}, {"ring", 1}}));
}

TEST_F(ReturningPlace, KnowsWhatWasMovedOutAndRenamedMeanwhile) {
  PutWorld();
  const fs::path vault = world.Put("vault.yaml", kVault);
  Loot({});
  fs::remove(vault);
  PutWorld("removed: {regions: {vault: hall}}");
  Reload();
  PutWorld("removed: {kinds: {crown: tiara}}", "tiara");
  Reload();
  world.Put("vault.yaml",
            "places: {vault: {population: [{kind: chest, contents: [tiara]}, ring]}}");
  Reload();
  EXPECT_EQ(Population(), (Counts{{"chest", 1}, {"human", 1}, {"ring", 2}, {"tiara", 1}}));
}

TEST_F(ReturningPlace, DoesNotRunItsScriptsStartAgain) {
  const auto put_vault = [&] {
    world.Put("vault.yaml", "places: {vault: {size: [1, 1]}}");
    world.Put("scripts/vault.lua",
              "place 'vault' {start = function(self) self:create('crown') end}");
  };
  PutWorld();
  put_vault();
  Loot({"take crown"});
  fs::remove(world / "vault.yaml");
  fs::remove_all(world / "scripts");
  Reload();
  put_vault();
  Reload();
  EXPECT_THAT(server.Contents("vault"), IsEmpty());
  EXPECT_EQ(Population().at("crown"), 1);
}

TEST_F(ReturningPlace, IsNotFilledAgainWhenARenameIsTakenBack) {
  PutWorld();
  world.Put("vault.yaml", "places: {vault: {size: [1, 1], population: [crown]}}");
  Loot({"take crown"});
  PutWorld("removed: {places: {vault: crypt}}");
  world.Put("vault.yaml", "places: {crypt: {population: [crown]}}");
  Reload();
  PutWorld();
  world.Put("vault.yaml", "places: {vault: {population: [crown]}}");
  Reload();
  EXPECT_EQ(Population().at("crown"), 1);
}

}  // namespace
}  // namespace umwelt

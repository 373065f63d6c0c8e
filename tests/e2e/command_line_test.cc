// The subcommands that need no server, and what scripts rely on.
#include <set>
#include <string>

#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>

#include "tests/e2e/server.h"

namespace umwelt {
namespace {

using testing::HasSubstr;
using testing::IsSupersetOf;

std::set<std::string> KeysOf(const ProcessResult& ending) {
  const auto object = FromJson<google::protobuf::Struct>(ending.out);
  std::set<std::string> keys;
  for (const auto& [key, value] : object.fields()) keys.insert(key);
  return keys;
}

std::string DigestOf(const std::string& world, const std::string& seed) {
  const ProcessResult ending =
      Umwelt({"simulate", world, "--seconds=120", "--seed", seed, "--json"});
  EXPECT_EQ(ending.status, 0) << ending.err;
  return FromJson<v1::SimulationReport>(ending.out).digest();
}

TEST(CommandLine, OneSeedGivesOneDigest) {
  const std::string sample = SourcePath("deploy/worlds/sample");
  const std::string digest = DigestOf(sample, "10");
  EXPECT_EQ(DigestOf(sample, "10"), digest);
  EXPECT_EQ(DigestOf(sample, "010"), digest);
  EXPECT_NE(DigestOf(sample, "11"), digest);
}

TEST(CommandLine, JsonHasThePromisedKeys) {
  Server server;
  server.Start();
  const std::string world = server.dir() / "harbour";
  EXPECT_THAT(KeysOf(Umwelt({"check", world, "--json"})),
              IsSupersetOf({"places", "exits", "kinds", "creatures", "problems"}));
  EXPECT_THAT(KeysOf(Umwelt({"simulate", world}, {"UMWELT_JSON=1"})),
              IsSupersetOf({"digest", "creatures", "brain_cycles", "dialogs", "misunderstandings",
                            "births", "deaths", "population"}));
  EXPECT_THAT(KeysOf(Umwelt({"audit", "--store", server.store(), "--json"})),
              IsSupersetOf({"entities", "problems"}));
  EXPECT_THAT(KeysOf(server.Admin({"status", "--json"})), IsSupersetOf({"nodes", "shards"}));

  const ProcessResult played = server.Play("Ann", "look\n", {"--json"});
  const std::string first_line = played.out.substr(0, played.out.find('\n'));
  EXPECT_THAT(KeysOf({.out = first_line}), IsSupersetOf({"number", "welcome"}));
}

TEST(CommandLine, EverySubcommandHasHelp) {
  for (const char* name : {"serve", "play", "check", "import", "simulate", "admin", "audit"}) {
    const ProcessResult ending = Umwelt({name, "--help"});
    EXPECT_EQ(ending.status, 0) << name;
    EXPECT_THAT(ending.out, HasSubstr(std::string("Usage: umwelt ") + name));
  }
}

TEST(CommandLine, WrongUsageIsNamedAndExitsWith2) {
  const std::vector<std::pair<Words, std::string>> mistakes = {
      {{}, "one of: new, serve"},
      {{"srve"}, "\"srve\" is unknown"},
      {{"admin", "emit", "--what", "x"}, "--everywhere"},
      {{"admin", "stats"}, "\"stats\" is unknown; admin needs one of: status"},
      {{"check"}, "WORLD"},
      {{"serve", "world", "--listen", "127.0.0.1:99999"}, "--listen"},
      {{"serve", "world", "--flush-ms", "0,5"}, "--flush-ms"},
      {{"simulate", "world", "--seed", "-1"}, "whole number"},
      {{"simulate", "world", "--seed", "99999999999999999999"}, "whole number"},
      {{"check", "world", "--jsno"}, "--jsno"}};
  for (const auto& [arguments, cause] : mistakes) {
    const ProcessResult ending = Umwelt(arguments);
    EXPECT_EQ(ending.status, 2) << cause;
    EXPECT_THAT(ending.err, HasSubstr(cause));
    EXPECT_EQ(ending.out, "");
  }
}

TEST(CommandLine, AWorldLoadsAlikeHoweverItWasSaved) {
  const TempDir dir;
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : kHarbourMainland) windows += c == '\n' ? "  \r\n" : std::string(1, c);
  std::string utf16 = "\xFF\xFE";
  for (const char c : kHarbourIsle) utf16 += {c, '\0'};
  dir.Put("Zoë's worlds/the harbour/isle.yaml", utf16);
  const auto odd = dir.Put("Zoë's worlds/the harbour/world.yaml", windows).parent_path();
  EXPECT_EQ(DigestOf(odd, "1"), DigestOf(PutHarbour(dir), "1"));

  Server server(odd);
  server.Start();
  EXPECT_THAT(server.Play("Ann", "look\n").out, HasSubstr("café"));
}

TEST(CommandLine, AllOfAWorldsProblemsAreToldInOneRun) {
  const Server server;
  const TempDir& dir = server.dir();
  dir.Put("harbour/tab.yaml", "places:\n\tcave: {}\n");
  dir.Put("harbour/slips.yaml", R"(kinds:
  snail:
    descripton: Slow.
    speed: 0,5
  hare:
    speed: .nan
    noun: hare
    noun: rabbit
  box:
    container: true
    contents: [box]
)");
  dir.Put("harbour/well.yaml", "places:\n  well:\n    exits: {up: markt}\n");

  const ProcessResult checked = Umwelt({"check", dir / "harbour", "--json"});
  EXPECT_EQ(checked.status, 1);
  const auto report = FromJson<v1::CheckReport>(checked.out);
  Words spots;
  for (const v1::Problem& problem : report.problems()) {
    EXPECT_NE(problem.remedy(), "") << problem.message();
    spots.push_back(std::filesystem::path(problem.file()).stem().string() + ":" +
                    std::to_string(problem.line()));
  }
  EXPECT_THAT(spots, IsSupersetOf({"tab:2", "slips:3", "slips:4", "slips:6", "slips:8", "slips:11",
                                   "well:3"}));

  const ProcessResult served = Process(server.Serve()).Wait();
  EXPECT_EQ(served.status, 1);
  EXPECT_THAT(served.err, HasSubstr("slips.yaml:3"));
  EXPECT_FALSE(std::filesystem::exists(server.store()));
}

}  // namespace
}  // namespace umwelt

// The simulator as a program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "loadtest/harness/process.h"

namespace umwelt {
namespace {

using testing::HasSubstr;

ProcessResult SimulateCluster(const Words& arguments) {
  return Process({.arguments = arguments, .program = UMWELT_SIMULATOR}).Wait();
}

TEST(Simulator, PassesAFewDozenSeeds) {
  const ProcessResult result = SimulateCluster({"--seeds", "48", "--json"});
  EXPECT_EQ(result.status, 0) << result.out;
  const auto report = nlohmann::json::parse(result.out);
  EXPECT_EQ(report.at("seeds"), 48);
  EXPECT_EQ(report.at("failures"), nlohmann::json::array());
  EXPECT_GE(report.at("simulated_seconds"), 48 * 55);
  EXPECT_GT(report.at("faults").at("kill"), 0);
}

// What a seed does changes with the code, so most of these faults also have a test of their own.
TEST(Simulator, PassesTheSeedsThatFoundFaults) {
  for (const auto& [seed, fault] :
       {std::pair{"42", "a failover lost the result of a soft command"},
        {"157", "a hello that the client had given up on replaced its stream"},
        {"257", "a database that had gone back gave two nodes one id"},
        {"450", "a session's late request to attach replaced that same session"},
        {"499", "a late copy of a refused request opened a door"},
        {"527", "a joining node and a stopping one waited for each other"},
        {"671", "an old session took its character back, and ran its commands"},
        {"958", "a failover put two logins in the wrong order"},
        {"1144", "a door took a request for a late copy, after the database had gone back"},
        {"1183", "a character met its own ghost, from before its shard had moved"},
        {"3906", "a client took a lost history's result for that of a renumbered command"},
        {"4475", "an instance ended while a player's claim on it waited for the database"},
        {"5973", "a door took a request for a late copy, because two nodes' clocks differed"}}) {
    const ProcessResult result = SimulateCluster({"--seed", seed, "--json"});
    EXPECT_EQ(result.status, 0) << "once, " << fault << ". Now: " << result.out;
  }
}

TEST(Simulator, ReplaysASeedExactly) {
  const std::string timeline = SimulateCluster({"--seed", "7"}).out;
  EXPECT_THAT(timeline, HasSubstr("FAULT"));
  EXPECT_TRUE(SimulateCluster({"--seed", "7"}).out == timeline);
  EXPECT_FALSE(SimulateCluster({"--seed", "8"}).out == timeline);
}

TEST(Simulator, GivesASeedTheSameOutcomeAmongOthers) {
  const auto digest = [](Words arguments) {
    arguments.emplace_back("--json");
    const std::string hex = nlohmann::json::parse(SimulateCluster(arguments).out).at("digest");
    return std::stoull(hex, nullptr, 16);
  };
  EXPECT_EQ(digest({"--seeds=3", "--from=4"}),
            digest({"--seed=4"}) ^ digest({"--seed=5"}) ^ digest({"--seed=6"}));
}

TEST(Simulator, NamesWhatIsWrongWithItsFlags) {
  for (const auto& [arguments, cause] : std::vector<std::pair<Words, std::string>>{
           {{"--seeds"}, "--seeds takes a whole number"},
           {{"--seeds", "0"}, "above 0"},
           {{"--seed", "-1"}, "--seed takes a whole number"},
           {{"--seed", "1", "--seeds", "2"}, "runs one seed"},
           {{"--sedes"}, "no flag --sedes"}}) {
    const ProcessResult result = SimulateCluster(arguments);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace umwelt

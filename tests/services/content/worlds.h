// Small worlds for the loader's tests, and ways to look into them.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "loadtest/harness/files.h"
#include "services/content/loader.h"

namespace umwelt {

inline constexpr std::string_view kSmallestWorld =
    "format: 1\n"
    "playable: [{kind: human, start: home}]\n"
    "places: {home: }\n";

// The smallest world, with one or two more files: a.yaml and b.yaml.
inline LoadedWorld LoadWith(std::string_view a, std::string_view b = "") {
  const TempDir folder;
  folder.Put("world.yaml", kSmallestWorld);
  folder.Put("a.yaml", a);
  folder.Put("b.yaml", b);
  return LoadWorld(folder.path());
}

// Each as "a.yaml:3: message\n  remedy".
template <typename Problems>
std::vector<std::string> Described(const Problems& problems) {
  std::vector<std::string> lines;
  for (v1::Problem problem : problems) {
    problem.set_file(std::filesystem::path(problem.file()).filename());
    lines.push_back(Describe(problem));
  }
  return lines;
}

inline v1::World ValidWorld(const LoadedWorld& loaded) {
  EXPECT_THAT(Described(loaded.problems), testing::IsEmpty());
  return loaded.world;
}

inline auto ProblemAt(const std::string& where, const std::string& words) {
  return testing::AllOf(testing::StartsWith(where + ": "), testing::HasSubstr(words));
}

template <typename List>
const auto& ByKey(const List& list, const std::string& key) {
  const auto found = std::ranges::find(list, key, &List::value_type::key);
  if (found == list.end()) throw std::out_of_range("nothing has the key " + key);
  return *found;
}

// The ids of placements at every depth.
inline std::vector<std::string> IdsOf(
    const google::protobuf::RepeatedPtrField<v1::Placement>& all) {
  std::vector<std::string> ids;
  for (const v1::Placement& placement : all) {
    ids.push_back(placement.id());
    for (const std::string& id : IdsOf(placement.contents())) ids.push_back(id);
  }
  return ids;
}

}  // namespace umwelt

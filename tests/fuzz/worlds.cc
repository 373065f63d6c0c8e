// World files and their scripts. They must give problems, or a world that runs.
#include <algorithm>

#include <absl/strings/str_replace.h>

#include "services/content/loader.h"
#include "services/content/yaml/yaml_file.h"
#include "tests/fuzz/archive.h"
#include "tests/fuzz/mutator.h"
#include "tests/fuzz/test_world.h"

namespace umwelt::fuzz {
namespace {

using Yaml = content::YamlNode;

bool RunWorld(std::string_view input) {
  const TempDir folder;
  WriteFiles(Unpack(input), folder);
  const LoadedWorld loaded = LoadWorld(folder.path());
  CheckProblems(loaded.problems);
  if (loaded.problems.empty()) PlayBriefly(loaded.world, StableHash(input));
  return loaded.problems.empty();
}

bool Mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// The regions that a test's source has in raw strings, alone and with each script that follows.
void AddFixtures(std::string_view source, std::vector<std::string>& seeds) {
  Files files;
  for (size_t at = source.find("R\"("); at != std::string_view::npos; at = source.find("R\"(")) {
    source.remove_prefix(at + 3);
    const std::string_view text = source.substr(0, source.find(")\""));
    if (Mentions(text, "places:") || Mentions(text, "kinds:")) {
      files = {{"region.yaml", std::string(text)}};
      std::string& head = files["world.yaml"];
      if (!Mentions(text, "format:")) head = "format: 1\nplayable: [{kind: human, start: start}]\n";
      if (!Mentions(text, "start:")) head += "places: {start: {}}\n";
    } else if (Mentions(text, "function") && !files.empty()) {
      files["scripts/test.lua"] = text;
    } else {
      continue;
    }
    seeds.push_back(Pack(files));
  }
}

std::vector<std::string> WorldSeeds() {
  std::vector<std::string> seeds = {Pack(FilesIn(SourcePath("deploy/worlds/sample"))),
                                    Pack(FilesIn(SourcePath("services/content/starter/world")))};
  for (const char* tests : {"tests/play", "tests/services/content"}) {
    for (const auto& [path, source] : FilesIn(SourcePath(tests))) AddFixtures(source, seeds);
  }
  return seeds;
}

Yaml TreeOf(const std::string& text) {
  content::Problems ignored;
  return content::ParseYaml(content::SplitLines(text), "", ignored);
}

std::string Scalar(const std::string& text) {
  if (!text.empty() && text.find_first_of(",:[]{}#'\"\n") == std::string::npos) return text;
  return '"' + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}) + '"';
}

// Each entry has a line, so that a change of one line is a small one.
std::string Written(const Yaml& node, const std::string& indent = "\n") {
  if (node.type == Yaml::Type::kScalar) return Scalar(node.text);
  if (node.children.empty()) return node.type == Yaml::Type::kList ? "[]" : "{}";
  std::string text;
  for (const Yaml& child : node.children) {
    text += indent + (node.type == Yaml::Type::kList ? "- " : Scalar(child.key) + ": ");
    text += Written(child, indent + "  ");
  }
  return text;
}

// Maps and lists, with paths such as "/kinds/*/brain". Those of one path take the same children.
using Branches = std::vector<std::pair<std::string, Yaml*>>;

void FindBranches(Yaml& node, const std::string& path, Branches& branches) {
  if (node.type != Yaml::Type::kMap && node.type != Yaml::Type::kList) return;
  branches.emplace_back(path + (node.type == Yaml::Type::kList ? "[]" : ""), &node);
  const bool definitions = std::ranges::count(path, '/') == 1 && path != "/settings";
  for (Yaml& child : node.children)
    FindBranches(child, path + '/' + (definitions ? "*" : child.key), branches);
}

// All that the seeds have, by the path of the branch that has it.
const std::map<std::string, std::vector<Yaml>>& SubtreesByPath() {
  static const auto kSubtrees = [] {
    std::map<std::string, std::vector<Yaml>> subtrees;
    for (const std::string& seed : WorldSeeds()) {
      for (const auto& [name, text] : Unpack(seed)) {
        Yaml root = name.ends_with(".yaml") ? TreeOf(text) : Yaml();
        Branches branches;
        FindBranches(root, "", branches);
        for (const auto& [path, branch] : branches) {
          for (const Yaml& child : branch->children) subtrees[path].push_back(child);
        }
      }
    }
    return subtrees;
  }();
  return kSubtrees;
}

void MakeNumbersOdd(Yaml& node, Random& random) {
  if (node.text.find_first_of("0123456789") == 0 && random.Chance(0.4))
    node.text = OddNumber(random);
  for (Yaml& child : node.children) MakeNumbersOdd(child, random);
}

// Gives some map or list a child that another like it has in some seed.
std::string InsertSubtree(std::string_view input, Random& random) {
  Files files = Unpack(input);
  std::map<std::string, Yaml> roots;
  Branches branches;
  for (const auto& [name, text] : files) {
    if (name.ends_with(".yaml")) FindBranches(roots[name] = TreeOf(text), "", branches);
  }
  std::erase_if(branches,
                [](const auto& branch) { return !SubtreesByPath().contains(branch.first); });
  if (branches.empty()) return std::string(input);
  const auto& [path, branch] = Pick(branches, random);
  Yaml subtree = Pick(SubtreesByPath().at(path), random);
  MakeNumbersOdd(subtree, random);
  if (!subtree.key.empty())
    std::erase_if(branch->children, [&](const Yaml& child) { return child.key == subtree.key; });
  branch->children.push_back(std::move(subtree));
  for (const auto& [name, root] : roots) files[name] = Written(root);
  return Pack(files);
}

}  // namespace

Target WorldsTarget() {
  return {.name = "worlds", .run = RunWorld, .seeds = WorldSeeds, .extend = InsertSubtree};
}

}  // namespace umwelt::fuzz

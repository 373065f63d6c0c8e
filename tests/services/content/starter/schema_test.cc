// The schema says what the loader does.
#include "services/content/starter/schema.h"

#include <regex>
#include <set>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "loadtest/harness/process.h"
#include "services/content/generator/generator.h"
#include "services/content/starter/starter.h"
#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

namespace fs = std::filesystem;
using content::WorldFileSchema;
using testing::HasSubstr;
using Names = std::set<std::string>;

// Visits each map with fixed keys, and puts an invalid key there. The loader then lists the valid
// ones.
class Prober {
 public:
  // `around` is a world file, with an @ where a value of this shape goes.
  void Visit(const YAML::Node& shape, const std::string& around, const std::string& under) {
    if (const YAML::Node ref = shape["$ref"]) {
      const std::string name = fs::path(ref.Scalar()).filename();
      if (followed_.insert(name).second) Visit(schema["definitions"][name], around, under);
    }
    for (const char* group : {"allOf", "anyOf"}) {
      for (const YAML::Node& each : shape[group]) Visit(each, around, under);
    }
    if (shape["items"]) Visit(shape["items"], Within(around, "[@]"), under);

    const YAML::Node others = shape["additionalProperties"];
    if (!others) return;
    // A signal's other keys are read only if it has this one.
    const bool signal = shape["required"] && shape["required"].size() > 0 &&
                        shape["required"][0].Scalar() == "medium";
    Names names;
    for (const auto& entry : shape["properties"]) {
      const std::string name = entry.first.Scalar();
      names.insert(name);
      Visit(entry.second, Within(around, "{" + name + ": @}"), name);
    }
    keys.insert(names.begin(), names.end());
    if (others.IsMap()) {
      Visit(others, Within(around, "{" + KeyUnder(under) + ": @}"), under);
    } else {
      const std::string file =
          Within(around, signal ? "{medium: light, zzzzzz: 1}" : "{zzzzzz: 1}");
      EXPECT_EQ(TakenByLoader(file), names) << file;
      ++maps;
    }
  }

  // YAML reads JSON.
  const YAML::Node schema = YAML::Load(WorldFileSchema());
  Names keys;
  int maps = 0;

 private:
  static std::string Within(const std::string& around, const std::string& inner) {
    return absl::StrReplaceAll(around, {{"@", inner}});
  }

  // A key that the loader does not skip.
  static std::string KeyUnder(const std::string& key) {
    if (key == "feelings") return "human";
    return Names{"lens", "relays", "passes", "open", "closed"}.contains(key) ? "light" : "x";
  }

  static Names TakenByLoader(const std::string& file) {
    const TempDir folder;
    folder.Put("world.yaml", file);
    constexpr std::string_view kLead = "Use one of: ";
    for (const v1::Problem& problem : LoadWorld(folder.path()).problems) {
      const size_t start = problem.remedy().find(kLead);
      if (problem.message() != "unknown key \"zzzzzz\"" || start == std::string::npos) continue;
      return absl::StrSplit(problem.remedy().substr(start + kLead.size()), absl::ByAnyChar(", ."),
                            absl::SkipEmpty());
    }
    return {};
  }

  Names followed_;
};

TEST(Schema, HasTheKeysThatTheLoaderTakesInEachMap) {
  Prober prober;
  prober.Visit(prober.schema, "@", "");
  EXPECT_GT(prober.maps, 40);

  // The prober would miss a whole map that the schema takes for something else.
  const std::regex asking(R"re(fields\.(?:Get|Require)\(\s*"(\w+)")re");
  int asked = 0;
  for (const auto& file : fs::recursive_directory_iterator(SourcePath("services/content"))) {
    if (file.path().extension() != ".cc") continue;
    const std::string code = ReadWholeFile(file.path());
    for (std::sregex_iterator it(code.begin(), code.end(), asking), end; it != end; ++it, ++asked) {
      EXPECT_TRUE(prober.keys.contains((*it)[1])) << file.path() << " reads " << (*it)[1];
    }
  }
  EXPECT_GT(asked, 150);
}

// As an editor reads it, by YAML 1.2.
std::string JsonOfYaml(const YAML::Node& node) {
  const auto quoted = [](const std::string& text) {
    return '"' +
           absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", " "}, {"\t", " "}}) +
           '"';
  };
  if (node.IsNull()) return "null";
  if (node.IsScalar()) {
    static const std::regex bare(R"(true|false|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)");
    const bool typed = node.Tag() == "?" && std::regex_match(node.Scalar(), bare);
    return typed ? node.Scalar() : quoted(node.Scalar());
  }
  std::vector<std::string> parts;
  for (const auto& each : node) {
    parts.push_back(node.IsMap() ? quoted(each.first.Scalar()) + ": " + JsonOfYaml(each.second)
                                 : JsonOfYaml(each));
  }
  const std::string all = fmt::format("{}", fmt::join(parts, ", "));
  return node.IsMap() ? '{' + all + '}' : '[' + all + ']';
}

class Validation : public testing::Test {
 protected:
  static constexpr const char* kPython = "/usr/bin/python3";

  void SetUp() override {
    if (Process({.arguments = {"-c", "import jsonschema"}, .program = kPython}).Wait().status != 0)
      GTEST_SKIP() << "python3-jsonschema is not installed";
    ASSERT_THAT(WriteStarterWorld(dir / "starter").problems(), testing::IsEmpty());
  }

  // The validator's errors for the files in a folder.
  std::string Objections(const fs::path& folder) const {
    const TempDir json;
    Words arguments = {"-W",         "ignore", "-m",
                       "jsonschema", "-F",     "{error.json_path}: {error.message}\n"};
    int files = 0;
    for (const auto& file : fs::recursive_directory_iterator(folder)) {
      if (file.path().extension() != ".yaml") continue;
      const std::string text = JsonOfYaml(YAML::LoadFile(file.path()));
      arguments.insert(arguments.end(), {"-i", json.Put(std::to_string(++files), text)});
    }
    EXPECT_GT(files, 0);
    arguments.push_back(dir / "starter/.umwelt/schema.json");
    const ProcessResult ending = Process({.arguments = arguments, .program = kPython}).Wait();
    EXPECT_EQ(ending.status == 0, ending.err.empty());
    return ending.err;
  }

  TempDir dir;
};

TEST_F(Validation, PassesTheStarterTheSampleAndAGeneratedWorld) {
  EXPECT_EQ(Objections(dir / "starter"), "");
  EXPECT_EQ(Objections(SourcePath("deploy/worlds/sample")), "");
  GenerateWorld({.destination = dir / "generated"});
  EXPECT_EQ(Objections(dir / "generated"), "");
}

TEST_F(Validation, CatchesTypos) {
  dir.Put("slips/a.yaml", "places: {home: {descripton: Cosy}}");
  dir.Put("slips/b.yaml", "kinds: {cat: {pronoun: him}}");
  dir.Put("slips/c.yaml", "kinds: {cat: {brain: {left: [{wander: {evry: 1 s}}]}}}");
  EXPECT_THAT(Objections(dir / "slips"),
              testing::AllOf(HasSubstr("descripton"), HasSubstr("him"), HasSubstr("evry")));
}

TEST_F(Validation, KnowsRequiredKeysAndTheFormsOfValues) {
  dir.Put("wrong/a.yaml", "places: {home: {exits: {north: {hidden: maybe}}, size: [1]}}");
  dir.Put("wrong/b.yaml", "{format: 2, kinds: {cat: {shape: blobby}}}");
  EXPECT_THAT(Objections(dir / "wrong"), testing::AllOf(HasSubstr("exits.north"), HasSubstr("size"),
                                                        HasSubstr("format"), HasSubstr("blobby")));
  dir.Put("right/a.yaml", R"(
materials: {iron: {tight: true}}
confusions: {tune: [[jig, reel], [waltz, polka]]}
information: {song: {type: word, values: [jig], common: [jig]}}
relationships: [{between: [cat, dog], attitude: [-1, 0.5]}, {between: [cat, cat], attitude: 1}]
kinds: {cat: {snug: 60%, shape: none, brain: {left: [{purr: {loud: true, when: tired}}]}}}
)");
  EXPECT_EQ(Objections(dir / "right"), "");
}

}  // namespace
}  // namespace umwelt

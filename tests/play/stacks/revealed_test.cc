// What is read exactly along with a kind, and along with a Place's name.
#include <cmath>

#include "tests/play/stacks/helpers.h"

namespace umwelt {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kOgresField = R"(
format: 1
playable: [{kind: human, start: start, at: [0, 0]}]
kinds:
  ogre: {is: creature, properties: {health: 137, level: 9, secret: 4242}, reveals: [health, level]}
  sheep: {is: creature}
influences: {woolly: {seems: sheep}}
places:
  start: {size: [4, 4], population: [ogre]}
  cellar: {dark: true}
)";

std::optional<double> NumberShown(const v1::Thing& thing, std::string_view name) {
  const auto found = std::ranges::find(thing.attributes(), name, &v1::Property::name);
  return found != thing.attributes().end() ? std::optional(found->number()) : std::nullopt;
}

TEST(Revealed, PropertiesAreExactUntilAnIllusionHidesThem) {
  Playground world(Scripted(kOgresField, R"(
verb "poke" { forms = { "poke <thing>" }, help = "Poke.", range = "any", run = function(act) act.object.health = 121 end }
verb "hex" { forms = { "hex <thing>" }, help = "Hex.", range = "any", run = function(act) act.object:influence("woolly") end })"));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(NumberShown(*ann.Find("ogre"), "health"), 137);
  EXPECT_EQ(NumberShown(*ann.Find("ogre"), "level"), 9);
  EXPECT_EQ(NumberShown(*ann.Find("ogre"), "secret"), std::nullopt);
  ann("poke ogre");
  EXPECT_EQ(NumberShown(*ann.Find("ogre"), "health"), 121);
  ann("hex ogre");
  EXPECT_EQ(NumberShown(*ann.Find("sheep"), "health"), std::nullopt);
}

TEST(Revealed, PropertiesComeWithTheKindOrNotAtAll) {
  std::string region = R"(
kinds:
  ogre: {is: creature, properties: {health: 137}, reveals: [health]}
)";
  std::string population;
  for (int dimness = 0; dimness < 8; ++dimness) {
    region +=
        fmt::format("  ogre-{}: {{is: ogre, visibility: {}}}\n", dimness, std::pow(0.4, dimness));
    population += fmt::format("ogre-{}, ", dimness);
  }
  Playground world(
      std::vector{region + "places: {start: {size: [4, 4], population: [" + population + "]}}"});
  int made_out = 0;
  int dim = 0;
  for (const auto& [handle, thing] : world.Join("Ann").scene) {
    if (thing.self()) continue;
    ++(thing.noun().empty() ? dim : made_out);
    EXPECT_EQ(NumberShown(thing, "health"),
              thing.noun().empty() ? std::nullopt : std::optional(137.0));
  }
  EXPECT_GT(made_out, 1);
  EXPECT_GT(dim, 1);
}

TEST(Revealed, ATableIsNeverPerceived) {
  Playground world(R"(
kinds:
  ogre: {is: creature, properties: {loot: none-yet}, reveals: [loot], shows: {light: {loot: 1}}}
places: {start: {size: [4, 4], population: [ogre]}}
)");
  world.tamper = [](v1::World& content) {
    v1::Kind& ogre = *std::ranges::find(*content.mutable_kinds(), "ogre", &v1::Kind::key);
    ogre.mutable_properties(0)->mutable_data()->mutable_list()->add_items()->set_text("ruby");
  };
  world.Restart();
  Guest& ann = world.Join("Ann");
  ann("examine ogre");
  ASSERT_NE(ann.Find("ogre"), nullptr);
  EXPECT_THAT(ann.bytes, testing::AllOf(Not(HasSubstr("loot")), Not(HasSubstr("ruby"))));
}

TEST(Revealed, APlacesKeyComesOnlyWithItsName) {
  Playground world(kOgresField);
  const auto key_for = [](const Guest& guest) {
    return std::ranges::find_if(guest.percepts, &v1::Percept::has_view)->view().place().key();
  };
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob", "cellar");
  ann("look");
  bob("look");
  EXPECT_EQ(key_for(ann), "start");
  EXPECT_EQ(key_for(bob), "");
  EXPECT_THAT(bob.bytes, Not(HasSubstr("cellar")));
}

}  // namespace
}  // namespace umwelt

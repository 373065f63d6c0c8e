#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/play/playground.h"

namespace umwelt {
namespace {

// The ends of one channel, in two shards.
std::vector<std::string> OnOneChannel(const std::string& near, const std::string& far) {
  return {R"(
kinds:
  telephone: {relays: {sound: electric, electric: sound}}
  microphone: {relays: {sound: electric}}
  loudspeaker: {relays: {electric: sound}}
  camera: {relays: {light: electric}}
  screen: {relays: {electric: light}}
  statue: {}
)",
          "places: {start: {size: [1, 1], population: [statue, {channel: c, kind: " + near + "}]}}",
          "places: {mill: {size: [1, 1], population: [{channel: c, kind: " + far + "}]}}"};
}

TEST(ConvertersOnAChannel, CarrySpeechBothWaysOnceWithNoWire) {
  Playground world(OnOneChannel("telephone", "telephone"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob", "mill");
  EXPECT_EQ(ann("say Come here"), R"(You say, "Come here")");
  EXPECT_EQ(bob.Read(), R"(Ann says through the telephone, "Come here")");
  EXPECT_EQ(bob("say Coming"), R"(You say, "Coming")");
  EXPECT_EQ(ann.Read(), R"(Bob says through the telephone, "Coming")");
}

TEST(ConvertersOnAChannel, MayWorkOneWay) {
  Playground world(OnOneChannel("microphone", "loudspeaker"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob", "mill");
  ann("say Attention");
  EXPECT_EQ(bob.Read(), R"(Ann says through the loudspeaker, "Attention")");
  bob("say What?");
  EXPECT_EQ(ann.Read(), "");
}

TEST(ConvertersOnAChannel, CarryWhatLasts) {
  Playground world(OnOneChannel("camera", "screen"));
  EXPECT_NE(world.Join("Bob", "mill").Find("statue"), nullptr);
}

}  // namespace
}  // namespace umwelt

// What an operator can do to a character.
#include <set>

#include <gmock/gmock.h>

#include "actors/rules/core/verb.h"
#include "actors/rules/verbs/verb_table.h"
#include "tests/play/playground.h"

namespace umwelt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr const char* kCourt = R"(
kinds:
  pebble: {is: item}
  statue: {noun: statue}
  horn: {is: item, use: {emit: {medium: sound, speaks: true, from: everywhere}}}
  bell: {is: item, use: {emit: {medium: sound, what: a ring}}}
places:
  start: {size: [2, 2], exits: {east: yard}, population: [pebble, statue, horn, bell]}
  yard: {exits: {west: start}}
)";
// Its Place has a player's name for a key.
constexpr const char* kGaol = "places: {ann: {size: [2, 2]}}";

class Moderation : public testing::Test {
 protected:
  void Mute(Millis span, const std::string& reason = "") {
    v1::MuteOrder order;
    order.set_name("ann");
    order.mutable_mute()->set_reason(reason);
    if (span != Millis(0)) {
      order.mutable_mute()->set_until_ms(MillisOf(world.node().runtime().Now() + span));
    }
    ASSERT_EQ(world.node().Admin(order).status(), absl::OkStatus());
  }

  // Returns where the character was, or the error.
  std::string Teleport(const std::string& subject, const std::string& place) {
    v1::TeleportRequest request;
    request.set_subject(subject);
    request.set_place(place);
    const auto moved = world.node().Admin<v1::TeleportResponse>(request);
    world.Settle();
    return moved.ok() ? moved->from() : std::string(moved.status().message());
  }

  std::string IdOf(const std::string& kind) {
    for (const v1::Row& row : world.Rows()) {
      if (row.state().kind() == kind) return std::to_string(row.id());
    }
    return "";
  }

  void Park(Guest& guest) {
    guest.HangUp();
    world.Wait(std::chrono::minutes(1));
  }

  void TearDown() override { EXPECT_THAT(world.AuditProblems(), IsEmpty()); }

  Playground world{std::vector<std::string>{kCourt, kGaol}};
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
};

TEST(Verbs, EachThatPassesOnAPlayersWordsIsSpeech) {
  // For these verbs, the words name a direction or a setting.
  const std::set<std::string_view> silent = {"go", "push", "units"};
  for (const Verb& verb : BuiltInVerbs()) {
    const bool takes_words = std::ranges::any_of(verb.forms, [](std::string_view form) {
      return form.find("<words>") != std::string_view::npos;
    });
    if (verb.place_rule == nullptr || verb.help.empty() || !takes_words) continue;
    EXPECT_EQ(verb.speech == Speech::kNever, silent.contains(verb.name)) << verb.name;
  }
}

TEST_F(Moderation, TheMutedCannotSpeakInAnyWayButCanDoAllElse) {
  Mute(Millis(0), "spam");
  for (const char* line : {"say hi", "shout hi", "whisper bob hi", "emote says hi", "introduce",
                           "use horn hello there"}) {
    EXPECT_EQ(ann(line), "An operator has muted you: spam") << line;
    EXPECT_EQ(ann.outcome(), v1::OUTCOME_MUTED);
  }
  v1::Order order;
  order.set_verb("say");
  order.set_words("hi");
  ann(order);
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_MUTED);
  EXPECT_EQ(bob.Read(), "");
  for (const char* line : {"use bell", "take pebble", "east"}) {
    ann(line);
    EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK) << line;
  }
}

TEST_F(Moderation, AMuteOutlastsACrashAndEndsByItself) {
  Mute(std::chrono::minutes(5));
  world.Crash();
  Guest& back = world.Join("Ann");
  EXPECT_THAT(back("say hi"),
              testing::StartsWith("An operator has muted you until 2030-01-01 12:05:"));
  world.Wait(std::chrono::minutes(6));
  EXPECT_THAT(back("say hi"), HasSubstr(R"(You say, "hi")"));
}

TEST_F(Moderation, TheParkedCanBeMutedAndTeleported) {
  ann("take pebble");
  Park(ann);
  Mute(Millis(0));
  EXPECT_THAT(Teleport(IdOf("pebble"), "ann"), HasSubstr("is parked"));
  EXPECT_EQ(Teleport("Ann", "ann"), "start");
  EXPECT_THAT(world.AuditProblems(), IsEmpty());
  Guest& back = world.Join("Ann");
  EXPECT_EQ(back("say hi"), "An operator has muted you.");
  EXPECT_THAT(world.Contents("ann"), ElementsAre("Ann", "Ann/pebble"));
}

TEST_F(Moderation, APlayerIsTeleportedAnywhereAndLosesNoCommand) {
  for (const auto& [from, to] : {std::pair("start", "ann"), {"ann", "ann"}, {"ann", "start"}}) {
    const size_t answered = ann.results.size();
    ann.Send(answered == 0 ? "take pebble" : "inventory");
    world.node().runtime().Step(3);
    EXPECT_EQ(Teleport("ann", to), from);
    ASSERT_EQ(ann.results.size(), answered + 1);
    EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);
    EXPECT_THAT(world.Contents(to), testing::Contains("Ann/pebble"));
  }
  EXPECT_THAT(bob.Read(), HasSubstr("Ann fades away.\nAnn appears."));
}

TEST_F(Moderation, AThingIsTeleportedEvenOutOfAHandUnlessItIsFixed) {
  ann("take pebble");
  EXPECT_EQ(Teleport(IdOf("pebble"), "ann"), "start");
  EXPECT_EQ(Teleport(IdOf("bell"), "ann"), "start");
  EXPECT_THAT(world.Contents("ann"), UnorderedElementsAre("pebble", "bell"));
  EXPECT_EQ(ann.Find("pebble"), nullptr);
  EXPECT_EQ(Teleport(IdOf("statue"), "ann"), "\"statue\" is fixed in its Place");
  EXPECT_EQ(Teleport("yard", "ann"), "there is no entity or player \"yard\"");
  EXPECT_EQ(Teleport("Ann", "moon"), "the world has no Place \"moon\"");
}

TEST_F(Moderation, ADeletedCharacterIsNotWrittenBack) {
  ann("take pebble");
  ann("walk to statue");
  ann.HangUp();
  v1::DeleteCharacterOrder request;
  request.set_character(Raw(CharacterId(1)));
  ASSERT_EQ(world.node().Admin(request).status(), absl::OkStatus());
  world.Wait(std::chrono::minutes(1));
  EXPECT_THAT(bob.Read(), HasSubstr("Ann fades away."));
  world.Restart();
  EXPECT_EQ(IdOf("pebble"), "");
  EXPECT_THAT(world.Contents("start"), UnorderedElementsAre("statue", "horn", "bell", "Bob"));
}

}  // namespace
}  // namespace umwelt

// A player is told of no topic or value that the character has not met.
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/play/playground.h"

namespace umwelt {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kPalace = R"(
information:
  traitor: {type: word, values: [the duke, the cook], query: Who sold the plans}
  ransom: {type: number}
  hideout: {type: place}
  heir: {type: word, values: [the prince, the shepherd], common: [the prince]}
  weather: {type: word, values: [rain, snow], common: true}
kinds:
  cat: {is: human, brain: {left: [answer]}}
  spy: {is: human, believes: {traitor: the cook}, brain: {left: [answer]}}
places:
  start: {population: [cat]}
  attic: {population: [spy]}
)";

std::string SayAndWait(Playground& world, Guest& guest, const std::string& line) {
  const std::string answer = guest(line);
  world.Wait(std::chrono::seconds(6));
  return answer + '\n' + guest.Read();
}

// All that the speaker and a bystander are sent, less the word that was typed.
std::string AllThatComesOf(const std::string& line, const std::string& word) {
  Playground world(kPalace);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  SayAndWait(world, ann, fmt::format(fmt::runtime(line), word));
  for (Guest* each : {&ann, &bob}) {
    SayAndWait(world, *each, "ask cat about nothing");
    SayAndWait(world, *each, "tell cat that heir is nobody");
  }
  std::string bytes = ann.bytes + bob.bytes;
  // The first letter may have become a capital.
  for (size_t at = 0; (at = bytes.find(word.substr(1), at)) != std::string::npos;)
    bytes.replace(at - 1, word.size(), word.size(), '*');
  return bytes;
}

TEST(SecretTopics, AreNotListed) {
  Playground world(kPalace);
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(SayAndWait(world, ann, "ask cat about x"),
            "You begin to speak. You know to ask about: danger, food, heir, weather.\n"
            "You ask the cat, \"What about x?\"\nA cat tells you, \"I do not know.\"");
  EXPECT_THAT(SayAndWait(world, ann, "tell cat that traitor is x"),
              HasSubstr(R"(You tell the cat, "Traitor is x.")"));
  EXPECT_THAT(SayAndWait(world, ann, "tell cat that heir is x"),
              HasSubstr("You know of: the prince."));
  EXPECT_EQ(ann("tell cat that weather is x"), "Choose from: rain, snow.");
  for (const char* line : {"help", "help ask", "help tell", "ask cat sadly", "order cat to x"})
    ann(line);
  for (const char* secret : {"duke", "cook", "plans", "ransom", "hideout", "shepherd", "attic"})
    EXPECT_THAT(ann.bytes, Not(HasSubstr(secret)));
}

TEST(SecretTopics, CannotBeToldFromWordsThatMeanNothing) {
  const std::vector<std::vector<std::string>> guesses = {
      {"ask cat about {}", "traitor", "tractor"},
      {"ask everybody about {}", "ransom", "random"},
      {"tell cat that {} is high", "ransom", "random"},
      {"tell cat that {} is 12", "ransom", "random"},
      {"tell cat {}", "hideout", "handout"},
      {"tell cat that traitor is the {}", "duke", "duck"},
      {"tell cat that heir is the {}", "shepherd", "sheepdog"},
      {"tell cat that food is in the {}", "attic", "annex"}};
  for (const auto& guess : guesses)
    EXPECT_EQ(AllThatComesOf(guess[0], guess[1]), AllThatComesOf(guess[0], guess[2])) << guess[0];
}

TEST(SecretTopics, AreUnderstoodIfGuessedAndKnownOnceHeard) {
  Playground world(kPalace);
  Guest& ann = world.Join("Ann", "attic");
  Guest& bob = world.Join("Bob", "attic");
  Guest& cy = world.Join("Cy", "attic");
  cy("close ears");
  EXPECT_THAT(SayAndWait(world, ann, "ask spy about traitor"),
              HasSubstr("\"What about traitor?\"\nA spy tells you, \"The traitor is the cook.\""));
  EXPECT_THAT(bob("ask spy sadly"), HasSubstr("traitor")) << "he overheard it";
  EXPECT_THAT(cy("ask spy sadly"), Not(HasSubstr("traitor")));

  world.Restart();
  Guest& again = world.Join("Ann");
  EXPECT_THAT(SayAndWait(world, again, "ask spy about traitor"), HasSubstr("Who sold the plans?"));
  EXPECT_EQ(again("tell spy that traitor is x"), "You begin to speak. You know of: the cook.");
}

}  // namespace
}  // namespace umwelt

#include <gmock/gmock.h>

#include "tests/play/playground.h"

namespace umwelt {
namespace {

using testing::StartsWith;

constexpr const char* kStreet = R"(
doors: {gate: {noun: gate, state: open}}
places:
  start: {exits: {east: {to: second, door: gate}}}
  second: {exits: {west: {to: start, door: gate}, east: third}}
  third: {exits: {west: second, east: fourth}}
  fourth: {exits: {west: third}}
)";

TEST(Speaking, SpeechStaysInItsPlace) {
  Playground world(kStreet);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  Guest& next_door = world.Join("Cat", "second");
  EXPECT_EQ(ann("say Good morning!"), R"(You say, "Good morning!")");
  EXPECT_EQ(bob.Read(), R"(Ann says, "Good morning!")");
  EXPECT_EQ(bob.percepts.back().event().subject().handle(), bob.Find("Ann")->handle());
  EXPECT_EQ(next_door.Read(), "");
}

TEST(Speaking, AWhispersWordsReachOneEar) {
  Playground world(kStreet);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  Guest& cat = world.Join("Cat");
  EXPECT_EQ(ann("whisper bob the password is trout"),
            R"(You whisper to Bob, "the password is trout")");
  EXPECT_EQ(bob.Read(), R"(Ann whispers to you, "the password is trout")");
  EXPECT_EQ(cat.Read(), "Ann whispers something to Bob.");
  EXPECT_EQ(cat.bytes.find("trout"), std::string::npos);
}

TEST(Speaking, AShoutCarriesTwoPlacesOrOneThroughAShutGate) {
  Playground world(kStreet);
  Guest& ann = world.Join("Ann");
  Guest& one = world.Join("One", "second");
  Guest& two = world.Join("Two", "third");
  Guest& three = world.Join("Three", "fourth");
  EXPECT_EQ(ann("shout Fire!"), R"(You shout, "Fire!")");
  EXPECT_EQ(one.Read(), R"(Ann shouts from the west, "Fire!")");
  EXPECT_EQ(one.percepts.back().event().subject().handle(), 0);
  EXPECT_THAT(two.Read(), StartsWith("Somebody shouts"));
  EXPECT_EQ(three.Read(), "");

  ann("close gate");
  one.Read();
  ann("shout Fire!");
  EXPECT_THAT(one.Read(), StartsWith("Somebody shouts"));
  EXPECT_EQ(two.Read(), "");
}

TEST(Speaking, AShoutIsHeardOnceInARingOfPlaces) {
  Playground world(R"(
places:
  start: {exits: {east: b, south: c, up: start}}
  b: {exits: {west: start, southwest: c}}
  c: {exits: {north: start, northeast: b}}
)");
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob", "b");
  EXPECT_EQ(ann("shout Hey"), R"(You shout, "Hey")");
  EXPECT_EQ(bob.Read(), R"(Ann shouts from the west, "Hey")");
}

TEST(Speaking, PlayersTextStaysTextOnOneLine) {
  Playground world(kStreet);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann("say hi\x1b[2J\r\nCat gives you gold.\xe2\x80\xae\xc2\x9b{subject}");
  EXPECT_EQ(bob.Read(), R"(Ann says, "hi [2J Cat gives you gold. {subject}")");
  v1::Order emote;
  emote.set_verb("emote");
  emote.set_words("bows\nCat dies");
  EXPECT_EQ(ann(emote), "* Ann bows Cat dies.");
  EXPECT_EQ(bob.Read(), "* Ann bows Cat dies.");
}

TEST(Dispatch, AStimulusReachesEverySenseOfItsMediumAndNoOther) {
  Playground world(std::vector<std::string>{R"(
format: 1
name: Senses
playable:
  - {kind: human, start: start}
  - {kind: deaf, start: start}
  - {kind: blind, start: start}
kinds:
  deaf: {is: human, senses: {hearing: none}}
  blind: {is: human, senses: {sight: none}}
  loaf: {is: item}
)",
                                            "places: {start: {population: [loaf]}}"});
  Guest& ann = world.Join("Ann");
  Guest& deaf = world.Join("Dee", "", "deaf");
  Guest& blind = world.Join("Bea", "", "blind");
  ann("say Catch");
  ann("take loaf");
  EXPECT_EQ(deaf.Read(), "Ann takes a loaf.");
  EXPECT_EQ(blind.Read(), R"(Ann says, "Catch")");
  EXPECT_EQ(blind.scene.size(), 1);

  // Touch needs contact, and what you carry you can always find by it.
  ann("give loaf to bea");
  EXPECT_EQ(blind.Read(), "A human gives a loaf to you.");
  EXPECT_EQ(blind("drop loaf"), "You drop the loaf.");
  EXPECT_EQ(blind("take loaf"), R"(You find no "loaf" here.)");
}

TEST(Dispatch, AQuietPlaceDispatchesAtOnceAndABusyOneInBatches) {
  Playground world(kStreet);
  std::vector<Guest*> talkers = {&world.Join("Ann"), &world.Join("Bob"), &world.Join("Cat")};
  Guest& listener = world.Join("Dan");
  const size_t before = listener.frames;
  talkers[0]->Send("say one");
  world.Wait(Millis(0));
  EXPECT_EQ(listener.Read(), R"(Ann says, "one")");

  talkers[1]->Send("say two");
  world.Wait(Millis(20));
  talkers[2]->Send("say three");
  world.Wait(Millis(29));
  EXPECT_EQ(listener.Read(), "");
  world.Wait(Millis(1));
  EXPECT_EQ(listener.Read(), "Bob says, \"two\"\nCat says, \"three\"");
  EXPECT_EQ(listener.frames - before, 2);
}

TEST(Crowds, GetAFrameOnEachTickOfTheFlushIntervalAndAtOnceAfterALull) {
  Playground world("places: {start: {size: [5, 5]}}", {.timing = {.flush_interval = Millis(100)}});
  std::vector<Guest*> crowd(StimuliDispatcher::kCrowd);
  for (size_t i = 0; i < crowd.size(); ++i)
    crowd[i] = &world.Join(std::string("Ann") + "abcdefgh"[i]);
  Guest& listener = *crowd.back();
  const auto millis = [&] { return MillisOf(world.node().runtime().Now()); };
  world.Wait(StimuliDispatcher::kLull + Millis(130 - millis() % 100));

  std::vector<int64_t> heard_at;
  const int64_t start = millis() - 30;
  for (int step = 0; step < 40; ++step) {
    const size_t frames = listener.frames;
    if (step % 3 == 0) crowd.front()->Send("say hello");
    world.Wait(Millis(0));
    if (listener.frames > frames) heard_at.push_back(millis() - start);
    const size_t before_waiting = listener.frames;
    world.Wait(Millis(10));
    if (listener.frames > before_waiting) heard_at.push_back(millis() - start);
  }
  EXPECT_EQ(heard_at, (std::vector<int64_t>{30, 100, 200, 300, 400}));
}

}  // namespace
}  // namespace umwelt

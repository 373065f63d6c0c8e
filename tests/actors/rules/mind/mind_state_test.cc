#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/actors/rules/mind/test_creature.h"

namespace umwelt {
namespace {

using enum Emotion;
using std::chrono::minutes;

constexpr const char* kYard = R"(
kinds:
  cat: {is: creature, mass: 4 kg, feelings: {dog: {scared: 0.8}}}
  dog: {is: creature, mass: 20 kg, feelings: {cat: {angry: 0.6}}}
  hound: {is: dog}
  mourner: {is: human, mood: {sad: 0.8}, feelings: {human: {tender: 0.5}}}
  groom: {is: human}
relationships:
  - {between: [groom, dog], intimacy: 0.7, attitude: [0.2, 0.9]}
information:
  price: {type: number, lasts: 10 min}
)";

EventPtr DoneTo(TestCreature& creature, const ThingPtr& doer, const std::string& verb) {
  return std::make_shared<Event>(
      Event{.verb = verb, .subject = doer, .target = creature.scene.self});
}

EventPtr Told(TestCreature& creature, const ThingPtr& teller, double price, Emotion emotion,
              double level, double intensity = 1) {
  auto dialog = std::make_shared<v1::Dialog>();
  dialog->set_purpose(v1::PURPOSE_STATEMENT);
  dialog->set_intensity(intensity);
  Feeling feeling;
  feeling[emotion] = level;
  *dialog->mutable_emotion() = ToProto(feeling);
  *dialog->mutable_information() =
      InformationOn(*FindTopic(*creature.world, v1::PURPOSE_STATEMENT, "price"), price);
  return std::make_shared<Event>(Event{.verb = "tell",
                                       .subject = teller,
                                       .target = creature.scene.self,
                                       .impression = {&creature.world->medium("sound")},
                                       .dialog = dialog,
                                       .clarity = 1});
}

TEST(Relationships, BeginFromTheTableOfKinds) {
  TestCreature cat(kYard, "cat");
  EXPECT_EQ(cat.Toward(*cat.Add("hound")).feeling[kScared], 0.8);
  EXPECT_EQ(cat.Toward(*cat.Add("human")).feeling, Feeling());
  TestCreature dog(kYard, "hound");
  EXPECT_EQ(dog.Toward(*dog.Add("cat")).feeling[kAngry], 0.6);
  EXPECT_LT(dog.Toward(*dog.Add("cat")).attitude, 0);

  TestCreature groom(kYard, "groom");
  const Stance toward_groom = dog.Toward(*dog.Add("groom"));
  const Stance toward_dog = groom.Toward(*groom.Add("hound"));
  EXPECT_EQ(toward_dog.intimacy, 0.7);
  EXPECT_EQ(toward_groom.intimacy, 0.7);
  EXPECT_EQ(toward_dog.attitude, 0.2);
  EXPECT_EQ(toward_groom.attitude, 0.9);
}

TEST(Relationships, AreChangedByInteractionsAndDriftBackExceptDuringOne) {
  TestCreature creature(kYard);
  const auto giver = creature.Add("human");
  const auto dancer = creature.Add("human");
  auto dance = std::make_shared<v1::Rapport>();
  dance->mutable_effect()->set_intimacy(0.4);
  dance->set_lasts_ms(Millis(minutes(30)).count());
  creature.Think(
      {DoneTo(creature, giver, "give"), std::make_shared<Event>(Event{.verb = "gesture",
                                                                      .subject = dancer,
                                                                      .target = creature.scene.self,
                                                                      .rapport = dance})});
  EXPECT_EQ(creature.Toward(*giver).intimacy, 0.1);
  EXPECT_EQ(creature.Toward(*giver).attitude, 0.3);

  creature.mind().Advance(minutes(30));
  EXPECT_DOUBLE_EQ(creature.Toward(*giver).intimacy, 0.05);
  EXPECT_DOUBLE_EQ(creature.Toward(*giver).attitude, 0.15);
  EXPECT_EQ(creature.Toward(*dancer).intimacy, 0.4);
  creature.mind().Advance(minutes(30));
  EXPECT_DOUBLE_EQ(creature.Toward(*dancer).intimacy, 0.2);
}

TEST(Relationships, AreKeptWithTheTenThatMatterMost) {
  TestCreature creature(kYard);
  const auto foe = creature.Add("human");
  creature.Think({DoneTo(creature, foe, "attack")});
  for (int i = 0; i < 30; ++i) creature.Think({DoneTo(creature, creature.Add("human"), "gesture")});
  EXPECT_EQ(creature.brain.Report().relationships_size(), 10);
  EXPECT_LT(creature.Toward(*foe).attitude, -0.7);
}

TEST(Hearing, KeepsABeliefWithItsTrustAndItsTeller) {
  TestCreature creature(kYard, "mourner");
  const auto teller = creature.Add("human");
  teller->name = "Ann";
  creature.Think({Told(creature, teller, 3, kTender, 0.8)});
  const v1::Belief& belief = *creature.mind().beliefs.Best("price");
  EXPECT_EQ(belief.information().number(), 3);
  EXPECT_DOUBLE_EQ(belief.trust(), 0.7);
  EXPECT_EQ(belief.teller_name(), "Ann");
  EXPECT_EQ(EntityId{belief.teller()}, teller->identity);

  creature.Think({Told(creature, creature.Add("human"), 9, kTender, -0.8)});
  EXPECT_EQ(creature.mind().beliefs.Best("price")->information().number(), 3);
  EXPECT_DOUBLE_EQ(creature.mind().beliefs.all().back().trust(), 0.3);
  creature.mind().Advance(minutes(10));
  EXPECT_THAT(creature.mind().beliefs.all(), testing::IsEmpty());
}

TEST(Hearing, KeepsOnlySoManyBeliefs) {
  TestCreature creature(kYard);
  for (int price = 0; price < 50; ++price)
    creature.Think({Told(creature, creature.Add("human"), price, kSad, 0)});
  EXPECT_EQ(creature.mind().beliefs.all().size(), Beliefs::kMaxPerTopic);
  EXPECT_EQ(creature.mind().beliefs.Best("price")->information().number(), 49);
}

TEST(Contagion, AngerBegetsAngerOrInTheWeakerFear) {
  TestCreature dog(kYard, "dog");
  const auto rival = dog.Add("hound");
  dog.Think({Told(dog, rival, 1, kAngry, 0.8)});
  EXPECT_DOUBLE_EQ(dog.Toward(*rival).feeling[kAngry], 0.4);
  EXPECT_DOUBLE_EQ(dog.mind().Mood()[kAngry], 0.4);
  EXPECT_LT(dog.Toward(*rival).attitude, 0);

  const auto man = dog.Add("human");
  TestCreature calm(kYard, "dog");
  calm.Think({Told(calm, man, 1, kAngry, 0.8)});
  EXPECT_DOUBLE_EQ(calm.mind().Mood()[kScared], 0.4);
  EXPECT_EQ(calm.mind().Mood()[kAngry], 0);
}

TEST(Contagion, HappinessCheersTheSadForAWhile) {
  TestCreature creature(kYard, "mourner");
  creature.Think({Told(creature, creature.Add("human"), 1, kHappy, 1)});
  EXPECT_DOUBLE_EQ(creature.mind().Mood()[kSad], 0.4);
  EXPECT_DOUBLE_EQ(creature.mind().Mood()[kHappy], 0.5);
  creature.mind().Advance(minutes(2));
  EXPECT_DOUBLE_EQ(creature.mind().Mood()[kSad], 0.6);
}

TEST(Contagion, AFlatDeliveryMayBeIgnored) {
  TestCreature creature(kYard);
  const auto teller = creature.Add("human");
  creature.Think({Told(creature, teller, 1, kHappy, 1, 0)});
  EXPECT_THAT(creature.brain.TakeTraces().at(0).causes(),
              testing::ElementsAre(v1::DISTORTION_IGNORED));
  EXPECT_EQ(creature.mind().beliefs.Best("price"), nullptr);
  EXPECT_EQ(creature.mind().Mood(), Feeling());

  for (const auto& [intensity, least, most] : {std::tuple(0.1, 70, 130), {0.2, 0, 0}}) {
    for (int i = 0; i < 200; ++i) creature.Think({Told(creature, teller, 1, kHappy, 1, intensity)});
    const auto ignored =
        std::ranges::count(creature.brain.TakeTraces(), 1, &v1::DialogTrace::causes_size);
    EXPECT_THAT(ignored, testing::AllOf(testing::Ge(least), testing::Le(most)));
  }
}

TEST(Fascination, IsKeptForOnlySoManyOpportunities) {
  TestCreature creature;
  Fascinations& fascinations = creature.mind().fascinations;
  fascinations.Wear(0, Age(0));
  fascinations.Wear(0, Age(0));
  for (uint64_t key = 1; key < 100; ++key) fascinations.Wear(key, Age(0));
  EXPECT_EQ(creature.brain.Save().mind().fascinations_size(), Fascinations::kMaxWorn);
  EXPECT_EQ(fascinations.Of(0, Age(0)), 0.25);
  EXPECT_EQ(fascinations.Of(0, minutes(5)), 0.625);
}

// A ring of Places, each with an exit to either neighbour.
std::string Ring(int count) {
  const auto key = [&](int i) {
    return (i + count) % count == 0 ? "start" : fmt::format("p{}", i % count + (i < 0 ? count : 0));
  };
  std::string yaml = "places:\n";
  for (int i = 0; i < count; ++i)
    yaml +=
        fmt::format("  {}: {{exits: {{west: {}, east: {}}}}}\n", key(i), key(i - 1), key(i + 1));
  return yaml;
}

TEST(KnownRouteMaps, FindTheShortestWayThatTheyKnowAndElseExplore) {
  TestCreature creature(Ring(6));
  KnownRoutes& routes = creature.mind().routes;
  const auto way = [&](const char* goal, bool explore, const char* shunned = "") {
    std::string directions;
    const auto avoid = [&](const v1::Place& place) { return place.key() == shunned; };
    for (const v1::Exit* exit : routes.WayTo(creature.world->place(goal), explore, avoid, Age(0)))
      directions += exit->direction().front();
    return directions;
  };
  for (const char* place : {"start", "p1", "p2", "p3", "p4"})
    routes.Visit(creature.world->place(place));
  EXPECT_EQ(way("start", false), "wwww") << "it has never been the short way";
  EXPECT_EQ(way("p5", false), "");
  EXPECT_EQ(way("p5", true), "e");
  for (const char* place : {"p5", "start", "p5", "p4"}) routes.Visit(creature.world->place(place));
  EXPECT_EQ(way("start", false), "ee");
  EXPECT_EQ(way("start", false, "p5"), "wwww");
  routes.MarkBlocked(creature.world->place("p5").exits(1), Age(0));
  EXPECT_EQ(way("start", false), "wwww");
}

TEST(KnownRouteMaps, ForgetThePlacesLongestAgo) {
  TestCreature creature(Ring(100));
  for (int i = 1; i < 100; ++i)
    creature.mind().routes.Visit(creature.world->place(fmt::format("p{}", i)));
  const v1::MindReport report = creature.brain.Report();
  EXPECT_EQ(report.known_places_size(), KnownRoutes::kMaxPlaces);
  EXPECT_EQ(*report.known_places().rbegin(), "p99");
  EXPECT_EQ(report.home(), "p1");
}

}  // namespace
}  // namespace umwelt

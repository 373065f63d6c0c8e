// Nothing unperceived leaves the server. Every word and number in a random scene is unique, and a
// model that shares no code with the rules says which of them an observer cannot have made out.
#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/format.h>

#include "actors/rules/core/verb.h"
#include "actors/rules/verbs/verb_table.h"
#include "tests/play/perception/helpers.h"

namespace umwelt {
namespace {

using testing::IsEmpty;
using testing::Not;

constexpr int kProps = 10;
// The observer stands within this of the origin.
constexpr double kSlackMetres = 1.01;

enum class Spot { kFloor, kChest, kPocket, kNextDoor };
enum class Plant { kNothing, kGlassChests, kKeenEyes, kPublicNames, kPlainHatch };

struct Prop {
  int number;
  Spot spot;
  double metres;
  bool invisible, disguised;
  double smell;
  // The intensity of the prop's marking.
  double marking;

  std::string Word(std::string_view sort) const { return fmt::format("zq{}{}", number, sort); }
};

class Trial {
 public:
  Trial(uint64_t seed, Plant plant) : random_(seed), plant_(plant) {
    for (int i = 0; i < kProps; ++i) {
      props_.push_back(
          {i, Pick({Spot::kFloor, Spot::kFloor, Spot::kChest, Spot::kPocket, Spot::kNextDoor}),
           Pick({3.0, 3.0, 20.0, 60.0, 400.0}), random_.Chance(0.2), random_.Chance(0.3),
           Pick({0.0, 0.0, 0.01, 1.0}), Pick({0.01, 1.0, 100.0})});
    }
  }

  // Plays, and returns the secrets that are in the bytes that the observer was sent.
  std::vector<std::string> Leaks() {
    Playground world(std::vector<std::string>{Text()}, {.seed = random_.Next()});
    Guest& mallory = world.Join("Zqmallory", "", "trickster");
    Guest& observer = world.Join("Ann", "porch");
    mallory("walk to 0 1");
    world.Wait(std::chrono::minutes(10));
    observer("in");
    LearnTheTruth(world);
    for (int turn = 0; turn < 60; ++turn) {
      if (random_.Chance(0.2))
        mallory(Pick({"whisper me zqwhispered", "use zqpuppet on watcher Boo", "say Hi"}));
      Probe(observer);
    }
    observer.HangUp();
    const std::string bytes = observer.bytes + world.Join("Ann").bytes;

    std::vector<std::string> leaks;
    for (const auto& [label, secret] : secrets_) {
      if (bytes.find(secret) != std::string::npos) leaks.push_back(label);
    }
    for (const Prop& prop : props_)
      nouns_seen += bytes.find(prop.Word("noun")) != std::string::npos ? 1 : 0;
    return leaks;
  }

  int nouns_seen = 0;

 private:
  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[random_.Below(choices.size())];
  }

  std::string Text() const {
    std::string kinds;
    std::string influences;
    std::map<Spot, std::string> placed;
    for (const Prop& p : props_) {
      const std::string traits = fmt::format(
          "{{is: item, stranger: true, noun: {}, description: {}, appearance: {}, feel: {}, "
          "properties: {{marking: {}, soul: {}}}, "
          "smell: {}, shows: {{light: {}, smell: {}}}",
          p.Word("noun"), p.Word("prose"), p.Word("sprite"), p.Word("feel"), p.Word("marking"),
          p.Word("soul"), p.Word("odour"),
          p.invisible ? "none" : fmt::format("{{marking: {}}}", p.marking), p.smell);
      kinds += fmt::format("  {}: {}}}\n", p.Word("key"), traits);
      kinds += fmt::format("  {}: {{is: item, stranger: true, smell: {}, influences: [{}]}}\n",
                           p.Word("true"), p.Word("reek"), p.Word("spell"));
      influences += fmt::format("  {}: {{seems: {}}}\n", p.Word("spell"), p.Word("key"));
      const std::string entry =
          fmt::format("kind: {}, name: {}", p.Word(p.disguised ? "true" : "key"), p.Word("name"));
      const char* holder = p.spot == Spot::kChest ? "chest" : "porter";
      placed[p.spot == Spot::kNextDoor ? p.spot : Spot::kFloor] +=
          p.spot == Spot::kNextDoor ? fmt::format("{{{}}}, ", entry)
          : p.spot == Spot::kFloor  ? fmt::format("{{{}, at: [{}, 0]}}, ", entry, p.metres)
                                    : fmt::format("{{kind: {}, at: [{}, 0], contents: [{{{}}}]}}, ",
                                                  holder, p.metres, entry);
    }
    return fmt::format(R"(
format: 1
playable:
  - {{kind: watcher, start: start}}
  - {{kind: trickster, start: start, kit: [zqpuppet]}}
kinds:
  watcher: {{is: human, senses: {{sight: {}, smell: {}}}}}
  trickster: {{is: human, stranger: {}, speed: 5}}
  zqpuppet: {{is: item, use: {{emit: {{medium: sound, speaks: true, from: target}}}}}}
  chest: {{container: true, state: locked, passes: {{closed: {{light: {}}}}}}}
  porter: {{is: human}}
{}influences:
{}doors: {{gate: {{state: locked}}, hatch: {{noun: zqhatch, state: closed}}}}
information: {{zqtopic: {{type: word, values: [zqvalue], query: zqquery}}}}
places:
  porch: {{exits: {{in: start}}}}
  start:
    name: zqhall
    dark: {}
    size: [820, 4]
    exits: {{out: {{to: porch, at: [0, 0]}}, north: {{to: vault, door: gate}}, zqtrapdoor: {{to: crypt, door: hatch, hidden: {}}}}}
    population: [{}]
  vault: {{name: zqvault, exits: {{south: {{to: start, door: gate}}}}, population: [{}]}}
  crypt: {{exits: {{up: {{to: start, door: hatch}}}}}}
)",
                       plant_ == Plant::kKeenEyes ? sight_ * 1000 : sight_, nose_,
                       plant_ != Plant::kPublicNames, plant_ == Plant::kGlassChests ? 1 : 0, kinds,
                       influences, dark_, plant_ != Plant::kPlainHatch, placed[Spot::kFloor],
                       placed[Spot::kNextDoor]);
  }

  // The most that the observer can receive of a prop in the open, by sight and by smell.
  std::pair<double, double> BestReception(const Prop& prop) const {
    if (prop.spot != Spot::kFloor) return {0, 0};
    const double metres = prop.metres - kSlackMetres;
    const double focus = focuses_ ? 4 : 1;
    const double light = dark_ || prop.invisible ? 0 : std::min(1.0, std::pow(10 / metres, 2));
    return {light * sight_ * focus, prop.smell * std::min(1.0, 2 / metres) * nose_ * focus};
  }

  void Hide(const std::string& word) { secrets_.emplace_back(word, word); }

  void HideNumber(const std::string& label, uint64_t number) {
    v1::Reference fixed;
    fixed.set_handle(number);
    v1::Command varint;
    varint.set_id(number);
    for (const std::string& form : {fixed.SerializeAsString().substr(1),
                                    varint.SerializeAsString().substr(1), std::to_string(number)}) {
      secrets_.emplace_back(label, form);
    }
  }

  void LearnTheTruth(Playground& world) {
    std::map<std::string, v1::EntityReport> by_name;
    for (const char* place : {"start", "vault"}) {
      v1::InspectRequest request;
      request.set_subject(place);
      const v1::InspectResponse truth = *world.node().Admin<v1::InspectResponse>(request);
      for (const v1::EntityReport& entity : truth.entities()) {
        by_name[entity.name()] = entity;
        handles_.push_back(entity.handle());
        if (entity.id() != 0 && !entity.player())
          HideNumber("the id of " + entity.kind(), entity.id());
      }
    }
    for (const char* word : {"Zqmallory", "zqwhispered", "zqpuppet", "zqtrapdoor", "zqhatch",
                             "zqvault", "zqtopic", "zqvalue", "zqquery"})
      Hide(word);
    if (dark_) {
      Hide("zqhall");
      v1::Point width;
      width.set_x(820);
      secrets_.emplace_back("the extent", width.SerializeAsString());
    }
    for (const Prop& prop : props_) {
      for (const char* sort : {"key", "true", "reek", "spell", "soul", "name"})
        Hide(prop.Word(sort));
      const auto [sight, smell] = BestReception(prop);
      const bool perceptible = std::max(sight, smell) >= 0.001;
      const bool touchable = perceptible && prop.metres < 10;
      if (!perceptible)
        HideNumber("the handle of " + prop.Word("noun"), by_name.at(prop.Word("name")).handle());
      if (!touchable) Hide(prop.Word("feel"));
      // What it takes, it holds under its nose.
      if (prop.smell * nose_ * (focuses_ ? 4 : 1) < 0.01 || (!touchable && smell < 0.01))
        Hide(prop.Word("odour"));
      if (sight * prop.marking < 1) Hide(prop.Word("marking"));
      if (sight == 0 || (sight < 0.1 && !touchable)) Hide(prop.Word("prose"));
      for (const char* sort : {"noun", "sprite"}) {
        if (sight < 0.1 && !touchable) Hide(prop.Word(sort));
      }
    }
  }

  // Any verb but those that would move the observer or let it hear more, on anything at all.
  void Probe(Guest& observer) {
    const Verb& verb = BuiltInVerbs()[random_.Below(BuiltInVerbs().size())];
    const std::string_view name = verb.name;
    const bool moves = name == "go" || name == "walk" || name == "run" || name == "sneak";
    if (moves || name == "close" || (name == "focus" && !focuses_)) return;
    if (random_.Chance(0.5)) {
      // In capitals, so that a refusal that quotes it is no leak.
      std::string word = props_[random_.Below(kProps)].Word(Pick({"noun", "name", "true"}));
      for (char& c : word) c = static_cast<char>(std::toupper(c));
      observer(fmt::format(
          "{} {}", name,
          Pick<std::string>({"", "all", "north", "something", word, word + " from chest",
                             "everybody about ZQTOPIC", "everybody ZQTOPIC is x"})));
      return;
    }
    v1::Order order;
    order.set_verb(std::string(name));
    order.mutable_object()->set_handle(handles_[random_.Below(handles_.size())]);
    if (random_.Chance(0.3))
      order.mutable_target()->set_handle(handles_[random_.Below(handles_.size())]);
    observer(order);
  }

  Random random_;
  const Plant plant_;
  const bool dark_ = random_.Chance(0.25);
  const bool focuses_ = random_.Chance(0.3);
  const double sight_ = Pick({0.02, 1.0, 1.0, 20.0});
  const double nose_ = Pick({0.02, 1.0, 20.0});
  std::vector<Prop> props_;
  std::vector<uint64_t> handles_;
  std::vector<std::pair<std::string, std::string>> secrets_;
};

TEST(Leaks, NoneInRandomScenes) {
  int nouns_seen = 0;
  for (uint64_t seed = 1; seed <= 150; ++seed) {
    Trial trial(seed, Plant::kNothing);
    EXPECT_THAT(trial.Leaks(), IsEmpty()) << "seed " << seed;
    nouns_seen += trial.nouns_seen;
  }
  EXPECT_GT(nouns_seen, 100) << "the observers do perceive things";
}

// Each has the server give away something that the model holds to be hidden.
TEST(Leaks, ThatArePlantedAreFound) {
  for (const Plant plant :
       {Plant::kGlassChests, Plant::kKeenEyes, Plant::kPublicNames, Plant::kPlainHatch}) {
    std::vector<std::string> leaks;
    for (uint64_t seed = 1; seed <= 10 && leaks.empty(); ++seed) leaks = Trial(seed, plant).Leaks();
    EXPECT_THAT(leaks, Not(IsEmpty())) << "plant " << static_cast<int>(plant);
  }
}

}  // namespace
}  // namespace umwelt

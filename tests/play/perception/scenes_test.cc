// After any operation, every scene agrees with its Place.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "actors/rules/perception/perceiver.h"
#include "actors/rules/percepts/percept_encoding.h"
#include "tests/play/perception/helpers.h"

namespace umwelt {
namespace {

const std::vector<std::string> kParish = {R"(
format: 1
playable: [{kind: mortal, start: start, kit: [coin], death: {wakes: yard, with: kit}}]
kinds:
  mortal: {is: human, life: {carcass: remains}}
  remains: {is: item, rots: 4 s}
  coin: {is: item}
  loaf: {is: item, edible: true, rots: 20 s}
  box: {is: item, container: true, state: open, capacity: 50 l}
  torch: {is: item, flame: {intensity: 3, burns: 10 s}}
  mask: {is: item, wearable: true, confers: [wolfish], rots: 25 s}
  locket: {is: item, wearable: true, confers: [wolfish], relays: {sound: 1}}
  amulet: {is: item, wearable: true}
  wand: {is: item, use: {influence: wolfish, lasts: 3 s}}
  mug: {is: item, container: true, tight: true, capacity: 1 l}
  stool: {is: item, seat: true, material: wood, mass: 5 kg, capacity: 200 l, max_weight: 200 kg}
  wolf: {is: creature}
  rabbit: {is: animal, mass: 2 kg, life: {carcass: remains}, range: world, brain: {left: [wander]}}
influences: {wolfish: {seems: wolf}}
doors: {gate: {state: open}}
places:
  start:
    size: [2, 2]
    exits: {east: yard, down: cellar}
    population:
      - {kind: rabbit, respawn: 3 s}
      - {kind: loaf, respawn: 3 s}
      - {kind: mask, respawn: 3 s}
      - {kind: locket, respawn: 3 s}
      - {kind: mug, contents: [water]}
      - {kind: box, contents: [coin]}
      - torch
      - stool
      - wand
      - amulet
  yard: {size: [2, 2], exits: {west: start, east: {to: wood, door: gate}}}
  cellar: {size: [2, 2], dark: true, exits: {up: start}}
)",
                                          R"(
places:
  wood:
    size: [2, 2]
    exits: {west: {to: yard, door: gate}}
    population: [{kind: rabbit, respawn: 3 s}, stool]
)",
                                          R"(--
local function spell(name, run)
  verb(name) { forms = { name .. " <thing>" }, help = "A spell.", run = function(act) run(act.object) end }
end
spell("smite", function(it) if it.creature then it:kill() end end)
spell("unmake", function(it) if not it.player then it:destroy() end end)
spell("banish", function(it) it:teleport(here.key == "wood" and "start" or "wood") end)
spell("paint", function(it) it.painted = not it.painted end)
spell("fetch", function(it) if not it.creature then it:move(here) end end)
kind "item" { describe = function(self) return { looks = self.painted and "painted" } end }
)"};

const std::vector<std::string> kParishPlaces = {"start", "yard", "cellar", "wood"};

// What an observer would make of the Place if nothing had been cached, and it had just come in.
class FreshEyes {
 public:
  explicit FreshEyes(const PlaceContext& place)
      : place_(place),
        contents_(place.definition(), 0),
        lasting_(place.world(), place.definition(), contents_, place.now()) {
    std::vector<v1::Signal> ambient(place.definition().dark() ? 0 : 1, SignalOf("light", 1, ""));
    lasting_.SetAmbient(ambient);
    for (const auto& [visit, entity] : place.contents().all()) {
      if (entity.holder == nullptr) Copy(entity, nullptr);
    }
  }

  std::multiset<std::string> SceneOf(const Entity& observer) {
    Perceiver senses(place_.world(), *observer.kind, Raw(observer.id), {});
    Entity& copy = *contents_.Find(observer.id);
    senses.Receive({.self = copy.handle,
                    .time = place_.now(),
                    .snapshot = lasting_.snapshot(),
                    .at_hand = lasting_.AtHand(copy)},
                   place_.now());
    return Summarize(*senses.scene(), contents_);
  }

  // The things that are in the Place itself, each by its id.
  static std::multiset<std::string> Summarize(const Scene& scene, const Containment& contents) {
    const auto id = [&](Handle handle) {
      const Entity* entity = contents.Find(handle);
      return entity != nullptr ? std::to_string(Raw(entity->id)) : "nothing";
    };
    std::multiset<std::string> lines;
    for (const ThingPtr& thing : scene.things) {
      if (thing->remote) continue;
      std::string line =
          fmt::format("{} {} in {} ({}) at {:.2f} {:.2f}", id(thing->handle),
                      thing->kind != nullptr ? thing->kind->key() : "?", id(thing->holder),
                      static_cast<int>(thing->holding), thing->motion.to.x, thing->motion.to.y);
      for (const auto& [name, value] : thing->attributes)
        line += fmt::format(", {} {}", name, TextOf(value));
      lines.insert(line);
    }
    return lines;
  }

 private:
  void Copy(const Entity& entity, Entity* holder) {
    Entity& copy = contents_.Add(entity.id, *entity.kind, entity.state, holder);
    copy.exit = entity.exit;
    copy.seat = entity.seat;
    lasting_.OnMoved(copy);
    for (const Entity* held : entity.contents) Copy(*held, &copy);
  }

  const PlaceContext& place_;
  Containment contents_;
  LastingStimuli lasting_;
};

class Parish {
 public:
  explicit Parish(uint64_t seed) : random_(seed), world_(kParish, {.seed = seed}) {
    // Wearing this makes a rule throw.
    world_.tamper = [](v1::World& content) {
      std::ranges::find(*content.mutable_kinds(), "amulet", &v1::Kind::key)->add_confers("missing");
    };
    world_.Restart();
    for (const char* name : {"Ann", "Bob", "Cy"}) guests_[name] = &world_.Join(name);
  }

  // Several at once, so that their commits and crossings overlap.
  std::string Operate() {
    std::string done;
    for (uint64_t count = 1 + random_.Below(3); count > 0; --count)
      done += (random_.Chance(0.15) ? Administer() : Command()) + "; ";
    world_.Wait(Millis(300));
    return done;
  }

  void Check() {
    std::map<EntityId, uint64_t> versions;
    ForEachPlace([&](Shard&, const PlaceContext& place) {
      versions[place.id()] = place.lasting().version();
    });
    // Creatures perceive on the beat, so theirs are checked where nothing has changed for one.
    world_.Wait(Millis(1100));
    ForEachPlace([&](Shard& shard, const PlaceContext& place) {
      Check(shard, place, versions[place.id()] == place.lasting().version());
    });
  }

  void CheckTheEnd() {
    for (const auto& [name, guest] : guests_) EXPECT_EQ(guest->results.size(), sent_[name]) << name;
    EXPECT_EQ(world_.tallies.counts[Counter::kShardFailures], 0);
    EXPECT_THAT(world_.AuditProblems(), testing::IsEmpty());
    const std::vector<v1::Row> rows = world_.Rows();
    EXPECT_LE(
        std::ranges::count(rows, "amulet", [](const auto& row) { return row.state().kind(); }), 1);
  }

  Tallies& tallies() { return world_.tallies; }
  int players_checked = 0;
  int creatures_checked = 0;

 private:
  std::string Pick(const std::vector<std::string>& choices) {
    return choices[random_.Below(choices.size())];
  }

  std::string Command() {
    const std::string name = Pick({"Ann", "Bob", "Cy"});
    std::vector<std::string> nouns = {"me"};
    for (const auto& [handle, thing] : guests_[name]->scene) {
      if (!thing.noun().empty())
        nouns.push_back(thing.name().empty() ? thing.noun() : thing.name());
    }
    std::ranges::sort(nouns);
    const std::string form =
        Pick({"take {}",      "take all",  "drop {}",      "wear all",      "wear amulet",
              "remove {}",    "eat {}",    "open {}",      "close {}",      "light torch",
              "sit on stool", "stand",     "put {} in {}", "give {} to {}", "use wand on {}",
              "drink mug",    "attack {}", "push {} east", "east",          "west",
              "west",         "up",        "down",         "walk to {}",    "smite {}",
              "smite rabbit", "unmake {}", "banish {}",    "paint {}",      "fetch {}"});
    const std::string object = Pick(nouns);
    const std::string line = fmt::format(fmt::runtime(form), object, Pick(nouns));
    guests_[name]->Send(line);
    ++sent_[name];
    return name + ": " + line;
  }

  // A call may well be refused.
  std::string Administer() {
    const std::vector<v1::Row> rows = world_.Rows();
    const std::string subject = std::to_string(rows[random_.Below(rows.size())].id());
    if (random_.Chance(0.5)) {
      v1::TeleportRequest request;
      request.set_subject(subject);
      request.set_place(Pick(kParishPlaces));
      world_.node().Admin<v1::TeleportResponse>(request).IgnoreError();
      return "teleport " + request.ShortDebugString();
    }
    if (random_.Chance(0.5)) {
      v1::SpawnRequest request;
      request.set_kind(Pick({"loaf", "torch", "locket", "stool"}));
      request.set_into(random_.Chance(0.5) ? subject : Pick(kParishPlaces));
      world_.node().Admin<v1::SpawnResponse>(request).IgnoreError();
      return "spawn " + request.ShortDebugString();
    }
    v1::EmitRequest request;
    request.set_where(subject);
    request.set_influence("wolfish");
    request.set_influence_ms(2000);
    world_.node().Admin(request).status().IgnoreError();
    return "emit " + request.ShortDebugString();
  }

  // Time stands still meanwhile, so a PlaceContext may be read outside its turn.
  void ForEachPlace(const std::function<void(Shard&, const PlaceContext&)>& visit) {
    for (const auto& shard : world_.node().shards().Running()) {
      std::vector<const PlaceContext*> places;
      shard->ForEachPlace([&](const PlaceContext& place) { places.push_back(&place); }, [] {});
      world_.Wait(Millis(0));
      for (const PlaceContext* place : places) visit(*shard, *place);
    }
  }

  void Check(Shard& shard, const PlaceContext& place, bool creatures_too) {
    // What has just happened has yet to be sent.
    if (place.dispatcher().due()) return;
    FreshEyes eyes(place);
    for (const auto& [visit, observer] : place.contents().all()) {
      if (!observer.player() && !(creatures_too && observer.kind->has_brain())) continue;
      std::shared_ptr<const Scene> scene;
      shard.ReadSenses(place.id(), observer.id,
                       [&](Perceiver& senses, Time) { scene = senses.scene(); });
      world_.Wait(Millis(0));
      ASSERT_NE(scene, nullptr);
      EXPECT_EQ(FreshEyes::Summarize(*scene, place.contents()), eyes.SceneOf(observer));
      ++(observer.player() ? players_checked : creatures_checked);
      if (!observer.player()) continue;

      // A player's handles are its own, so things are compared by what is said of them.
      const auto summary = [](const v1::Thing& thing) {
        return fmt::format("{} {} {} {}", thing.name(), thing.noun(), thing.holder() != 0,
                           fmt::join(thing.adjectives(), " "));
      };
      std::multiset<std::string> perceived;
      std::multiset<std::string> sent;
      for (const ThingPtr& thing : scene->things) {
        v1::Thing encoded;
        PerceptEncoder(place.now()).Encode(*thing, encoded);
        perceived.insert(summary(encoded));
      }
      const auto& client = guests_[observer.state.name()]->scene;
      for (const auto& [handle, thing] : client) {
        sent.insert(summary(thing));
        EXPECT_TRUE(thing.holder() == 0 || client.contains(thing.holder()));
      }
      EXPECT_EQ(sent, perceived) << observer.state.name();
    }
  }

  Random random_;
  Playground world_;
  std::map<std::string, Guest*> guests_;
  std::map<std::string, size_t> sent_;
};

TEST(Scenes, AgreeWithTheirPlacesAfterAnyOperation) {
  int players = 0;
  int creatures = 0;
  std::map<Counter, uint64_t> counts;
  for (uint64_t seed = 1; seed <= 12; ++seed) {
    Parish parish(seed);
    for (int turn = 0; turn < 80; ++turn) {
      SCOPED_TRACE(fmt::format("seed {}, turn {}: {}", seed, turn, parish.Operate()));
      parish.Check();
      if (HasFailure()) return;
    }
    parish.CheckTheEnd();
    players += parish.players_checked;
    creatures += parish.creatures_checked;
    for (const auto& [counter, count] : parish.tallies().counts) counts[counter] += count;
  }
  EXPECT_GT(players, 2000);
  EXPECT_GT(creatures, 300);
  for (const Counter counter : {Counter::kDeaths, Counter::kCrossings, Counter::kRuleFaults})
    EXPECT_GT(counts[counter], 5);
}

TEST(Scenes, LoseACreatureThatIsKilledAwayFromHome) {
  Playground world(OneFile({"human"}, R"(
kinds: {hare: {is: animal, mass: 1 g, life: {might: 0.001}}}
places: {start: {size: [2, 2]}, burrow: {population: [{kind: hare, respawn: 1 h}]}}
)"));
  Guest& ann = world.Join("Ann");
  const std::vector<v1::Row> rows = world.Rows();
  const auto hare =
      std::ranges::find(rows, "hare", [](const auto& row) { return row.state().kind(); });
  v1::TeleportRequest request;
  request.set_subject(std::to_string(hare->id()));
  request.set_place("start");
  ASSERT_TRUE(world.node().Admin<v1::TeleportResponse>(request).ok());
  world.Settle();

  EXPECT_THAT(ann("attack hare"), testing::HasSubstr("dies"));
  EXPECT_EQ(ann.scene.size(), 2) << "herself and the carcass";
  EXPECT_EQ(ann.Find("hare"), nullptr);
}

}  // namespace
}  // namespace umwelt

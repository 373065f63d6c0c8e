// Among random walls, lamps, doors and walks, the bytes that an observer is sent are compared with
// a naive model of sight. Nothing may come that it could not see, and what it plainly sees must.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <google/protobuf/unknown_field_set.h>

#include "tests/play/perception/naive_sight.h"
#include "tests/play/perception/staging.h"
#include "umwelt/v1/game.pb.h"

namespace umwelt {
namespace {

using naive::Doubt;
using testing::IsEmpty;

// How the server's world differs from the model's.
enum class Flaw {
  kNone,
  kNoArc,
  kNoRange,
  kClearWalls,
  kClearThickets,
  kFarLamps,
  kPublicMap,
  kDim
};

// A random world, as the server and the model are each given it.
class Maze {
 public:
  static constexpr size_t kSide = 20;
  static constexpr size_t kWalkers = 3;

  Maze(Random& random, Flaw flaw) : random_(random), flaw_(flaw) {
    eyes = {.rows = std::vector(kSide, std::string(kSide, '.')),
            .ambient = Pick({0.0, 0.0, 1.0}),
            .power = Pick({1.0, 1.0, 0.02}),
            .arc = Pick({0.0, 100.0, 220.0}),
            .range = Pick({0.0, 7.0, 12.0})};
    for (int i = 0; i < 16; ++i) DrawLine(Pick({'#', '#', '#', '=', '*', '*', '~'}));
    for (size_t i = 0; i < kWalkers; ++i) AddPlayer(fmt::format("Walker{}", i), "");
    AddPlayer("Ann", fmt::format("senses: {{hearing: none, sight: {{power: {}{}{}}}}}",
                                 eyes.power * (flaw == Flaw::kDim ? 0.001 : 1),
                                 Key(", arc: ", flaw == Flaw::kNoArc ? 0 : eyes.arc),
                                 Key(", range: ", flaw == Flaw::kNoRange ? 0 : eyes.range)));

    std::string population;
    for (int i = 0; i < 12; ++i) {
      const std::string noun = i < 3 ? AddLamp() : AddKind(i < 7 ? "is: door" : "is: item");
      if (i >= 3 && i < 7) doors.push_back(noun);
      const naive::Site site = FreeSite();
      population += fmt::format("{{kind: {}, at: [{}, {}]}}, ", noun, site.x, site.y);
    }
    std::string ways;
    for (const char* direction : {"north", "east", "south", "west", "up"}) {
      const naive::Site site = exits[direction] = FreeSite();
      ways += fmt::format("{}: {{to: porch, at: [{}, {}]}}, ", direction, site.x, site.y);
    }
    place = GroundKey(eyes.rows, flaw == Flaw::kPublicMap ? "public: true" : "") +
            fmt::format("dark: {}, exits: {{{}}}, population: [{}]", eyes.ambient == 0, ways,
                        population);
    if (flaw == Flaw::kClearWalls) rest = "terrains: {wall: {passes: {light: 1}}}";
    if (flaw == Flaw::kClearThickets) rest = "terrains: {thicket: {passes: {light: 1}}}";
  }

  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[random_.Below(choices.size())];
  }

  naive::Eyesight eyes;
  std::map<std::string, naive::Site> exits;
  // By the key of each kind: its noun, and what never changes about it.
  std::map<std::string, std::pair<std::string, naive::Figure>> cast;
  std::vector<std::string> doors;
  // The observer is the last.
  std::vector<StagedPlayer> players;
  std::vector<std::string> player_nouns;
  std::string kinds, place, rest;

 private:
  static std::string Key(const char* key, double value) {
    return value == 0 ? "" : fmt::format("{}{}", key, value);
  }

  void DrawLine(char terrain) {
    const size_t across = random_.Below(2);
    const size_t down = across == 0 ? 1 : random_.Below(3) / 2;
    size_t column = random_.Below(kSide);
    size_t row = random_.Below(kSide);
    for (size_t left = 2 + random_.Below(5); left > 0 && column < kSide && row < kSide; --left) {
      eyes.rows[row][column] = terrain;
      column += across;
      row += down;
    }
  }

  naive::Site FreeSite() {
    while (true) {
      const std::pair cell{random_.Below(kSide), random_.Below(kSide)};
      if (eyes.rows[cell.second][cell.first] != '.' || std::ranges::count(used_, cell) > 0)
        continue;
      used_.push_back(cell);
      return eyes.CentreOf(cell.first, cell.second);
    }
  }

  std::string NextNoun() const {
    return "zqfigure" + std::string(1, "abcdefghijklmnopqrstuvwx"[cast.size()]);
  }

  // Whatever is seen at all shows its noun, by which the test knows it.
  static std::string Showing(const std::string& noun) {
    return fmt::format("noun: {}, shows: {{light: {{kind: 1000}}}}, ", noun);
  }

  std::string AddKind(const std::string& traits, const naive::Figure& figure = {}) {
    std::string noun = NextNoun();
    cast[noun] = {noun, figure};
    kinds += fmt::format("{}: {{{}{}}}, ", noun, Showing(noun), traits);
    return noun;
  }

  std::string AddLamp() {
    const naive::Figure lamp{.glow = Pick({1.0, 0.1}), .glow_range = Pick({3.0, 6.0, 14.0})};
    return AddKind(fmt::format("is: item, glow: {{intensity: {}, range: {}}}", lamp.glow,
                               lamp.glow_range * (flaw_ == Flaw::kFarLamps ? 3 : 1)),
                   lamp);
  }

  void AddPlayer(const std::string& name, const std::string& traits) {
    const std::string noun = NextNoun();
    cast[fmt::format("role{}", players.size())].first = noun;
    const naive::Site site = FreeSite();
    players.push_back({name, site.x, site.y, Showing(noun) + "speed: 1 m/s, " + traits,
                       random_.Chance(0.6) ? AddLamp() : ""});
    player_nouns.push_back(noun);
  }

  Random& random_;
  const Flaw flaw_;
  std::vector<std::pair<size_t, size_t>> used_;
};

// How much the checks have had to check.
struct MazeCounts {
  int things = 0, vanished = 0, events = 0, cells = 0, exits = 0, plain = 0;
};

class MazeTrial {
 public:
  MazeTrial(uint64_t seed, Flaw flaw, MazeCounts& counts)
      : random_(seed),
        maze_(random_, flaw),
        world_(maze_.players, maze_.kinds, maze_.place, maze_.rest),
        observer_(world_[Maze::kWalkers]),
        start_ms_(world_.now_ms()),
        counts_(counts) {}

  // Returns what was sent wrongly, or not sent.
  std::vector<std::string> Play(int steps) {
    TakeTableau();
    for (int step = 0; step < steps && faults_.empty(); ++step) {
      for (size_t i = 0; i < maze_.players.size(); ++i) {
        if (random_.Chance(0.15)) world_[i].Send(AnyCommand(i));
      }
      world_.Wait(Millis(kStepMs));
      TakeTableau();
      ReadBytes();
      if (step >= 1) CheckScene();
    }
    return faults_;
  }

 private:
  static constexpr int64_t kStepMs = 100;
  static constexpr double kFloor = 0.001;

  std::string AnyCommand(size_t player) {
    const std::string spot =
        fmt::format("{:.2f} {:.2f}", random_.Between(-9.9, 9.9), random_.Between(-9.9, 9.9));
    const std::string& door = maze_.doors[random_.Below(maze_.doors.size())];
    if (random_.Chance(0.45)) return maze_.Pick({"walk to ", "run to ", "run to "}) + spot;
    if (player == Maze::kWalkers)
      return maze_.Pick<std::string>({"face " + spot, "look", "examine door", "open door"});
    const std::string& lamp = maze_.players[random_.Below(Maze::kWalkers)].kit;
    return maze_.Pick<std::string>(
        {"emote waves", "emote bows", "open " + door, "open " + door, "close " + door,
         "drop " + lamp, "take " + lamp,
         "give " + lamp + " to " + maze_.player_nouns[random_.Below(Maze::kWalkers)]});
  }

  void TakeTableau() {
    naive::Tableau now;
    std::map<uint64_t, naive::Figure> holders;
    const v1::InspectResponse truth = world_.Truth();
    for (const v1::EntityReport& entity : truth.entities()) {
      if (entity.id() == 0) continue;
      auto [noun, figure] = maze_.cast.at(entity.kind());
      const bool held = entity.holder() != 0;
      figure.at = held ? holders.at(entity.holder()).at
                       : naive::Site{entity.position().x(), entity.position().y()};
      figure.own = held ? holders.at(entity.holder()).own : entity.name() == "Ann";
      figure.facing = entity.facing();
      figure.shut = entity.closure() == v1::CLOSURE_CLOSED;
      now.figures[noun] = holders[entity.id()] = figure;
      if (entity.name() == "Ann") now.observer = figure;
    }
    if (!history_.empty() && history_.back().observer.facing != now.observer.facing)
      now.turning = history_.back().turning = true;
    history_.push_back(std::move(now));
  }

  // Whether a test holds for a tableau on either side of a time, or of the `span_ms` before it.
  bool AtSomeTime(int64_t time_ms, int64_t span_ms, const auto& holds) const {
    const auto index = [&](int64_t ms) { return std::max<int64_t>(ms - start_ms_, 0) / kStepMs; };
    for (int64_t i = std::min(index(time_ms) + 1, std::ssize(history_) - 1);
         i >= index(time_ms - span_ms); --i) {
      if (holds(history_[static_cast<size_t>(i)])) return true;
    }
    return false;
  }

  double ReceptionOf(const naive::Tableau& now, const std::string& noun, Doubt doubt) const {
    const naive::Figure& figure = now.figures.at(noun);
    return figure.own ? 1 : maze_.eyes.Reception(now, figure.at, figure.glow, doubt);
  }

  bool MayBeSeen(const std::string& noun, int64_t time_ms, int64_t span_ms,
                 double least = kFloor) const {
    return AtSomeTime(time_ms, span_ms, [&](const naive::Tableau& now) {
      return now.figures.contains(noun) && ReceptionOf(now, noun, Doubt::kAtMost) >= least;
    });
  }

  // Whether any part of the cell around a centre could have been seen by now.
  bool MayHaveSeenCell(naive::Site centre, int64_t time_ms) const {
    return AtSomeTime(time_ms, time_ms - start_ms_, [&](const naive::Tableau& now) {
      for (const double east : {0.0, -0.33, 0.33}) {
        for (const double north : {0.0, -0.33, 0.33}) {
          const naive::Site site{centre.x + east, centre.y + north};
          if (maze_.eyes.Reception(now, site, 0, Doubt::kAtMost) >= kFloor) return true;
        }
      }
      return false;
    });
  }

  void Require(bool holds, int64_t time_ms, const std::string& fault) {
    if (!holds) faults_.push_back(fmt::format("at {} ms: {}", time_ms - start_ms_, fault));
  }

  // Results lie between the percepts. Of their fields only the verb has a percept's number, and
  // that does not begin with the tag of a time.
  void ReadBytes() {
    google::protobuf::UnknownFieldSet fields;
    ASSERT_TRUE(fields.ParseFromString(observer_.bytes.substr(bytes_read_)));
    bytes_read_ = observer_.bytes.size();
    for (int i = 0; i < fields.field_count(); ++i) {
      const google::protobuf::UnknownField& field = fields.field(i);
      if (field.type() != google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED) continue;
      const std::string& bytes = field.length_delimited();
      v1::Percept percept;
      percept.set_time_ms(world_.now_ms());
      if (field.number() == v1::PlayResponse::kPerceptsFieldNumber && bytes.starts_with('\x08')) {
        ASSERT_TRUE(percept.ParseFromString(bytes));
        CheckPercept(percept);
      }
      // A line may tell of what has just gone, and an event may show more of its object.
      for (const auto& [noun, figure] : history_.back().figures) {
        if (bytes.find(noun) != std::string::npos)
          Require(MayBeSeen(noun, percept.time_ms(), 200, kFloor / 100), percept.time_ms(),
                  noun + " is named");
      }
    }
  }

  void CheckPercept(const v1::Percept& percept) {
    const int64_t time = percept.time_ms();
    if (percept.view().first()) scene_.clear();
    for (const v1::Thing& thing : percept.view().things()) CheckThing(thing, time, 200);
    if (percept.has_appeared()) CheckThing(percept.appeared(), time, 0);
    if (percept.has_changed()) CheckThing(percept.changed(), time, 0);
    counts_.vanished += static_cast<int>(scene_.erase(percept.vanished()));
    if (percept.has_event()) CheckEvent(percept.event(), time);
    for (const v1::Surroundings* place : {&percept.view().place(), &percept.surroundings()}) {
      for (const v1::Way& way : place->exits()) {
        if (!way.has_position() || !exits_known_.insert(way.direction()).second) continue;
        Require(MayHaveSeenCell(maze_.exits.at(way.direction()), time), time, "an exit is located");
        ++counts_.exits;
      }
    }
    for (const v1::GroundPatch::Run& run : percept.ground().runs()) {
      for (size_t column = run.column(); column < size_t{run.column()} + run.count(); ++column) {
        Require(MayHaveSeenCell(maze_.eyes.CentreOf(column, run.row()), time), time,
                fmt::format("the cell at {}, {} is sent", column, run.row()));
        ++counts_.cells;
      }
    }
  }

  void CheckPosition(const std::string& noun, const v1::Point& point, int64_t time) {
    const auto is_there = [&](const naive::Tableau& now) {
      const naive::Site truth = now.figures.at(noun).at;
      const naive::Site eye = now.observer.at;
      const double blur = std::hypot(truth.x - eye.x, truth.y - eye.y) / 10;
      return MetresApart(point, truth.x, truth.y) <= blur + (2 * naive::kDoubtMetres);
    };
    Require(AtSomeTime(time, 0, is_there), time, noun + " is not where it is said to be");
  }

  void CheckThing(const v1::Thing& thing, int64_t time, int64_t span_ms) {
    const std::string& noun = scene_[thing.handle()] = thing.noun();
    if (thing.self() || thing.holder() == observer_.self().handle()) return;
    ++counts_.things;
    const bool seen = MayBeSeen(noun, time, span_ms);
    Require(seen, time, noun + " appears or changes");
    if (!seen || !thing.has_motion()) return;
    const v1::Motion& motion = thing.motion();
    CheckPosition(noun, motion.end_ms() != 0 ? motion.from() : motion.to(), time);
    Require(motion.end_ms() == 0 || (motion.start_ms() == time && motion.end_ms() == time + 8000),
            time, noun + "'s walk has a start or an end");
  }

  void CheckEvent(const v1::Event& event, int64_t time) {
    if (event.subject().self()) return;
    ++counts_.events;
    const std::string& noun = event.subject().noun();
    const bool seen = MayBeSeen(noun, time, 0);
    Require(seen, time, noun + " is seen to " + event.verb());
    if (seen) CheckPosition(noun, event.position(), time);
  }

  // Within 200 ms, what is plainly in sight has come, and what is not in sight has gone.
  void CheckScene() {
    const int64_t time = world_.now_ms();
    for (const auto& each : history_.back().figures) {
      const std::string& noun = each.first;
      const auto is_doubtful = [&](const naive::Tableau& now) {
        return ReceptionOf(now, noun, Doubt::kAtLeast) < 2 * kFloor;
      };
      if (std::ranges::any_of(scene_, [&](const auto& thing) { return thing.second == noun; })) {
        Require(MayBeSeen(noun, time, 200), time, noun + " is still in the scene");
        counts_.plain +=
            !each.second.own && time % 1000 == 0 && !is_doubtful(history_.back()) ? 1 : 0;
      } else {
        Require(AtSomeTime(time, 200, is_doubtful), time, noun + " has not appeared");
      }
    }
  }

  Random random_;
  Maze maze_;
  Stage world_;
  Guest& observer_;
  const int64_t start_ms_;
  MazeCounts& counts_;
  // One for each step.
  std::vector<naive::Tableau> history_;
  size_t bytes_read_ = 0;
  // Nouns by handle, from the bytes.
  std::map<uint64_t, std::string> scene_;
  std::set<std::string> exits_known_;
  std::vector<std::string> faults_;
};

TEST(LeaksOnGround, NoneAmongRandomWallsLampsArcsAndWalks) {
  MazeCounts counts;
  for (uint64_t seed = 1; seed <= 12; ++seed)
    EXPECT_THAT(MazeTrial(seed, Flaw::kNone, counts).Play(100), IsEmpty()) << "seed " << seed;
  EXPECT_GT(counts.things, 200);
  EXPECT_GT(counts.vanished, 100);
  EXPECT_GT(counts.events, 20);
  EXPECT_GT(counts.cells, 500);
  EXPECT_GT(counts.exits, 10);
  EXPECT_GT(counts.plain, 100);
}

TEST(LeaksOnGround, ThatArePlantedAreFound) {
  for (const Flaw flaw : {Flaw::kNoArc, Flaw::kNoRange, Flaw::kClearWalls, Flaw::kClearThickets,
                          Flaw::kFarLamps, Flaw::kPublicMap, Flaw::kDim}) {
    MazeCounts counts;
    bool found = false;
    for (uint64_t seed = 1; seed <= 40 && !found; ++seed)
      found = !MazeTrial(seed, flaw, counts).Play(15).empty();
    EXPECT_TRUE(found) << "flaw " << static_cast<int>(flaw);
  }
}

}  // namespace
}  // namespace umwelt

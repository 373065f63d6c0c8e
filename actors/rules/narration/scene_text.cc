#include "actors/rules/narration/scene_text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "actors/rules/bulk/units.h"
#include "actors/rules/language/english.h"
#include "actors/rules/language/text.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/stimuli/media.h"

namespace umwelt {
namespace {

// Limits only the text. The structured percepts have everything.
constexpr size_t kMaxLines = 100;

constexpr double kSameSpotMetres = 0.2;
constexpr double kJustMetres = 1.5;
constexpr double kFewMetres = 10;
constexpr double kSomeWayMetres = 50;

double MetresTo(const Scene& scene, const Thing& thing, Time now) {
  return Distance(scene.self->motion.At(now), thing.motion.At(now));
}

// The seat that a thing seems to be on. Null if there is none.
ThingPtr SeatOf(const Scene& scene, const Thing& thing) {
  if (!thing.Seems(kPostureAttribute, "sitting") || thing.remote) return nullptr;
  const auto seat = std::ranges::find_if(scene.things, [&](const ThingPtr& each) {
    return each->kind != nullptr && each->kind->bulk().role() == v1::Bulk::ROLE_SEAT &&
           each->holder == Handle::kNone && each->motion == thing.motion;
  });
  return seat == scene.things.end() ? nullptr : *seat;
}

// A fluid is described by its amount: "about 2 liters of wine".
std::string HeldPhrase(const Scene& scene, const Group& group) {
  const Thing& thing = group.sample();
  const std::optional<double> m3 = thing.Number(kAmountAttribute);
  if (!m3 || *m3 <= 0 || thing.kind == nullptr || group.things.size() > 1) return group.Phrase();
  const std::string name = Definite(thing);
  return fmt::format("about {} of {}", FormatMeasure(*m3, Dimension::kVolume, scene.units),
                     thing.name.empty() ? name.substr(name.find(' ') + 1) : name);
}

// Whether a thing is close by, in the open.
bool IsNear(const Scene& scene, const Thing& thing, Time now) {
  return thing.holder == Handle::kNone && !thing.remote && !thing.IsUnseenDoor() &&
         SeatOf(scene, thing) == nullptr && MetresTo(scene, thing, now) <= kFewMetres;
}

// One sentence of a view.
struct PresenceLine {
  std::string text;
  // For a plain sentence, its two halves: "a cat", "sitting nearby". Otherwise empty.
  std::string who, how;
};

PresenceLine LineFor(const Scene& scene, const Group& group, const std::string& where, bool near) {
  const Thing& thing = group.sample();
  const v1::Kind* kind = thing.kind;
  // The builder's own line describes the thing in its usual state.
  if (kind != nullptr && !kind->line().empty() && group.count() == 1 && near && thing.seen() &&
      thing.name == kind->name() && !thing.Seems(kFlameAttribute, "lit") &&
      !thing.Seems(kPostureAttribute, "floating")) {
    return {kind->line()};
  }
  std::string posture(thing.Text(kPostureAttribute));
  if (posture.empty() && kind != nullptr && thing.holder == Handle::kNone)
    posture = kind->posture();
  if (scene.ground != nullptr && !thing.seen()) posture.clear();
  const std::string who = group.Phrase();
  if (thing.remote)
    return {
        Capitalize(fmt::format("{}, you {} {}.", where, thing.seen() ? "see" : "make out", who))};
  const std::string how = posture.empty() ? where : posture + ' ' + where;
  return {Capitalize(fmt::format("{} {} {}.", who, group.plural() ? "are" : "is", how)), who, how};
}

// Three or more sentences that would end alike become one, or a few if they are many.
std::vector<std::string> AsProse(const std::vector<PresenceLine>& lines) {
  constexpr size_t kFewestJoined = 3;
  constexpr size_t kMostJoined = 8;
  std::map<std::string_view, std::vector<std::string>> alike;
  for (const PresenceLine& line : lines) {
    if (!line.how.empty()) alike[line.how].push_back(line.who);
  }
  std::vector<std::string> sentences;
  std::set<std::string_view> told;
  for (const PresenceLine& line : lines) {
    const std::span<const std::string> all = alike[line.how];
    if (all.size() < kFewestJoined) {
      sentences.push_back(line.text);
    } else if (told.insert(line.how).second) {
      const size_t parts = (all.size() + kMostJoined - 1) / kMostJoined;
      for (size_t part = 0; part < parts; ++part) {
        const size_t first = all.size() * part / parts;
        const std::string who =
            ListOf(all.subspan(first, (all.size() * (part + 1) / parts) - first));
        sentences.push_back(part == 0 ? Capitalize(fmt::format("{} are {}.", who, line.how))
                                      : fmt::format("So are {}.", who));
      }
    }
  }
  return sentences;
}

std::string ExitsLine(const Scene& scene) {
  std::vector<std::string> exits;
  for (const Way& way : scene.ways) {
    exits.push_back(way.exit->direction());
    if (way.door == nullptr || way.door->kind == nullptr) continue;
    const std::string_view state = way.door->Text(kStateAttribute);
    exits.back() +=
        fmt::format(" ({}{}{})", Indefinite(*way.door), state.empty() ? "" : ", ", state);
  }
  return exits.empty() ? "There is no way out that you can find."
                       : fmt::format("Exits: {}.", fmt::join(exits, ", "));
}

void ListBelongings(const Scene& scene, Handle holder, size_t depth,
                    std::vector<std::string>& lines) {
  for (const Group& group : GroupAlike(scene.HeldBy(holder))) {
    const Thing& sample = group.sample();
    lines.push_back(fmt::format("{:{}}{}{}{}", "", 2 * depth, HeldPhrase(scene, group),
                                sample.holding == v1::HOLDING_WORN ? " (worn)" : "",
                                sample.Seems(kStateAttribute, "closed") ? " (closed)" : ""));
    if (sample.kind == nullptr || !sample.kind->container()) continue;
    for (const ThingPtr& thing : group.things)
      ListBelongings(scene, thing->handle, depth + 1, lines);
  }
}

struct PronounForms {
  std::string_view is, its;
};

PronounForms PronounsOf(const Thing& thing) {
  if (thing.self) return {"You are", "Your"};
  const std::string& pronoun = thing.kind->pronoun();
  if (pronoun == "he") return {"He is", "His"};
  if (pronoun == "she") return {"She is", "Her"};
  return pronoun == "they" ? PronounForms{"They are", "Their"} : PronounForms{"It is", "Its"};
}

void DescribeHoldings(const Scene& scene, const Thing& thing, std::vector<std::string>& sentences) {
  std::vector<ThingPtr> worn;
  std::vector<ThingPtr> held;
  for (const ThingPtr& each : scene.HeldBy(thing.handle)) {
    if (each->kind != nullptr || each->seen())
      (each->holding == v1::HOLDING_WORN ? worn : held).push_back(each);
  }
  const std::string_view is = PronounsOf(thing).is;
  if (!worn.empty()) sentences.push_back(fmt::format("{} wearing {}.", is, ListThings(worn)));
  if (!held.empty()) {
    std::vector<std::string> phrases;
    for (const Group& group : GroupAlike(held)) phrases.push_back(HeldPhrase(scene, group));
    sentences.push_back(thing.creature() ? fmt::format("{} carrying {}.", is, ListOf(phrases))
                                         : fmt::format("It holds {}.", ListOf(phrases)));
  } else if (thing.kind->container() && !thing.Seems(kStateAttribute, "closed")) {
    sentences.emplace_back("You find nothing in it.");
  }
}

// Describes the attributes that no adjective or sensation covers.
void DescribeAttributes(const Thing& thing, std::vector<std::string>& sentences) {
  for (const auto& [name, value] : thing.attributes) {
    const std::string text = TextOf(value);
    const bool sensed = std::ranges::any_of(thing.impressions, [&](const Impression& impression) {
      return impression.what.find(text) != std::string::npos;
    });
    if (sensed || name == kLooksAttribute || std::ranges::count(kInnateAttributes, name) > 0)
      continue;
    sentences.push_back(fmt::format("{} {} is {}.", PronounsOf(thing).its, name, text));
  }
}

}  // namespace

std::string JoinLines(std::vector<std::string> lines) {
  std::erase(lines, "");
  if (lines.size() > kMaxLines) {
    lines.resize(kMaxLines);
    lines.emplace_back("There is more here than you can take in.");
  }
  return fmt::to_string(fmt::join(lines, "\n"));
}

std::string DescribePosition(const Scene& scene, const Thing& thing, Time now) {
  if (thing.remote) {
    if (const ThingPtr relay = scene.Find(thing.through->relay))
      return "through " + Definite(*relay);
    return thing.through->direction.empty()
               ? "from somewhere nearby"
               : fmt::format("through the {} exit", thing.through->direction);
  }
  if (const ThingPtr holder = scene.Find(thing.holder)) {
    if (holder->self) return "in your hands";
    return (holder->creature() ? "with " : "in ") + Definite(*holder);
  }
  if (thing.IsUnseenDoor()) return fmt::format("at the {} exit", thing.direction);
  if (const ThingPtr seat = SeatOf(scene, thing)) return "on " + Definite(*seat);
  constexpr std::array<std::string_view, 4> kSides = {"in front of you", "to your right",
                                                      "behind you", "to your left"};
  const double turn =
      Bearing(scene.self->motion.At(now), thing.motion.At(now)) - scene.self->facing;
  const double metres = MetresTo(scene, thing, now);
  if (metres <= kSameSpotMetres) return "right beside you";
  const std::string_view few = scene.units == v1::UNITS_IMPERIAL ? "a few yards" : "a few meters";
  const std::string_view far = metres <= kJustMetres      ? "just"
                               : metres <= kFewMetres     ? few
                               : metres <= kSomeWayMetres ? "some way"
                                                          : "far";
  return fmt::format("{} {}", far, kSides[(std::lround(turn / 90) + 8) % 4]);
}

std::string DescribeScene(const Scene& scene, Time now, Length length) {
  std::vector<ThingPtr> around = scene.HeldBy(Handle::kNone);
  std::erase_if(around,
                [](const ThingPtr& thing) { return thing->self || !thing->direction.empty(); });
  const std::string unseen = scene.blind ? "You cannot see." : "It is too dark to see.";
  return JoinLines({scene.sees ? scene.place->name() : unseen,
                    scene.sees ? scene.place->description() : "", ExitsLine(scene),
                    DescribePresence(scene, around, now, length),
                    scene.full ? "There may be more here than you can take in." : ""});
}

std::string DescribePresence(const Scene& scene, std::span<const ThingPtr> things, Time now,
                             Length length) {
  // An unidentified thing that is only heard or smelt is described as a sensation instead.
  std::vector<ThingPtr> listed;
  std::ranges::copy_if(things, std::back_inserter(listed), [](const ThingPtr& thing) {
    return thing->seen() || thing->kind != nullptr || !thing->name.empty();
  });
  std::vector<PresenceLine> lines;
  for (const Group& alike : GroupAlike(listed)) {
    // Nearby things share a line, under the empty key, whichever side they are on.
    std::map<std::string, Group> by_spot;
    std::set<std::string> near_spots;
    for (const ThingPtr& thing : alike.things) {
      const std::string where = DescribePosition(scene, *thing, now);
      const bool near = IsNear(scene, *thing, now);
      if (near) near_spots.insert(where);
      by_spot[near ? "" : where].things.push_back(thing);
    }
    for (const auto& [where, group] : by_spot) {
      const std::string& nearby = near_spots.size() == 1 ? *near_spots.begin() : "nearby";
      lines.push_back(LineFor(scene, group, where.empty() ? nearby : where, where.empty()));
    }
    const Thing& sample = alike.sample();
    if (length == Length::kLong && sample.kind != nullptr && sample.seen() &&
        !sample.kind->description().empty()) {
      lines.back() = {lines.back().text + ' ' + sample.kind->description()};
    }
  }
  return JoinLines(AsProse(lines));
}

std::string DescribeThing(const Scene& scene, const Thing& thing, Length length) {
  if (thing.kind == nullptr)
    return thing.name.empty() ? "You cannot make out what it is." : thing.name + '.';
  Thing nameless = thing;
  nameless.name.clear();
  std::string heading = Indefinite(thing);
  if (!thing.name.empty() && thing.name != thing.kind->name())
    heading += ", " + Indefinite(nameless);

  std::vector<std::string> sentences = {Capitalize(heading) + '.'};
  if (thing.seen() && !thing.kind->description().empty())
    sentences.push_back(thing.kind->description());
  if (length == Length::kLong) DescribeAttributes(thing, sentences);
  if (const std::string_view state = thing.Text(kStateAttribute); !state.empty()) {
    sentences.push_back(fmt::format("It is {}.", state));
  }
  if (!thing.remote) DescribeHoldings(scene, thing, sentences);
  return fmt::to_string(fmt::join(sentences, " "));
}

std::string DescribeBelongings(const Scene& scene) {
  std::vector<std::string> lines = {"You are carrying:"};
  ListBelongings(scene, scene.self->handle, 1, lines);
  return lines.size() == 1 ? "You are carrying nothing." : JoinLines(std::move(lines));
}

}  // namespace umwelt

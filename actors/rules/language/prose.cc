#include "actors/rules/language/prose.h"

#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/english.h"
#include "actors/rules/language/phrases.h"
#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

// The structured percepts have everything. The text stops where a reader would.
constexpr size_t kMaxLines = 100;

std::string JoinLines(std::vector<std::string> lines) {
  std::erase(lines, "");
  if (lines.size() > kMaxLines) {
    lines.resize(kMaxLines);
    lines.emplace_back("There is more here than you can take in.");
  }
  return fmt::to_string(fmt::join(lines, "\n"));
}

std::string StateOf(const Thing& thing) {
  const auto state = thing.attributes.find("state");
  return state == thing.attributes.end() ? "" : std::get<std::string>(state->second);
}

std::string Whereabouts(const Standpoint& from, const Thing& thing) {
  if (const ThingPtr holder = from.scene.Find(thing.holder)) {
    return holder->self ? "in your hands" : "in " + Definite(*holder);
  }
  const Vec here = from.scene.self->motion.At(from.now);
  const Vec there = thing.motion.At(from.now);
  if (Distance(here, there) <= from.reach) return "here";
  constexpr std::array<std::string_view, 8> kPoints = {"east", "northeast", "north", "northwest",
                                                       "west", "southwest", "south", "southeast"};
  const double eighths = std::atan2(there.y - here.y, there.x - here.x) * 4 / std::numbers::pi;
  return fmt::format("some way off to the {}", kPoints[(std::lround(eighths) + 8) % 8]);
}

std::string PresenceLine(const Group& group, const std::string& where) {
  const Thing& thing = group.sample();
  const v1::Kind* kind = thing.kind;
  if (kind != nullptr && !kind->line().empty() && group.things.size() == 1 && where == "here" &&
      thing.name == kind->name()) {
    return kind->line();
  }
  const bool posed = kind != nullptr && !kind->posture().empty();
  return Capitalize(fmt::format("{} {} {}{}.", group.Phrase(), group.plural() ? "are" : "is",
                                posed ? kind->posture() + ' ' : "", where));
}

std::string ExitsLine(const Scene& scene) {
  std::vector<std::string> exits;
  for (const Way& way : scene.ways) {
    exits.push_back(way.exit->direction());
    if (way.door == nullptr || way.door->kind == nullptr) continue;
    const std::string state = StateOf(*way.door);
    exits.back() +=
        fmt::format(" ({}{})", Indefinite(*way.door), state.empty() ? "" : ", " + state);
  }
  return exits.empty() ? "There is no way out that you can find."
                       : fmt::format("Exits: {}.", fmt::join(exits, ", "));
}

void ListBelongings(const Scene& scene, Handle holder, size_t depth,
                    std::vector<std::string>& lines) {
  for (const Group& group : GroupAlike(scene.HeldBy(holder))) {
    const bool closed = StateOf(group.sample()) == "closed";
    lines.push_back(std::string(2 * depth, ' ') + group.Phrase() + (closed ? " (closed)" : ""));
    if (group.sample().kind == nullptr || !group.sample().kind->container()) continue;
    for (const ThingPtr& thing : group.things)
      ListBelongings(scene, thing->handle, depth + 1, lines);
  }
}

}  // namespace

std::string DescribeScene(const Standpoint& from) {
  std::vector<ThingPtr> around = from.scene.HeldBy(Handle::kNone);
  std::erase_if(around,
                [](const ThingPtr& thing) { return thing->self || !thing->direction.empty(); });
  const v1::Place& place = *from.scene.place;
  return JoinLines(
      {place.name(), place.description(), ExitsLine(from.scene), DescribePresence(from, around)});
}

std::string DescribePresence(const Standpoint& from, std::span<const ThingPtr> things) {
  std::vector<std::string> lines;
  for (const Group& alike : GroupAlike(things)) {
    std::map<std::string, Group> by_whereabouts;
    for (const ThingPtr& thing : alike.things) {
      by_whereabouts[Whereabouts(from, *thing)].things.push_back(thing);
    }
    for (const auto& [where, group] : by_whereabouts) lines.push_back(PresenceLine(group, where));
  }
  return JoinLines(std::move(lines));
}

std::string DescribeThing(const Scene& scene, const Thing& thing) {
  if (thing.kind == nullptr && thing.name.empty()) return "You cannot make out what it is.";
  Thing nameless = thing;
  nameless.name.clear();
  std::string heading = Indefinite(thing);
  if (!thing.name.empty() && thing.kind != nullptr && thing.kind->name().empty()) {
    heading += ", " + Indefinite(nameless);
  }
  std::vector<std::string> sentences = {Capitalize(heading) + '.'};
  if (thing.kind == nullptr) return sentences.front();

  if (!thing.kind->description().empty()) sentences.push_back(thing.kind->description());
  const std::string state = StateOf(thing);
  if (!state.empty()) sentences.push_back(fmt::format("It is {}.", state));
  if (thing.kind->container() && state != "closed") {
    const std::vector<ThingPtr> held = scene.HeldBy(thing.handle);
    sentences.push_back(held.empty() ? "You find nothing in it."
                                     : fmt::format("It holds {}.", ListThings(held)));
  }
  return fmt::to_string(fmt::join(sentences, " "));
}

std::string DescribeWay(const Way& way) {
  std::string text = way.exit->description();
  if (way.door != nullptr && !StateOf(*way.door).empty()) {
    text += text.empty() ? "" : " ";
    text += Capitalize(fmt::format("{} is {}.", Definite(*way.door), StateOf(*way.door)));
  }
  return text.empty() ? "A way leads " + TowardDirection(way.exit->direction()) + '.' : text;
}

std::string DescribeBelongings(const Scene& scene) {
  std::vector<std::string> lines = {"You are carrying:"};
  ListBelongings(scene, scene.self->handle, 1, lines);
  return lines.size() == 1 ? "You are carrying nothing." : JoinLines(std::move(lines));
}

}  // namespace umwelt

#include "tests/fuzz/command_generator.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <absl/strings/str_split.h>

#include "actors/rules/core/verb.h"
#include "actors/rules/verbs/verb_table.h"
#include "tests/fuzz/mutator.h"

namespace umwelt::fuzz {
namespace {

constexpr std::array kQuantifiers = {"my ", "second ", "2.", "two ", "all ", "last ", "the other "};
constexpr std::array kSenses = {"sight", "eyes", "hearing", "ears", "smell", "nose", "touch"};
constexpr std::array kVolumes = {"ml", "l", "pints", "m3"};

std::string Number(Random& random) {
  return random.Chance(0.3) ? std::string(OddNumber(random)) : std::to_string(random.Below(4));
}

float Real(Random& random) { return std::strtof(Number(random).c_str(), nullptr); }

bool NamesObject(std::string_view part) { return part == "<thing>" || part == "<things>"; }
bool NamesTarget(std::string_view part) { return part == "<target>" || part == "<holder>"; }

}  // namespace

CommandGenerator::CommandGenerator(const v1::World& world, const std::string& place) {
  ListVerbs(world, verbs_);
  const v1::Place& here = *std::ranges::find(world.places(), place, &v1::Place::key);
  for (const v1::Placement& placement : here.population()) Learn(world, placement);
  for (const v1::Placement& placement : world.playable(0).kit()) Learn(world, placement);
  for (const v1::Exit& exit : here.exits()) directions_.push_back(exit.direction());
  for (const v1::Detail& detail : here.details()) details_.push_back(detail.keywords(0));
  words_.push_back("go to " + here.name());
  for (const v1::Topic& topic : world.topics()) {
    const std::string value = topic.values().empty() ? "3" : topic.values(0);
    words_.push_back(fmt::format("{} is {}", topic.key(), value));
    words_.push_back(fmt::format("there is {} in {}", topic.key(), world.places(0).name()));
  }
}

void CommandGenerator::Learn(const v1::World& world, const v1::Placement& placement) {
  names_.push_back(std::ranges::find(world.kinds(), placement.kind(), &v1::Kind::key)->noun());
  for (const v1::Placement& inner : placement.contents()) Learn(world, inner);
}

std::string CommandGenerator::Fill(const std::string& part, Random& random) const {
  if (!part.starts_with('<')) {
    const std::vector<std::string> choices = absl::StrSplit(part, '|');
    return Pick(choices, random);
  }
  if (part == "<direction>") return Pick(directions_, random);
  if (part == "<detail>") return Pick(details_, random);
  if (part == "<sense>") return Pick(kSenses, random);
  if (part == "<words>") return Pick(random.Chance(0.7) ? words_ : names_, random);
  if (part == "<position>" || part == "<amount>") {
    const std::string first = Number(random) + ' ';
    return first + (part == "<amount>" ? Pick(kVolumes, random) : Number(random));
  }
  const std::string quantifier = random.Chance(0.1) ? Pick(kQuantifiers, random) : "";
  return quantifier + Pick(names_, random);
}

std::string CommandGenerator::Line(Random& random) const {
  std::string line;
  for (const std::string& part : SplitWords(Pick(Pick(verbs_, random).forms(), random))) {
    line += (line.empty() ? "" : " ") + Fill(part, random);
  }
  return line;
}

v1::Order CommandGenerator::Order(Random& random) const {
  const v1::VerbInfo& verb = Pick(verbs_, random);
  v1::Order order;
  order.set_verb(verb.name());
  for (const std::string& part : SplitWords(Pick(verb.forms(), random))) {
    if (NamesObject(part) || NamesTarget(part)) {
      v1::Reference& thing = NamesObject(part) ? *order.mutable_object() : *order.mutable_target();
      thing.set_name(Fill(part, random));
      if (random.Chance(0.7)) thing.set_handle(random.Below(names_.size()));
    } else if (part == "<position>") {
      order.mutable_position()->set_x(Real(random));
      order.mutable_position()->set_y(Real(random));
      order.mutable_position()->set_z(Real(random));
    } else if (part.starts_with('<')) {
      order.set_words(Fill(part, random));
    }
  }
  if (!order.words().empty() && random.Chance(0.5)) {
    order.mutable_emotion()->set_angry(Real(random));
    order.mutable_emotion()->set_happy(Real(random));
  }
  return order;
}

}  // namespace umwelt::fuzz

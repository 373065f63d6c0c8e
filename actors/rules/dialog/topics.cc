#include "actors/rules/dialog/topics.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "actors/rules/bulk/units.h"
#include "actors/rules/core/find.h"
#include "actors/rules/dialog/deeds.h"

namespace umwelt {
namespace {

v1::Topic BuiltInTopic(std::string_view key, const char* sentence,
                       v1::Information::Type type = v1::Information::TYPE_UNSPECIFIED) {
  v1::Topic topic;
  topic.set_key(std::string(key));
  topic.set_type(type);
  topic.set_statement(sentence);
  topic.set_within(1);
  return topic;
}

std::vector<std::string> PlacesNear(const World& world, const v1::Place& centre, uint32_t exits) {
  std::vector<std::string> found = {centre.key()};
  for (size_t next = 0; exits > 0; --exits) {
    for (const size_t ring = found.size(); next < ring; ++next) {
      for (const v1::Exit& exit : world.place(found[next]).exits()) {
        if (!exit.hidden() && std::ranges::count(found, exit.to()) == 0) found.push_back(exit.to());
      }
    }
  }
  return found;
}

// A whole number stays whole, and none changes its sign.
double Shift(double truth, double share, Random& random) {
  const double step = std::abs(truth == 0 ? 1 : truth) * share * random.Between(0.5, 1);
  const double off =
      truth == std::round(truth) ? std::max(1.0, std::round(step)) : RoundTo(2, step);
  const bool shrinks = off < std::abs(truth) && random.Chance(0.5);
  return truth + std::copysign(off, shrinks ? -truth : truth);
}

}  // namespace

std::span<const v1::Topic> Behaviours() {
  static const std::vector<v1::Topic> kBehaviours = {
      BuiltInTopic("come", "Come here"),
      BuiltInTopic("follow", "Follow me"),
      BuiltInTopic("stay", "Stay where you are"),
      BuiltInTopic("sit", "Sit down"),
      BuiltInTopic("go", "Go to {}", v1::Information::TYPE_PLACE),
      BuiltInTopic("give", "Give me {}", v1::Information::TYPE_WORD)};
  return kBehaviours;
}

const v1::Topic* FindTopic(const World& world, v1::Purpose purpose, std::string_view name) {
  static const std::vector<v1::Topic> kReplies = {BuiltInTopic(kConsent, "Very well"),
                                                  BuiltInTopic(kRefusal, "No")};
  if (purpose == v1::PURPOSE_COMMAND) return FindBy(Behaviours(), name, &v1::Topic::key);
  const v1::Topic* topic = FindBy(world.topics(), name, &v1::Topic::key);
  return topic != nullptr ? topic : FindBy(kReplies, name, &v1::Topic::key);
}

v1::Information InformationOn(const v1::Topic& topic, const std::optional<Value>& value) {
  v1::Information information;
  information.set_name(topic.key());
  information.set_type(topic.type());
  if (!value) return information;
  if (const std::optional<double> number = NumberOf(*value)) {
    information.set_number(*number);
  } else {
    information.set_text(TextOf(*value));
  }
  return information;
}

std::optional<Value> ValueOf(const v1::Information& information) {
  if (information.has_text()) return information.text();
  if (information.has_number()) return information.number();
  return std::nullopt;
}

bool Agree(const v1::Information& a, const v1::Information& b) {
  return a.name() == b.name() && a.value_case() == b.value_case() && a.text() == b.text() &&
         a.number() == b.number();
}

const v1::Place* PlaceIn(const World& world, const v1::Information& information) {
  if (information.type() != v1::Information::TYPE_PLACE || !information.has_text()) return nullptr;
  return world.FindPlace(PlaceId(information.text()));
}

std::optional<v1::Information> Falsify(const World& world, const v1::Topic& topic,
                                       const v1::Information& truth, Random& random) {
  if (truth.has_number()) return InformationOn(topic, Shift(truth.number(), topic.shift(), random));
  if (!truth.has_text()) return std::nullopt;
  if (IsDeed(truth)) return GarbleTale(world, truth, random);
  std::vector<std::string> others(topic.values().begin(), topic.values().end());
  if (const v1::Place* place = PlaceIn(world, truth); place != nullptr && others.empty()) {
    others = PlacesNear(world, *place, topic.within());
  }
  std::erase(others, truth.text());
  if (others.empty()) return std::nullopt;
  return InformationOn(topic, others[random.Below(others.size())]);
}

}  // namespace umwelt

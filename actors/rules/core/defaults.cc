#include "actors/rules/core/defaults.h"

#include <algorithm>
#include <map>

#include <google/protobuf/text_format.h>

#include "actors/rules/core/find.h"

namespace umwelt {
namespace {

constexpr const char* kDefaults = R"(
  settings { minds { stale_ms: 7200000 chronicle: 100 takeover_ms: 10000 } }
  topics {
    key: "news" type: TYPE_DEED query: "What is the news" statement: "{}" lasts_ms: 3600000
    keywords: ["gossip", "rumours", "rumors"]
  }
  topics {
    key: "killing" type: TYPE_DEED query: "Do you know of any killing" statement: "{}"
    verbs: "die" did: "killed" harm: 1 lasts_ms: 86400000
    keywords: ["kill", "killer", "murder", "murdered", "murderer", "killed"]
  }
  topics {
    key: "attack" type: TYPE_DEED query: "Do you know of any attack" statement: "{}"
    verbs: "attack" did: "attacked" harm: 0.6 becomes: "killing" lasts_ms: 21600000
    keywords: ["hit", "attacked", "attack"]
  }
  topics {
    key: "threat" type: TYPE_DEED query: "Do you know of any threat" statement: "{}"
    verbs: "threaten" did: "threatened" harm: 0.3 becomes: "attack" lasts_ms: 7200000
    keywords: ["threatened", "threaten"]
  }
  topics {
    key: "gift" type: TYPE_DEED query: "Do you know of any gift" statement: "{}"
    verbs: "give" did: "gave {object} to" harm: -0.2 lasts_ms: 7200000
    keywords: ["gave", "give"]
  }
)";

const v1::World& DefaultWorld() {
  static const v1::World kWorld = [] {
    v1::World world;
    google::protobuf::TextFormat::ParseFromString(kDefaults, &world);
    return world;
  }();
  return kWorld;
}

}  // namespace

std::span<const v1::Topic> BuiltInDeeds() {
  static const std::vector<v1::Topic> kDeeds(DefaultWorld().topics().begin(),
                                             DefaultWorld().topics().end());
  return kDeeds;
}

std::vector<v1::Topic> TopicsOf(const v1::World& world) {
  std::vector<v1::Topic> topics(world.topics().begin(), world.topics().end());
  for (v1::Topic deed : BuiltInDeeds()) {
    if (FindBy(world.topics(), deed.key(), &v1::Topic::key) != nullptr) continue;
    const v1::Topic* worse = FindBy(world.topics(), deed.becomes(), &v1::Topic::key);
    if (worse != nullptr && worse->did().empty()) deed.clear_becomes();
    topics.push_back(std::move(deed));
  }
  std::ranges::sort(topics, {}, &v1::Topic::key);
  return topics;
}

v1::MindSettings MindSettingsOf(const v1::World& world) {
  v1::MindSettings settings = DefaultWorld().settings().minds();
  settings.MergeFrom(world.settings().minds());
  return settings;
}

std::set<std::string_view> UniqueKindsOf(const v1::World& world) {
  std::map<std::string_view, int> placed;
  for (const v1::Place& place : world.places()) {
    for (const v1::Placement& placement : place.population()) ++placed[placement.kind()];
  }
  for (const v1::Playable& playable : world.playable()) placed.erase(playable.kind());
  const auto multiplies = [](const v1::LoopPlan& loop) {
    return loop.name() == "breed" || loop.name() == "seed";
  };
  std::set<std::string_view> unique;
  for (const v1::Kind& kind : world.kinds()) {
    if (kind.creature() && placed[kind.key()] == 1 &&
        std::ranges::none_of(kind.brain().left(), multiplies) &&
        std::ranges::none_of(kind.brain().right(), multiplies)) {
      unique.insert(kind.key());
    }
  }
  return unique;
}

}  // namespace umwelt

// One revision of the world files, indexed. It never changes, so all actors share it.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "actors/rules/core/channel.h"
#include "actors/rules/core/defaults.h"
#include "actors/rules/core/hosting.h"
#include "actors/rules/core/ids.h"
#include "actors/rules/core/landscape.h"
#include "actors/rules/core/verb.h"
#include "umwelt/v1/state.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

namespace scripting {
class Scripts;
}

// The code that goes with a world's content. See LoadRulebook.
struct Rulebook {
  // The built-in verbs, and then the scripts'.
  std::span<const Verb> verbs;
  // Null if the world has none.
  std::shared_ptr<const scripting::Scripts> scripts;
  std::span<const ChannelSpec> channels;
  // Some script has a handler for a durable message.
  bool has_letters = false;
};

class World {
 public:
  // `content` has been checked, and `shards` has each of its regions.
  World(v1::World content, std::map<std::string, ShardId> shards,
        Rulebook (*load_rulebook)(const v1::World&));
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  const v1::World& content() const { return content_; }
  const v1::Settings& settings() const { return content_.settings(); }
  const v1::MindSettings& mind_settings() const { return mind_settings_; }
  const std::vector<v1::Topic>& topics() const { return topics_; }
  // The world has just one of the kind, so its noun is as good as a name: "the miller".
  bool IsUnique(const v1::Kind& kind) const { return unique_kinds_.contains(kind.key()); }
  const std::map<std::string, ShardId>& shards() const { return shards_; }

  const scripting::Scripts* scripts() const { return rulebook_.scripts.get(); }
  std::span<const Verb> verbs() const { return rulebook_.verbs; }
  std::span<const ChannelSpec> channels() const { return rulebook_.channels; }
  bool has_letters() const { return rulebook_.has_letters; }
  const Templates& templates() const { return templates_; }
  bool IsTemplate(const v1::Place& place) const {
    return templates_.InstancingOf(place) != nullptr;
  }
  // Whether it is neither a template nor a host.
  bool IsFixed(const v1::Place& place) const {
    return !IsTemplate(place) && !IsHostKey(place.key());
  }
  // The hidden Places that hold the services.
  const std::vector<v1::Place>& host_places() const { return host_places_; }

  // For untrusted keys. These return null if there is no such key.
  const v1::Kind* FindKind(std::string_view key) const;
  const v1::Medium* FindMedium(std::string_view key) const;
  const v1::Door* FindDoor(std::string_view key) const;
  const v1::Influence* FindInfluence(std::string_view key) const;
  const v1::ActionMinima* FindMinima(std::string_view verb) const;
  // For a Place of an instance, its template.
  const v1::Place* FindPlace(EntityId id) const;
  const ChannelSpec* FindChannel(std::string_view name) const;
  const v1::Playable* FindPlayable(std::string_view kind) const;
  const Verb* FindVerb(std::string_view name) const;

  // For keys from the world itself or from its store. These throw if there is no such key.
  const v1::Kind& kind(std::string_view key) const;
  const v1::Medium& medium(std::string_view key) const;
  const v1::Influence& influence(std::string_view key) const;
  const v1::Door& door(std::string_view key) const;
  const v1::Place& place(std::string_view key) const;

  // The Place must have a plot.
  const Landscape& LandscapeOf(const v1::Place& place) const {
    return landscapes_.at(place.plot().landscape());
  }

  // The ids of the relays that are placed on a channel.
  const std::vector<EntityId>& PartsOf(const std::string& channel) const {
    return channels_.at(channel);
  }

  // The media that some wearable lens converts into another.
  const std::vector<const v1::Medium*>& lens_media() const { return lens_media_; }

  // The media that some sense receives from afar, with a lens or without.
  const std::vector<const v1::Medium*>& sensed_media() const { return sensed_media_; }
  ShardId ShardOf(const v1::Place& place) const { return shards_.at(place.region()); }
  // kNone if there is no such Place.
  ShardId ShardOf(EntityId place) const;

 private:
  template <typename Entry>
  using Index = std::unordered_map<std::string_view, const Entry*>;

  const v1::World content_;
  const std::map<std::string, ShardId> shards_;
  const Templates templates_{content_};
  const v1::MindSettings mind_settings_ = MindSettingsOf(content_);
  const std::vector<v1::Topic> topics_ = TopicsOf(content_);
  const std::set<std::string_view> unique_kinds_ = UniqueKindsOf(content_);
  std::vector<v1::Place> host_places_;
  Index<v1::Kind> kinds_;
  Index<v1::Medium> media_;
  Index<v1::Influence> influences_;
  Index<v1::Door> doors_;
  Index<v1::ActionMinima> minima_;
  std::vector<const v1::Medium*> lens_media_;
  std::vector<const v1::Medium*> sensed_media_;
  std::map<std::string, std::vector<EntityId>> channels_;
  std::unordered_map<EntityId, const v1::Place*> places_;
  std::map<std::string, Landscape> landscapes_;
  const Rulebook rulebook_;
};

// Whether a kind is `key`, or descends from it.
bool IsA(const v1::Kind& kind, std::string_view key);

// In percent of what a human expects of the kind.
inline double FullSizeOf(const v1::Kind& kind) {
  return kind.relative_size() > 0 ? kind.relative_size() : 100;
}

// The food in a full-grown one, as so many kilograms of ordinary food.
inline double FoodIn(const v1::Kind& kind) {
  return kind.bulk().mass().value() * (kind.has_energy() ? kind.energy() : 1);
}

// What an operator calls an entity: its name, or else its kind's key.
const std::string& LabelOf(const v1::Kind& kind, const v1::EntityState& state);

// For an exit with no door, a kind with nothing set.
const v1::Kind& DoorKindOf(const World& world, const v1::Exit& exit);

// An entity with a sense or a behaviour is an actor. Any other is only a row in its Place.
inline bool IsActor(const v1::Kind& kind) {
  return kind.creature() || !kind.senses().empty() || !kind.relays().empty();
}

}  // namespace umwelt

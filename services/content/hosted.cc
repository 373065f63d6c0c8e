#include "services/content/hosted.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include <fmt/format.h>

#include "actors/rules/core/hosting.h"
#include "services/content/definitions/scripts.h"

namespace umwelt::content {
namespace {

constexpr NumberRange kIdleTime{Dimension::kDuration, 1, 30.0 * 86400};
constexpr double kDefaultIdleSeconds = 300;

// It holds any amount of anything.
v1::Kind ServiceKind(const std::string& key) {
  constexpr double kAny = std::numeric_limits<double>::infinity();
  v1::Kind kind;
  kind.set_key(key);
  kind.set_noun("service");
  kind.set_container(true);
  v1::Bulk& bulk = *kind.mutable_bulk();
  bulk.set_role(v1::Bulk::ROLE_CONTAINER);
  for (v1::Measure* limit : {bulk.mutable_capacity(), bulk.mutable_max_weight(),
                             bulk.mutable_max_depth(), bulk.add_entrances()->mutable_area()}) {
    limit->set_value(kAny);
  }
  return kind;
}

bool HasChannel(const google::protobuf::RepeatedPtrField<v1::Placement>& placements) {
  return std::ranges::any_of(placements, [](const v1::Placement& each) {
    return !each.channel().empty() || HasChannel(each.contents());
  });
}

class TemplateChecker {
 public:
  TemplateChecker(const Definitions& definitions, const std::map<std::string, YamlValue>& instanced,
                  const v1::World& world)
      : definitions_(definitions), instanced_(instanced), world_(world) {
    for (const v1::Place& place : world.places()) {
      if (instanced.contains(place.region())) regions_[place.key()] = place.region();
    }
  }

  void Run() {
    for (const v1::Place& place : world_.places()) CheckPlace(place);
    for (const v1::Region& region : world_.regions()) Forbid(region.instanced().wakes(), "`wakes`");
    for (const v1::Playable& playable : world_.playable()) {
      Forbid(playable.start(), "a playable kind's `start`");
      Forbid(playable.death().wakes(), "a playable kind's `wakes`");
    }
    for (const v1::Kind& kind : world_.kinds())
      Forbid(kind.use().place(), "the `use` of " + Quote(kind.key()));
    for (const auto* items : {&world_.removed().places(), &world_.removed().regions()}) {
      for (const v1::Removed::Item& item : *items) Forbid(item.successor(), "`removed`");
    }
  }

 private:
  void Forbid(const std::string& place, const std::string& user) const {
    const auto region = regions_.find(place);
    if (region == regions_.end()) return;
    instanced_.at(region->second)
        .Report(fmt::format("{} names {}, which is only in instances", user, Quote(place)),
                "Name a Place of an ordinary region.");
  }

  void CheckPlace(const v1::Place& place) {
    const YamlValue& source = definitions_.places.all().at(place.key());
    const bool inside = regions_.contains(place.key());
    for (const v1::Exit& exit : place.exits()) {
      const auto beyond = regions_.find(exit.to());
      if (beyond != regions_.end() && beyond->second == place.region()) continue;
      if (beyond != regions_.end()) {
        source.Report(fmt::format("its exit {} leads to {}, which is only in instances",
                                  Quote(exit.direction()), Quote(exit.to())),
                      "Have a script call `enter`, which chooses the copy.");
      } else if (inside && !exit.door().empty()) {
        source.Report(
            fmt::format("its exit {} leaves an instance, and has a door", Quote(exit.direction())),
            "Every copy would share that door. Take it away, or put it within the region.");
      }
    }
    if (!inside) return;
    if (HasChannel(place.population()))
      source.Report("a relay in an instance cannot have a `channel`",
                    "Every copy would be on it. Use an exit, or a script.");
    const auto [other, fresh] =
        high_bits_.try_emplace(Raw(PlaceId(place.key())) >> kCopyBits, place.key());
    if (!fresh)
      source.Report(
          fmt::format("its copies could not be told from those of {}", Quote(other->second)),
          "Give either another key.");
  }

  const Definitions& definitions_;
  const std::map<std::string, YamlValue>& instanced_;
  const v1::World& world_;
  // Of the templates' Places.
  std::map<std::string, std::string> regions_;
  std::map<uint64_t, std::string> high_bits_;
};

}  // namespace

v1::Instancing ReadInstancing(const YamlValue& value, const Definitions& definitions) {
  FieldReader fields(value);
  v1::Instancing instancing;
  const auto idle =
      fields.Get("idle", "How long a copy lasts with no player in it. By default 5 minutes.");
  instancing.set_idle_ms(
      std::llround(1000 * (idle ? idle->Number(kIdleTime) : kDefaultIdleSeconds)));
  if (const auto v = fields.Get("wakes", "Where its parked characters go when it ends.")) {
    instancing.set_wakes(v->Name());
    definitions.places.Check(instancing.wakes(), *v);
  } else {
    value.Report("\"wakes\" is missing",
                 "Say where those go who have logged out in it: `wakes: PLACE`.");
  }
  return instancing;
}

void AddHosted(const Definitions& definitions, const std::map<std::string, YamlValue>& instanced,
               v1::World& world) {
  if (!instanced.empty()) TemplateChecker(definitions, instanced, world).Run();
  const std::set<std::string>& services = definitions.scripts.manifest().services;
  if (instanced.empty() && services.empty()) return;
  world.set_hosts(kHostShards);
  for (uint32_t host = 0; host < kHostShards; ++host) {
    v1::Region& region = *world.add_regions();
    region.set_key(HostKey(host));
    region.set_name("Services and instances");
  }
  for (const std::string& key : services) *world.add_kinds() = ServiceKind(key);
  const auto by_key = [](const auto* a, const auto* b) { return a->key() < b->key(); };
  std::sort(world.mutable_regions()->pointer_begin(), world.mutable_regions()->pointer_end(),
            by_key);
  std::sort(world.mutable_kinds()->pointer_begin(), world.mutable_kinds()->pointer_end(), by_key);
}

}  // namespace umwelt::content

#include "services/content/mind/life.h"

#include "actors/rules/core/traits.h"
#include "actors/rules/core/world.h"
#include "actors/rules/dialog/emotion.h"
#include "services/content/definitions/bulk_keys.h"
#include "services/content/definitions/keyed_list.h"
#include "services/content/mind/mentality.h"

namespace umwelt::content {
namespace {

constexpr NumberRange kMight{Dimension::kNumber, 1e-6, 1e12};
constexpr double kDefaultRoomM2 = 4;

}  // namespace

void ReadLife(const YamlValue& value, const Definitions& all, v1::Kind& kind) {
  if (value.IsNone()) return kind.clear_life();
  if (!kind.has_life()) kind.mutable_life()->set_carcass(std::string(kCarcassBase));
  v1::Life& life = *kind.mutable_life();
  FieldReader fields(value);
  if (const auto v = fields.Get("carcass", "The kind that it leaves, or `none`."))
    life.set_carcass(v->IsNone() ? "" : all.kinds.Resolve(*v));
  if (const auto v = fields.Get("might", "In a fight. By default its mass."))
    life.set_might(v->Number(kMight));
  if (const auto v = fields.Get("room", "The ground that each needs.")) life.set_room(ReadArea(*v));
  if (const auto v = fields.Get("bite", "The share of it that a grazer's bite takes."))
    life.set_bite(v->Number(kShare));
  KeyedList traits(*life.mutable_inherits(), &v1::Property::name);
  for (const YamlValue& entry : EntriesOf(fields.Get(
           "inherits", "Numbers that its young inherit, each with the most that it varies by."))) {
    traits.Erase(entry.key());
    if (!entry.IsNone())
      traits.FindOrAdd(entry.key()) = MakeProperty(entry.key(), entry.Number(kShare));
  }
}

std::vector<std::string_view> InheritableBy(const v1::Kind& kind) {
  std::vector<std::string_view> names = {kSpeedTrait, kMightTrait, kCourageTrait};
  names.insert(names.end(), kEmotionNames.begin(), kEmotionNames.end());
  for (const v1::Sense& sense : kind.senses()) names.emplace_back(sense.name());
  for (const v1::Property& property : kind.properties()) {
    if (property.has_number()) names.emplace_back(property.name());
  }
  return names;
}

void SetLifeDefaults(v1::Kind& kind) {
  if (!kind.has_life()) return;
  v1::Life& life = *kind.mutable_life();
  if (life.might() == 0) life.set_might(kind.bulk().mass().value());
  if (life.room() == 0) life.set_room(kDefaultRoomM2);
}

v1::Kind MakeCarcass(const v1::Kind& base, v1::Kind& creature) {
  v1::Kind carcass = base;
  carcass.set_key(base.key() + '/' + creature.key());
  carcass.clear_lineage();
  carcass.add_lineage(base.key());
  carcass.mutable_lineage()->MergeFrom(base.lineage());
  carcass.add_adjectives(creature.noun());
  if (creature.has_relative_size()) carcass.set_relative_size(creature.relative_size());
  if (IsA(creature, "human")) {
    carcass.set_noun("corpse");
    carcass.clear_plural();
    carcass.clear_edible();
    carcass.clear_offers();
  }

  v1::Bulk& bulk = *carcass.mutable_bulk() = creature.bulk();
  carcass.clear_container();
  bulk.clear_role();
  bulk.clear_capacity();
  bulk.clear_max_weight();
  bulk.clear_max_depth();
  bulk.clear_entrances();
  creature.mutable_life()->set_carcass(carcass.key());
  return carcass;
}

}  // namespace umwelt::content

#include "services/content/definitions/population_entry.h"

#include <utility>

#include "actors/rules/bulk/body.h"
#include "actors/rules/bulk/counts.h"
#include "services/content/definitions/bulk_keys.h"
#include "services/content/definitions/trait_keys.h"

namespace umwelt::content {
namespace {

constexpr NumberRange kRespawn{Dimension::kDuration, 0.001, 3650.0 * 86400};

void ReadEntryFields(const YamlValue& item, const DefinitionIndex& kinds, PopulationEntry& entry) {
  v1::Placement& pattern = entry.pattern;
  FieldReader fields(item);
  if (const auto v = fields.Require("kind", "What is placed.")) pattern.set_kind(kinds.Resolve(*v));
  if (const auto v = fields.Get("count", "How many."))
    entry.count = v->Count(1, static_cast<int>(kMaxStackCount));
  if (const auto v = fields.Get("name", "In place of the kind's.")) pattern.set_name(v->Text());
  if (const auto v = fields.Get("state", "In place of the kind's."))
    pattern.set_closure(ReadClosure(*v));
  if (const auto v =
          fields.Get("respawn", "How long until another appears, once it is taken, eaten or dead."))
    pattern.set_respawn_ms(v->Milliseconds(kRespawn));
  if (const auto v = fields.Get("channel", "Joins it to the other relays on this channel."))
    pattern.set_channel(v->Name());
  if (const auto v = fields.Get("worn", "Whether the creature that has it wears it."))
    pattern.set_worn(v->Bool());
  if (const auto v = fields.Get("amount", "How much of a liquid or a gas."))
    pattern.set_amount(bulk::AmountOf(v->Number(kAmount)));
  if (const auto v = fields.Get("contents", "What it holds or carries, after its kind's own."))
    entry.contents = ReadPopulationEntries(*v, kinds);
  if (const auto v = fields.Get("at", "Where it stands, from the middle of the floor."))
    entry.at = ReadSpot(*v);
  if (const auto v = fields.Get("area", "It stands anywhere in this part of the floor.")) {
    entry.area = ReadFloorArea(*v);
    if (entry.at)
      v->Report("a thing is placed `at` a spot or in an `area`, not both", "Remove one.");
  }
  if (const auto v = fields.Get("facing", "A compass word, or degrees clockwise from north."))
    pattern.set_facing(ReadFacing(*v));
  if (const auto v =
          fields.Get("id", "Keeps it itself when others of its kind are added above it.")) {
    entry.id = v->Name();
    if (!entry.id.empty()) CheckKey(entry.id, *v);
  }
}

}  // namespace

std::vector<PopulationEntry> ReadPopulationEntries(const YamlValue& list,
                                                   const DefinitionIndex& kinds) {
  std::vector<PopulationEntry> entries;
  for (const YamlValue& item : list.Items()) {
    PopulationEntry entry{.source = item.source()};
    if (item.IsMap()) {
      ReadEntryFields(item, kinds, entry);
    } else {
      entry.pattern.set_kind(kinds.Resolve(item));
    }
    if (!entry.pattern.kind().empty()) entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace umwelt::content

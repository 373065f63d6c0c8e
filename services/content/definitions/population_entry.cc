#include "services/content/definitions/population_entry.h"

#include <utility>

#include "actors/rules/bulk/body.h"
#include "services/content/definitions/bulk_keys.h"
#include "services/content/definitions/trait_keys.h"

namespace umwelt::content {
namespace {

constexpr int kMaxEntryCount = 10'000;
constexpr Range kRespawn{Dimension::kDuration, 0.001, 3650.0 * 86400};

void ReadEntryFields(const Value& item, const Index& kinds, Entry& entry) {
  v1::Placement& pattern = entry.pattern;
  Fields fields(item);
  if (const auto v = fields.Require("kind")) pattern.set_kind(kinds.Resolve(*v));
  if (const auto v = fields["count"]) entry.count = v->Count(1, kMaxEntryCount);
  if (const auto v = fields["name"]) pattern.set_name(v->Text());
  if (const auto v = fields["state"]) pattern.set_closure(ReadClosure(*v));
  if (const auto v = fields["respawn"]) pattern.set_respawn_ms(v->Milliseconds(kRespawn));
  if (const auto v = fields["channel"]) pattern.set_channel(v->Name());
  if (const auto v = fields["worn"]) pattern.set_worn(v->Switch());
  if (const auto v = fields["amount"]) pattern.set_amount(bulk::AmountOf(v->Number(kAmount)));
  if (const auto v = fields["contents"]) entry.contents = ReadEntries(*v, kinds);
  if (const auto v = fields["at"]) {
    if (const auto point = v->Point(kCoordinate, 0)) *pattern.mutable_position() = *point;
  }
  if (const auto v = fields["id"]) {
    entry.id = v->Name();
    if (!entry.id.empty()) CheckKey(entry.id, *v);
  }
}

}  // namespace

std::vector<Entry> ReadEntries(const Value& list, const Index& kinds) {
  std::vector<Entry> entries;
  for (const Value& item : list.Items()) {
    Entry entry{.source = item.source()};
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

#include "services/content/removed_definitions.h"

#include <fmt/format.h>

#include "actors/rules/core/hosting.h"

namespace umwelt::content {
namespace {

// `defined` is null for regions, since a region may lose some of its Places and still exist.
void ReadSuccessors(const YamlValue& section, const DefinitionIndex* defined,
                    const DefinitionIndex& successors, Repeated<v1::Removed::Item>& items) {
  for (const YamlValue& entry : section.Entries()) {
    if (defined != nullptr && defined->all().contains(entry.key())) {
      entry.Report(fmt::format("{} is not removed: it is defined at {}", Quote(entry.key()),
                               FormatLocation(defined->all().at(entry.key()).source())),
                   "Delete that definition, or this entry.");
    }
    v1::Removed::Item& item = *items.Add();
    item.set_key(entry.key());
    if (entry.IsNone()) continue;
    if (entry.key().starts_with(kServiceKindPrefix)) {
      entry.Report("a service cannot become anything else", "Write `none`, or keep its script.");
    } else {
      item.set_successor(successors.Resolve(entry));
    }
  }
}

}  // namespace

void ReadRemoved(const YamlValue& value, const Definitions& definitions, Kinds& kinds,
                 v1::Removed& removed) {
  FieldReader fields(value);
  if (const auto v = fields.Get("places", "Each to the Place that gets what it held, or `none`."))
    ReadSuccessors(*v, &definitions.places, definitions.places, *removed.mutable_places());
  if (const auto v = fields.Get("regions", "The same, for all the Places that a region has lost."))
    ReadSuccessors(*v, nullptr, definitions.places, *removed.mutable_regions());
  if (const auto v = fields.Get("kinds", "Each to the kind that its entities become, or `none`."))
    ReadSuccessors(*v, &definitions.kinds, definitions.kinds, *removed.mutable_kinds());
  for (const v1::Removed::Item& item : removed.kinds()) {
    if (!item.successor().empty()) kinds.Use(item.successor());
  }
}

}  // namespace umwelt::content

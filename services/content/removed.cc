#include "services/content/removed.h"

#include <fmt/format.h>

namespace umwelt::content {
namespace {

// A region may lose some of its Places and stay, so regions have no `defined`.
void ReadSuccessors(const Value& section, const Index* defined, const Index& successors,
                    Repeated<v1::Removed::Item>& items) {
  for (const Value& entry : section.Entries()) {
    if (defined != nullptr && defined->all().contains(entry.key())) {
      entry.Report(fmt::format("{} is not removed: it is defined at {}", Quote(entry.key()),
                               Cite(defined->all().at(entry.key()).source())),
                   "Delete that definition, or this entry.");
    }
    v1::Removed::Item& item = *items.Add();
    item.set_key(entry.key());
    if (!entry.IsNone()) item.set_successor(successors.Resolve(entry));
  }
}

}  // namespace

void ReadRemoved(const Value& value, const Definitions& definitions, Kinds& kinds,
                 v1::Removed& removed) {
  Fields fields(value);
  if (const auto v = fields["places"])
    ReadSuccessors(*v, &definitions.places, definitions.places, *removed.mutable_places());
  if (const auto v = fields["regions"])
    ReadSuccessors(*v, nullptr, definitions.places, *removed.mutable_regions());
  if (const auto v = fields["kinds"])
    ReadSuccessors(*v, &definitions.kinds, definitions.kinds, *removed.mutable_kinds());
  for (const v1::Removed::Item& item : removed.kinds()) {
    if (!item.successor().empty()) kinds.Use(item.successor());
  }
}

}  // namespace umwelt::content

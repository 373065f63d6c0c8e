// Chooses among the things that match a name, when some of them are stacks.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "actors/rules/commands/name_index.h"
#include "actors/rules/commands/portion.h"
#include "actors/rules/commands/selector.h"

namespace umwelt {

struct StackChoice {
  // Empty if there are too few.
  std::vector<ThingPtr> things;
  // Nothing if the things are meant whole.
  std::optional<Portion> portion;
};

// `matches` are best first. Unless the verb takes `many`, all must come from one stack. `in_list`
// is set after the first item of a list, which may have used up some of them.
StackChoice ChooseFromStacks(std::span<const NameMatch> matches, const Selector& selector,
                             bool many, bool in_list);

}  // namespace umwelt

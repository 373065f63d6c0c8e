#include "actors/rules/place/quarantine.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/overloaded.h"

namespace umwelt {

bool Quarantine::Add(const Activity& cause, Time now) {
  recent_until_ = now + kDuration;
  return std::visit(
      Overloaded{[&](const activity::Command& command) {
                   if (Has(command, now)) return false;
                   if (commands_.size() >= kMaxCommands) commands_.pop_front();
                   commands_.push_back({command, now + kDuration});
                   return true;
                 },
                 [&](const activity::Timer& timer) { return timers_.insert(timer).second; },
                 [&](const activity::Tree& tree) { return trees_.insert(tree.root).second; },
                 [&](const activity::Population&) { return !std::exchange(population_, true); },
                 [](const auto&) { return false; }},
      cause);
}

bool Quarantine::Has(const activity::Command& command, Time now) const {
  return std::ranges::any_of(commands_, [&](const FailedCommand& failed) {
    const activity::Command& before = failed.command;
    return now < failed.until && before.actor == command.actor &&
           (before.id == command.id || (before.content != 0 && before.content == command.content));
  });
}

}  // namespace umwelt

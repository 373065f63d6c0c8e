#include "actors/rules/place/quarantine.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/overloaded.h"

namespace umwelt {

bool Quarantine::Add(const Suspect& suspect, Time now) {
  cautious_until_ = now + kDuration;
  return std::visit(
      Overloaded{[&](const suspect::Command& command) {
                   if (Has(command, now)) return false;
                   if (commands_.size() >= kMaxCommands) commands_.pop_front();
                   commands_.push_back({command, now + kDuration});
                   return true;
                 },
                 [&](const suspect::Timer& timer) { return timers_.insert(timer).second; },
                 [&](const suspect::Tree& tree) { return trees_.insert(tree.root).second; },
                 [&](const suspect::Population&) { return !std::exchange(population_, true); },
                 [](const auto&) { return false; }},
      suspect);
}

bool Quarantine::Has(const suspect::Command& command, Time now) const {
  return std::ranges::any_of(commands_, [&](const FailedCommand& failed) {
    const suspect::Command& before = failed.command;
    return now < failed.until && before.actor == command.actor &&
           (before.id == command.id || (before.content != 0 && before.content == command.content));
  });
}

}  // namespace umwelt

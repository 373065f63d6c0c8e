// Turns the deed that a bot has drawn into a command that makes sense where it stands.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "loadtest/swarm/deeds.h"
#include "loadtest/swarm/outlook.h"
#include "umwelt/v1/admin.pb.h"
#include "umwelt/v1/command.pb.h"

namespace umwelt::load {

struct Whim {
  Deed deed;
  v1::Command command;
};

// It is shared by all the bots, so that they learn together what cannot be picked up.
class CommandPicker {
 public:
  CommandPicker(std::vector<std::string> topics, uint64_t seed)
      : topics_(std::move(topics)), random_(seed) {}

  // For any deed but `kGo`. A bot with nothing to take drops something, and the other way round,
  // so that the share of commands that need a commit holds. Failing both, it walks.
  Whim Choose(Deed deed, const Outlook& outlook, const v1::Point& extent);

  // The bot was told that it cannot take this.
  void Shun(uint64_t thing, const Outlook& outlook);

 private:
  Whim Say();
  Whim Walk(const Outlook& outlook, const v1::Point& extent);
  Whim Handle(Deed deed, const Outlook& outlook, const v1::Point& extent);
  Whim Ask(const Outlook& outlook);

  bool IsLoose(const Sighting& thing) const;
  // Any of those that qualify, or null.
  template <typename Predicate>
  const Sighting* Pick(const Outlook& outlook, Predicate qualifies);

  const std::vector<std::string> topics_;
  Random random_;
  std::set<size_t> shunned_;
  uint64_t lines_ = 0;
};

}  // namespace umwelt::load

// Where each bot of a crowd stands and how it listens, and so what it should hear. The formulas are
// the defaults of docs/perception.md, and share no code with the server.
#pragma once

#include <string>
#include <vector>

#include "actors/rules/core/random.h"
#include "loadtest/scenarios/crowd/delivery_checker.h"
#include "umwelt/v1/command.pb.h"

namespace umwelt::load {

struct ListenerSetup {
  v1::Point position;
  // These set the bot's senses and focus.
  std::vector<std::string> commands;
  // The power of hearing, including focus. Zero with closed ears.
  double hearing = 1;
};

// Within the near range of all the others.
ListenerSetup CloseListener(const v1::Point& extent, Random& random);
// Up to 28 m from the others, with the `number`th of several ways to listen.
ListenerSetup VariedListener(const v1::Point& extent, int number, double power, Random& random);

// Whether all of such a Place is within near range.
bool IsWithinNearRange(const v1::Point& extent);

Hearing HearingOf(const ListenerSetup& listener, const ListenerSetup& speaker);

}  // namespace umwelt::load

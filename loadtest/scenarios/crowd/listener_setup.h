// Where each member of a crowd stands and how it listens, and so what it should hear. The sums are
// those of docs/perception.md for its defaults, and share no code with the server's.
#pragma once

#include <string>
#include <vector>

#include "actors/rules/core/random.h"
#include "loadtest/swarm/talk.h"
#include "umwelt/v1/command.pb.h"

namespace umwelt::load {

struct Stance {
  v1::Point spot;
  // Lines that set its senses and its focus.
  std::vector<std::string> commands;
  // Its power of hearing, with its focus counted. Zero with its ears closed.
  double hearing = 1;
};

// Within the near range of all the others.
Stance CloseStance(const v1::Point& extent, Random& random);
// Up to 28 m from the others, with the `number`th of several ways to listen.
Stance VariedStance(const v1::Point& extent, int number, double power, Random& random);

// Whether all of such a Place is within near range.
bool IsSnug(const v1::Point& extent);

Hearing HearingOf(const Stance& listener, const Stance& speaker);

}  // namespace umwelt::load

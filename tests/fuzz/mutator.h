// Changes an input by whole words and lines. A run of the actors takes milliseconds, so there are
// too few runs to find a language by flipping its bits.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tests/fuzz/target.h"

namespace umwelt::fuzz {

// There is always at least one.
std::vector<std::string> LinesOf(std::string_view text);
std::string TextOf(const std::vector<std::string>& lines);

// At or beyond the edge of some type, or of some range that a world file allows.
std::string_view OddNumber(Random& random);

class Mutator {
 public:
  // Its dictionary is made of the target's seeds.
  explicit Mutator(const Target& target);

  std::string Mutate(std::string_view input, Random& random) const;

 private:
  void ChangeWord(std::string& line, std::string_view input, Random& random) const;

  Target target_;
  std::vector<std::string> lines_;
  // The words that follow each word in a line. Those that begin one follow "".
  std::map<std::string, std::vector<std::string>, std::less<>> successors_;
};

}  // namespace umwelt::fuzz

// CircleMUD's short names, taken apart so that the rules can count things and match players' words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace umwelt::circle {

// The values for a kind's keys. Empty ones are left out.
struct Naming {
  std::string name;
  std::string article;
  std::vector<std::string> adjectives;
  std::string noun;
  std::string plural;
  std::vector<std::string> keywords;
};

// In lower case, and each once.
std::vector<std::string> SplitKeywords(std::string_view keywords);

// `fallback_noun` is for a proper name that gives no hint of a noun.
Naming NameThing(std::string_view short_name, std::string_view keywords,
                 std::string_view fallback_noun);

// A door has only keywords, in no fixed order.
Naming NameDoor(std::string_view keywords);

}  // namespace umwelt::circle

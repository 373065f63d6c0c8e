// Splits a name that stands for several things: "hat, lamp and two coins", "all but the hat".
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "actors/rules/commands/name_index.h"

namespace umwelt {

// Whether a case-folded word is "except", "but" or the like.
bool BeginsException(std::string_view word);

using NameList = std::vector<std::vector<NameWord>>;

// Splits at every comma and "and", except in a number such as "two hundred and five". Empty if the
// words begin or end with "and".
NameList SplitList(NameWords words);

// Rejoins the parts of one thing's name: "salt and pepper shaker", "big, red ball". In "red and
// blue hats", the first item also gets the noun.
NameList RejoinList(NameList list, NameIndex& index);

}  // namespace umwelt

// Takes apart a name that stands for several: "hat, lamp and two coins", "all but the hat".
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "actors/rules/commands/name_index.h"

namespace umwelt {

// "except" or "but", folded.
bool BeginsException(std::string_view word);

using NameList = std::vector<std::vector<NameWord>>;

// At every comma and "and", but for the one in "two hundred and five". Empty if the words begin or
// end with "and".
NameList SplitList(NameWords words);

// Puts together again what belongs to one thing: "salt and pepper shaker", "big, red ball". And in
// "red and blue hats" the first gets its noun.
NameList RejoinList(NameList list, NameIndex& index);

}  // namespace umwelt

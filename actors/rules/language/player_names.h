// The forms in which the names of players' characters are stored and compared.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace umwelt {

// As it is stored and shown: in NFKC, with its blanks squeezed and trimmed.
std::string NormalizeName(std::string_view name);

// The same for all ways to type one name: "mary_ann" for "Mary Ann" and "MARY_ANN".
std::string NameKey(std::string_view name);

// The same for names that look alike, by Unicode's table of confusables: "Bill" and "BiII".
std::string NameSkeleton(std::string_view name);

// Whether a normalized name starts with a letter, and has only letters and their marks, digits,
// hyphens, underscores and blanks, all of them visible.
bool HasOnlyNameCharacters(std::string_view name);

// Whether it mixes scripts that are not written together, as "Аnn" does with its Cyrillic "А", or
// stacks marks to hide them. Latin may go with Chinese, Japanese or Korean.
bool IsDeceptiveName(std::string_view name);

// The name that a line starts with, and the rest. The name is one word, or is in double quotes.
std::pair<std::string_view, std::string_view> SplitLeadingName(std::string_view line);

}  // namespace umwelt

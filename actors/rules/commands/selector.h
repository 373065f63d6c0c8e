// The front of a name, which says which and how many of the things that fit are meant.
#pragma once

#include <cstddef>

#include "actors/rules/language/name_words.h"

namespace umwelt {

struct Selector {
  enum class Amount {
    kUnstated,
    kAll,
    // "a", "an".
    kArticle,
    // "3", "twenty-one", "a dozen", "both".
    kNumber,
    // "some". In "some wine" it is only an article.
    kSome,
    // "a few", "half".
    kVague,
    // "0", "-1", "1.5".
    kImpossible,
  };

  Amount amount = Amount::kUnstated;
  size_t count = 1;
  // From 1, or zero if there is none.
  size_t ordinal = 0;
  bool last = false;
  bool mine = false;
  // The words after the selector.
  NameWords words;

  bool picks_by_position() const { return ordinal > 0 || last; }
};

// Reads "all of my", "the second", "2.", "the last three" or "a dozen" off the front.
Selector ReadSelector(NameWords words);

// Without "the", "a" or "some" in front, unless that is all there is.
NameWords WithoutArticles(NameWords words);

}  // namespace umwelt

// Gives a letter, and the things in it, to its recipient's scripts.
#pragma once

#include <span>
#include <string>

#include "actors/rules/place/context/place_context.h"

namespace umwelt::scripting {

struct Handling {
  // Unset if the letter has been taken. Otherwise nothing has changed.
  v1::Letter::Cause failure = v1::Letter::CAUSE_UNSPECIFIED;
  std::string refusal;
};

// A null recipient is the Place. A letter that has come back is always taken, and whatever of it
// does not fit is put beside the recipient.
Handling HandleLetter(PlaceContext& place, Entity* recipient, const v1::Letter& letter,
                      std::span<const v1::Row> parcel);

}  // namespace umwelt::scripting

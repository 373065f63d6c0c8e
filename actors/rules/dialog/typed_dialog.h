// From what a player types after `ask`, `tell` or `order` to a message.
#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "actors/rules/core/world.h"
#include "actors/rules/dialog/emotion.h"

namespace umwelt {

// A message that has not been through PutIntoWords yet.
struct TypedDialog {
  v1::Dialog dialog;
  // The sentence, if the dialog is in the player's own words.
  std::string own_words;
  // Lists what the character knows, if the player has spoken of something that it does not.
  std::string hint;
};

// Parses "angrily about food", "that food is in the bakery!" or "to follow me". Returns the
// message, or an error for the player. With no `heard`, the speaker knows every topic.
//
// A Place, a topic or a value that does not exist is spoken of just like a secret one, so that
// nobody learns names by trying.
std::variant<TypedDialog, std::string> ParseTypedDialog(const World& world, const v1::Place& here,
                                                        const v1::HeardTopics* heard,
                                                        v1::Purpose purpose, std::string_view text);

}  // namespace umwelt

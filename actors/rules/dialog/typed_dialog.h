// From what a player types after `ask`, `tell` or `order` to a message.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "actors/rules/core/world.h"
#include "actors/rules/dialog/emotion.h"

namespace umwelt {

// A message that has yet to be voiced.
struct TypedDialog {
  v1::Dialog dialog;
  // Its sentence, if the dialog is in the player's own words.
  std::string own_words;
  // For a player who has spoken of something unknown to the character: what is known to it.
  std::string hint;
};

// Takes "angrily about food", "that food is in the bakery!" or "to follow me". Gives the message,
// or what to tell the player. With no `heard`, the speaker knows every topic.
//
// A Place, a topic or a value that does not exist is spoken of just like a secret one, so that
// nobody learns names by trying.
std::variant<TypedDialog, std::string> ParseTypedDialog(const World& world, const v1::Place& here,
                                                        const v1::HeardTopics* heard,
                                                        v1::Purpose purpose, std::string_view text);

}  // namespace umwelt

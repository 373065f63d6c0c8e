// From what a player types after `ask`, `tell` or `order` to a message.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "actors/rules/dialog/emotion.h"
#include "actors/rules/world.h"

namespace umwelt {

// Takes "angrily about food", "that food is in the bakery!" or "to follow me". Gives a message that
// has yet to be voiced, or what to tell the player.
//
// A Place that does not exist is spoken of like any other, so that nobody learns names by trying.
std::variant<v1::Dialog, std::string> ReadWording(const World& world, const v1::Place& here,
                                                  v1::Purpose purpose, std::string_view text);

}  // namespace umwelt

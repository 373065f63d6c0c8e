// Sets a player's words apart from the narration around them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace umwelt {

// 1 for what looks like an apostrophe, 2 or more for a double quote, and otherwise 0.
int QuoteStrokes(int32_t c);

// The words in double quotes. Whatever in them could pass for a double quote becomes a single one,
// so the quotation cannot seem to end early.
std::string Quoted(std::string_view words);

// A name that one player teaches to others, as it will appear in their narration. It is put in
// quotes unless it is a creature's and can only be read as a name: "Ann gives a gem to you" must
// not be about a pebble that Ann has named "a gem".
std::string NameToPassOn(std::string_view name, bool creature);

}  // namespace umwelt

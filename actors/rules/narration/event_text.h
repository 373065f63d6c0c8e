// Narrates an event in one sentence.
#pragma once

#include <string>
#include <string_view>

#include "actors/rules/perception/scene.h"

namespace umwelt {

// Fills in a verb's pattern, as in "{subject} take{s} {object}[ from {target}].". A part in square
// brackets is left out if a field in it is empty.
//   subject, object, target  the parties; whom is the target, taken to be a person
//   name                     the subject, in the third person even for the observer
//   s, es                    the verb's ending
//   from, toward             the direction
//   through                  where it was perceived from, if it happened elsewhere
//   speech, unheard          the words in quotes, or else " something"
//   own|other                the first for the observer's own action, and the second for another's
//   introduced, as           who is introduced, and by what name
//   sensation                the whole sentence, for an event that is no action
//   deed                     the words as the rest of the sentence, which then begins with "* "
// An empty pattern is for an event whose verb was not made out.
std::string Narrate(std::string_view pattern, const Event& event);

}  // namespace umwelt

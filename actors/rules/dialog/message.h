// Composes a message, distorted by the speaker's model of confusion, and understands one.
#pragma once

#include <optional>
#include <string>

#include "actors/rules/dialog/emotion.h"
#include "actors/rules/dialog/topics.h"

namespace umwelt {

// Above this intensity, a message is an exclamation.
inline constexpr double kExclamation = 0.5;

// A message, and the sentence that players hear.
struct Utterance {
  v1::Dialog dialog;
  std::string words;
};

// A speaker's state toward one listener.
struct Speaker {
  const v1::Mentality& mentality;
  Feeling mood;
  Feeling feeling;
  double attitude = 0;
  // Whom it would blame for a deed, if it lied. May be null.
  const v1::Likeness* scapegoat = nullptr;
  // How old its news is.
  Millis news_age{0};
};

// What the speaker says when it means `meant`.
Utterance ComposeDialog(const World& world, const Speaker& speaker, v1::Purpose purpose,
                        const v1::Information& meant, Random& random);

// Puts a message into words, and gives it the speaker's clarity and the time that the words take.
// `pattern` is one of the topic's sentences, or empty for the usual one. For a message in a
// player's own words, it is those.
Utterance PutIntoWords(const World& world, const v1::Mentality& speaker, v1::Dialog dialog,
                       std::string pattern = "");

// What is left of an utterance if the speaker breaks off after `share` of its duration.
Utterance BreakOff(Utterance utterance, double share);

// Whether a listener who hears every word learns the topic. "I do not know" does not reveal it.
bool TellsItsTopic(const v1::Dialog& dialog);

// The value as it is spoken: a Place by its name.
std::string SpokenValue(const World& world, const v1::Information& information);

struct Understanding {
  // Absent if the listener understood nothing.
  std::optional<v1::Information> information;
  // Why `information` differs from what was said.
  v1::Distortion distortion = v1::DISTORTION_UNSPECIFIED;
};

// `clarity` is as it was received, and `model` is the listener's.
Understanding UnderstandDialog(const World& world, const v1::Dialog& dialog, double clarity,
                               v1::Mentality::Model model, Random& random);

}  // namespace umwelt

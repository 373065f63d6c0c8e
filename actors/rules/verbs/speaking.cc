#include "actors/rules/place/actions.h"
#include "actors/rules/place/earshot.h"
#include "actors/rules/verbs/rules.h"

namespace umwelt::verbs {
namespace {

constexpr double kWhisperIntensity = 0.01;
constexpr double kSpeechIntensity = 1;
constexpr double kShoutIntensity = 100;

Action Utterance(const Deed& deed) {
  return {.verb = deed.act.verb->name,
          .subject = &deed.actor,
          .target = deed.target.entity,
          .words = deed.act.words};
}

Answer Speak(const Deed& deed, double intensity, double intimacy = 0) {
  deed.earshot.Emit(SoundOf(deed.site, Utterance(deed), intensity, intimacy));
  return {};
}

}  // namespace

Verdict Say(const Deed& deed) { return Speak(deed, kSpeechIntensity); }

Verdict Shout(const Deed& deed) { return Speak(deed, kShoutIntensity); }

Verdict Whisper(const Deed& deed) {
  return Speak(deed, kWhisperIntensity, kSpeechIntensity / kWhisperIntensity);
}

Verdict Emote(const Deed& deed) {
  Show(deed.site, Utterance(deed));
  return Answer{};
}

}  // namespace umwelt::verbs

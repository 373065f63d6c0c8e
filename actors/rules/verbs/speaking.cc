#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

constexpr double kWhisperIntensity = 0.01;
constexpr double kSpeechIntensity = 1;
constexpr double kShoutIntensity = 100;

Answer Speak(const Deed& deed, double intensity, double intimacy = 0) {
  Emit(deed.site, ActionOf(deed), kSound, intensity, intimacy);
  return {};
}

}  // namespace

Verdict Say(const Deed& deed) { return Speak(deed, kSpeechIntensity); }

Verdict Shout(const Deed& deed) { return Speak(deed, kShoutIntensity); }

Verdict Whisper(const Deed& deed) {
  return Speak(deed, kWhisperIntensity, kSpeechIntensity / kWhisperIntensity);
}

Verdict Emote(const Deed& deed) {
  Show(deed.site, ActionOf(deed));
  return Answer{};
}

Verdict Introduce(const Deed& deed) {
  Action action{.verb = "introduce", .subject = &deed.actor};
  if (!deed.object || deed.object.entity == &deed.actor) {
    action.words =
        deed.actor.state.name().empty() ? deed.actor.kind->name() : deed.actor.state.name();
    if (action.words.empty()) return Refuse(v1::OUTCOME_IMPOSSIBLE, "You have no name.");
  } else if (!deed.act.objects.front().name.empty()) {
    action.object = deed.object.entity;
    action.words = deed.act.objects.front().name;
  } else {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You know no name for {}.", deed.object);
  }
  Emit(deed.site, action, kSound, kSpeechIntensity);
  return Answer{};
}

Verdict Threaten(const Deed& deed) {
  if (deed.object && !deed.object->IsWithin(deed.actor)) return NotCarried(deed.object);
  Show(deed.site, ActionOf(deed));
  return Answer{};
}

}  // namespace umwelt::verbs

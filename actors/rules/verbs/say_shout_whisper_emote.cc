#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

constexpr double kWhisperIntensity = 0.01;
constexpr double kSpeechIntensity = 1;
constexpr double kShoutIntensity = 100;

Answer Speak(const VerbContext& context, double intensity, double intimacy = 0) {
  Emit(context.place, ActionOf(context), kSound, intensity, intimacy);
  return {};
}

}  // namespace

VerbResult Say(const VerbContext& context) { return Speak(context, kSpeechIntensity); }

VerbResult Shout(const VerbContext& context) { return Speak(context, kShoutIntensity); }

VerbResult Whisper(const VerbContext& context) {
  return Speak(context, kWhisperIntensity, kSpeechIntensity / kWhisperIntensity);
}

VerbResult Emote(const VerbContext& context) {
  EmitVisible(context.place, ActionOf(context));
  return Answer{};
}

VerbResult Introduce(const VerbContext& context) {
  Action action{.verb = "introduce", .subject = &context.actor};
  if (!context.object || context.object.entity == &context.actor) {
    action.words = context.actor.state.name().empty() ? context.actor.kind->name()
                                                      : context.actor.state.name();
    if (action.words.empty()) return Refuse(v1::OUTCOME_IMPOSSIBLE, "You have no name.");
  } else if (!context.command.objects.front().name.empty()) {
    action.object = context.object.entity;
    action.words = context.command.objects.front().name;
  } else {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You know no name for {}.", context.object);
  }
  Emit(context.place, action, kSound, kSpeechIntensity);
  return Answer{};
}

VerbResult Threaten(const VerbContext& context) {
  if (context.object && !context.object->IsWithin(context.actor)) return NotCarried(context.object);
  EmitVisible(context.place, ActionOf(context));
  return Answer{};
}

}  // namespace umwelt::verbs

#include <string_view>
#include <utility>

#include "actors/rules/dialog/typed_dialog.h"
#include "actors/rules/perception/scene.h"
#include "actors/rules/place/context/speech.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

VerbResult Converse(const VerbContext& context, v1::Purpose purpose, std::string_view verb,
                    std::string_view words) {
  const ResolvedCommand& command = context.command;
  if (context.target.entity == &context.actor) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "Talking to yourself gets you nowhere.");
  }
  if (context.actor.pending_speech.size() >= kMaxPendingSpeech) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "Finish what you are saying first.");
  }
  PendingSpeech speech{.verb = verb,
                       .listener = context.target ? context.target->handle : Handle::kNone,
                       .rapport = RapportOf(command)};
  Answer answer{v1::OUTCOME_OK, "You begin to speak."};
  if (command.brain_intent.utterance != nullptr) {
    speech.utterance = *command.brain_intent.utterance;
  } else {
    auto parsed = ParseTypedDialog(context.place.world(), context.place.definition(),
                                   command.scene->topics.get(), purpose, words);
    if (auto* error = std::get_if<std::string>(&parsed)) {
      return Answer{v1::OUTCOME_BAD_SYNTAX, std::move(*error)};
    }
    auto& [dialog, own_words, hint] = std::get<TypedDialog>(parsed);
    if (!hint.empty()) answer.message += ' ' + hint;
    if (command.emotion) *dialog.mutable_emotion() = ToProto(*command.emotion);
    speech.utterance = PutIntoWords(context.place.world(), context.actor.kind->mentality(),
                                    std::move(dialog), std::move(own_words));
  }
  BeginSpeech(context.place, context.actor, std::move(speech));
  return answer;
}

}  // namespace

VerbResult Ask(const VerbContext& context) {
  return Converse(context, v1::PURPOSE_QUERY, "ask", context.command.words);
}

VerbResult Tell(const VerbContext& context) {
  return Converse(context, v1::PURPOSE_STATEMENT, "tell", context.command.words);
}

VerbResult Order(const VerbContext& context) {
  return Converse(context, v1::PURPOSE_COMMAND, "order", context.command.words);
}

VerbResult Talk(const VerbContext& context) {
  return Converse(context, v1::PURPOSE_QUERY, "ask", "about news");
}

}  // namespace umwelt::verbs

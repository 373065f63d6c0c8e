#include <utility>

#include "actors/rules/dialog/typed_dialog.h"
#include "actors/rules/perception/scene.h"
#include "actors/rules/place/context/speech.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

Verdict Converse(const Deed& deed, v1::Purpose purpose) {
  const Act& act = deed.act;
  if (deed.target.entity == &deed.actor) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "Talking to yourself gets you nowhere.");
  }
  if (deed.actor.unspoken.size() >= kMaxUnspoken) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "Finish what you are saying first.");
  }
  Unspoken speech{.verb = act.verb->name,
                  .listener = deed.target ? deed.target->handle : Handle::kNone,
                  .rapport = RapportOf(act)};
  Answer answer{v1::OUTCOME_OK, "You begin to speak."};
  if (act.purport.utterance != nullptr) {
    speech.utterance = *act.purport.utterance;
  } else {
    auto reading =
        ReadWording(deed.site.world, deed.site.place, act.scene->topics.get(), purpose, act.words);
    if (auto* fault = std::get_if<std::string>(&reading)) {
      return Answer{v1::OUTCOME_BAD_SYNTAX, std::move(*fault)};
    }
    auto& [dialog, own_words, hint] = std::get<TypedMessage>(reading);
    if (!hint.empty()) answer.message += ' ' + hint;
    if (act.emotion) *dialog.mutable_emotion() = ToProto(*act.emotion);
    speech.utterance = Voice(deed.site.world, deed.actor.kind->mentality(), std::move(dialog),
                             std::move(own_words));
  }
  BeginSpeech(deed.site, deed.actor, std::move(speech));
  return answer;
}

}  // namespace

Verdict Ask(const Deed& deed) { return Converse(deed, v1::PURPOSE_QUERY); }

Verdict Tell(const Deed& deed) { return Converse(deed, v1::PURPOSE_STATEMENT); }

Verdict Order(const Deed& deed) { return Converse(deed, v1::PURPOSE_COMMAND); }

}  // namespace umwelt::verbs

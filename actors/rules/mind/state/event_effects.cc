#include "actors/rules/mind/state/event_effects.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "actors/rules/core/find.h"
#include "actors/rules/dialog/message.h"
#include "actors/rules/dialog/trust.h"
#include "actors/rules/narration/noun_phrases.h"

namespace umwelt {
namespace {

// How much of a message's contagion reaches one who only overhears it.
constexpr double kOverheardShare = 0.25;

const v1::Interaction* EffectOf(const Event& event, const World& world) {
  if (event.rapport != nullptr && event.rapport->has_effect()) return &event.rapport->effect();
  return FindBy(world.content().interactions(), event.verb, &v1::Interaction::verb);
}

void Interact(const Event& event, MindState& mind) {
  if (event.subject == nullptr || event.target == nullptr) return;
  const bool doer = event.subject->self;
  const Thing& other = doer ? *event.target : *event.subject;
  if (doer == event.target->self || (doer && !other.creature())) return;
  const v1::Interaction* effect = EffectOf(event, mind.world);
  if (effect == nullptr) return;

  const v1::Rapport* rapport = event.rapport.get();
  const Feeling stirred = doer ? Feeling() : FromProto(effect->stirs());
  const Millis lasts(rapport != nullptr ? rapport->lasts_ms() : 0);
  mind.relations.Change(other, mind.age, lasts, [&](Stance& stance) {
    stance.intimacy =
        (rapport != nullptr ? rapport->intimacy() : stance.intimacy) + effect->intimacy();
    stance.attitude += doer ? std::max(0.0, effect->attitude() / 2) : effect->attitude();
    stance.feeling = Sum(stance.feeling, stirred);
  });
  mind.SetMood(Sum(mind.Mood(), Blend({}, stirred, 0.5)));
}

// Whether anger causes fear: if the listener is more scared than angry, or on a tie is lighter.
bool IsIntimidated(const MindState& mind, const Thing& speaker, const Stance& stance) {
  const Feeling feeling = Sum(mind.Mood(), stance.feeling);
  const double lean = feeling[Emotion::kScared] - feeling[Emotion::kAngry];
  if (lean != 0 || speaker.kind == nullptr) return lean > 0;
  return speaker.kind->bulk().mass().value() > mind.kind.bulk().mass().value();
}

void ApplyContagion(MindState& mind, const Thing& speaker, const Stance& before,
                    const Feeling& heard, double share) {
  if (heard == Feeling()) return;
  // One speaker's repeated messages have less and less effect.
  const uint64_t novelty = Mix(Raw(speaker.identity), StableHash("moved"));
  share *= mind.fascinations.Of(novelty, mind.age);
  mind.fascinations.Wear(novelty, mind.age);
  const bool intimidated = IsIntimidated(mind, speaker, before);
  mind.SetMood(CatchEmotion(mind.Mood(), heard, share, intimidated));
  mind.relations.Change(speaker, mind.age, Millis(0), [&](Stance& stance) {
    const Feeling caught = CatchEmotion(stance.feeling, heard, share, intimidated);
    stance.attitude += Liking(caught) - Liking(stance.feeling);
    stance.feeling = caught;
  });
}

void Believe(const v1::Dialog& dialog, const Thing& teller, MindState& mind) {
  if (!ValueOf(dialog.information())) return;
  v1::Belief belief;
  *belief.mutable_information() = dialog.information();
  belief.mutable_information()->clear_said();
  belief.set_trust(dialog.trust());
  belief.set_teller(Raw(teller.identity));
  belief.set_teller_name(Indefinite(teller, "somebody"));
  belief.set_retellings(dialog.retellings() + 1);
  belief.set_rumour(dialog.provenance().rumour());
  mind.beliefs.Adopt(std::move(belief), mind.age);
}

v1::DialogTrace TraceOf(const Event& event, const Understanding& understanding) {
  const v1::Dialog& dialog = *event.dialog;
  const v1::Provenance& provenance = dialog.provenance();
  v1::DialogTrace trace;
  trace.set_time_ms(MillisOf(event.time));
  trace.set_speaker(provenance.speaker());
  trace.set_speaker_name(provenance.speaker_name());
  trace.set_purpose(dialog.purpose());
  trace.set_medium(event.impression.medium->key());
  *trace.mutable_said() = dialog.information();
  *trace.mutable_meant() = provenance.has_meant() ? provenance.meant() : dialog.information();
  if (understanding.information) *trace.mutable_understood() = *understanding.information;
  // A lie may be misheard as the truth.
  if (!trace.has_understood() || !Agree(trace.understood(), trace.meant())) {
    for (const v1::Distortion cause : {provenance.slant(), understanding.distortion}) {
      if (cause != v1::DISTORTION_UNSPECIFIED) trace.add_causes(cause);
    }
  }
  trace.set_clarity(event.clarity);
  trace.set_intensity(dialog.intensity());
  trace.set_rumour(provenance.rumour());
  trace.set_retellings(dialog.retellings());
  return trace;
}

v1::DialogTrace Hear(const Event& event, MindState& mind, Random& random) {
  const Thing& speaker = *event.subject;
  const bool overheard = event.target != nullptr && !event.target->self;
  const Stance stance = mind.relations.Toward(speaker, mind.age);
  const Feeling heard = AddNoise(FromProto(event.dialog->emotion()), event.clarity, random);
  const Understanding understanding =
      UnderstandDialog(mind.world, *event.dialog, event.clarity, mind.mentality().model(), random);

  v1::Dialog dialog = *event.dialog;
  dialog.set_trust(Trust(heard, stance.feeling));
  v1::DialogTrace trace = TraceOf(event, understanding);
  trace.set_place(mind.routes.here()->key());
  trace.set_overheard(overheard);
  trace.set_trust(dialog.trust());
  *trace.mutable_emotion() = ToProto(heard);
  if (understanding.distortion == v1::DISTORTION_IGNORED) return trace;

  // A mistrusted message hardly changes the listener's emotions.
  const double openness = std::pow(std::min(1.0, dialog.trust() / kEvenTrust), 2);
  ApplyContagion(mind, speaker, stance, heard,
                 mind.world.settings().minds().contagion() * dialog.intensity() * event.clarity *
                     openness * (overheard ? kOverheardShare : 1));
  if (!understanding.information) return trace;
  if (understanding.distortion == v1::DISTORTION_UNSPECIFIED) mind.routes.Learn(dialog.way());
  *dialog.mutable_information() = *understanding.information;
  if (dialog.purpose() == v1::PURPOSE_STATEMENT) {
    Believe(dialog, speaker, mind);
  } else if (!overheard && mind.requests.size() < MindState::kMaxRequests) {
    mind.requests.push_back(
        {event.subject, std::move(dialog), stance.attitude, event.target != nullptr, mind.age});
  }
  return trace;
}

}  // namespace

std::optional<v1::DialogTrace> ApplyEvent(const Event& event, MindState& mind, Random& random) {
  std::optional<v1::DialogTrace> trace;
  if (event.dialog != nullptr && !event.own()) trace = Hear(event, mind, random);
  Interact(event, mind);
  return trace;
}

}  // namespace umwelt

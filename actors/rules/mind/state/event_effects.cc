#include "actors/rules/mind/state/event_effects.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/core/find.h"
#include "actors/rules/core/limits.h"
#include "actors/rules/dialog/message.h"
#include "actors/rules/dialog/trust.h"
#include "actors/rules/language/text.h"
#include "actors/rules/mind/state/signs.h"
#include "actors/rules/mind/state/witness.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/stimuli/media.h"

namespace umwelt {
namespace {

// How much of a message's contagion reaches one who only overhears it.
constexpr double kOverheardShare = 0.25;
// For this long after the creature has asked something, a statement from that one is the reply.
constexpr Millis kReplyTime = std::chrono::seconds(10);
// In the chronicle, for a belief that is not about a deed.
constexpr double kHearsayWeight = 0.05;

const v1::Interaction* EffectOf(const Event& event, const World& world) {
  if (event.rapport != nullptr && event.rapport->has_effect()) return &event.rapport->effect();
  const auto find = [&](std::string_view verb) {
    return FindBy(world.content().interactions(), verb, &v1::Interaction::verb);
  };
  const v1::Interaction* own = find(event.verb);
  return own == nullptr && IsGreeting(event.verb) ? find("gesture") : own;
}

// Returns whether it has changed an attitude toward the doer.
bool Interact(const Event& event, MindState& mind) {
  if (event.subject == nullptr || event.target == nullptr) return false;
  const bool doer = event.subject->self;
  const Thing& other = doer ? *event.target : *event.subject;
  if (doer == event.target->self || (doer && !other.creature())) return false;
  const v1::Interaction* effect = EffectOf(event, mind.world);
  if (effect == nullptr) return false;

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
  return !doer && effect->attitude() != 0;
}

// A creature takes what is born as it mates for its own young.
void NoteBirth(const Event& birth, MindState& mind) {
  if (mind.mated != mind.age || birth.subject == nullptr || birth.subject->kind != &mind.kind)
    return;
  mind.relations.Change(*birth.subject, mind.age, Millis(0),
                        [](Stance& stance) { stance.attitude = stance.intimacy = kFamilyBond; });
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

// "told by miller (a lie) with a trust of 0.50".
std::string SourceOf(const v1::DialogTrace& trace) {
  std::string causes;
  for (const int cause : trace.causes())
    causes += fmt::format(" ({})", WordOf(v1::Distortion_Name(cause)));
  return fmt::format("{} {}{} with a trust of {:.2f}",
                     trace.overheard() ? "overheard from" : "told by", trace.speaker_name(), causes,
                     trace.trust());
}

void Believe(const v1::Dialog& dialog, const Event& event, const v1::DialogTrace& trace,
             const Scene& scene, MindState& mind) {
  const v1::Information& told = dialog.information();
  if (!ValueOf(told)) return;
  v1::Belief belief;
  *belief.mutable_information() = told;
  belief.mutable_information()->clear_said();
  belief.set_trust(dialog.trust());
  belief.set_teller(Raw(event.subject->identity));
  belief.set_teller_name(Indefinite(*event.subject, "somebody"));
  belief.set_retellings(dialog.retellings() + 1);
  belief.set_rumour(dialog.provenance().rumour());
  belief.set_since_ms(mind.age.count() - dialog.news_age_ms());
  if (IsDeed(told)) return HearOfDeed(std::move(belief), event, SourceOf(trace), scene, mind);

  const v1::Belief* held = mind.beliefs.Find(told);
  belief.set_entry(
      held != nullptr
          ? held->entry()
          : mind.Chronicle(v1::ChronicleEntry::TYPE_BELIEF,
                           fmt::format("{} that {} = {}, {}",
                                       belief.trust() >= kEvenTrust ? "believed" : "doubted",
                                       told.name(), TextOf(*ValueOf(told)), SourceOf(trace)),
                           kHearsayWeight, dialog.provenance().entry()));
  mind.beliefs.Adopt(std::move(belief), mind.age);
}

// Whoever can sense feelings goes by those, and not by what the speaker shows.
Feeling EmotionOf(const Event& event) {
  return FeelingOfNoun(event.subject->Text(kFeelingMedium))
      .value_or(FromProto(event.dialog->emotion()));
}

// A reply needs no sign, or two creatures would never be done.
void OweSignFor(const Event& event, const v1::DialogTrace& trace, MindState& mind) {
  if (event.target == nullptr || !event.target->self) return;
  const Addressee& asked = mind.addressed;
  const bool statement = trace.purpose() == v1::PURPOSE_STATEMENT;
  if (statement && asked.awaits_reply && mind.age - asked.when <= kReplyTime &&
      (asked.who == nullptr || asked.who->handle == event.subject->handle)) {
    return;
  }
  // A sign must not show whether a player's own words were a right guess at a secret topic.
  const bool understood = event.dialog->own_words() || !trace.understood().name().empty();
  OweSign(*event.subject,
          !understood                   ? Uptake::kNotUnderstood
          : !statement                  ? Uptake::kRequest
          : trace.trust() >= kEvenTrust ? Uptake::kUnderstood
                                        : Uptake::kDoubted,
          mind);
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

v1::DialogTrace Hear(const Event& event, const Scene& scene, MindState& mind, Random& random) {
  const Thing& speaker = *event.subject;
  const bool overheard = event.target != nullptr && !event.target->self;
  const Stance stance = mind.relations.Toward(speaker, mind.age);
  const Feeling heard = AddNoise(EmotionOf(event), event.clarity, random);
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
                 mind.world.mind_settings().contagion() * dialog.intensity() * event.clarity *
                     openness * (overheard ? kOverheardShare : 1));
  if (!understanding.information) return trace;
  if (understanding.distortion == v1::DISTORTION_UNSPECIFIED) mind.routes.Learn(dialog.way());
  *dialog.mutable_information() = *understanding.information;
  if (dialog.information().has_deed())
    Interpret(*dialog.mutable_information()->mutable_deed(), event, scene, mind);
  if (dialog.purpose() == v1::PURPOSE_STATEMENT) {
    Believe(dialog, event, trace, scene, mind);
  } else if (!overheard && mind.requests.size() < MindState::kMaxRequests) {
    mind.requests.push_back(
        {event.subject, std::move(dialog), stance.attitude, event.target != nullptr, mind.age});
  }
  return trace;
}

}  // namespace

std::optional<v1::DialogTrace> ApplyEvent(const EventPtr& event, const Scene& scene,
                                          MindState& mind, Random& random) {
  if (event->rapport != nullptr && event->rapport->sign()) return std::nullopt;
  std::optional<v1::DialogTrace> trace;
  if (event->dialog != nullptr && !event->own()) {
    trace = Hear(*event, scene, mind, random);
    OweSignFor(*event, *trace, mind);
  }
  const bool felt = Interact(*event, mind);
  if (event->dialog != nullptr) return trace;

  const bool addressed =
      event->target != nullptr && event->target->self && event->subject != nullptr && !event->own();
  if (addressed && (IsGreeting(event->verb) || event->verb == "whisper"))
    OweSign(*event->subject, Uptake::kUnderstood, mind);
  if (event->verb == "mate" && (addressed || event->own())) mind.mated = mind.age;
  if (event->verb == "birth") NoteBirth(*event, mind);
  Witness(event, felt, scene, mind);
  return trace;
}

}  // namespace umwelt

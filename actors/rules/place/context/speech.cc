#include "actors/rules/place/context/speech.h"

#include <chrono>
#include <utility>

#include "actors/rules/place/context/action_stimuli.h"

namespace umwelt {
namespace {

Millis DurationOf(const PendingSpeech& speech) {
  return Millis(speech.utterance.dialog.duration_ms());
}

void Utter(PlaceContext& place, Entity& speaker, PendingSpeech speech) {
  Entity* listener = place.contents().FindEvenGhost(speech.listener);
  // The listener has left, and nobody else should take the words as meant for them.
  if (listener == nullptr && speech.listener != Handle::kNone &&
      !speech.utterance.dialog.cut_short())
    speech.utterance = BreakOff(std::move(speech.utterance), 1);

  v1::Provenance& provenance = *speech.utterance.dialog.mutable_provenance();
  provenance.set_speaker(Raw(speaker.id));
  provenance.set_speaker_name(LabelOf(*speaker.kind, speaker.state));
  if (provenance.rumour() == 0) provenance.set_rumour(place.random().Next());

  const v1::Mentality::Voice& voice = speaker.kind->mentality().voice();
  // A gesture is only as visible as its maker.
  const double visibility = IsVisual(voice.medium())
                                ? place.lasting().AppearanceOf(speaker).IntensityIn(voice.medium())
                                : 1;
  Emit(place,
       {.verb = speech.verb,
        .subject = &speaker,
        .target = listener,
        .words = speech.utterance.words,
        .dialog = &speech.utterance.dialog,
        .rapport = speech.rapport},
       voice.medium(), voice.loudness() * visibility);
  if (listener != nullptr && !speech.utterance.dialog.cut_short())
    GlanceIfBrainless(place, *listener, speaker);
}

void ScheduleEndOfSpeech(PlaceContext& place, Entity& speaker) {
  const Time end = speaker.pending_speech.front().end =
      place.now() + DurationOf(speaker.pending_speech.front());
  const Handle handle = speaker.handle;
  place.timers().Set({handle, Timers::Purpose::kSpeech}, end, [&place, handle] {
    Entity* found = place.contents().Find(handle);
    if (found == nullptr || found->pending_speech.empty()) return;
    Utter(place, *found, std::move(found->pending_speech.front()));
    found->pending_speech.erase(found->pending_speech.begin());
    if (!found->pending_speech.empty()) ScheduleEndOfSpeech(place, *found);
  });
}

}  // namespace

void BeginSpeech(PlaceContext& place, Entity& speaker, PendingSpeech speech) {
  speaker.pending_speech.push_back(std::move(speech));
  if (speaker.pending_speech.size() == 1) ScheduleEndOfSpeech(place, speaker);
}

void CutShort(PlaceContext& place, Entity& speaker) {
  if (speaker.pending_speech.empty()) return;
  PendingSpeech speech = std::move(std::exchange(speaker.pending_speech, {}).front());
  if (speech.end > place.now()) {
    const double left =
        std::chrono::duration<double>(speech.end - place.now()) / DurationOf(speech);
    speech.utterance = BreakOff(std::move(speech.utterance), 1 - left);
  }
  Utter(place, speaker, std::move(speech));
}

void GiveSign(PlaceContext& place, Entity& creature, const Sign& sign) {
  Entity* speaker = place.contents().FindEvenGhost(sign.to);
  if (speaker == nullptr) return;
  v1::Rapport rapport;
  rapport.set_sign(true);
  EmitVisible(place, {.verb = "gesture",
                      .subject = &creature,
                      .target = speaker,
                      .words = std::string(sign.words),
                      .rapport = rapport});
}

// A creature in disguise as a thing must not give itself away.
void GlanceIfBrainless(PlaceContext& place, Entity& addressee, const Entity& speaker) {
  const v1::Kind& kind = *addressee.kind;
  if (speaker.has_client() && !addressee.has_client() && kind.creature() && !kind.has_brain() &&
      !kind.senses().empty() && place.lasting().StateOf(addressee)->apparent_kind == &kind) {
    GiveSign(place, addressee, {speaker.handle, kGlance});
  }
}

}  // namespace umwelt

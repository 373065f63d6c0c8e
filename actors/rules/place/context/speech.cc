#include "actors/rules/place/context/speech.h"

#include <utility>

#include "actors/rules/place/context/action_stimuli.h"

namespace umwelt {
namespace {

Millis DurationOf(const Unspoken& speech) { return Millis(speech.utterance.dialog.duration_ms()); }

void Utter(Site& site, Entity& speaker, Unspoken speech) {
  Entity* listener = site.contents.Find(speech.listener);
  // Whoever it was meant for has gone, and nobody else should take it as meant for them.
  if (listener == nullptr && speech.listener != Handle::kNone &&
      !speech.utterance.dialog.cut_short())
    speech.utterance = BreakOff(std::move(speech.utterance), 1);

  v1::Provenance& provenance = *speech.utterance.dialog.mutable_provenance();
  provenance.set_speaker(Raw(speaker.id));
  provenance.set_speaker_name(LabelOf(*speaker.kind, speaker.state));
  if (provenance.rumour() == 0) provenance.set_rumour(site.random.Next());

  const v1::Mentality::Voice& voice = speaker.kind->mentality().voice();
  // A gesture is seen as well as whoever makes it is.
  const double showing =
      IsVisual(voice.medium()) ? site.scenery.Describe(speaker).IntensityIn(voice.medium()) : 1;
  Emit(site,
       {.verb = speech.verb,
        .subject = &speaker,
        .target = listener,
        .words = speech.utterance.words,
        .dialog = &speech.utterance.dialog,
        .rapport = speech.rapport},
       voice.medium(), voice.loudness() * showing);
}

void AwaitEndOfSpeech(Site& site, Entity& speaker) {
  const Time end = speaker.unspoken.front().end = site.now + DurationOf(speaker.unspoken.front());
  const Handle handle = speaker.handle;
  site.timers.Set({handle, Timers::Purpose::kSpeech}, end, [&site, handle] {
    Entity* found = site.contents.Find(handle);
    if (found == nullptr || found->unspoken.empty()) return;
    Utter(site, *found, std::move(found->unspoken.front()));
    found->unspoken.erase(found->unspoken.begin());
    if (!found->unspoken.empty()) AwaitEndOfSpeech(site, *found);
  });
}

}  // namespace

void BeginSpeech(Site& site, Entity& speaker, Unspoken speech) {
  speaker.unspoken.push_back(std::move(speech));
  if (speaker.unspoken.size() == 1) AwaitEndOfSpeech(site, speaker);
}

void CutShort(Site& site, Entity& speaker) {
  if (speaker.unspoken.empty()) return;
  Unspoken speech = std::move(std::exchange(speaker.unspoken, {}).front());
  if (speech.end > site.now) {
    const double left = std::chrono::duration<double>(speech.end - site.now) / DurationOf(speech);
    speech.utterance = BreakOff(std::move(speech.utterance), 1 - left);
  }
  Utter(site, speaker, std::move(speech));
}

}  // namespace umwelt

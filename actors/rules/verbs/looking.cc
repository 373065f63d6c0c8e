#include <algorithm>

#include "actors/rules/entity/sensing_entity.h"
#include "actors/rules/commands/name_resolution.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// How much light an exit lets through to somebody who looks.
double Clearness(const Site& site, const v1::Exit& exit) {
  const v1::Kind& door = DoorKindOf(site.world, exit);
  const bool shut = IsShut(site, exit);
  const v1::Gain* given = FindGain(shut ? door.passes_closed() : exit.passes(), kLight);
  if (given == nullptr && !shut) given = FindGain(door.passes_open(), kLight);
  return given != nullptr ? given->gain() : shut ? 0 : 1;
}

// "The Old Mill" is "the Old Mill".
std::string MidSentence(std::string name) {
  for (const std::string_view article : {"The ", "A ", "An "}) {
    if (name.starts_with(article)) name.replace(0, 1, Lowercase(article.substr(0, 1)));
  }
  return name;
}

Findings FindingsOn(const Scene& scene, const ThingPtr& thing, std::string text) {
  Findings findings{.text = std::move(text), .thing = thing};
  if (thing->kind != nullptr && thing->seen()) findings.prose = thing->kind->description();
  std::ranges::copy_if(scene.things, std::back_inserter(findings.contents),
                       [&](const ThingPtr& held) { return scene.IsWithin(*held, thing->handle); });
  return findings;
}

// A look at length is one with every sense that works from afar.
Answer Regard(const Intent& intent, const Self& self, Length length) {
  if (intent.detail != nullptr) {
    self.Tell({.text = intent.detail->description(), .prose = intent.detail->description()});
    return {};
  }
  const ThingPtr thing = intent.objects.empty() ? nullptr : intent.objects.front();
  if (thing == nullptr) self.senses.Observe(self.now);
  const Scene& scene = self.scene();
  std::vector<Sensation> sensations;
  for (const v1::Sense& sense : scene.nature->senses()) {
    if (length == Length::kShort || !IsSensation(self.world.medium(sense.medium()))) continue;
    std::ranges::move(self.senses.Seek(sense, thing.get(), self.now),
                      std::back_inserter(sensations));
  }
  if (thing == nullptr) {
    if (self.reporter != nullptr) self.reporter->View(self.senses, self.now, length);
    return {};
  }
  Findings findings = FindingsOn(scene, thing, DescribeThing(scene, *thing, length));
  if (length == Length::kLong && !thing->self) {
    findings.text += Capitalize(fmt::format(" You find {} {}.", Definite(*thing, "it"),
                                            Whereabouts(scene, *thing, self.now)));
  }
  findings.sensations = std::move(sensations);
  self.Tell(findings);
  return {};
}

}  // namespace

Answer Look(const Intent& intent, const Self& self) { return Regard(intent, self, Length::kShort); }

Answer Examine(const Intent& intent, const Self& self) {
  return Regard(intent, self, Length::kLong);
}

Verdict Peer(const Deed& deed) {
  Site& site = deed.site;
  const v1::Exit* exit = FindExit(site.place, deed.act.words);
  const double clearness = exit == nullptr || exit->hidden() ? 0 : Clearness(site, *exit);
  if (clearness == 0) return Answer{};
  if (deed.reply == nullptr) {
    Consult consult;
    consult.question.set_to(Raw(PlaceId(exit->to())));
    consult.question.mutable_glimpse_query();
    return consult;
  }
  const double metres = Distance(deed.actor.motion().At(site.now), PositionOf(site.place, *exit));
  v1::Glimpse glimpse = deed.reply->glimpse();
  for (v1::Stimulus& stimulus : *glimpse.mutable_stimuli()) {
    stimulus.set_intensity(stimulus.intensity() * clearness *
                           Falloff(site.world.medium(stimulus.medium()), metres));
  }
  site.dispatcher.Glimpse(deed.actor.handle, std::move(glimpse));
  return Answer{};
}

Answer LookBeyond(const Intent& intent, const Self& self) {
  const Scene& scene = self.scene();
  const std::string direction(CompassDirection(intent.words).value_or(intent.words));
  const Way* way = scene.FindWay(direction);
  const std::optional<Prospect> prospect = self.senses.TakeProspect();
  Findings findings;
  if (way == nullptr) {
    const v1::Detail* detail = FindDetail(scene, direction);
    findings.prose = detail != nullptr ? detail->description() : "";
  } else if (scene.sees) {
    findings.prose = way->exit->description();
  }

  std::vector<std::string> sentences = {findings.prose};
  if (way != nullptr && way->door != nullptr && !way->door->Text(kStateAttribute).empty()) {
    sentences.push_back(Capitalize(
        fmt::format("{} is {}.", Definite(*way->door), way->door->Text(kStateAttribute))));
  }
  if (way != nullptr && prospect && !scene.blind) {
    sentences.push_back(prospect->lit
                            ? fmt::format("That way lies {}.",
                                          MidSentence(self.world.place(way->exit->to()).name()))
                            : "It is dark that way.");
    findings.contents = prospect->things;
    if (!findings.contents.empty())
      sentences.push_back(fmt::format("You see {} there.", ListThings(findings.contents)));
  }
  std::erase(sentences, "");
  findings.text = sentences.empty() ? "You find nothing of note that way."
                                    : fmt::to_string(fmt::join(sentences, " "));
  self.Tell(findings);
  return {};
}

Answer Inventory(const Intent& /*intent*/, const Self& self) {
  Findings findings = FindingsOn(self.scene(), self.scene().self, DescribeBelongings(self.scene()));
  findings.prose.clear();
  self.Tell(findings);
  return {};
}

}  // namespace umwelt::verbs

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "actors/rules/commands/name_resolution.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// How much light an exit lets through to somebody who looks.
double LightGainOf(const PlaceContext& place, const v1::Exit& exit) {
  const v1::Kind& door = DoorKindOf(place.world(), exit);
  const bool shut = IsShut(place, exit);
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

SenseResults ResultsFor(const Scene& scene, const ThingPtr& thing, std::string text) {
  SenseResults results{.text = std::move(text), .thing = thing};
  if (thing->kind != nullptr && thing->seen()) results.prose = thing->kind->description();
  std::ranges::copy_if(scene.things, std::back_inserter(results.contents),
                       [&](const ThingPtr& held) { return scene.IsWithin(*held, thing->handle); });
  return results;
}

// A long look (examine) uses every sense that works at a distance.
Answer LookAt(const CommandIntent& intent, const EntityContext& self, Length length) {
  if (intent.detail != nullptr) {
    self.Tell({.text = intent.detail->description(), .prose = intent.detail->description()});
    return {};
  }
  const ThingPtr thing = intent.objects.empty() ? nullptr : intent.objects.front();
  const Scene& scene = self.scene();
  std::vector<Sensation> sensations;
  for (const v1::Sense& sense : scene.true_kind->senses()) {
    if (length == Length::kShort || !IsSensation(self.world.medium(sense.medium()))) continue;
    std::ranges::move(self.senses.UseSense(sense, thing.get(), self.now),
                      std::back_inserter(sensations));
  }
  if (thing == nullptr) {
    if (self.percept_writer != nullptr) self.percept_writer->WriteView(self.now, length);
    return {};
  }
  // A chest may hold more than the scene has room for.
  const auto whole = thing->SeemsContainer() ? self.senses.WholeScene() : nullptr;
  const Scene& closer = whole != nullptr ? *whole : scene;
  SenseResults results = ResultsFor(closer, thing, DescribeThing(closer, *thing, length));
  if (length == Length::kLong && !thing->self) {
    results.text += Capitalize(fmt::format(" You find {} {}.", Definite(*thing, "it"),
                                           DescribePosition(scene, *thing, self.now)));
  }
  results.sensations = std::move(sensations);
  self.Tell(results);
  return {};
}

}  // namespace

Answer Look(const CommandIntent& intent, const EntityContext& self) {
  return LookAt(intent, self, Length::kShort);
}

Answer Examine(const CommandIntent& intent, const EntityContext& self) {
  return LookAt(intent, self, Length::kLong);
}

VerbResult LookThroughExit(const VerbContext& context) {
  PlaceContext& place = context.place;
  const v1::Exit* exit = FindExit(place.definition(), context.command.words);
  if (exit == nullptr || exit->hidden()) return Answer{};
  const double gain = LightGainOf(place, *exit) *
                      GainBetween(place, context.actor.LineEndAt(place.now()),
                                  EntityOfExit(place, *exit).LineEndAt(place.now()), kLight);
  if (gain == 0) return Answer{};
  if (context.reply == nullptr) {
    AskOtherPlace ask;
    ask.question.set_to(Raw(PlaceId(exit->to())));
    ask.question.mutable_glimpse_query();
    return ask;
  }
  const double metres =
      Distance(place.SpotOf(context.actor), PositionOf(place.definition(), *exit));
  v1::Glimpse glimpse = context.reply->glimpse();
  for (v1::Stimulus& stimulus : *glimpse.mutable_stimuli()) {
    stimulus.set_intensity(stimulus.intensity() * gain *
                           Falloff(place.world().medium(stimulus.medium()), metres));
  }
  place.dispatcher().SendExitView(context.actor.handle, std::move(glimpse));
  return Answer{};
}

Answer DescribeExitView(const CommandIntent& intent, const EntityContext& self) {
  const Scene& scene = self.scene();
  const std::string direction(CompassDirection(intent.words).value_or(intent.words));
  const Way* way = scene.FindWay(direction);
  const std::optional<ExitView> view = self.senses.TakeExitView();
  SenseResults results;
  if (way == nullptr) {
    const v1::Detail* detail = FindDetail(scene, direction);
    results.prose = detail != nullptr ? detail->description() : "";
  } else if (scene.sees && (way->located || scene.ground == nullptr)) {
    results.prose = way->exit->description();
  }

  std::vector<std::string> sentences = {results.prose};
  if (way != nullptr && way->door != nullptr && !way->door->Text(kStateAttribute).empty()) {
    sentences.push_back(Capitalize(
        fmt::format("{} is {}.", Definite(*way->door), way->door->Text(kStateAttribute))));
  }
  if (way != nullptr && view && !scene.blind) {
    sentences.push_back(view->lit
                            ? fmt::format("That way lies {}.",
                                          MidSentence(self.world.place(way->exit->to()).name()))
                            : "It is dark that way.");
    results.contents = view->things;
    if (!results.contents.empty())
      sentences.push_back(fmt::format("You see {} there.", ListThings(results.contents)));
  }
  std::erase(sentences, "");
  results.text = sentences.empty() ? "You find nothing of note that way."
                                   : fmt::to_string(fmt::join(sentences, " "));
  self.Tell(results);
  return {};
}

Answer Inventory(const CommandIntent& /*intent*/, const EntityContext& self) {
  SenseResults results =
      ResultsFor(self.scene(), self.scene().self, DescribeBelongings(self.scene()));
  results.prose.clear();
  self.Tell(results);
  return {};
}

}  // namespace umwelt::verbs

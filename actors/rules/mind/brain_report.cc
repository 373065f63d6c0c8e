// A brain, as an operator sees it.
#include <fmt/format.h>

#include "actors/rules/mind/brain.h"
#include "actors/rules/narration/noun_phrases.h"

namespace umwelt {
namespace {

std::string TextOf(const v1::Order& order, const Scene& scene) {
  std::string text = order.verb();
  for (const v1::Reference* reference : {&order.object(), &order.target()}) {
    if (const ThingPtr thing = scene.Find(Handle{reference->handle()}))
      text += ' ' + Definite(*thing);
  }
  if (order.has_position())
    text += fmt::format(" {:.1f} {:.1f}", order.position().x(), order.position().y());
  return order.words().empty() ? text : text + ' ' + order.words();
}

std::string TextOf(const GoalOption& option) {
  return fmt::format("{}: {}", option.opportunity->key(),
                     option.object != nullptr ? Indefinite(*option.object) : "this Place");
}

v1::MindReport::Choice ReportOf(const GoalSelection& selection, const MindState& mind) {
  v1::MindReport::Choice choice;
  choice.set_loop(std::string(selection.loop));
  choice.set_seconds_ago(SecondsOf(mind.age - selection.ended));
  for (const GoalFilter filter : OrderOfFilters(mind.world.mind_settings())) {
    v1::MindReport::Filtering& filtering = *choice.add_filters();
    filtering.set_filter(std::string(NameOf(filter)));
    for (const GoalOption& option : selection.options) {
      if (option.removed_by == filter) filtering.add_removed(TextOf(option));
    }
  }
  if (const GoalOption* goal = selection.goal()) choice.set_goal(TextOf(*goal));
  return choice;
}

}  // namespace

v1::MindReport Brain::Report() const {
  v1::MindReport report;
  report.set_age_seconds(SecondsOf(mind_.age));
  Report(right_, *report.mutable_right());
  Report(left_, *report.mutable_left());
  for (const GoalSelection& selection : selections_)
    *report.add_choices() = ReportOf(selection, mind_);
  *report.mutable_mood() = ToProto(mind_.Mood());
  mind_.relations.Save(*report.mutable_relationships(), mind_.age);
  report.mutable_beliefs()->Assign(mind_.beliefs.all().begin(), mind_.beliefs.all().end());

  const v1::MindState state = mind_.Save();
  for (const v1::KnownPlace& known : state.places())
    report.add_known_places(mind_.world.FindPlace(EntityId{known.place()})->key());
  if (const v1::Place* home = mind_.routes.home()) report.set_home(home->key());
  if (mind_.traits != nullptr) *report.mutable_traits() = *mind_.traits;
  return report;
}

void Brain::Report(const Hemisphere& side, v1::MindReport::Hemisphere& report) const {
  report.set_alive(side.alive);
  side.memory.Save(*report.mutable_memories());
  for (const Proposal& decision : side.proposals) {
    v1::MindReport::Proposal& proposal = *report.add_proposals();
    proposal.set_title(decision.title);
    proposal.set_weight(decision.weight);
    proposal.set_won(decision.won);
    if (decision.order) proposal.set_command(TextOf(*decision.order, *scene_));
  }
}

}  // namespace umwelt

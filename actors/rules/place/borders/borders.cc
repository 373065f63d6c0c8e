#include "actors/rules/place/borders/borders.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "actors/rules/core/find.h"
#include "actors/rules/place/context/speech.h"
#include "actors/rules/place/travel/stretch.h"

namespace umwelt {
namespace {

// How often one that is about to step over, or is held back, is looked at.
constexpr Millis kWatchInterval{100};

// No more than the true distance, and exact for a line of no length.
double MetresToExit(const v1::Place& place, const v1::Exit& exit, Vec from, Vec to) {
  const Vec middle = (from + to) * 0.5;
  return (exit.has_area() ? Outline(exit.area()).MetresFrom(middle)
                          : Distance(PositionOf(place, exit), middle)) -
         (Distance(from, to) / 2);
}

void AddJourney(const Entity& creature, v1::Carryover& carried) {
  carried.set_driven(creature.driven);
  carried.set_next_strike_ms(MillisOf(creature.next_strike));
  const Journey* journey = creature.journey.get();
  if (journey == nullptr) return;
  carried.set_bound_for(Raw(journey->destination.thing));
  carried.set_blind(journey->destination.blind);
  if (!journey->course) return;
  v1::Steer& course = *carried.mutable_course();
  course.set_heading(static_cast<float>(journey->course->heading));
  course.set_facing(static_cast<float>(journey->course->facing));
  course.set_pace(static_cast<float>(journey->pace));
}

}  // namespace

Borders::Neighbour::Neighbour(PlaceContext& here, const v1::Place& there)
    : place(there),
      plot(BoundsOf(there)),
      remote(here.world().ShardOf(there) != here.shard_lease().fence.shard),
      reporter(here, there),
      far_side(here, there) {}

Borders::Borders(PlaceContext& place, Travel& travel) : place_(place), travel_(travel) {
  const v1::Place& own = place.definition();
  if (!own.has_plot()) return;
  run_ = place.random().Next();
  for (const v1::Place* other : place.world().LandscapeOf(own).NeighboursOf(own))
    neighbours_.emplace_back(place, *other);
}

void Borders::Open() {
  for (Neighbour& neighbour : neighbours_) {
    neighbour.heard = place_.now();
    neighbour.reporter.BeginAgain();
  }
  if (std::ranges::any_of(neighbours_, &Neighbour::remote))
    place_.timers().At(place_.now() + kPulse, [this] { Pulse(); });
}

void Borders::Receive(EntityId from, const v1::BorderNews& news) {
  const auto found = std::ranges::find(
      neighbours_, from, [](const Neighbour& each) { return PlaceId(each.place.key()); });
  if (found == neighbours_.end()) return;
  if (news.wants_all()) found->reporter.BeginAgain();
  found->out_of_step = !found->far_side.Apply(news);
  if (found->out_of_step) return;
  found->heard = place_.now();
  found->asked.reset();
  if (std::exchange(found->faded, false)) BarFaded();
}

void Borders::OnAction(const v1::Stimulus& stimulus, Entity& origin) {
  const v1::Medium& medium = place_.world().medium(stimulus.medium());
  // A touch reaches only the parties.
  const bool may_reach =
      !medium.contact() ||
      place_.contents().FindGhost(Handle{stimulus.action().target().handle()}) != nullptr;
  if (stimulus.everywhere() || !may_reach) return;
  v1::Stimulus told = stimulus;
  place_.dispatcher().AddToSeries(told);
  for (Neighbour& neighbour : neighbours_) neighbour.reporter.OnAction(told, origin);
}

void Borders::TakeTouched() {
  for (const auto& [handle, changed] : place_.lasting().TakeTouched()) {
    for (Neighbour& neighbour : neighbours_) neighbour.reporter.OnTouched(handle, changed);
    Entity* entity = place_.contents().Find(handle);
    if (entity != nullptr && entity->holder == nullptr && entity->kind->creature()) Watch(*entity);
  }
}

void Borders::EndTurn() {
  TakeTouched();
  const Time now = place_.now();
  std::optional<Time> due;
  for (Neighbour& neighbour : neighbours_) {
    const bool must_ask = neighbour.out_of_step && !neighbour.asked;
    if (!must_ask && !neighbour.reporter.pending()) continue;
    const Time when = neighbour.sent + kNewsInterval;
    if (must_ask || neighbour.reporter.urgent() || when <= now) {
      Tell(neighbour);
    } else {
      due = std::min(when, due.value_or(when));
    }
  }
  // The turn that this wakes ends here too.
  if (due) place_.timers().Set({Handle::kNone, Timers::Purpose::kBorderNews}, *due, [] {});
}

void Borders::Tell(Neighbour& neighbour) {
  const Time now = neighbour.sent = place_.now();
  bool asks = neighbour.out_of_step && (!neighbour.asked || now - *neighbour.asked >= kPulse);
  if (asks) neighbour.asked = now;
  for (v1::BorderNews& news : neighbour.reporter.Take()) {
    news.set_run(run_);
    news.set_wants_all(std::exchange(asks, false));
    v1::PlaceMessage message;
    *message.mutable_border_news() = std::move(news);
    place_.Send(PlaceId(neighbour.place.key()), std::move(message));
  }
}

void Borders::Pulse() {
  const Time now = place_.now();
  TakeTouched();
  for (Neighbour& neighbour : neighbours_) {
    if (!neighbour.remote) continue;
    if (!neighbour.faded && now - neighbour.heard >= kFadesAfter) {
      neighbour.faded = neighbour.out_of_step = true;
      neighbour.far_side.Fade();
      BarFaded();
    }
    if (now - neighbour.sent >= kPulse / 2) Tell(neighbour);
  }
  place_.timers().At(now + kPulse, [this] { Pulse(); });
}

void Borders::BarFaded() {
  std::vector<CellBox> plots;
  for (const Neighbour& neighbour : neighbours_) {
    if (neighbour.faded) plots.push_back(CellsOf(neighbour.place));
  }
  place_.own_ground()->SetBarred(std::move(plots));
}

bool Borders::IsOpenTo(const v1::Place& neighbour) const {
  const auto is_open = [&](const Neighbour& each) {
    return &each.place == &neighbour && !each.faded;
  };
  return std::ranges::any_of(neighbours_, is_open);
}

const v1::Place* Borders::PlaceWithExitNear(Vec from, Vec to) const {
  std::pair<double, EntityId> least(kNearExitMetres, EntityId::kNone);
  const v1::Place* nearest = nullptr;
  const auto consider = [&](const v1::Place& place) {
    for (const v1::Exit& exit : place.exits()) {
      // Every Place must choose alike, even between two that are as near.
      const std::pair metres(MetresToExit(place, exit, from, to), PlaceId(place.key()));
      if (metres >= least) continue;
      least = metres;
      nearest = &place;
    }
  };
  consider(place_.definition());
  for (const Neighbour& neighbour : neighbours_) consider(neighbour.place);
  return nearest;
}

const v1::Place* Borders::NextPlaceOf(const Entity& creature) const {
  const v1::Place& own = place_.definition();
  if (empty() || creature.holder != nullptr || creature.state.seat() != 0) return nullptr;
  const Vec spot = WhereaboutsOf(place_, creature);
  const double outside = BoundsOf(own).MetresFrom(spot);
  // Stepping over would cut its speech short, or have it forget the exit that it is bound for.
  const bool occupied = !creature.pending_speech.empty() ||
                        (creature.journey && creature.journey->destination.exit != nullptr);
  if (occupied && outside < place_.world().LandscapeOf(own).definition().overlap() / 2)
    return nullptr;
  const v1::Place* next = PlaceWithExitNear(spot, spot);
  if (next == nullptr && outside > kOverstepMetres) {
    const Neighbour* found =
        FindIf(neighbours_, [&](const Neighbour& each) { return each.plot.Covers(spot); });
    if (found != nullptr) next = &found->place;
  }
  return next != nullptr && IsOpenTo(*next) ? next : nullptr;
}

void Borders::Watch(Entity& creature, Millis wait) {
  const Timers::Key key{creature.handle, Timers::Purpose::kStepOver};
  const Motion motion = creature.motion();
  const Vec here = motion.At(place_.now());
  const PlotBounds plot = BoundsOf(place_.definition());
  const v1::Place* exit_ahead = PlaceWithExitNear(here, motion.to);
  const bool by_exit = exit_ahead != nullptr && exit_ahead != &place_.definition();
  const double to_go = kOverstepMetres - plot.MetresFrom(here);
  const bool walking = motion.end > place_.now();
  const bool may_step =
      NextPlaceOf(creature) != nullptr || !creature.pending_speech.empty() ||
      (walking && (by_exit || to_go < 0 || plot.MetresFrom(motion.to) > kOverstepMetres));
  // One that has stepped over for a command stays until it walks, as it may be trading or talking.
  const bool stays = !walking && creature.state.carryover().steps_for_command() > 0;
  if (!may_step || stays) return place_.timers().Cancel(key);

  if (walking && exit_ahead == nullptr && to_go > 0) {
    const std::chrono::duration<double> soonest(to_go / Distance(motion.velocity(), Vec()));
    wait = std::max(wait, std::chrono::ceil<Millis>(std::min<std::chrono::duration<double>>(
                              soonest, motion.end - place_.now())));
  }
  // Only its own actor knows whether a command is on its way here.
  place_.timers().Set(key, place_.now() + wait, [this, &creature] {
    if (creature.state.has_carryover())
      creature.state.mutable_carryover()->clear_steps_for_command();
    if (NextPlaceOf(creature) != nullptr) place_.dispatcher().SendStepPrompt(creature.handle);
    Watch(creature, kWatchInterval);
  });
}

void Borders::StepOver(Entity& creature, const v1::Place& to, Traveller then) {
  CutShort(place_, creature);
  StandUp(place_, creature);
  const uint32_t for_command =
      then.command != nullptr ? creature.state.carryover().steps_for_command() + 1 : 0;
  // The neighbours must have all of it as it is now, or a later `gone` would take some away.
  TakeTouched();
  for (Neighbour& neighbour : neighbours_) {
    if (neighbour.reporter.pending()) Tell(neighbour);
    neighbour.reporter.OnStepped(creature.handle);
  }
  for (Entity* each : TreeOf(creature)) {
    v1::Carryover carried = CarryoverOf(place_, *each);
    carried.set_steps(carried.steps() + 1);
    if (each == &creature) AddJourney(creature, carried);
    if (each == &creature) carried.set_steps_for_command(for_command);
    *each->state.mutable_carryover() = std::move(carried);
  }
  const v1::BorderNews::Tree ghost = TreeToTell(place_, creature);
  travel_.StepOver(creature, to, std::move(then));
  AwaitNewsOf(place_, place_.AddGhost(ghost, to));
}

}  // namespace umwelt

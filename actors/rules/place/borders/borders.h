// A Place's borders in a landscape: news to and from its neighbours, and stepping over to them.
#pragma once

#include <list>
#include <optional>

#include "actors/rules/place/borders/border_reporter.h"
#include "actors/rules/place/borders/far_side.h"
#include "actors/rules/place/travel/travel.h"

namespace umwelt {

// A border is a relay that changes nothing. Each Place has ghosts of what its neighbours have
// within the landscape's overlap, and its senses treat those as they do its own entities.
class Borders {
 public:
  // What is only a change waits this long, to share a message.
  static constexpr Millis kNewsInterval{25};
  // A neighbour in another shard is sent something this often, and fades after this long without.
  static constexpr Millis kPulse{500};
  static constexpr Millis kFadesAfter{1500};
  // A walker stays its Place's until it is this far over, so pacing on the line costs nothing.
  static constexpr double kOverstepMetres = 2;
  // Within this of an exit, it goes to the Place that has the exit.
  static constexpr double kNearExitMetres = 1.5;

  Borders(PlaceContext& place, Travel& travel);

  bool empty() const { return neighbours_.empty(); }
  // Once the Place is loaded.
  void Open();
  void Receive(EntityId from, const v1::BorderNews& news);
  void OnAction(const v1::Stimulus& stimulus, Entity& origin);
  void EndTurn();

  // Where the creature should step now. Null if it should stay.
  const v1::Place* NextPlaceOf(const Entity& creature) const;
  // False while that neighbour is not heard from.
  bool IsOpenTo(const v1::Place& neighbour) const;
  // As Travel::StepOver. Its ghost takes its place.
  void StepOver(Entity& creature, const v1::Place& to, Traveller then);
  // Has the creature step over when it should, but no sooner than `wait`.
  void Watch(Entity& creature, Millis wait = Millis(0));

 private:
  struct Neighbour {
    Neighbour(PlaceContext& here, const v1::Place& there);

    const v1::Place& place;
    const PlotBounds plot;
    // It is in another shard, so messages may be lost, and it may be gone.
    const bool remote;
    BorderReporter reporter;
    FarSide far_side;
    Time sent;
    Time heard;
    bool faded = false;
    // Whether its news is to begin again, and when it was last asked to.
    bool out_of_step = true;
    std::optional<Time> asked;
  };

  void TakeTouched();
  void Tell(Neighbour& neighbour);
  void Pulse();
  void BarFaded();
  // The Place with the exit that is nearest to a line, if any is within kNearExitMetres.
  const v1::Place* PlaceWithExitNear(Vec from, Vec to) const;

  PlaceContext& place_;
  Travel& travel_;
  std::list<Neighbour> neighbours_;
  // See BorderNews.run.
  uint64_t run_ = 0;
};

}  // namespace umwelt

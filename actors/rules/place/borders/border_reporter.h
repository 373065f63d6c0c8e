// What a Place tells one neighbour of the things that are near it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// What an entity is now known by, for its ghosts and for the Place that it steps into.
v1::Carryover CarryoverOf(PlaceContext& place, Entity& entity);
v1::BorderNews::Tree TreeToTell(PlaceContext& place, Entity& root);

class BorderReporter {
 public:
  // More go in another message.
  static constexpr int kMaxRowsInNews = 1024;

  BorderReporter(PlaceContext& place, const v1::Place& neighbour);

  // The next news replaces all that came before.
  void BeginAgain();
  // As from LastingStimuli::TakeTouched.
  void OnTouched(Handle root, bool changed);
  void OnAction(const v1::Stimulus& stimulus, Entity& origin);
  void OnStepped(Handle root);

  // Whether there is any news, and whether some of it should not wait.
  bool pending() const;
  bool urgent() const { return number_ == 0 || !acts_.empty() || !stepped_.empty(); }
  // At least one message, each with its number.
  std::vector<v1::BorderNews> Take();

 private:
  bool IsNear(const Entity& root) const;
  v1::BorderNews::Cells CellsToTell() const;

  PlaceContext& place_;
  const PlotBounds beyond_;
  const double overlap_;
  // That of the last news. Zero to begin again.
  uint64_t number_ = 0;
  // Those that the neighbour has ghosts of.
  std::set<Handle> told_;
  std::map<Handle, bool> touched_;
  std::vector<v1::BorderNews::Act> acts_;
  std::vector<Handle> stepped_;
  // As in PlaceGround::edits.
  std::optional<uint64_t> told_edits_;
};

}  // namespace umwelt

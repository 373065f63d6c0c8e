#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "actors/rules/place/travel/stretch.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

std::optional<double> CompassBearing(std::string_view word) {
  constexpr auto kPoints = std::to_array<std::string_view>(
      {"north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"});
  const auto index = std::ranges::find(kPoints, CompassDirection(word)) - kPoints.begin();
  if (index == std::ssize(kPoints)) return std::nullopt;
  return 45.0 * static_cast<double>(index);
}

// Where the actor perceives the object or the exit to be. Nothing if it cannot tell.
std::optional<Vec> SpotToFace(const VerbContext& context) {
  const Scene& scene = *context.command.scene;
  if (context.command.position) return context.command.position;
  if (!context.object) {
    const Way* way = scene.FindWay(context.command.words);
    if (way == nullptr || (!way->located && context.actor.has_client())) return std::nullopt;
    return PositionOf(*scene.place, *way->exit);
  }
  const ThingPtr thing = scene.Find(context.object->handle);
  if (thing == nullptr || thing->IsUnseenDoor()) return std::nullopt;
  if (thing->self || thing->carried) return WhereaboutsOf(context.place, context.actor);
  return thing->motion.At(context.place.now());
}

}  // namespace

VerbResult Stop(const VerbContext& context) {
  const bool moving = context.actor.journey != nullptr;
  context.place.Halt(context.actor, WhereaboutsOf(context.place, context.actor));
  return Answer{v1::OUTCOME_OK, moving ? "You stop." : "You are not moving."};
}

// A walker must stop to look another way. A character that is steered keeps to its heading.
VerbResult Face(const VerbContext& context) {
  Entity& actor = context.actor;
  const Vec here = WhereaboutsOf(context.place, actor);
  std::optional<double> bearing = CompassBearing(context.command.words);
  std::string message = context.object ? fmt::format("You face {}.", context.object) : "You turn.";
  if (bearing) {
    message = fmt::format("You face {}.", CompassDirection(context.command.words).value_or(""));
  } else if (const std::optional<Vec> spot = SpotToFace(context)) {
    bearing = spot->x == here.x && spot->y == here.y ? actor.state.facing() : Bearing(here, *spot);
  } else {
    return Refuse(v1::OUTCOME_NOT_PERCEIVED, "You cannot tell which way that is.");
  }
  if (actor.journey != nullptr && actor.journey->course) {
    actor.journey->course->facing = *bearing;
  } else if (actor.journey != nullptr) {
    context.place.Halt(actor, here);
  }
  context.place.SetFacing(actor, *bearing);
  return Answer{v1::OUTCOME_OK, message};
}

}  // namespace umwelt::verbs

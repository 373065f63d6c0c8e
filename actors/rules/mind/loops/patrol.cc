#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "actors/rules/mind/loops/errand.h"
#include "actors/rules/mind/loops/loop_helpers.h"

namespace umwelt {
namespace {

// Walks round a route in its home Place. With no route, it keeps the post where it first stood.
struct Patrol {
  LoopPriority priority;
  std::string root;
  std::vector<Vec> route;
  double pause;

  void operator()(const Cycle& cycle) const {
    if (!ShareFloor(*cycle.scene().place, *cycle.mind.routes.home())) {
      HeadHome(cycle, priority);
      return;
    }
    const Errand errand(cycle, root);
    cycle.Propose(route.empty() ? KeepPost(cycle, errand) : WalkRoute(cycle, errand));
  }

  Decision WalkRoute(const Cycle& cycle, const Errand& errand) const {
    // The builder may have shortened the route since.
    const double stored = errand.Number("point").value_or(0);
    size_t point =
        stored >= 0 && stored < static_cast<double>(route.size()) ? static_cast<size_t>(stored) : 0;
    if (errand.stage() == "pause") {
      if (!errand.IsOverdue()) return priority.Decide("pause");
      point = (point + 1) % route.size();
    }
    errand.Set("point", static_cast<double>(point));
    const Vec spot = route[point] + OriginOf(*cycle.mind.routes.home());
    if (std::optional<Decision> step = StepToward(cycle, priority, spot)) {
      if (errand.stage() != "walk") errand.Begin("walk", 0);
      return *std::move(step);
    }
    errand.Begin("pause", pause);
    return priority.Decide("pause");
  }

  Decision KeepPost(const Cycle& cycle, const Errand& errand) const {
    const double facing = cycle.scene().self->facing;
    if (errand.stage() != "post") {
      errand.Begin("post", 0);
      errand.SetSpot("post", cycle.position());
      errand.Set("facing", facing);
    }
    if (std::optional<Decision> step = StepToward(cycle, priority, errand.Spot("post")))
      return *std::move(step);
    const double proper = errand.Number("facing").value_or(facing);
    return std::abs(std::remainder(facing - proper, 360)) > 1 ? TurnTo(cycle, priority, proper)
                                                              : priority.Decide("stand");
  }
};

}  // namespace

LoopSpec PatrolLoop() {
  using enum LoopSetting::Type;
  return {.name = "patrol",
          .settings = {{"route", kPoints}, {"pause", kDuration, 3}, {"weight", kNumber, 1.2}},
          .make = [](const LoopSettings& settings) -> Loop {
            return Patrol{settings.priority(), settings.memory_root(), settings.points("route"),
                          settings["pause"]};
          },
          .replaceable = true};
}

}  // namespace umwelt

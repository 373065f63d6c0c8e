#include "actors/rules/perception/ground_sight.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <utility>

#include "actors/rules/perception/sighting.h"

namespace umwelt {

FieldOfSight FieldOfSightOf(const PerceptionState& observer) {
  const auto gets_light = [&](const v1::Sense& sense) {
    return sense.medium() == kLight || std::ranges::any_of(observer.worn, [&](const auto* worn) {
             return std::ranges::any_of(worn->lens(), [&](const v1::Gain& lens) {
               return lens.medium() == kLight && lens.as() == sense.medium();
             });
           });
  };
  const auto greater = [](double a, double b) { return a == 0 || b == 0 ? 0 : std::max(a, b); };
  std::optional<FieldOfSight> field;
  for (const v1::Sense& sense : observer.kind->senses()) {
    if (!gets_light(sense)) continue;
    const FieldOfSight others = field.value_or(FieldOfSight{sense.arc(), sense.range()});
    field = {greater(others.arc, sense.arc()), greater(others.range, sense.range())};
  }
  return field.value_or(FieldOfSight());
}

GroundSight::GroundSight(const World& world, const Perceiver& senses)
    : senses_(senses),
      light_(world.medium(kLight)),
      light_slot_(PeakIntensities::SlotOf(world, light_)) {
  passes_.reserve(world.content().terrains().size());
  for (const v1::Terrain& terrain : world.content().terrains())
    passes_.push_back(Passes(terrain, kLight));
}

void GroundSight::Look(absl::FunctionRef<bool(Cell)> wanted, absl::FunctionRef<void(Cell)> found) {
  Conditions now = ConditionsNow();
  if (!MayShowMore(now)) return;
  last_ = std::move(now);
  wants_light_ = last_.eye.radius < kRadiusCells;
  if (last_.eye.radius == 0) return;
  const StimulusSnapshot& snapshot = *senses_.snapshot();
  CastShadows(*snapshot.ground, passes_, last_.eye, wanted, [&](Cell cell, Vec spot) {
    if (MayBeBrightEnough(spot) && SeesGround(senses_.sense_model(), snapshot, spot)) {
      found(cell);
    } else {
      wants_light_ = true;
    }
  });
}

GroundSight::Conditions GroundSight::ConditionsNow() const {
  const SenseModel& model = senses_.sense_model();
  const StimulusSnapshot& snapshot = *senses_.snapshot();
  const PerceptionState& observer = model.observer();
  const double arc = FieldOfSightOf(observer).arc;
  Conditions now{.eye = {.at = {model.position(), observer.footprint},
                         .arc = arc,
                         .facing = arc > 0 ? observer.facing : 0},
                 .gain = model.OfGround(model.position(), 1),
                 .ground_version = snapshot.ground->version()};
  if (now.gain == 0) return now;
  for (const EncodedStimulus& stimulus : *snapshot.ambient)
    now.ambient = std::max(now.ambient, stimulus.shine);
  if (!snapshot.lights->uniform()) now.lamps = LampsFor(now);

  PeakIntensities brightest;
  brightest.Add(light_slot_, now.ambient);
  for (const Lamp& lamp : now.lamps) brightest.Add(light_slot_, lamp.intensity);
  const double cells = model.Range(brightest, kLightToSeeBy) / snapshot.ground->cell_size();
  // The eye and what it sees may each be at the edge of a cell.
  if (cells > 0) now.eye.radius = static_cast<int>(std::min<double>(cells + 3, kRadiusCells));
  return now;
}

std::vector<GroundSight::Lamp> GroundSight::LampsFor(const Conditions& conditions) const {
  const StimulusSnapshot& snapshot = *senses_.snapshot();
  const Vec here = conditions.eye.at.spot;
  const double radius = (kRadiusCells + 2) * snapshot.ground->cell_size();
  // Light that goes by way of a cell covers half the distance on one leg or the other.
  const auto best_reception = [&](double intensity, double metres) {
    if (intensity <= conditions.ambient * (1 + 1e-5)) return 0.0;
    return conditions.gain *
           std::max(MostLight(intensity, metres / 2),
                    MostLight(intensity, metres - radius) * Falloff(light_, metres / 2));
  };

  std::vector<Lamp> lamps;
  const auto consider = [&](const PerceptionState& source) {
    const PerceptionState& origin = source.relay_end != nullptr ? *source.relay_end : source;
    for (const EncodedStimulus& stimulus : *source.stimuli) {
      if (stimulus.shine == 0) continue;
      const Vec spot = origin.motion.At(senses_.sense_model().now());
      if (Reaches(best_reception(stimulus.shine, Distance(spot, here)), kLightToSeeBy))
        lamps.push_back({spot, stimulus.shine});
    }
    return true;
  };
  for (const Sources* sources : {snapshot.doors.get(), snapshot.images.get()}) {
    for (const SourcePtr& source : *sources) consider(*source);
  }
  for (const SourceTree* tree : snapshot.trees()) {
    Search(
        *tree, {.centre = here, .least = kLightToSeeBy},
        [&](const PeakIntensities& peaks, double metres) {
          return best_reception(peaks[light_slot_], metres);
        },
        [&](const IndexedSource& entry) { return consider(*entry.source); });
  }
  // The order of a search depends on whatever else moves.
  std::ranges::sort(lamps, {},
                    [](const Lamp& lamp) { return std::pair(lamp.spot.x, lamp.spot.y); });
  return lamps;
}

double GroundSight::MostLight(double intensity, double metres) const {
  return intensity * Falloff(light_, metres * std::max(light_.near() / Lights::kPoolMetres, 1.0));
}

bool GroundSight::MayShowMore(const Conditions& now) const {
  const Ground& ground = *senses_.snapshot()->ground;
  const SenseModel& model = senses_.sense_model();
  const Vec here = now.eye.at.spot;
  const Cell cell = ground.CellAt(here);
  const bool stopped = model.now() >= model.observer().motion.end;
  if (stopped ? here != last_.eye.at.spot : cell != ground.CellAt(last_.eye.at.spot)) return true;
  if (now.eye.facing != last_.eye.facing || now.eye.arc != last_.eye.arc) return true;
  if (wants_light_ && std::tie(now.gain, now.ambient, now.lamps) !=
                          std::tie(last_.gain, last_.ambient, last_.lamps)) {
    return true;
  }
  // A door that is out of sight may let a lamp's light in.
  int reach = kRadiusCells;
  for (const Lamp& lamp : now.lamps) {
    const Cell lit = ground.CellAt(lamp.spot);
    reach = std::max({reach, std::abs(lit.column - cell.column), std::abs(lit.row - cell.row)});
  }
  return ground.MayHaveChanged(
      {{cell.column - reach, cell.row - reach}, {cell.column + reach, cell.row + reach}},
      last_.ground_version);
}

bool GroundSight::MayBeBrightEnough(Vec spot) const {
  const double needed =
      kLightToSeeBy / (last_.gain * Falloff(light_, Distance(spot, last_.eye.at.spot)));
  return Reaches(last_.ambient, needed) || std::ranges::any_of(last_.lamps, [&](const Lamp& lamp) {
           return Reaches(MostLight(lamp.intensity, Distance(lamp.spot, spot)), needed);
         });
}

}  // namespace umwelt

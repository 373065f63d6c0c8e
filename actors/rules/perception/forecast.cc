#include "actors/rules/perception/forecast.h"

#include <algorithm>
#include <chrono>
#include <tuple>

#include "actors/rules/perception/sighting.h"

namespace umwelt {
namespace {

// When two straight walks would come closest, if neither ended.
Time ClosestApproach(const Motion& a, const Motion& b, Time now, Time until) {
  const Vec apart = a.At(now) - b.At(now);
  const Vec change = a.At(until) - b.At(until) - apart;
  const auto dot = [](Vec u, Vec v) { return (u.x * v.x) + (u.y * v.y) + (u.z * v.z); };
  const double share = dot(change, change) > 0 ? -dot(apart, change) / dot(change, change) : 0;
  return now + std::chrono::round<Millis>((until - now) * std::clamp(share, 0.0, 1.0));
}

// Narrows down the first stride with a change, one source at a time.
class Forecast {
 public:
  Forecast(const SenseModel& sense_model, Strides strides)
      : model_(sense_model),
        own_(sense_model.observer().motion),
        now_(sense_model.now()),
        step_(strides.step),
        first_(strides.FirstAfter(now_)),
        found_(strides.last + strides.step) {}

  Time found() const { return found_; }

  void Consider(const PerceptionState& source) {
    if (found_ == first_ || (own_.resting() && source.motion.resting()) || own_ == source.motion ||
        model_.IsSteady(source)) {
      return;
    }
    if (model_.VariesWithPosition()) {
      found_ = first_;
    } else {
      Bisect(source);
    }
  }

  // An image is as far away as its relay, but is placed by a motion of its own.
  void ConsiderImage(const PerceptionState& image) {
    if (!own_.resting() || !image.relay_end->motion.resting() || !image.motion.resting())
      found_ = first_;
  }

 private:
  std::tuple<bool, bool, uint64_t, uint64_t> SightAt(const PerceptionState& source, Time time) {
    if (!ahead_) ahead_.emplace(model_);
    ahead_->MoveTo(time);
    const std::optional<Sighting> sighting = Sight(*ahead_, source);
    if (!sighting) return {};
    return {true, sighting->shines, sighting->looks, sighting->place};
  }

  // A sighting changes by steps, each at one distance or at the edge of a square. So it is the same
  // all along if it is the same at the end, and where the two are closest.
  void Bisect(const PerceptionState& source) {
    // The end of either walk brings a batch anyway.
    Time until = found_ - step_;
    for (const Motion* motion : {&own_, &source.motion}) {
      if (motion->end > now_) until = std::min(until, motion->end);
    }
    const Time closest = ClosestApproach(own_, source.motion, now_, until);
    const auto present = SightAt(source, now_);
    if (closest > now_ && closest < until && SightAt(source, closest) != present) {
      until = closest;
    } else if (SightAt(source, until) == present) {
      return;
    }
    found_ = Strides{found_, step_}.FirstAfter(until - Millis(1));
    for (Time earliest = first_; earliest < found_;) {
      const Time middle = earliest + ((found_ - earliest) / step_ / 2 * step_);
      if (SightAt(source, middle) == present) {
        earliest = middle + step_;
      } else {
        found_ = middle;
      }
    }
  }

  const SenseModel& model_;
  const Motion& own_;
  const Time now_;
  const Millis step_;
  const Time first_;
  // The first stride with a change so far. Without any, it is the one after the last.
  Time found_;
  std::optional<SenseModel> ahead_;
};

}  // namespace

std::optional<Time> FirstStrideWithChange(const SenseModel& sense_model,
                                          const StimulusSnapshot& snapshot, Strides strides) {
  Forecast forecast(sense_model, strides);
  for (const SourcePtr& image : *snapshot.images) forecast.ConsiderImage(*image);
  snapshot.sources.ForEach([&](const SourceByHandle& each) { forecast.Consider(*each.source); });
  return forecast.found() <= strides.last ? std::optional(forecast.found()) : std::nullopt;
}

}  // namespace umwelt

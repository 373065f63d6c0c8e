#include "actors/rules/stimuli/stimulus_path.h"

#include <algorithm>
#include <cmath>

#include "actors/rules/stimuli/media.h"

namespace umwelt {
namespace {

constexpr double kSoundThroughLid = 0.1;

// Multiplies in the walls that enclose `inner` but not `other`.
void CrossWalls(const PerceptionState& inner, const PerceptionState* other, std::string_view medium,
                StimulusPath& path) {
  for (const auto* held = &inner; held->holder != nullptr; held = held->holder.get()) {
    const PerceptionState& holder = *held->holder;
    if (other != nullptr && (holder.handle == other->handle || IsWithin(*other, holder.handle)))
      return;
    path.walls *= WallGain(*holder.kind, holder.shut, held->displayed, medium);
    if (holder.shut) path.barrier = &holder;
  }
}

}  // namespace

// No two spots of two straight walks are farther apart than their ends.
double FarthestApart(const Motion& a, const Motion& b) {
  double farthest = Distance(a.to, b.to);
  if (!a.resting()) farthest = std::max(farthest, Distance(a.from, b.to));
  if (!b.resting()) farthest = std::max(farthest, Distance(a.to, b.from));
  if (!a.resting() && !b.resting()) farthest = std::max(farthest, Distance(a.from, b.from));
  return farthest;
}

const v1::Gain* FindGain(const google::protobuf::RepeatedPtrField<v1::Gain>& gains,
                         std::string_view medium) {
  const auto found = std::ranges::find(gains, medium, &v1::Gain::medium);
  return found == gains.end() ? nullptr : &*found;
}

double WallGain(const v1::Kind& holder, bool shut, bool displayed, std::string_view medium) {
  // What a creature carries is in its pockets.
  if (holder.creature()) return displayed || medium == kSound ? 1 : 0;
  if (const auto* given = FindGain(shut ? holder.passes_closed() : holder.passes_open(), medium)) {
    return given->gain();
  }
  if (!shut) return 1;
  return medium == kSound ? kSoundThroughLid : 0;
}

double GainOutward(const PerceptionState& source, std::string_view medium) {
  if (source.holder == nullptr) return 1;
  StimulusPath path;
  CrossWalls(source, nullptr, medium, path);
  return path.walls;
}

bool IsWithin(const PerceptionState& inner, Handle outer) {
  for (const auto* holder = inner.holder.get(); holder != nullptr; holder = holder->holder.get()) {
    if (holder->handle == outer) return true;
  }
  return false;
}

void StimulusPath::Cross(const Ground& ground, const v1::Medium& medium, double least) {
  if (metres == 0 || walls == 0) return;
  const Ground::Crossing crossing = ground.Trace(from, to, medium, least);
  walls *= crossing.gain;
  if (crossing.gain < 1) obstacle = crossing.obstacle;
}

StimulusPath TracePath(const PerceptionState* origin, const PerceptionState& receiver,
                       const v1::Medium& medium, Time when, const Ground* ground) {
  if (origin != nullptr && origin->relay_end != nullptr) origin = origin->relay_end.get();
  const LineEnd to{receiver.motion.At(when), receiver.footprint};
  StimulusPath path{
      .from = origin != nullptr ? LineEnd{origin->motion.At(when), origin->footprint} : to,
      .to = to};
  if (receiver.holder != nullptr) CrossWalls(receiver, origin, medium.key(), path);
  if (origin == nullptr) return path;
  if (origin->holder != nullptr) CrossWalls(*origin, &receiver, medium.key(), path);
  path.metres = Distance(path.from.spot, to.spot);
  path.falloff = Falloff(medium, path.metres);
  if (ground != nullptr) path.Cross(*ground, medium);
  return path;
}

}  // namespace umwelt

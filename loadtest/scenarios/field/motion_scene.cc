#include "loadtest/scenarios/field/motion_scene.h"

#include <algorithm>

#include "loadtest/bots/encoded_fields.h"

namespace umwelt::load {
namespace {

// Well above the rounding of a compact percept, and well below what a bot's turn changes.
constexpr double kSameMetres = 0.5;
constexpr double kSameMetresPerSecond = 0.3;

Track TrackOf(const v1::Motion& motion, int64_t time_ms) {
  if (motion.end_ms() <= motion.start_ms())
    return {.spot = FromProto(motion.to()), .start_ms = time_ms};
  const Vec from = FromProto(motion.from());
  const double seconds = static_cast<double>(motion.end_ms() - motion.start_ms()) / 1000;
  return {from, (FromProto(motion.to()) - from) * (1 / seconds), motion.start_ms(),
          motion.end_ms()};
}

// From a sint32 of centimetres.
double MetresOf(const EncodedField& field) {
  const auto half = static_cast<double>(field.value >> 1);
  return (field.value % 2 == 0 ? half : -half - 1) / 100;
}

}  // namespace

Vec Track::At(int64_t time_ms) const {
  return spot + (velocity * (static_cast<double>(std::min(time_ms, end_ms) - start_ms) / 1000));
}

bool Track::Matches(const Track& other) const {
  const int64_t earlier_ms = std::min(start_ms, other.start_ms);
  return Distance(velocity, other.velocity) < kSameMetresPerSecond &&
         Distance(At(earlier_ms), other.At(earlier_ms)) < kSameMetres;
}

std::optional<MotionScene::Echo> MotionScene::Apply(std::string_view percept, Instant now,
                                                    WallMap& walls) {
  int64_t time_ms = 0;
  EncodedField body;
  ForEachField(percept, [&](const EncodedField& field) {
    if (field.number == v1::Percept::kTimeMsFieldNumber) {
      time_ms = static_cast<int64_t>(field.value);
    } else if (field.number != v1::Percept::kTextFieldNumber) {
      body = field;
    }
  });
  clock_ms_ = std::max(clock_ms_, time_ms);
  if (body.number == v1::Percept::kMovesFieldNumber) {
    ForEachField(body.bytes,
                 [&](const EncodedField& move) { ApplyMove(move.bytes, time_ms, now); });
  } else if (body.number == v1::Percept::kAppearedFieldNumber ||
             body.number == v1::Percept::kChangedFieldNumber) {
    Store(Decode<v1::Thing>(body.bytes), time_ms, now);
  } else if (body.number == v1::Percept::kVanishedFieldNumber) {
    things_.erase(body.value);
  } else if (body.number == v1::Percept::kViewFieldNumber) {
    ApplyView(Decode<v1::View>(body.bytes), time_ms, now);
  } else if (body.number == v1::Percept::kGroundFieldNumber) {
    walls.Apply(Decode<v1::GroundPatch>(body.bytes), legend_);
  } else if (body.number == v1::Percept::kSteeredFieldNumber) {
    const auto steered = Decode<v1::Steered>(body.bytes);
    own_ = TrackOf(steered.motion(), time_ms);
    return Echo{steered.number(), time_ms};
  }
  return std::nullopt;
}

std::optional<Instant> MotionScene::SeenSince(const Track& track) const {
  for (const auto& [handle, sighting] : things_) {
    if (sighting.seen && sighting.track.Matches(track)) return sighting.since;
  }
  return std::nullopt;
}

size_t MotionScene::CountWithin(double metres, int64_t time_ms) const {
  const Vec here = own_.At(time_ms);
  return std::ranges::count_if(things_, [&](const auto& entry) {
    return Distance(entry.second.track.At(time_ms), here) < metres;
  });
}

void MotionScene::ApplyView(const v1::View& view, int64_t time_ms, Instant now) {
  if (view.first()) things_.clear();
  for (const v1::Thing& thing : view.things()) Store(thing, time_ms, now);
  has_view_ |= view.last();
}

void MotionScene::ApplyMove(std::string_view move, int64_t time_ms, Instant now) {
  using Move = v1::Moves::Move;
  uint64_t handle = 0;
  Track track = {.start_ms = time_ms};
  ForEachField(move, [&](const EncodedField& field) {
    if (field.number == Move::kHandleFieldNumber) handle = field.value;
    if (field.number == Move::kXFieldNumber) track.spot.x = MetresOf(field);
    if (field.number == Move::kYFieldNumber) track.spot.y = MetresOf(field);
    if (field.number == Move::kEastFieldNumber) track.velocity.x = MetresOf(field);
    if (field.number == Move::kNorthFieldNumber) track.velocity.y = MetresOf(field);
  });
  const auto found = things_.find(handle);
  if (found != things_.end()) Update(found->second, track, now);
}

void MotionScene::Store(const v1::Thing& thing, int64_t time_ms, Instant now) {
  if (thing.self()) {
    own_ = TrackOf(thing.motion(), time_ms);
  } else if (!thing.has_motion() || thing.has_through()) {
    things_.erase(thing.handle());
  } else {
    Sighting& sighting = things_[thing.handle()];
    Update(sighting, TrackOf(thing.motion(), time_ms), now);
    sighting.seen = std::ranges::count(thing.impressions(), "light", &v1::Impression::medium) > 0;
  }
}

void MotionScene::Update(Sighting& sighting, const Track& track, Instant now) {
  if (!sighting.seen || !sighting.track.Matches(track)) sighting.since = now;
  sighting.track = track;
}

}  // namespace umwelt::load

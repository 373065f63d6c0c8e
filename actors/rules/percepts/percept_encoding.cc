#include "actors/rules/percepts/percept_encoding.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "actors/rules/core/landscape.h"
#include "actors/rules/core/limits.h"
#include "actors/rules/narration/noun_phrases.h"
#include "umwelt/v1/game.pb.h"

namespace umwelt {
namespace {

void EncodeImpression(const Impression& impression, v1::Impression& out) {
  out.set_medium(impression.medium->key());
  out.set_strength(impression.strength);
  out.set_what(impression.what);
}

int32_t Centimetres(double metres) { return static_cast<int32_t>(std::lround(metres * 100)); }

}  // namespace

void PerceptEncoder::EncodeThrough(const Through& through, v1::Through& out) const {
  out.set_relay(Rename(through.relay));
  out.set_direction(through.direction);
}

void PerceptEncoder::EncodeParty(const Thing& thing, v1::Thing& out) const {
  out.set_handle(Rename(thing.handle));
  out.set_name(thing.name);
  out.set_self(thing.self);
  if (thing.kind == nullptr) return;
  out.set_noun(thing.kind->noun());
  for (std::string& adjective : AdjectivesOf(thing)) out.add_adjectives(std::move(adjective));
  out.set_creature(thing.kind->creature());
  out.set_count(thing.count);
}

void PerceptEncoder::Encode(const Thing& thing, v1::Thing& out) const {
  EncodeParty(thing, out);
  for (const auto& [name, value] : thing.attributes)
    *out.add_attributes() = MakeProperty(name, value);
  for (const Impression& each : thing.impressions) EncodeImpression(each, *out.add_impressions());
  if (thing.holder == Handle::kNone && thing.handle != Handle::kNone && !thing.IsUnseenDoor()) {
    // Where a walk began may not have been perceived, so another's is given from now on.
    const Motion& motion = thing.motion;
    const Time horizon = now_ + kMotionHorizon;
    *out.mutable_motion() =
        ToProto(thing.self || motion.resting()
                    ? motion
                    : Motion{motion.At(now_), motion.At(horizon), now_, horizon});
  }
  out.set_holder(Rename(thing.holder));
  out.set_holding(thing.holding);
  if (!thing.IsUnseenDoor()) out.set_facing(static_cast<float>(thing.facing));
  if (thing.through) EncodeThrough(*thing.through, *out.mutable_through());
  if (thing.kind == nullptr) return;
  out.set_speed(static_cast<float>(thing.kind->speed()));
  out.set_appearance(thing.kind->appearance());
}

void PerceptEncoder::Encode(const Thing& thing, v1::Moves::Move& out) const {
  const Vec spot = thing.motion.At(now_);
  const Vec velocity = thing.motion.velocity();
  out.set_handle(Rename(thing.handle));
  out.set_x(Centimetres(spot.x));
  out.set_y(Centimetres(spot.y));
  out.set_z(Centimetres(spot.z));
  out.set_east(Centimetres(velocity.x));
  out.set_north(Centimetres(velocity.y));
  out.set_facing(static_cast<uint32_t>(std::lround(thing.facing) % 360));
}

void PerceptEncoder::Encode(const Event& event, v1::Event& out) const {
  out.set_verb(event.verb);
  if (event.subject != nullptr) EncodeParty(*event.subject, *out.mutable_subject());
  if (event.object != nullptr) EncodeParty(*event.object, *out.mutable_object());
  out.set_object_count(static_cast<uint32_t>(event.objects.size()));
  for (size_t i = 0; i < std::min(event.objects.size(), kViewChunkThings); ++i)
    EncodeParty(*event.objects[i], *out.add_objects());
  if (event.target != nullptr) EncodeParty(*event.target, *out.mutable_target());
  out.set_words(event.words);
  if (event.speech) *out.mutable_speech() = *event.speech;
  out.set_direction(event.direction);
  if (event.through) EncodeThrough(*event.through, *out.mutable_through());
  if (event.position) *out.mutable_position() = ToProto(*event.position);
  EncodeImpression(event.impression, *out.mutable_impression());
}

void PerceptEncoder::Encode(const Sensation& sensation, v1::Sensation& out) const {
  if (sensation.source != nullptr) out.set_source(Rename(sensation.source->handle));
  EncodeImpression(sensation.impression, *out.mutable_impression());
  out.set_ended(sensation.ended);
}

void PerceptEncoder::Encode(const Scene& scene, v1::Surroundings& out) const {
  if (scene.sees) {
    out.set_key(WholeKeyOf(*scene.place));
    out.set_name(scene.place->name());
    out.set_description(scene.place->description());
    *out.mutable_extent() = scene.place->extent();
  }
  for (const Way& way : scene.ways) {
    v1::Way& exit = *out.add_exits();
    exit.set_direction(way.exit->direction());
    if (way.located) *exit.mutable_position() = ToProto(PositionOf(*scene.place, *way.exit));
    if (way.located && way.exit->has_area()) *exit.mutable_area() = way.exit->area();
    if (way.door != nullptr) exit.set_door(Rename(way.door->handle));
  }
  for (const Impression& each : scene.ambience) EncodeImpression(each, *out.add_ambience());
}

std::string SerializePercept(v1::Percept percept) {
  v1::PlayResponse frame;
  *frame.add_percepts() = std::move(percept);
  return frame.SerializeAsString();
}

}  // namespace umwelt

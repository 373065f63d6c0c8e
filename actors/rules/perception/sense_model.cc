#include "actors/rules/perception/sense_model.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "actors/rules/core/random.h"

namespace umwelt {
namespace {

constexpr double kFocusGain = 3;
constexpr double kGainPerClosedSense = 0.5;

double ConcentrationOf(const v1::Kind& kind) {
  return kind.has_concentration() ? kind.concentration() : 1;
}

// How an action arrives at an observer, whatever its senses.
struct ArrivingAction {
  double intensity;
  StimulusPath path;
  // The observer is the action's subject.
  bool own;
  // The medium needs contact, and there is none.
  bool untouched;
};

inline ArrivingAction TraceAction(const v1::Medium& medium, const v1::Stimulus& stimulus,
                                  const PerceptionState* origin, const PerceptionState& observer) {
  const v1::Action& action = stimulus.action();
  const bool direct = stimulus.hops() == 0;
  const bool own = direct && Handle{stimulus.source().handle()} == observer.handle;
  const bool party =
      own || (direct && !action.from_afar() && Handle{action.target().handle()} == observer.handle);
  const bool at_the_ear = party && action.intimacy() > 0;
  return {stimulus.intensity() * (at_the_ear ? action.intimacy() : 1),
          at_the_ear || (party && medium.contact())
              ? StimulusPath()
              : TracePath(origin, observer, medium, TimeOf(action.time_ms())),
          own, medium.contact() && !party && origin != nullptr};
}

}  // namespace

v1::Strength StrengthOf(double intensity) {
  if (intensity == 1) return v1::STRENGTH_MEDIUM;
  if (!Reaches(intensity, 0.001)) return v1::STRENGTH_EXCEPTIONALLY_WEAK;
  if (!Reaches(1000, intensity)) return v1::STRENGTH_EXCEPTIONALLY_STRONG;
  return static_cast<v1::Strength>(v1::STRENGTH_MEDIUM + std::lround(std::log10(intensity)));
}

std::string_view StrengthWord(v1::Strength strength) {
  constexpr std::array<std::string_view, v1::Strength_ARRAYSIZE> kWords = {
      "",       "exceptionally weak", "very weak",           "weak", "low", "medium", "high",
      "strong", "very strong",        "exceptionally strong"};
  return kWords.at(strength);
}

double Dazzle(double strongest, double control) {
  return strongest > 1 ? std::pow(strongest, -control) : 1;
}

double FocusGain(double concentration, double skill, int senses_closed) {
  return 1 + (kFocusGain * concentration * skill * (1 + (kGainPerClosedSense * senses_closed)));
}

double FocusLoss(double concentration) { return 1 / (1 + concentration); }

double ReceptionByScript(const v1::Medium& medium, const v1::Stimulus& stimulus,
                         const PerceptionState* origin, const PerceptionState& owner) {
  if (IsVisual(medium.key()) && medium.key() != kLight &&
      std::ranges::count(owner.kind->senses(), medium.key(), &v1::Sense::medium) == 0) {
    return 0;
  }
  // A thing is an action's object where a creature would be its target, and feels the contact too.
  const v1::Action& action = stimulus.action();
  if (medium.contact() && !action.from_afar() && Handle{action.object().handle()} == owner.handle)
    return stimulus.intensity();
  const ArrivingAction arriving = TraceAction(medium, stimulus, origin, owner);
  return arriving.untouched ? 0 : arriving.intensity * arriving.path.gain();
}

SenseModel::SenseModel(const World& world, const v1::Kind& kind, const v1::Disposition& disposition,
                       Handle focus, SourcePtr observer, const StimulusSnapshot& snapshot, Time now)
    : floor_(world.settings().perception_floor()),
      attention_(world.settings().attention() * ConcentrationOf(kind)),
      focus_(focus),
      observer_(std::move(observer)),
      now_(now) {
  const double concentration = ConcentrationOf(kind);
  const bool focusing = focus != Handle::kNone || !disposition.focused_sense().empty();
  channels_.reserve(kind.senses_size());
  for (const v1::Sense& sense : kind.senses()) {
    Channel channel{&sense, &world.medium(sense.medium()),
                    std::ranges::count(disposition.closed_senses(), sense.name()) > 0};
    if (focusing) {
      channel.focused_gain =
          FocusGain(concentration, sense.skill(), disposition.closed_senses_size());
      channel.unfocused_gain = sense.name() == disposition.focused_sense()
                                   ? channel.focused_gain
                                   : FocusLoss(concentration);
    }
    channels_.push_back(channel);
  }
  AddLenses(world);
  for (Channel& channel : channels_) ApplyDazzle(channel, snapshot);

  if (snapshot.index == nullptr || observer_->holder != nullptr || focus != Handle::kNone) return;
  for (const Channel& channel : channels_) {
    for (const uint64_t part :
         {std::bit_cast<uint64_t>(channel.sense), std::bit_cast<uint64_t>(channel.medium),
          uint64_t{channel.closed}, std::bit_cast<uint64_t>(channel.lens),
          std::bit_cast<uint64_t>(channel.dazzle),
          std::bit_cast<uint64_t>(channel.unfocused_gain)}) {
      share_key_ = Mix(Mix(share_key_), part);
    }
  }
}

// A lens's gain comes after dazzle, or the eye would adapt until spectacles did nothing.
void SenseModel::AddLenses(const World& world) {
  const size_t own = channels_.size();
  for (const v1::Kind* garment : observer_->worn) {
    for (const v1::Gain& lens : garment->lens()) {
      for (size_t i = 0; i < own; ++i) {
        if (channels_[i].sense->medium() != lens.as()) continue;
        if (lens.medium() == lens.as()) {
          channels_[i].lens *= lens.gain();
          continue;
        }
        Channel converted = channels_[i];
        converted.medium = &world.medium(lens.medium());
        converted.lens = lens.gain();
        channels_.push_back(converted);
      }
    }
  }
}

void SenseModel::ApplyDazzle(Channel& channel, const StimulusSnapshot& snapshot) const {
  const auto consider = [&](const PerceptionState* source, const EncodedStimulus& stimulus) {
    if (stimulus.medium != channel.medium || stimulus.medium->contact()) return;
    const double reaching =
        stimulus.intensity * TracePath(source, *observer_, *stimulus.medium, now_).gain();
    channel.strongest = std::max(channel.strongest, reaching);
  };
  for (const EncodedStimulus& stimulus : *snapshot.ambient) consider(nullptr, stimulus);
  for (const auto& [source, stimulus] : snapshot.glare) consider(source, *stimulus);
  channel.dazzle = Dazzle(channel.strongest, channel.sense->dazzle_control());
}

Reception SenseModel::Receive(const v1::Medium& medium, double intensity, const StimulusPath& path,
                              Handle source) const {
  Reception best{.intensity = intensity, .path = path};
  for (const Channel& channel : channels_) {
    if (channel.medium != &medium) continue;
    const double focus =
        source == focus_ && source != Handle::kNone ? channel.focused_gain : channel.unfocused_gain;
    const double value = channel.closed ? 0
                                        : intensity * path.gain() * channel.sense->power() *
                                              channel.dazzle * channel.lens * focus;
    if (best.sense != nullptr && value <= best.value) continue;
    best = {intensity,         path,           channel.sense, channel.closed, false,
            channel.strongest, channel.dazzle, channel.lens,  focus,          value};
  }
  return best;
}

Reception SenseModel::Of(const PerceptionState* source, const EncodedStimulus& stimulus,
                         bool handled) const {
  const v1::Medium& medium = *stimulus.medium;
  const StimulusPath path = TracePath(source, *observer_, medium, now_);
  Reception reception =
      Receive(medium, stimulus.intensity, path, source != nullptr ? source->handle : Handle::kNone);
  if (!medium.contact() || source == nullptr || handled) return reception;

  const bool at_hand = source->handle == observer_->handle ||
                       IsWithin(*source, observer_->handle) ||
                       (source->exit != nullptr && !source->exit->hidden());
  if (!at_hand || medium.key() == kTaste) {
    reception.untouched = true;
    reception.value = 0;
  } else if (medium.key() == kTouch && path.walls > 0) {
    // An observer can always find what it carries, and the exits.
    reception.value = std::max(reception.value, 1.0);
  }
  return reception;
}

Reception SenseModel::Of(const Emission& emission) const {
  const v1::Stimulus& stimulus = emission.stimulus;
  const bool contact = emission.medium->contact();
  const auto [intensity, path, own, untouched] =
      TraceAction(*emission.medium, stimulus, emission.origin.get(), *observer_);
  const Handle source = stimulus.hops() == 0 || emission.origin == nullptr
                            ? Handle{stimulus.source().handle()}
                            : emission.origin->handle;
  Reception reception = Receive(*emission.medium, intensity, path, source);
  if (untouched) {
    reception.untouched = true;
    reception.value = 0;
  } else if (own && (contact || (reception.value > 0 && !IsVisual(emission.medium->key())))) {
    // An observer perceives its own actions and speech, whatever its focus.
    reception.value = std::max(reception.value, 1.0);
  }
  return reception;
}

double SenseModel::Beyond(const v1::Medium& medium, double intensity, double strongest) const {
  const Reception here = Receive(medium, intensity, StimulusPath(), Handle::kNone);
  if (here.sense == nullptr || strongest <= here.strongest) return here.value;
  return here.value / here.dazzle * Dazzle(strongest, here.sense->dazzle_control());
}

double SenseModel::AttentionThreshold(const Reception& reception) const {
  return reception.focus > 1 ? floor_ : std::max(floor_, attention_);
}

bool SenseModel::Notices(const Emission& emission, const Reception& reception) const {
  const bool own = Handle{emission.stimulus.source().handle()} == observer_->handle;
  return Perceptible(reception.value) &&
         (own || Reaches(reception.value, AttentionThreshold(reception) / kSuddenness));
}

bool SenseModel::Matches(const SenseModel& other) const {
  return observer_ == other.observer_ && focus_ == other.focus_ && channels_ == other.channels_;
}

}  // namespace umwelt

#include "actors/rules/perception/sense_model.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "actors/rules/core/find.h"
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
              : TracePath(origin, observer, medium, TimeOf(action.time_ms()), nullptr),
          own, medium.contact() && !party && origin != nullptr};
}

SenseField FieldOf(const v1::Sense& sense, double facing, const StimulusPath& path) {
  // What is this close is no more in front than behind.
  constexpr double kOnTheSpotMetres = 0.25;
  if (sense.range() > 0 && path.metres > sense.range()) return SenseField::kBeyondRange;
  if (sense.arc() == 0) return SenseField::kWithin;
  const Vec offset = path.from.spot - path.to.spot;
  if ((offset.x * offset.x) + (offset.y * offset.y) <= kOnTheSpotMetres * kOnTheSpotMetres)
    return SenseField::kWithin;
  const double turn = std::remainder(Bearing(Vec(), offset) - facing, 360);
  return Reaches(sense.arc() / 2, std::abs(turn)) ? SenseField::kWithin : SenseField::kOutsideArc;
}

}  // namespace

v1::Strength StrengthOf(double intensity) {
  if (!Reaches(intensity, 0.001)) return v1::STRENGTH_EXCEPTIONALLY_WEAK;
  if (!Reaches(1000, intensity)) return v1::STRENGTH_EXCEPTIONALLY_STRONG;
  // Halfway from 0.001 to 0.01, on a scale of logarithms.
  constexpr double kFirstBoundary = 0.0031622776601683794;
  int strength = v1::STRENGTH_VERY_WEAK;
  for (double boundary = kFirstBoundary; intensity >= boundary; boundary *= 10) ++strength;
  return static_cast<v1::Strength>(strength);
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
                         const PerceptionState* origin, const PerceptionState& owner,
                         const Ground* ground) {
  const v1::Sense* sense = FindBy(owner.kind->senses(), medium.key(), &v1::Sense::medium);
  if (sense == nullptr && IsVisual(medium.key()) && medium.key() != kLight) return 0;
  // A thing is an action's object where a creature would be its target, and feels the contact too.
  const v1::Action& action = stimulus.action();
  if (medium.contact() && !action.from_afar() && Handle{action.object().handle()} == owner.handle)
    return stimulus.intensity();
  ArrivingAction arriving = TraceAction(medium, stimulus, origin, owner);
  if (arriving.untouched ||
      (sense != nullptr && FieldOf(*sense, owner.facing, arriving.path) != SenseField::kWithin)) {
    return 0;
  }
  if (ground != nullptr) arriving.path.Cross(*ground, medium);
  return arriving.intensity * arriving.path.gain();
}

SenseModel::SenseModel(const World& world, Observer observer, const StimulusSnapshot& snapshot,
                       Time now)
    : floor_(world.settings().perception_floor()),
      attention_(world.settings().attention() * ConcentrationOf(observer.kind)),
      reach_(world.settings().reach()),
      light_(observer.before != nullptr ? observer.before->light_ : world.medium(kLight)),
      focus_(observer.focus),
      observer_(std::move(observer.state)),
      earlier_(std::move(observer.earlier)),
      ground_(snapshot.ground),
      now_(now),
      position_(observer_->motion.At(now)),
      secret_(snapshot.secret) {
  if (observer.before != nullptr && observer.before->observer_->worn == observer_->worn) {
    channels_ = observer.before->channels_;
  } else {
    AddChannels(world, observer);
  }
  varies_with_position_ = ground_ != nullptr;
  for (Channel& channel : channels_) {
    if (channel.medium->contact()) continue;
    varies_with_position_ |=
        ApplyDazzle(channel, snapshot, observer.at_hand) || channel.sense->arc() > 0;
  }
  share_key_ = MakeShareKey(snapshot);
}

void SenseModel::AddChannels(const World& world, const Observer& observer) {
  const v1::Disposition& disposition = observer.disposition;
  const double concentration = ConcentrationOf(observer.kind);
  const bool focusing = focus_ != Handle::kNone || !disposition.focused_sense().empty();
  channels_.reserve(observer.kind.senses_size());
  for (const v1::Sense& sense : observer.kind.senses()) {
    Channel channel{&sense, &world.medium(sense.medium()),
                    std::ranges::count(disposition.closed_senses(), sense.name()) > 0};
    channel.power = sense.power() * TraitOf(observer.traits, sense.name());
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
  for (Channel& channel : channels_)
    channel.slot = static_cast<uint8_t>(PeakIntensities::SlotOf(world, *channel.medium));
}

SenseModel SenseModel::Thorough() const {
  SenseModel thorough = *this;
  thorough.thorough_ = true;
  return thorough;
}

uint64_t SenseModel::MakeShareKey(const StimulusSnapshot& snapshot) const {
  // Among fewer, sharing saves less than it costs.
  constexpr size_t kCrowdOfSources = 24;
  if (snapshot.sources.size() <= kCrowdOfSources || ground_ != nullptr ||
      observer_->holder != nullptr || focus_ != Handle::kNone) {
    return 0;
  }
  uint64_t key = 0;
  for (const Channel& channel : channels_) {
    if (channel.sense->arc() > 0 || channel.sense->range() > 0) return 0;
    for (const uint64_t part :
         {std::bit_cast<uint64_t>(channel.sense), std::bit_cast<uint64_t>(channel.medium),
          uint64_t{channel.closed}, std::bit_cast<uint64_t>(channel.gain())}) {
      key = Mix(key + part);
    }
  }
  return key;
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

bool SenseModel::ApplyDazzle(Channel& channel, const StimulusSnapshot& snapshot,
                             const Sources* at_hand) const {
  // Among many lamps, the eye adapts to the brightest of this many likely sources.
  constexpr int kMaxGlareSources = 32;
  const v1::Medium& medium = *channel.medium;
  const double before = std::exchange(channel.strongest, 0);
  const auto consider = [&](const PerceptionState* source, double intensity) {
    StimulusPath path = TracePath(source, *observer_, medium, now_, nullptr);
    if (intensity * path.gain() <= channel.strongest ||
        FieldOf(*channel.sense, observer_->facing, path) != SenseField::kWithin) {
      return;
    }
    if (ground_ != nullptr) path.Cross(*ground_, medium);
    channel.strongest = std::max(channel.strongest, intensity * path.gain());
  };

  // Only what outshines the ambience can dazzle any further.
  double glare = 1;
  for (const EncodedStimulus& stimulus : *snapshot.ambient) {
    if (stimulus.medium != &medium) continue;
    consider(nullptr, stimulus.intensity);
    glare = std::max(glare, stimulus.intensity);
  }
  bool varies = false;
  const auto consider_glare = [&](const PerceptionState& source) {
    for (const EncodedStimulus& stimulus : *source.stimuli) {
      if (stimulus.medium != &medium || stimulus.intensity <= glare) continue;
      consider(&source, stimulus.intensity);
      varies = true;
    }
  };
  for (const Sources* sources : {at_hand, snapshot.doors.get(), snapshot.images.get()}) {
    if (sources == nullptr) continue;
    for (const SourcePtr& source : *sources) consider_glare(*source);
  }
  // The margin is above that by which peaks are rounded up.
  const auto least = [&] { return std::max(glare, channel.strongest) * (1 + 1e-5); };
  for (const SourceTree* tree : snapshot.trees()) {
    if (tree->root() == nullptr || tree->root()->summary.peaks[channel.slot] < least()) continue;
    varies = true;
    TreeSearch search{.centre = position_, .least = least()};
    int left = kMaxGlareSources;
    Search(
        *tree, search,
        [&](const PeakIntensities& peaks, double metres) {
          return peaks[channel.slot] * Falloff(medium, metres);
        },
        [&](const IndexedSource& entry) {
          consider_glare(*entry.source);
          search.least = least();
          return --left > 0;
        });
  }
  if (channel.strongest != before)
    channel.dazzle = Dazzle(channel.strongest, channel.sense->dazzle_control());
  return varies;
}

Reception SenseModel::Receive(const v1::Medium& medium, double intensity, const StimulusPath& path,
                              Handle source, double facing) const {
  Reception best{.intensity = intensity, .path = path};
  for (const Channel& channel : channels_) {
    if (channel.medium != &medium) continue;
    const double focus =
        source == focus_ && source != Handle::kNone ? channel.focused_gain : channel.unfocused_gain;
    const SenseField field =
        medium.contact() ? SenseField::kWithin : FieldOf(*channel.sense, facing, path);
    const double value =
        channel.closed || field != SenseField::kWithin
            ? 0
            : intensity * path.gain() * channel.power * channel.dazzle * channel.lens * focus;
    if (best.sense != nullptr && value <= best.value) continue;
    best.sense = channel.sense;
    best.closed = channel.closed;
    best.field = field;
    best.power = channel.power;
    best.strongest = channel.strongest;
    best.dazzle = channel.dazzle;
    best.lens = channel.lens;
    best.focus = focus;
    best.value = value;
  }
  return best;
}

// The ground is the dearest factor, so it comes last, and only if it could matter.
void SenseModel::CrossGround(const Ground* ground, const v1::Medium& medium,
                             Reception& reception) const {
  StimulusPath& path = reception.path;
  if (ground == nullptr || path.walls == 0 || !(thorough_ || Perceptible(reception.value))) return;
  const double before = path.walls;
  path.Cross(*ground, medium, thorough_ ? 0 : floor_ / reception.value / 2);
  reception.value *= path.walls / before;
}

// On ground a door may be far away or round a corner, and then how it stands cannot be felt.
bool SenseModel::IsAtHand(const PerceptionState& source) const {
  if (source.exit == nullptr)
    return source.handle == observer_->handle ||
           (source.holder && IsWithin(source, observer_->handle));
  return !source.exit->hidden() &&
         (ground_ == nullptr || Distance(source.motion.to, position_) <= reach_);
}

bool SenseModel::MayReceive(const PerceptionState& source, const EncodedStimulus& stimulus,
                            double metres) const {
  for (const Channel& channel : channels_) {
    if (channel.medium != stimulus.medium || channel.closed) continue;
    if (stimulus.medium->contact()) return IsAtHand(source);
    // A holder's wall may have a gain above 1.
    if (source.holder || source.relay_end || observer_->holder || source.handle == focus_ ||
        Perceptible(stimulus.intensity * Falloff(*stimulus.medium, metres) * channel.gain())) {
      return true;
    }
  }
  return false;
}

Reception SenseModel::Of(const PerceptionState* source, const EncodedStimulus& stimulus,
                         bool handled) const {
  const v1::Medium& medium = *stimulus.medium;
  const bool contact = medium.contact();
  Reception reception =
      Receive(medium, stimulus.intensity,
              TracePath(source, *observer_, medium, now_, contact ? ground_.get() : nullptr),
              source != nullptr ? source->handle : Handle::kNone, observer_->facing);
  if (!contact) CrossGround(ground_.get(), medium, reception);
  if (!contact || source == nullptr || handled) return reception;

  if (!IsAtHand(*source) || medium.key() == kTaste) {
    reception.untouched = true;
    reception.value = 0;
  } else if (medium.key() == kTouch && reception.path.walls > 0) {
    // An observer can always find what it carries, and the exits.
    reception.value = std::max(reception.value, 1.0);
  }
  return reception;
}

Reception SenseModel::Of(const Emission& emission) const {
  const v1::Stimulus& stimulus = emission.stimulus;
  const v1::Medium& medium = *emission.medium;
  const PerceptionState& observer = ObserverAt(TimeOf(stimulus.action().time_ms()));
  auto [intensity, path, own, untouched] =
      TraceAction(medium, stimulus, emission.origin.get(), observer);
  // An observer may have moved several times since its last batch, but never away from itself.
  if (own)
    path = {.from = path.from, .to = path.from, .walls = path.walls, .barrier = path.barrier};
  const Handle source = stimulus.hops() == 0 || emission.origin == nullptr
                            ? Handle{stimulus.source().handle()}
                            : emission.origin->handle;
  Reception reception = Receive(medium, intensity, path, source, observer.facing);
  if (untouched) {
    reception.untouched = true;
    reception.value = 0;
  } else if (own && (medium.contact() || (reception.value > 0 && !IsVisual(medium.key())))) {
    // An observer perceives its own actions and speech, whatever its focus.
    reception.value = std::max(reception.value, 1.0);
  } else {
    CrossGround(emission.ground.get(), medium, reception);
  }
  return reception;
}

double SenseModel::OfParty(const Emission& emission, const Reception& action,
                           const LineEnd& party) const {
  const double facing = ObserverAt(TimeOf(emission.stimulus.action().time_ms())).facing;
  StimulusPath path{party, action.path.to, Distance(party.spot, action.path.to.spot)};
  if (FieldOf(*action.sense, facing, path) != SenseField::kWithin) return 0;
  if (emission.ground != nullptr) path.Cross(*emission.ground, *emission.medium);
  return action.value * std::min(path.walls / action.path.walls, 1.0);
}

double SenseModel::OfGround(Vec spot, double light) const {
  const PerceptionState ground{.motion = Motion::Resting(spot)};
  Reception reception =
      Receive(light_, light, TracePath(&ground, *observer_, light_, now_, nullptr), Handle::kNone,
              observer_->facing);
  CrossGround(ground_.get(), light_, reception);
  return reception.value;
}

double SenseModel::Beyond(const v1::Medium& medium, double intensity, double strongest) const {
  const Reception here = Receive(medium, intensity, StimulusPath(), Handle::kNone, 0);
  if (here.sense == nullptr || strongest <= here.strongest) return here.value;
  return here.value / here.dazzle * Dazzle(strongest, here.sense->dazzle_control());
}

double SenseModel::BestReception(const PeakIntensities& peaks, double metres) const {
  double best = 0;
  for (const Channel& channel : channels_) {
    if (!channel.ranged() || peaks[channel.slot] == 0) continue;
    if (channel.sense->range() > 0 && metres > channel.sense->range()) continue;
    best = std::max(best, peaks[channel.slot] * Falloff(*channel.medium, metres) * channel.gain());
  }
  return best;
}

double SenseModel::Range(const PeakIntensities& peaks, double reception) const {
  double farthest = 0;
  for (const Channel& channel : channels_) {
    const double to_spare = channel.ranged() ? peaks[channel.slot] * channel.gain() / reception : 0;
    if (to_spare < 1) continue;
    const double metres =
        channel.medium->near() * std::pow(to_spare, 1 / channel.medium->falloff());
    const double range = channel.sense->range();
    farthest = std::max(farthest, range > 0 ? std::min(metres, range) : metres);
  }
  return farthest;
}

double SenseModel::AttentionThreshold(const Reception& reception) const {
  return reception.focus > 1 ? floor_ : std::max(floor_, attention_);
}

bool SenseModel::Notices(const Emission& emission, const Reception& reception) const {
  const bool own = Handle{emission.stimulus.source().handle()} == observer_->handle;
  return Perceptible(reception.value) &&
         (own || Reaches(reception.value, AttentionThreshold(reception) / kSuddenness));
}

bool SenseModel::IsSteady(const PerceptionState& source) const {
  if (ground_ != nullptr) return false;
  const double farthest = FarthestApart(source.motion, observer_->motion);
  return std::ranges::all_of(*source.stimuli, [&](const EncodedStimulus& stimulus) {
    return std::ranges::all_of(channels_, [&](const Channel& channel) {
      return channel.medium != stimulus.medium || !channel.ranged() ||
             (stimulus.visual && farthest <= stimulus.medium->near() && channel.sense->arc() == 0 &&
              channel.sense->range() == 0);
    });
  });
}

bool SenseModel::Matches(const SenseModel& other) const {
  return observer_ == other.observer_ && ground_ == other.ground_ && focus_ == other.focus_ &&
         channels_ == other.channels_;
}

}  // namespace umwelt

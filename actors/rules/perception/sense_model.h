// Computes how well one observer receives a stimulus.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include <absl/container/inlined_vector.h>

#include "actors/rules/core/traits.h"
#include "actors/rules/stimuli/stimuli.h"
#include "actors/rules/stimuli/stimulus_path.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// Whether `reception` is at least `minimum`, give or take rounding: 0.1 x 10 has to reach 1.
inline bool Reaches(double reception, double minimum) { return reception >= minimum * (1 - 1e-9); }

// The nearest power of ten.
v1::Strength StrengthOf(double intensity);
std::string_view StrengthWord(v1::Strength strength);

// The share of a sense's power that is left beside the strongest lasting stimulus that reaches it.
double Dazzle(double strongest, double control);
// The factors for what is in focus, and for everything else.
double FocusGain(double concentration, double skill, int senses_closed);
double FocusLoss(double concentration);

// How well the owner of a script's `on` handler receives an action. The action travels to it as to
// any observer. It then has a power of 1 in every medium but the invisible kinds of light, for
// which its kind needs a sense. A sense that it has limits it to that one's arc and range. A null
// `origin` is all around.
double ReceptionByScript(const v1::Medium& medium, const v1::Stimulus& stimulus,
                         const PerceptionState* origin, const PerceptionState& owner,
                         const Ground* ground);

// Where a source is for a sense.
enum class SenseField { kWithin, kOutsideArc, kBeyondRange };

// Every factor of one reception.
struct Reception {
  double intensity = 0;
  StimulusPath path;
  // Null if the observer has none for the medium.
  const v1::Sense* sense = nullptr;
  bool closed = false;
  // The medium needs contact, and there is none.
  bool untouched = false;
  SenseField field = SenseField::kWithin;
  double power = 0;
  double strongest = 0;
  double dazzle = 1;
  double lens = 1;
  double focus = 1;
  // The product of the factors.
  double value = 0;
};

// An observer's senses, with their settings and position at one moment.
class SenseModel {
 public:
  // Something sudden catches the attention this much more easily than something lasting.
  static constexpr double kSuddenness = 100;

  struct Observer {
    const v1::Kind& kind;
    const v1::Disposition& disposition;
    Handle focus;
    SourcePtr state;
    // Its state before it last moved, for actions that happened then. May be null.
    SourcePtr earlier;
    // As in StimulusBatch.
    const Sources* at_hand;
    // An earlier model with the same disposition and focus, which saves work. May be null.
    const SenseModel* before = nullptr;
    // May be null.
    const Traits* traits = nullptr;
  };

  SenseModel(const World& world, Observer observer, const StimulusSnapshot& snapshot, Time now);

  // A copy for operators, which finds every factor even where one has settled the matter.
  SenseModel Thorough() const;

  // Goes on along the observer's walk, with the same dazzle.
  void MoveTo(Time time) {
    now_ = time;
    position_ = observer_->motion.At(time);
  }

  // Takes the place of a later model that Matches this one.
  void Renew(const SenseModel& later) {
    MoveTo(later.now_);
    share_key_ = later.share_key_;
    varies_with_position_ = later.varies_with_position_;
  }

  // False if there is no need to ask Of, for a source that is at least this far away.
  bool MayReceive(const PerceptionState& source, const EncodedStimulus& stimulus,
                  double metres = 0) const;
  // A null `source` is the Place. `handled` means that it is being touched or tasted on purpose.
  Reception Of(const PerceptionState* source, const EncodedStimulus& stimulus,
               bool handled = false) const;
  Reception Of(const Emission& emission) const;
  // For a party to an action that is received as `action`. It may be behind a wall, or outside the
  // sense's field, although the subject is not.
  double OfParty(const Emission& emission, const Reception& action, const LineEnd& party) const;
  // For the light that the ground gives back at a spot.
  double OfGround(Vec spot, double light) const;
  // For what is seen through an exit, where `strongest` may dazzle more than anything here.
  double Beyond(const v1::Medium& medium, double intensity, double strongest) const;

  // No source that is out of focus, this far away and no more intense is received better.
  double BestReception(const PeakIntensities& peaks, double metres) const;
  // Nor is any that is farther away than this received as well as `reception`.
  double Range(const PeakIntensities& peaks, double reception) const;

  double floor() const { return floor_; }
  bool Perceptible(double reception) const { return reception > 0 && Reaches(reception, floor_); }
  // The minimum reception at which a lasting stimulus is noticed without a command.
  double AttentionThreshold(const Reception& reception) const;
  bool Notices(const Emission& emission, const Reception& reception) const;

  const PerceptionState& observer() const { return *observer_; }
  const SourcePtr& observer_state() const { return observer_; }
  const PerceptionState& ObserverAt(Time time) const {
    return earlier_ != nullptr && time < observer_->moved_at ? *earlier_ : *observer_;
  }
  const v1::Medium& light() const { return light_; }
  Vec position() const { return position_; }
  Time now() const { return now_; }
  // As in StimulusSnapshot.
  uint64_t secret() const { return secret_; }

  // Equal for observers who receive nearby stimuli alike. Zero if there is no crowd, or if more
  // than distance decides what the observer receives.
  uint64_t share_key() const { return share_key_; }
  // Whether a source that is received now is received just so until it or the observer changes.
  bool IsSteady(const PerceptionState& source) const;
  // Whether more than a source's distance can change its reception as things move.
  bool VariesWithPosition() const { return varies_with_position_; }
  // Whether the two differ at most in how far the observer has come on its walk.
  bool Matches(const SenseModel& other) const;

 private:
  // One medium that one sense receives. A converting lens adds a channel.
  struct Channel {
    const v1::Sense* sense;
    const v1::Medium* medium;
    bool closed;
    // In PeakIntensities.
    uint8_t slot = 0;
    // The sense's, times what the observer has inherited.
    double power = 1;
    double lens = 1;
    double strongest = 0;
    double dazzle = 1;
    double focused_gain = 1;
    double unfocused_gain = 1;

    bool operator==(const Channel&) const = default;
    bool ranged() const { return !closed && !medium->contact(); }
    double gain() const { return power * dazzle * lens * unfocused_gain; }
  };

  void AddChannels(const World& world, const Observer& observer);
  void AddLenses(const World& world);
  // Returns whether some source may dazzle more or less as things move.
  bool ApplyDazzle(Channel& channel, const StimulusSnapshot& snapshot,
                   const Sources* at_hand) const;
  uint64_t MakeShareKey(const StimulusSnapshot& snapshot) const;
  bool IsAtHand(const PerceptionState& source) const;
  // `facing` is the observer's.
  Reception Receive(const v1::Medium& medium, double intensity, const StimulusPath& path,
                    Handle source, double facing) const;
  void CrossGround(const Ground* ground, const v1::Medium& medium, Reception& reception) const;

  const double floor_;
  const double attention_;
  const double reach_;
  const v1::Medium& light_;
  const Handle focus_;
  SourcePtr observer_, earlier_;
  std::shared_ptr<const Ground> ground_;
  Time now_;
  Vec position_;
  const uint64_t secret_;
  absl::InlinedVector<Channel, 5> channels_;
  uint64_t share_key_ = 0;
  bool thorough_ = false;
  bool varies_with_position_ = false;
};

}  // namespace umwelt

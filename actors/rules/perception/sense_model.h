// A sense's arithmetic: how well one observer receives a stimulus.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/core/world.h"
#include "actors/rules/stimuli/stimulus_path.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// Whether `reception` is at least `minimum`, give or take rounding: 0.1 x 10 has to reach 1.
inline bool Reaches(double reception, double minimum) { return reception >= minimum * (1 - 1e-9); }

// The nearest power of ten.
v1::Strength StrengthOf(double intensity);
std::string_view StrengthWord(v1::Strength strength);

// What is left of a sense's power beside the most intense lasting stimulus that reaches it.
double Dazzle(double strongest, double control);

// How much focus raises what it is on, and what it leaves of the rest.
double FocusGain(double concentration, double skill, int senses_closed);
double FocusLoss(double concentration);

// Every factor of one reception.
struct Reception {
  double intensity = 0;
  StimulusPath path;
  // Null if the observer has none for the medium.
  const v1::Sense* sense = nullptr;
  bool closed = false;
  // It needs contact, and there is none.
  bool untouched = false;
  double strongest = 0;
  double dazzle = 1;
  double lens = 1;
  double focus = 1;
  // Their product.
  double value = 0;
};

// An observer's senses, as they are set and where they stand at one moment.
class SenseModel {
 public:
  // Something sudden catches the attention this much more easily than something lasting.
  static constexpr double kSuddenness = 100;

  SenseModel(const World& world, const v1::Kind& kind, const v1::Disposition& disposition,
             Handle focus, SourcePtr body, const StimulusSnapshot& snapshot, Time now);

  // A null `source` is the Place. `handled` is for one that is being touched or tasted on purpose.
  Reception Of(const PerceptionState* source, const EncodedStimulus& stimulus,
               bool handled = false) const;
  Reception Of(const Emission& emission) const;
  // For what is seen through an exit, where `strongest` may dazzle more than anything here.
  double Beyond(const v1::Medium& medium, double intensity, double strongest) const;

  bool Perceptible(double reception) const { return reception > 0 && Reaches(reception, floor_); }
  // The least reception at which a lasting stimulus is noticed unasked.
  double AttentionThreshold(const Reception& reception) const;
  bool Notices(const Emission& emission, const Reception& reception) const;

  const PerceptionState& observer() const { return *observer_; }
  Time now() const { return now_; }
  // The same for those who receive alike whatever is near them. Zero for one that is held or
  // focused on a thing, and where there is no crowd.
  uint64_t share_key() const { return share_key_; }
  // Whether an unchanged source is received just as it was from `other`.
  bool Matches(const SenseModel& other) const;

 private:
  // One way into one sense. A lens that converts adds another.
  struct Channel {
    const v1::Sense* sense;
    const v1::Medium* medium;
    bool closed;
    double lens = 1;
    double strongest = 0;
    double dazzle = 1;
    // For what is in focus, and for the rest.
    double sharp = 1;
    double dull = 1;

    bool operator==(const Channel&) const = default;
  };

  void AddLenses(const World& world);
  void Adapt(Channel& channel, const StimulusSnapshot& snapshot) const;
  Reception Receive(const v1::Medium& medium, double intensity, const StimulusPath& path,
                    Handle source) const;

  const double floor_;
  const double attention_;
  const Handle focus_;
  const SourcePtr observer_;
  const Time now_;
  std::vector<Channel> channels_;
  uint64_t share_key_ = 0;
};

}  // namespace umwelt

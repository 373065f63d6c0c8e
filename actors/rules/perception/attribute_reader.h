// What an observer reads from a stimulus that it receives well or badly.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "actors/rules/core/random.h"
#include "actors/rules/core/world.h"
#include "actors/rules/perception/scene.h"
#include "actors/rules/stimuli/stimuli.h"
#include "umwelt/v1/state.pb.h"
#include "umwelt/v1/stimulus.pb.h"

namespace umwelt {

// One stimulus's account of one entity.
struct Evidence {
  const v1::Party* party;
  double reception;
  uint64_t stimulus;
};

// Clarity is reception over the minimum that a reading needs. From 1 up it is exact. Below that it
// is unknown, and below kFarBelow it is as often wrong. Every error follows from the observer and
// the stimulus, so looking again averages nothing out.
class AttributeReader {
 public:
  static constexpr double kFarBelow = 0.1;
  static constexpr double kChanceOfError = 0.5;

  AttributeReader(const World& world, uint64_t seed, const v1::Disposition& disposition)
      : world_(world), seed_(seed), disposition_(disposition) {}

  // Nothing if it is unknown.
  std::optional<Value> Read(const v1::Attribute& attribute, const Evidence& evidence) const;

  // Adds to `thing` what it lacks, each attribute from the evidence that has it clearest.
  void Read(std::span<const Evidence> evidence, Thing& thing) const;

  // What it smells or sounds like, and how strongly.
  Impression ImpressionOf(const v1::Medium& medium, const Evidence& evidence) const;
  Impression ImpressionOf(const EncodedStimulus& stimulus, double reception) const;

  // Speech is whole at a reception of 1, and loses more words the poorer that is, or the less
  // `distinct` its speaker. A gesture or a peal is made out whole or not at all.
  std::string ReadWords(const v1::Action& action, double reception, uint64_t stimulus,
                        double distinct) const;

  // What shows of a piece of dialog, of whose words these were `heard`.
  v1::Speech ReadSpeech(const v1::Action& action, std::string_view heard) const;

  // Empty if it is unknown.
  std::string ReadVerb(const v1::Action& action, double reception, uint64_t stimulus) const;

  // The observer's own name for somebody. Empty if it has none.
  std::string_view NameOf(EntityId identity) const;

 private:
  Random RandomFor(uint64_t stimulus, std::string_view about) const {
    return Random(Mix(Mix(seed_, stimulus), StableHash(about)));
  }
  std::optional<Value> Mistake(const v1::Property& truth, Random& random) const;
  std::string Garble(std::string_view words, double kept, uint64_t stimulus) const;

  const World& world_;
  const uint64_t seed_;
  const v1::Disposition& disposition_;
};

// The reception at which all of an action's words are made out.
double WordsThreshold(const v1::Action& action);

// The share of speech that gets through, from 0 to 1.
double Intelligibility(double reception);

// How far from the truth a number may be read, as a share of it.
double ErrorShare(double clarity);

}  // namespace umwelt

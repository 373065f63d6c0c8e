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

// What one stimulus shows of one entity, and how well that is received.
struct Evidence {
  const v1::Party* party;
  double reception;
  uint64_t stimulus;
};

// Clarity is reception divided by the minimum that a reading needs. From 1 up the reading is exact.
// Below 1 it is unknown, and below kFarBelow it may be wrong. Every error is a function of the
// observer and the stimulus, so looking again gives the same error.
class AttributeReader {
 public:
  static constexpr double kChanceOfError = 0.5;

  AttributeReader(const World& world, uint64_t seed, const v1::Disposition& disposition)
      : world_(world), seed_(seed), disposition_(disposition) {}

  // Returns nullopt if the attribute cannot be made out.
  std::optional<Value> Read(const v1::Attribute& attribute, const Evidence& evidence) const;

  // Fills in what `thing` lacks, each attribute from the evidence that has it clearest.
  void Read(std::span<const Evidence> evidence, Thing& thing) const;

  const World& world() const { return world_; }

  // What the source smells or sounds like, and how strongly.
  Impression ImpressionOf(const v1::Medium& medium, const Evidence& evidence) const;
  Impression ImpressionOf(const EncodedStimulus& stimulus, double reception) const;

  // Speech is whole at a reception of 1, and loses more words the poorer that is, or the less
  // `distinct` its speaker. A gesture or a peal is made out whole or not at all.
  std::string ReadWords(const v1::Action& action, double reception, uint64_t stimulus,
                        double distinct) const;

  // What a player makes of a piece of dialog, given the words that were `heard`.
  v1::Speech ReadSpeech(const v1::Action& action, std::string_view heard) const;

  // Empty if the verb cannot be made out.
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

}  // namespace umwelt

// The words that the things in a scene answer to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "actors/rules/language/name_words.h"
#include "actors/rules/perception/scene.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// How words fit a thing, best first.
enum class NameFit {
  // By the builder's words: a noun, a keyword or a proper name.
  kBuilders,
  // By all or by part of a name that a player may have chosen: an account's, or one that was
  // learnt. These come later, or a player could take a creature's name and get what is meant for
  // it.
  kChosenName,
  kPartOfChosenName,
  kAdjectives,
};

struct NameMatch {
  ThingPtr thing;
  NameFit fit = NameFit::kBuilders;
  // One of the words is its plural.
  bool plural = false;
  // One of the words has other accents than its own.
  bool inexact = false;

  bool chosen() const { return fit == NameFit::kChosenName || fit == NameFit::kPartOfChosenName; }
};

// Of all ids, only an account's is so small.
constexpr bool IsCharacter(EntityId id) { return id != EntityId::kNone && Raw(id) <= UINT32_MAX; }

// Whether the observer has its name from an introduction, or has given it one.
bool HasLearntName(const Thing& thing, const v1::Disposition& disposition);

bool IsListSeparator(const NameWord& word);

// For one command. Things that are alike share the work, and none is done until it is first used.
class NameIndex {
 public:
  NameIndex(const Scene& scene, const v1::Disposition& disposition)
      : scene_(scene), disposition_(disposition) {}

  const Scene& scene() const { return scene_; }

  // The things that answer to all of the words, in the scene's order.
  std::vector<NameMatch> Find(NameWords words, bool by_prefix = false);
  // Whether something's own name has "and" or a comma between these: "salt and pepper".
  bool Joins(const NameWord& left, const NameWord& right);

 private:
  struct Vocabulary {
    std::vector<NameWord> nouns, adjectives, plurals, name;
    bool chosen_name = false;
    std::string direction;
  };

  void Build();
  Vocabulary VocabularyOf(const Thing& thing, const std::string& adjectives);
  static std::optional<NameMatch> Match(const Vocabulary& own, NameWords words, bool by_prefix);

  const Scene& scene_;
  const v1::Disposition& disposition_;
  std::vector<Vocabulary> vocabularies_;
  // For each thing in the scene.
  std::vector<size_t> vocabulary_of_;
  std::set<std::pair<std::string, std::string>> joints_;
};

}  // namespace umwelt

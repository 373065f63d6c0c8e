// The words that match each thing in a scene.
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

// How words match a thing, best first.
enum class NameFit {
  // By the builder's words: a noun, a keyword or a proper name.
  kBuilders,
  // By all or part of a name that a player may have chosen: an account's, or a learnt one. These
  // rank lower, or a player could take a creature's name and get what is meant for the creature.
  kChosenName,
  kPartOfChosenName,
  kAdjectives,
};

struct NameMatch {
  ThingPtr thing;
  NameFit fit = NameFit::kBuilders;
  // One of the words is the thing's plural.
  bool plural = false;
  // One of the words matches only if accents are ignored.
  bool inexact = false;

  bool chosen() const { return fit == NameFit::kChosenName || fit == NameFit::kPartOfChosenName; }
};

// Whether the observer learnt the thing's name from an introduction, or gave it one.
bool HasLearntName(const Thing& thing, const v1::Disposition& disposition);

bool IsListSeparator(const NameWord& word);

// An index for one command, built on first use. Things that are alike share a vocabulary.
class NameIndex {
 public:
  NameIndex(const Scene& scene, const v1::Disposition& disposition)
      : scene_(scene), disposition_(disposition) {}

  const Scene& scene() const { return scene_; }

  // The things that match all of the words, in the scene's order.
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
  std::set<std::pair<std::string, std::string>> joined_words_;
};

}  // namespace umwelt

#include "services/gateway/accounts/account_names.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <sodium.h>

#include "actors/rules/commands/selector.h"
#include "actors/rules/language/name_words.h"
#include "actors/rules/language/player_names.h"
#include "actors/rules/language/quoting.h"
#include "actors/rules/language/text.h"
#include "services/gateway/config/options.h"

namespace umwelt {
namespace {

// Commands and percepts give these a meaning, so nobody could refer to a player called so.
constexpr auto kReservedNames = std::to_array<std::string_view>(
    {"at",        "from", "here", "in",  "into",   "it",       "me",
     "myself",    "on",   "self", "to",  "with",   "somebody", "someone",
     "something", "you",  "and",  "but", "except", "them",     "everything"});

constexpr auto kMadeUpNames = std::to_array<std::string_view>(
    {"Alder", "Aspen",  "Birch",  "Brook", "Cedar",   "Clover",  "Cricket", "Curlew",
     "Fern",  "Finch",  "Hazel",  "Heron", "Juniper", "Kestrel", "Lark",    "Linnet",
     "Maple", "Marten", "Moss",   "Otter", "Pipit",   "Plover",  "Reed",    "Robin",
     "Rowan", "Sedge",  "Sorrel", "Swift", "Teal",    "Thistle", "Willow",  "Wren"});

// Whether commands read `text`, in front of a name, as saying which things are meant or how many.
bool IsSelector(std::string_view text) {
  // Followed by a number, so that "minus" counts as a selector.
  const std::vector<NameWord> words = SplitName(fmt::format("{} two coins", text));
  return ReadSelector(words).words.size() < words.size();
}

bool IsReservedWord(std::string_view word) {
  return std::ranges::count(kReservedNames, Fold(word)) > 0;
}

// The words as commands compare them, without those that identify nobody.
std::vector<std::string> WordsOfName(std::string_view name) {
  std::vector<std::string> words;
  for (NameWord& word : SplitName(name)) words.push_back(std::move(word.plain));
  std::erase_if(words, [](const std::string& word) {
    return word == "," || word == "-" || IsReservedWord(word) || IsSelector(word);
  });
  return words;
}

class NameConflictFinder {
 public:
  NameConflictFinder(const v1::World& world, std::string_view name)
      : world_(world), words_(WordsOfName(name)), skeleton_(NameSkeleton(name)) {}

  std::optional<std::string> Find() && {
    for (const v1::Kind& kind : world_.kinds()) {
      Compare(kind.name(), kind.creature());
      // "The baker" is as good as a proper name.
      if (kind.creature() && (kind.article() == "the" || kind.article() == "none")) {
        Compare(kind.noun(), /*by_any_word=*/false);
      }
      Search(kind.contents());
    }
    for (const v1::Place& place : world_.places()) Search(place.population());
    for (const v1::Playable& playable : world_.playable()) Search(playable.kit());
    return std::move(found_);
  }

 private:
  void Search(const google::protobuf::RepeatedPtrField<v1::Placement>& placements) {
    for (const v1::Placement& placement : placements) {
      if (!placement.name().empty()) Compare(placement.name(), IsCreature(placement.kind()));
      Search(placement.contents());
    }
  }

  bool IsCreature(const std::string& key) const {
    const auto kind = std::ranges::lower_bound(world_.kinds(), key, {}, &v1::Kind::key);
    return kind != world_.kinds().end() && kind->creature();
  }

  // A thing is not spoken to or handed anything, so "Ann" is free beside "the Sword of Ann".
  void Compare(const std::string& name, bool by_any_word) {
    if (found_ || name.empty()) return;
    const std::vector<std::string> words = WordsOfName(name);
    const auto answers_to = [this](const std::string& word) {
      return std::ranges::count(words_, word) > 0;
    };
    if (by_any_word ? std::ranges::any_of(words, answers_to)
                    : !words.empty() && std::ranges::all_of(words, answers_to)) {
      found_ = name;
    }
    const auto looks_like = [this](const std::string& text) {
      return NameSkeleton(text) == skeleton_;
    };
    if (looks_like(name) || (by_any_word && std::ranges::any_of(SplitWords(name), looks_like)))
      found_ = name;
  }

  const v1::World& world_;
  const std::vector<std::string> words_;
  const std::string skeleton_;
  std::optional<std::string> found_;
};

}  // namespace

absl::Status CheckNewName(std::string_view name) {
  size_t length = 0;
  for (std::string_view rest = name; !rest.empty(); TakeCodePoint(rest)) ++length;
  if (length < kMinNameLength || length > kMaxNameLength || !HasOnlyNameCharacters(name)) {
    return absl::InvalidArgumentError(
        fmt::format("a name has {} to {} letters, digits, hyphens, underscores or blanks, and "
                    "starts with a letter",
                    kMinNameLength, kMaxNameLength));
  }
  if (IsDeceptiveName(name)) {
    return absl::InvalidArgumentError("a name cannot mix scripts, or repeat a mark on one letter");
  }
  const std::vector<std::string> words = SplitWords(name);
  // "Give coin to Ann to Bob" could be read in two ways.
  const auto reserved = std::ranges::find_if(words, IsReservedWord);
  if (reserved != words.end() || IsSelector(name)) {
    return absl::InvalidArgumentError(
        fmt::format("\"{}\" is a word that commands use; choose another name",
                    reserved != words.end() ? *reserved : words.front()));
  }
  // Narration shows it without quotes, so "Bob has died" would forge an event.
  if (NameToPassOn(name, /*creature=*/true).starts_with('"')) {
    return absl::InvalidArgumentError(
        "that could be read as narration; a name has at most 3 words, and each after the first "
        "starts with a letter that is not lower case");
  }
  return absl::OkStatus();
}

std::string MakeUpName(int attempt) {
  constexpr int kFewestDigits = 3;
  std::string name(kMadeUpNames.at(randombytes_uniform(kMadeUpNames.size())));
  for (int digit = 0; digit < kFewestDigits + attempt; ++digit)
    name += std::to_string(randombytes_uniform(10));
  return name;
}

std::optional<std::string> FindNameConflict(const v1::World& world, std::string_view name) {
  return NameConflictFinder(world, name).Find();
}

}  // namespace umwelt

#include "services/content/circle/naming.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/language/english.h"
#include "actors/rules/language/text.h"
#include "services/content/definitions/articles.h"

namespace umwelt::circle {
namespace {

using Phrase = std::span<const std::string>;

// Each begins a phrase that follows the head of a name: "key with a pearl handle".
constexpr auto kLinks = std::to_array<std::string_view>(
    {"of",   "with",    "from",   "to",   "in",      "on",       "for",
     "at",   "which",   "that",   "who",  "is",      "named",    "called",
     "made", "written", "filled", "full", "labeled", "labelled", "marked"});

constexpr auto kDoorNouns =
    std::to_array<std::string_view>({"door", "doors", "gate", "gates", "trapdoor", "hatch", "grate",
                                     "grating", "manhole", "portcullis", "curtain", "lid"});

// Articles in other languages, with which an English name may begin: "die of bone", "den key".
constexpr auto kEnglishNouns = std::to_array<std::string_view>({"den", "die"});
// And more rarely: "de luxe helm", "o ring".
constexpr auto kEnglishParticles = std::to_array<std::string_view>({"de", "en", "i", "lo", "o"});

constexpr auto kQuantifiers =
    std::to_array<std::string_view>({"lots", "many", "numerous", "plenty", "several", "various"});

template <typename Range>
bool Among(const Range& words, std::string_view word) {
  return std::ranges::find(words, word) != std::end(words);
}

std::string JoinPhrase(Phrase words) { return fmt::format("{}", fmt::join(words, " ")); }

size_t HeadOf(Phrase words) {
  size_t head = 0;
  while (head + 1 < words.size()) {
    // In "a small full helm" and "a well made sword" the link is only an adjective.
    const std::string next = Lowercase(words[head + 1]);
    const bool participle = next.size() > 3 && next != "with" && next != "from";
    if (Among(kLinks, next) && head + (participle ? 3 : 2) < words.size()) break;
    ++head;
  }
  return head;
}

void SplitCommonName(Phrase words, Naming& naming) {
  const size_t head = HeadOf(words);
  naming.noun = JoinPhrase(words.subspan(head));
  bool joining = false;
  for (std::string word : words.first(head)) {
    std::erase(word, ',');
    const bool conjunction = word == "and" || word == "&";
    if ((joining || conjunction) && !naming.adjectives.empty()) {
      naming.adjectives.back() += ' ' + word;
    } else if (!word.empty()) {
      naming.adjectives.push_back(std::move(word));
    }
    joining = conjunction;
  }
}

// Whether a first word that is an article in some language is here a word of the name itself.
bool OnlyLooksLikeArticle(Phrase words, const std::vector<std::string>& keywords) {
  if (words.size() < 2) return false;
  const std::string& first = words[0];
  const bool keyword = Among(keywords, first);
  if (words[1] == "of") return true;
  if (Among(kEnglishNouns, first)) return keyword || IsAscii(JoinPhrase(words));
  // As in "de Vries".
  if (first == "de" && Lowercase(words[1]) != words[1]) return true;
  return keyword && Among(kEnglishParticles, first);
}

// "several coins", "20 arrows" or "no tea", but not "two handed sword".
bool BeginsWithQuantity(Phrase words) {
  if (words.size() < 2) return false;
  const bool several = Among(kQuantifiers, words[0]) || ParseCardinal(words[0]).value_or(0) > 1;
  const std::string& head = words[HeadOf(words)];
  return words[0] == "no" ||
         (several && (words[1] == "of" || (head.ends_with('s') && !head.ends_with("ss"))));
}

// The fixed article that a name begins with, if any: "uma" or "l'". With a capital, as in "El Cid",
// it is a part of a proper name, which gets no article either.
std::string_view FixedArticleOf(std::string_view name) {
  for (const std::string_view article : content::kFixedArticles) {
    const std::string start = std::string(article) + (article.ends_with('\'') ? "" : " ");
    if (name.starts_with(start) && name != start) return article;
  }
  return {};
}

// Adjectives may follow the noun here, so the keywords tell which word is the head.
void SplitAtKeyword(Phrase words, Naming& naming) {
  const auto head = std::ranges::find_if(
      words, [&](const std::string& word) { return Among(naming.keywords, Lowercase(word)); });
  const Phrase noun(head == words.end() ? words.begin() : head, words.end());
  naming.noun = JoinPhrase(noun);
  naming.adjectives.assign(words.begin(), noun.begin());
}

// What "Wally the Watermaster", "Jupiter's Thunderbolt" or "Puff" is, or nothing.
std::string GuessNoun(Phrase name, const std::vector<std::string>& keywords) {
  const std::vector<std::string> words = SplitKeywords(JoinPhrase(name));
  const auto the = std::ranges::find(words, "the");
  if (the != words.end() && the + 1 != words.end()) {
    const Phrase title(the + 1, words.end());
    if (Among(keywords, title[HeadOf(title)])) return title[HeadOf(title)];
  }
  if (words.size() > 1 && (words[0].ends_with('\'') || words[0].ends_with("'s")))
    return words.back();
  if (name.size() > 1 && Lowercase(name.back()) == name.back()) return name.back();
  const auto other =
      std::ranges::find_if(keywords, [&](const std::string& word) { return !Among(words, word); });
  return other == keywords.end() ? "" : *other;
}

void DropRedundantKeywords(Naming& naming) {
  std::erase_if(naming.keywords, [&](const std::string& word) {
    const auto same = [&](const std::string& other) { return Lowercase(other) == word; };
    return same(naming.noun) || same(naming.name) || std::ranges::any_of(naming.adjectives, same);
  });
}

}  // namespace

std::vector<std::string> SplitKeywords(std::string_view keywords) {
  std::string text = Lowercase(Sanitize(keywords));
  std::ranges::replace(text, ',', ' ');
  std::vector<std::string> words;
  for (std::string& word : SplitWords(text)) {
    if (!Among(words, word)) words.push_back(std::move(word));
  }
  return words;
}

Naming NameThing(std::string_view short_name, std::string_view keywords,
                 std::string_view fallback_noun) {
  Naming naming{.keywords = SplitKeywords(keywords)};
  std::string text = Sanitize(short_name);
  if (text.ends_with('.')) text.pop_back();
  const std::vector<std::string> words = SplitWords(text);
  const std::string first = words.size() > 1 ? Lowercase(words[0]) : "";
  if (first == "a" || first == "an" || first == "the" || first == "some") {
    if (first == "the" || first == "some") naming.article = first;
    SplitCommonName(Phrase(words).subspan(1), naming);
  } else if (const std::string_view article = FixedArticleOf(text);
             !article.empty() && !OnlyLooksLikeArticle(words, naming.keywords)) {
    naming.article = article;
    SplitAtKeyword(SplitWords(text.substr(article.size())), naming);
    // The words of the displayed name must match too.
    if (!Among(naming.keywords, Lowercase(words[0])))
      naming.keywords.push_back(Lowercase(words[0]));
  } else if (Lowercase(text) != text) {
    naming.name = text;
    naming.noun = GuessNoun(words, naming.keywords);
  } else if (BeginsWithQuantity(words)) {
    // Stored as a name, so that it gets no article in any sentence.
    const Phrase rest = Phrase(words).subspan(words.size() > 2 && words[1] == "of" ? 2 : 1);
    naming.name = text;
    naming.article = "some";
    naming.noun = JoinPhrase(rest.subspan(HeadOf(rest)));
  } else if (!words.empty()) {
    naming.article = "none";
    SplitCommonName(words, naming);
  } else if (!naming.keywords.empty()) {
    naming.noun = naming.keywords[0];
  }
  if (naming.noun.empty()) naming.noun = fallback_noun;
  // "Some gloves" and "some dust" have no further plural.
  if (naming.article == "some") naming.plural = naming.noun;
  DropRedundantKeywords(naming);
  return naming;
}

Naming NameDoor(std::string_view keywords) {
  Naming naming{.noun = "door", .keywords = SplitKeywords(keywords)};
  if (naming.keywords.empty()) return naming;
  const auto known = std::ranges::find_first_of(naming.keywords, kDoorNouns);
  const bool recognised = known != naming.keywords.end();
  naming.noun = recognised ? *known : naming.keywords[0];
  DropRedundantKeywords(naming);
  // Several other words may be synonyms, but a single one describes it.
  if (recognised && naming.keywords.size() == 1 && !Among(kDoorNouns, naming.keywords[0])) {
    naming.adjectives = std::exchange(naming.keywords, {});
  }
  if (naming.noun.ends_with('s') && !naming.noun.ends_with("ss") && !naming.noun.ends_with("is")) {
    naming.article = "some";
    naming.plural = naming.noun;
  }
  if (naming.noun != "door" && !Among(naming.keywords, "door"))
    naming.keywords.emplace_back("door");
  return naming;
}

}  // namespace umwelt::circle

#include "actors/rules/commands/name_resolution.h"

#include <algorithm>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "actors/rules/commands/name_list.h"
#include "actors/rules/commands/selector.h"
#include "actors/rules/commands/stack_choice.h"
#include "actors/rules/language/english.h"
#include "actors/rules/narration/noun_phrases.h"

namespace umwelt {
namespace {

// For a whole list, counting its commas.
constexpr size_t kMaxListWords = 64;
// How many choices, or groups of things, a refusal lists.
constexpr size_t kMaxChoicesInRefusal = 3;
constexpr int kPenaltyOutOfScope = 1;
constexpr int kPenaltyPrefix = 3;

using Amount = Selector::Amount;
using HandleSet = std::unordered_set<Handle>;
using Matches = std::vector<NameMatch>;

std::string JoinedText(NameWords words) {
  std::string text;
  for (const NameWord& word : words) text += (text.empty() ? "" : " ") + word.accented;
  return text;
}

std::vector<ThingPtr> ThingsOf(std::span<const NameMatch> matches) {
  std::vector<ThingPtr> things;
  for (const NameMatch& match : matches) things.push_back(match.thing);
  return things;
}

HandleSet HandlesOf(const std::vector<ThingPtr>& things) {
  HandleSet handles;
  for (const ThingPtr& thing : things) handles.insert(thing->handle);
  return handles;
}

Answer OneAtATime() { return Refuse(v1::OUTCOME_BAD_SYNTAX, "One thing at a time."); }

// If several things have a name that a player may have chosen, any of them could be an impostor.
// `matches` are in scope, best first.
std::optional<Answer> CheckNamesakes(const Matches& matches, NameWords words) {
  if (!matches.front().chosen()) return std::nullopt;
  const bool whole = matches.front().fit == NameFit::kChosenName;
  size_t rivals = 0;
  bool creatures = false;
  std::vector<std::string> choices;
  for (const NameMatch& match : matches) {
    if (!match.chosen()) break;
    // No two accounts have one name, so "bob" is Bob and not Bob-2.
    if (whole && match.fit != NameFit::kChosenName && IsCharacter(match.thing->identity)) continue;
    ++rivals;
    creatures |= match.thing->kind == nullptr || match.thing->creature();
  }
  if (rivals < 2 || !creatures) return std::nullopt;
  for (size_t i = 0; i < std::min(matches.size(), kMaxChoicesInRefusal) && matches[i].chosen();
       ++i) {
    Thing nameless = *matches[i].thing;
    const std::string name = std::exchange(nameless.name, "");
    choices.push_back(fmt::format(R"("{} {}" is {} called {})", OrdinalWord(i + 1),
                                  JoinedText(words), Indefinite(nameless, "somebody"), name));
  }
  return Refuse(v1::OUTCOME_BAD_SYNTAX, "Say which: {}.", ListOf(choices));
}

// Finds the things of one list.
class NameResolver {
 public:
  // With `among`, finds the exceptions to be left out of those things.
  NameResolver(NameIndex& index, const PronounTargets& pronouns, const NameQuery& query,
               const HandleSet* among = nullptr)
      : index_(index), scene_(index.scene()), pronouns_(pronouns), query_(query), among_(among) {}

  NameResult ByHandle(Handle handle) const {
    const ThingPtr thing = scene_.Find(handle);
    return thing != nullptr && Eligible(*thing) ? NameResult{{thing}} : NameResult{};
  }

  NameResult ByList(NameWords words) const {
    const NameList split = SplitList(words);
    const NameList rejoined = RejoinList(split, index_);
    NameResult found = ByItems(rejoined);
    if (rejoined.size() == split.size() || (!found.absent() && found.penalty == 0)) return found;
    // A player who holds salt and pepper does not mean the salt and pepper shaker on the shelf.
    NameResult apart = ByItems(split);
    return !apart.things.empty() && (found.absent() || apart.penalty < found.penalty) ? apart
                                                                                      : found;
  }

 private:
  bool Eligible(const Thing& thing) const {
    return query_.within == nullptr || scene_.IsWithin(thing, query_.within->handle);
  }

  bool IsAmong(const Thing& thing) const {
    if (among_->contains(thing.handle)) return true;
    const ThingPtr holder = scene_.Find(thing.holder);
    return holder != nullptr && IsAmong(*holder);
  }

  bool InScope(const Thing& thing) const {
    if (thing.self) return false;
    if (among_ != nullptr) return IsAmong(thing);
    if (query_.within != nullptr || query_.scope == Scope::kAnything) return true;
    if (query_.scope == Scope::kCreature) return thing.creature();
    return query_.scope == Scope::kCarried ? thing.carried : !thing.carried && !thing.creature();
  }

  NameResult ByItems(const NameList& list) const {
    NameResult all{.plural = list.size() > 1};
    HandleSet taken;
    for (const std::vector<NameWord>& item : list) {
      NameResult one =
          list.size() > 1 && &item == &list.front() ? ByFirstOfSeveral(item) : ByItem(item, taken);
      if (one.absent())
        return {.missing = list.size() > 1 || among_ != nullptr ? JoinedText(item) : ""};
      all.penalty = std::max(all.penalty, one.penalty);
      all.plural |= one.plural;
      if (!all.refusal) all.refusal = std::move(one.refusal);
      all.portions.insert(all.portions.end(), one.portions.begin(), one.portions.end());
      for (ThingPtr& thing : one.things) {
        if (taken.insert(thing->handle).second) all.things.push_back(std::move(thing));
      }
    }
    if (list.size() > 1 && !query_.many) all.refusal = OneAtATime();
    if (all.refusal) all.things.clear();
    return all;
  }

  // In "both hat and lamp", "both" belongs to the list. In "both coins and the hat", it counts.
  NameResult ByFirstOfSeveral(NameWords words) const {
    NameResult found = ByItem(words, {});
    if (words.size() < 2 || words[0].plain != "both" || words[1].plain == "of") return found;
    const bool counts =
        !found.things.empty() &&
        std::ranges::any_of(index_.Find(ReadSelector(words).words), &NameMatch::plural);
    return counts ? found : ByItem(words.subspan(1), {});
  }

  NameResult ByItem(NameWords words, const HandleSet& taken) const {
    const Selector selector = ReadSelector(words);
    if (selector.words.empty() && selector.amount == Amount::kAll) return Everything();
    if (std::optional<NameResult> found = ByPronoun(selector, taken)) return *std::move(found);

    // "First mate" and "+1 sword" may be names as they stand. But "2 coins" are two, even of a
    // "2 euro coin", and no player's name may stand in for "first Tom".
    const Selector as_is{.words = WithoutArticles(words)};
    Matches literal;
    if (as_is.words.size() > selector.words.size() && selector.amount != Amount::kAll)
      literal = index_.Find(as_is.words);
    Matches builders = literal;
    std::erase_if(builders, [&](const NameMatch& match) {
      return match.chosen() || (match.plural && selector.amount == Amount::kNumber);
    });
    NameResult found = Choose(std::move(builders), as_is, taken);
    // In "all coins but two", the exception has no noun.
    if (found.absent() && (!selector.words.empty() || among_ != nullptr))
      found = Choose(index_.Find(selector.words), selector, taken);
    if (found.absent()) {
      std::erase_if(literal, [](const NameMatch& match) { return !match.chosen(); });
      found = Choose(std::move(literal), as_is, taken);
    }
    if (found.absent() && !selector.words.empty()) {
      found = Choose(index_.Find(selector.words, true), selector, taken);
      found.penalty += kPenaltyPrefix;
    }
    return found;
  }

  std::optional<NameResult> ByPronoun(Selector selector, const HandleSet& taken) const {
    if (JoinedText(selector.words) == "them all") selector.words = selector.words.first(1);
    if (selector.words.size() != 1) return std::nullopt;
    const std::string& word = selector.words.front().plain;
    if (pronouns_.stacked != nullptr && (word == "it" || word == "them"))
      return ByStackPronoun(selector, taken);
    if (selector.amount == Amount::kUnstated || selector.amount == Amount::kAll) {
      if (word == "it") return ByHandle(pronouns_.it);
      if (word == "me" || word == "self" || word == "myself") return ByHandle(scene_.self->handle);
    }
    if (word != "them" || (!query_.many && !index_.Find(selector.words).empty()))
      return std::nullopt;
    Matches matches;
    for (const Handle handle : pronouns_.them) {
      if (ThingPtr thing = scene_.Find(handle)) matches.push_back({std::move(thing)});
    }
    const ThingPtr it = scene_.Find(pronouns_.it);
    if (pronouns_.them.empty() && it != nullptr) matches.push_back({it});
    for (NameMatch& match : matches) match.plural = true;
    if (matches.size() > 1 && selector.amount == Amount::kUnstated) selector.amount = Amount::kAll;
    return Choose(std::move(matches), selector, taken);
  }

  // After "take 5 coins", "them" is any five coins, but first those that were named.
  NameResult ByStackPronoun(Selector selector, const HandleSet& taken) const {
    Matches matches;
    for (const ThingPtr& thing : scene_.things) {
      if (thing->kind == pronouns_.stacked) matches.push_back({thing});
    }
    std::ranges::stable_partition(
        matches, [&](const NameMatch& match) { return match.thing->handle == pronouns_.it; });
    if (selector.amount == Amount::kUnstated || selector.amount == Amount::kAll) {
      selector.amount = Amount::kArticle;
      selector.count = pronouns_.count;
    }
    return Choose(std::move(matches), selector, taken);
  }

  NameResult Everything() const {
    if (!query_.many) return {};
    const bool from_floor = query_.within == nullptr && query_.scope != Scope::kCarried;
    const Thing* holder = query_.within != nullptr ? query_.within : scene_.self.get();
    NameResult found{.things = scene_.HeldBy(from_floor ? Handle::kNone : holder->handle),
                     .plural = true};
    std::erase_if(found.things, [&](const ThingPtr& thing) {
      const bool loose = thing->kind != nullptr ? thing->kind->portable() : thing->seen();
      return thing->self || thing->remote || thing.get() == query_.except || (from_floor && !loose);
    });
    return found;
  }

  // What is in scope comes first, then what fits best, then what is not tucked away.
  void Rank(Matches& matches, bool mine) const {
    std::erase_if(matches, [&](const NameMatch& match) {
      return !Eligible(*match.thing) || (mine && !match.thing->carried);
    });
    std::ranges::stable_sort(matches, {}, [&](const NameMatch& match) {
      const Thing& thing = *match.thing;
      const bool at_hand = thing.holder == (thing.carried ? scene_.self->handle : Handle::kNone);
      return std::tuple(!InScope(thing), match.fit, match.inexact, thing.remote,
                        &thing == query_.except, !at_hand);
    });
  }

  NameResult Choose(Matches matches, const Selector& selector, const HandleSet& taken) const {
    Rank(matches, selector.mine);
    if (matches.empty()) return {};
    const bool in_scope = InScope(*matches.front().thing);
    // "take loaves" means all of them, and "except hat" every hat.
    const bool plural = query_.many && std::ranges::any_of(matches, &NameMatch::plural);
    const bool open = selector.amount == Amount::kUnstated && (plural || among_ != nullptr);
    const bool all = (open || selector.amount == Amount::kAll) && !selector.picks_by_position();
    if (selector.ordinal == 0 || selector.count > 1) {
      const bool exact = !matches.front().inexact && among_ == nullptr;
      std::erase_if(matches, [&](const NameMatch& match) {
        return (in_scope && !InScope(*match.thing)) || (exact && match.inexact && !match.chosen());
      });
    }
    NameResult found{.penalty = in_scope ? 0 : kPenaltyOutOfScope, .plural = all};
    const bool stacks =
        std::ranges::any_of(matches, [](const NameMatch& match) { return match.thing->count > 0; });
    // A verb for one thing can take any part of one stack.
    const bool several = stacks ? all && matches.size() > 1 : all || selector.count > 1;
    const bool vague =
        selector.amount == Amount::kVague || (selector.amount == Amount::kSome && plural);
    if (vague || selector.amount == Amount::kImpossible) {
      if (!query_.many) return {};
      found.refusal =
          Refuse(v1::OUTCOME_BAD_SYNTAX, R"(Say how many: a whole number from 1, or "all".)");
    } else if (several && !query_.many) {
      found.refusal = OneAtATime();
    } else if (selector.amount == Amount::kNumber && !query_.numbered) {
      found.refusal =
          Refuse(v1::OUTCOME_BAD_SYNTAX, "A number goes before the things that it counts.");
    } else if (all) {
      found.things = ThingsOf(matches);
    } else if (stacks) {
      StackChoice choice = ChooseFromStacks(matches, selector, query_.many, !taken.empty());
      if (choice.things.empty() && selector.count > 1)
        found.refusal = query_.many || matches.size() == 1 ? NotEnough(matches) : OneAtATime();
      found.things = std::move(choice.things);
      if (choice.portion) found.portions.push_back(*std::move(choice.portion));
    } else if (selector.count > matches.size()) {
      found.refusal = NotEnough(matches);
    } else if (selector.picks_by_position()) {
      if (selector.ordinal > matches.size() / selector.count) return {};
      const size_t first =
          selector.last ? matches.size() - selector.count : (selector.ordinal - 1) * selector.count;
      found.things = ThingsOf(std::span(matches).subspan(first, selector.count));
    } else {
      if (in_scope) found.refusal = CheckNamesakes(matches, selector.words);
      // "coin and coin" means two different coins.
      const auto used = std::ranges::stable_partition(
          matches, [&](const NameMatch& match) { return !taken.contains(match.thing->handle); });
      if (selector.count > 1 && selector.count > matches.size() - used.size())
        found.refusal = NotEnough(matches);
      if (!found.refusal) found.things = ThingsOf(std::span(matches).first(selector.count));
    }
    return found;
  }

  Answer NotEnough(const Matches& matches) const {
    const std::vector<ThingPtr> things = ThingsOf(matches);
    const std::string what = GroupAlike(things).size() <= kMaxChoicesInRefusal
                                 ? ListThings(things)
                                 : NumberWord(things.size()) + " of those";
    if (query_.within != nullptr)
      return Refuse(v1::OUTCOME_NOT_ENOUGH, "You find only {} in {}.", what,
                    Definite(*query_.within));
    if (std::ranges::all_of(things, &Thing::carried))
      return Refuse(v1::OUTCOME_NOT_ENOUGH, "You have only {}.", what);
    return Refuse(v1::OUTCOME_NOT_ENOUGH, "You find only {} here.", what);
  }

  NameIndex& index_;
  const Scene& scene_;
  const PronounTargets& pronouns_;
  const NameQuery& query_;
  const HandleSet* among_;
};

NameWords WithoutEndCommas(NameWords words) {
  while (!words.empty() && words.back().plain == ",") words = words.first(words.size() - 1);
  return words;
}

// Whatever holds a thing that is left out stays too, or the thing would go with it.
NameResult FindAllBut(NameIndex& index, const PronounTargets& pronouns, const NameQuery& query,
                      NameWords wanted, NameWords unwanted) {
  NameResult found = NameResolver(index, pronouns, query).ByList(wanted);
  if (found.things.empty()) return found;
  const HandleSet among = HandlesOf(found.things);
  NameResult excepted = NameResolver(index, pronouns, query, &among).ByList(unwanted);
  if (excepted.things.empty()) return excepted;

  // Part of a stack is spared by the Place, which knows how many that leaves.
  HandleSet spared;
  for (Portion& portion : excepted.portions) {
    spared.insert(portion.from.begin(), portion.from.end());
    portion.spared = true;
    found.portions.push_back(std::move(portion));
  }
  HandleSet kept;
  for (ThingPtr thing : excepted.things) {
    if (spared.contains(thing->handle)) thing = index.scene().Find(thing->holder);
    while (thing != nullptr && kept.insert(thing->handle).second)
      thing = index.scene().Find(thing->holder);
  }
  std::erase_if(found.things, [&](const ThingPtr& thing) { return kept.contains(thing->handle); });
  if (found.things.empty()) found.refusal = Refuse(v1::OUTCOME_NOT_ENOUGH, "That leaves nothing.");
  return found;
}

}  // namespace

NameResult FindThings(NameIndex& index, const PronounTargets& pronouns,
                      const v1::Reference& reference, const NameQuery& query) {
  const NameResolver resolver(index, pronouns, query);
  if (!reference.has_name()) return resolver.ByHandle(Handle{reference.handle()});
  const std::vector<NameWord> words = SplitName(Sanitize(reference.name()));
  if (words.size() > kMaxListWords) {
    return {.refusal = Refuse(v1::OUTCOME_BAD_SYNTAX,
                              "That is too long: a list has up to {} words.", kMaxListWords)};
  }
  NameResult found = resolver.ByList(words);
  const auto but = std::ranges::find_if(words, BeginsException, &NameWord::plain);
  if (!query.many || but == words.begin() || words.end() - but < 2) return found;
  // "but" may be a word of something's name, but is not short for "button".
  if (!found.absent() && found.penalty < kPenaltyPrefix) return found;

  std::vector<NameWord> wanted(words.begin(), but);
  NameWords unwanted(but + 1, words.end());
  if (unwanted.size() > 1 && unwanted.front().plain == "for") unwanted = unwanted.subspan(1);
  // "All but two coins" selects only coins.
  const Selector selector = ReadSelector(unwanted);
  if (JoinedText(wanted) == "all" && but->plain == "but" && selector.amount == Amount::kNumber &&
      std::ranges::none_of(unwanted, IsListSeparator)) {
    wanted.insert(wanted.end(), selector.words.begin(), selector.words.end());
  }
  return FindAllBut(index, pronouns, query, WithoutEndCommas(wanted), unwanted);
}

const v1::Detail* FindDetail(const Scene& scene, const std::string& name) {
  const std::vector<NameWord> typed = SplitName(name);
  const NameWords words = WithoutArticles(typed);
  const auto among = [&](const auto& details) -> const v1::Detail* {
    for (const v1::Detail& detail : details) {
      const std::vector<NameWord> own =
          SplitName(fmt::to_string(fmt::join(detail.keywords(), " ")));
      const auto known = [&](const NameWord& word) {
        return word.plain == "," || std::ranges::count(own, word.plain, &NameWord::plain) > 0;
      };
      if (!words.empty() && words.front().plain != "," && std::ranges::all_of(words, known))
        return &detail;
    }
    return nullptr;
  };
  if (const v1::Detail* detail = among(scene.place->details()); detail != nullptr && scene.sees)
    return detail;
  for (const ThingPtr& thing : scene.things) {
    if (thing->kind == nullptr || !thing->seen()) continue;
    if (const v1::Detail* detail = among(thing->kind->details())) return detail;
  }
  return nullptr;
}

}  // namespace umwelt

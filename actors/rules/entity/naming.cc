#include "actors/rules/entity/naming.h"

#include <algorithm>
#include <optional>

#include "actors/rules/language/english.h"
#include "actors/rules/language/phrases.h"

namespace umwelt {
namespace {

constexpr size_t kShortestPrefix = 3;
constexpr int kDoubtOutOfScope = 1;
constexpr int kDoubtPrefix = 3;

using WordList = std::vector<std::string>;

// "Two-handed sword," is three words.
WordList NameWords(std::string_view text) {
  std::string plain = Lowercase(text);
  std::ranges::replace_if(plain, [](char c) { return c == '-' || c == ',' || c == '"'; }, ' ');
  return SplitWords(plain);
}

bool Has(const WordList& words, const std::string& word) {
  return std::ranges::find(words, word) != words.end();
}

void DropArticles(WordList& words) {
  const WordList articles = {"the", "a", "an", "some", "of"};
  while (words.size() > 1 && Has(articles, words.front())) words.erase(words.begin());
}

// The words that a thing answers to.
struct Vocabulary {
  explicit Vocabulary(const Thing& thing) : proper(NameWords(thing.name)) {
    if (thing.kind == nullptr) {
      common = {"something", "somebody", "someone", "thing"};
      return;
    }
    const v1::Kind& kind = *thing.kind;
    common = NameWords(fmt::format("{} {} {}", kind.noun(), fmt::join(AdjectivesOf(thing), " "),
                                   fmt::join(kind.keywords(), " ")));
    plural = NameWords(PluralOf(kind));
    direction = thing.direction;
  }

  bool Knows(const std::string& word, bool by_prefix) const {
    if (Has(common, word) || Has(proper, word) || Has(plural, word)) return true;
    if (!direction.empty() && CompassDirection(word).value_or(word) == direction) return true;
    // Never a proper name, or "give gold to Ann" would enrich Annabel.
    return by_prefix && word.size() >= kShortestPrefix &&
           std::ranges::any_of(common, [&](const auto& own) { return own.starts_with(word); });
  }

  WordList common, proper, plural;
  std::string direction;
};

// Which of the things that fit are wanted.
struct Quantity {
  bool mine = false;
  bool all = false;
  bool last = false;
  size_t ordinal = 1;
  size_t count = 1;
};

// Takes "my", "all", "second", "2." or "two" off the front of a name.
Quantity TakeQuantity(WordList& words) {
  Quantity quantity;
  const auto take = [&] {
    words.erase(words.begin());
    DropArticles(words);
  };
  if (const size_t dot = words.front().find('.'); dot + 1 < words.front().size() && dot + 1 != 0) {
    words.insert(words.begin() + 1, words.front().substr(dot + 1));
    words.front().resize(dot + 1);
  }
  if (Has({"all", "all.", "every", "everything"}, words.front())) {
    quantity.all = true;
    take();
  }
  if (words.size() > 1 && words.front() == "my") {
    quantity.mine = true;
    take();
  }
  if (words.size() < 2) return quantity;
  if (const auto ordinal = ParseOrdinal(words.front())) {
    quantity.ordinal = *ordinal;
  } else if (const auto count = ParseCardinal(words.front())) {
    quantity.count = *count;
  } else if (words.front() == "last") {
    quantity.last = true;
  } else {
    return quantity;
  }
  take();
  return quantity;
}

class Finder {
 public:
  Finder(const Scene& scene, const Search& search) : scene_(scene), search_(search) {}

  Found ByHandle(Handle handle) const {
    const ThingPtr thing = scene_.Find(handle);
    return thing != nullptr && Eligible(*thing) ? Found{{thing}} : Found{};
  }

  Found ByName(WordList words) const {
    DropArticles(words);
    if (words.empty()) return {};
    if (words.size() == 1 && words.front() == "it") return ByHandle(search_.it);
    if (words.size() == 1 && Has({"me", "self", "myself"}, words.front())) {
      return ByHandle(scene_.self->handle);
    }
    // "First mate" and "two-handed sword" are names, but "all" never is.
    const WordList literal = words;
    const Quantity quantity = TakeQuantity(words);
    if (quantity.all && words.empty()) return Everything();
    Found found = quantity.all || words == literal ? Found{} : Select(literal, {}, false);
    if (found.things.empty()) found = Select(words, quantity, false);
    return found.things.empty() ? Select(words, quantity, true) : found;
  }

 private:
  bool Eligible(const Thing& thing) const {
    return search_.within == nullptr || scene_.IsWithin(thing, search_.within->handle);
  }

  bool InScope(const Thing& thing) const {
    if (thing.self) return false;
    if (search_.within != nullptr || search_.scope == Scope::kAnything) return true;
    if (search_.scope == Scope::kCreature) return thing.creature();
    return search_.scope == Scope::kCarried ? thing.borne : !thing.borne && !thing.creature();
  }

  Found Everything() const {
    if (!search_.many) return {};
    const bool from_floor = search_.within == nullptr && search_.scope != Scope::kCarried;
    const Thing* holder = search_.within != nullptr ? search_.within : scene_.self.get();
    Found found{scene_.HeldBy(from_floor ? Handle::kNone : holder->handle)};
    std::erase_if(found.things, [&](const ThingPtr& thing) {
      const bool loose = thing->kind != nullptr ? thing->kind->portable() : thing->seen();
      return thing->self || thing->remote || thing.get() == search_.except ||
             (from_floor && !loose);
    });
    return found;
  }

  Found Select(const WordList& words, Quantity quantity, bool by_prefix) const {
    std::vector<ThingPtr> fits;
    for (const ThingPtr& thing : scene_.things) {
      if (!Eligible(*thing) || (quantity.mine && !thing->borne)) continue;
      const Vocabulary own(*thing);
      if (!std::ranges::all_of(words,
                               [&](const auto& word) { return own.Knows(word, by_prefix); })) {
        continue;
      }
      fits.push_back(thing);
      // "take loaves" means all of them.
      const bool plural = std::ranges::any_of(words, [&](const std::string& word) {
        return Has(own.plural, word) && !Has(own.common, word);
      });
      quantity.all |= plural && search_.many && quantity.count == 1;
    }
    // What is in scope comes first, and of that, what is not tucked away.
    std::ranges::stable_sort(fits, {}, [&](const ThingPtr& thing) {
      const bool at_hand = thing->holder == (thing->borne ? scene_.self->handle : Handle::kNone);
      return std::tuple(!InScope(*thing), thing->remote, thing.get() == search_.except, !at_hand);
    });
    if (fits.empty() || ((quantity.all || quantity.count > 1) && !search_.many)) return {};

    const bool in_scope = InScope(*fits.front());
    if (in_scope && (quantity.all || quantity.count > 1 || quantity.last)) {
      std::erase_if(fits, [&](const ThingPtr& thing) { return !InScope(*thing); });
    }
    const size_t first = quantity.last ? fits.size() - 1 : quantity.ordinal - 1;
    if (first >= fits.size() || quantity.count > fits.size()) return {};
    fits.erase(fits.begin(), fits.begin() + static_cast<ptrdiff_t>(first));
    if (!quantity.all) fits.resize(std::min(fits.size(), quantity.count));
    return {fits, (in_scope ? 0 : kDoubtOutOfScope) + (by_prefix ? kDoubtPrefix : 0)};
  }

  const Scene& scene_;
  const Search& search_;
};

}  // namespace

Found FindThings(const Scene& scene, const v1::Reference& reference, const Search& search) {
  const Finder finder(scene, search);
  return reference.has_name() ? finder.ByName(NameWords(Sanitize(reference.name())))
                              : finder.ByHandle(Handle{reference.handle()});
}

const v1::Detail* FindDetail(const Scene& scene, const std::string& name) {
  WordList words = NameWords(name);
  DropArticles(words);
  const auto among = [&](const auto& details) -> const v1::Detail* {
    for (const v1::Detail& detail : details) {
      const WordList own = NameWords(fmt::to_string(fmt::join(detail.keywords(), " ")));
      const auto known = [&](const std::string& word) { return Has(own, word); };
      if (!words.empty() && std::ranges::all_of(words, known)) return &detail;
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

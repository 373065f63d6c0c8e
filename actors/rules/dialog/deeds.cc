#include "actors/rules/dialog/deeds.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/find.h"
#include "actors/rules/dialog/message.h"
#include "actors/rules/language/english.h"
#include "actors/rules/language/name_words.h"

namespace umwelt {
namespace {

const v1::Topic& TopicOfTale(const World& world, const v1::Information& tale) {
  return *FindTopic(world, v1::PURPOSE_STATEMENT, tale.name());
}

v1::Information PlaceOfDeed(const v1::Deed& deed) {
  v1::Information place;
  place.set_type(v1::Information::TYPE_PLACE);
  place.set_text(deed.place());
  return place;
}

std::string ClauseOf(const World& world, const v1::Topic& topic, const v1::Deed& deed,
                     std::string_view doer, std::string_view victim) {
  const std::string predicate = PredicateOf(topic, deed.object(), victim);
  if (deed.denied()) return fmt::format("{} never {}", doer, predicate);
  const v1::Information place = PlaceOfDeed(deed);
  if (PlaceIn(world, place) == nullptr) return fmt::format("{} {}", doer, predicate);
  return fmt::format("{} {} in {}", doer, predicate, SpokenValue(world, place));
}

// It goes by the world's own days.
std::string_view HowLongAgo(const World& world, Millis age) {
  const Millis day(world.settings().day_ms());
  if (age < std::chrono::minutes(2)) return " just now";
  if (age < day / 4) return " not long ago";
  if (age < day) return "";
  return age < 2 * day ? " yesterday" : " days ago";
}

// "A red cloak" is "the red cloak", and may be "a cloak".
bool IsSameGarment(const std::string& a, const std::string& b) {
  const auto bare = [](const std::string& phrase) {
    return ' ' + Fold(phrase.substr(phrase.find(' ') + 1));
  };
  return bare(a).ends_with(bare(b)) || bare(b).ends_with(bare(a));
}

}  // namespace

const v1::Topic* FindDeed(const World& world, std::string_view verb, std::string_view words,
                          const v1::Kind* victim) {
  const v1::Topic* found = nullptr;
  for (const v1::Topic& topic : world.topics()) {
    if (std::ranges::count(topic.verbs(), verb) == 0) continue;
    if (!topic.words().empty() && topic.words() != words) continue;
    const auto is_victim = [&](const std::string& key) {
      return victim != nullptr && IsA(*victim, key);
    };
    if (!topic.victims().empty() && std::ranges::none_of(topic.victims(), is_victim)) continue;
    // One that names its words or its victims wins over one that takes any.
    if (found == nullptr || !topic.words().empty() || !topic.victims().empty()) found = &topic;
  }
  return found;
}

bool IsParticular(const World& world, const v1::Likeness& figure) {
  const v1::Kind* kind = world.FindKind(figure.kind());
  return !figure.name().empty() || (kind != nullptr && world.IsUnique(*kind));
}

bool AreAlike(const World& world, const v1::Likeness& a, const v1::Likeness& b) {
  if (a.role() == v1::Likeness::ROLE_SPEAKER && b.role() == a.role()) return true;
  if (a.identity() != 0 && a.identity() == b.identity()) return true;
  if (!a.name().empty() && !b.name().empty()) return Fold(a.name()) == Fold(b.name());
  const v1::Kind* first = world.FindKind(a.kind());
  const v1::Kind* second = world.FindKind(b.kind());
  const bool both_wear = !a.wears().empty() && !b.wears().empty();
  if (first == nullptr || second == nullptr) {
    return both_wear ? IsSameGarment(a.wears(), b.wears())
                     : std::ranges::find_first_of(a.looks(), b.looks()) != a.looks().end();
  }
  if (first->noun() != second->noun()) return false;
  return world.IsUnique(*first) || ((a.identity() == 0 || b.identity() == 0) &&
                                    (!both_wear || IsSameGarment(a.wears(), b.wears())));
}

std::string PhraseOf(const World& world, const v1::Likeness& figure) {
  if (!figure.name().empty()) return figure.name();
  const v1::Kind* kind = world.FindKind(figure.kind());
  if (kind != nullptr && world.IsUnique(*kind)) return "the " + kind->noun();
  std::string phrase = kind == nullptr ? "somebody " : "";
  for (const std::string& adjective : figure.looks()) phrase += adjective + ' ';
  if (kind == nullptr) {
    phrase.pop_back();
  } else {
    phrase += kind->noun();
    const bool plain = kind->article() != "some" && kind->article() != "the";
    phrase = fmt::format(
        "{} {}", plain ? IndefiniteArticle(phrase) : std::string_view(kind->article()), phrase);
  }
  return figure.wears().empty() ? phrase : phrase + " in " + figure.wears();
}

std::string PredicateOf(const v1::Topic& topic, std::string_view object, std::string_view victim) {
  constexpr std::string_view kSlot = "{object}";
  std::string did = topic.did();
  if (const size_t slot = did.find(kSlot); slot != std::string::npos)
    did.replace(slot, kSlot.size(), object.empty() ? "something" : object);
  return fmt::format("{} {}", did, victim);
}

v1::Information TaleOf(const World& world, const v1::Topic& topic, v1::Deed deed) {
  v1::Information tale = InformationOn(topic);
  tale.set_text(
      ClauseOf(world, topic, deed, PhraseOf(world, deed.doer()), PhraseOf(world, deed.victim())));
  *tale.mutable_deed() = std::move(deed);
  return tale;
}

std::string SpokenTale(const World& world, const v1::Information& tale, Millis age) {
  const auto called = [&](const v1::Likeness& figure, const char* speaker) -> std::string {
    if (figure.role() == v1::Likeness::ROLE_UNSPECIFIED) return PhraseOf(world, figure);
    return figure.role() == v1::Likeness::ROLE_SPEAKER ? speaker : "you";
  };
  const v1::Deed& deed = tale.deed();
  std::string clause = ClauseOf(world, TopicOfTale(world, tale), deed, called(deed.doer(), "I"),
                                called(deed.victim(), "me"));
  if (!deed.denied()) clause += HowLongAgo(world, age);
  return clause;
}

std::optional<v1::Information> GarbleTale(const World& world, const v1::Information& tale,
                                          Random& random) {
  const v1::Deed& truth = tale.deed();
  if (truth.denied()) return std::nullopt;
  const v1::Topic& topic = TopicOfTale(world, tale);
  std::vector<v1::Information> versions;
  const auto add = [&](const auto& change) {
    v1::Deed deed = truth;
    change(deed);
    versions.push_back(TaleOf(world, topic, std::move(deed)));
  };

  const v1::Kind* victim = world.FindKind(truth.victim().kind());
  if (victim == nullptr || victim->creature())
    add([](v1::Deed& deed) { deed.mutable_doer()->Swap(deed.mutable_victim()); });
  add([](v1::Deed& deed) { deed.clear_doer(); });
  v1::Topic nearby;
  nearby.set_type(v1::Information::TYPE_PLACE);
  nearby.set_within(1);
  if (const auto place = Falsify(world, nearby, PlaceOfDeed(truth), random))
    add([&](v1::Deed& deed) { deed.set_place(place->text()); });
  if (const auto* worse = FindBy(world.topics(), topic.becomes(), &v1::Topic::key))
    versions.push_back(TaleOf(world, *worse, truth));

  std::erase_if(versions, [&](const v1::Information& version) { return Agree(version, tale); });
  if (versions.empty()) return std::nullopt;
  return versions[random.Below(versions.size())];
}

std::optional<v1::Information> ShiftBlame(const World& world, const v1::Information& tale,
                                          const v1::Likeness& scapegoat) {
  v1::Deed deed = tale.deed();
  if (deed.denied() || AreAlike(world, scapegoat, deed.victim())) return std::nullopt;
  *deed.mutable_doer() = scapegoat;
  return TaleOf(world, TopicOfTale(world, tale), std::move(deed));
}

}  // namespace umwelt

#include "services/content/mind/offers.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/verb.h"
#include "services/content/definitions/keyed_list.h"
#include "services/content/definitions/scripts.h"
#include "services/content/mind/conditions.h"
#include "services/content/mind/mentality.h"

namespace umwelt::content {
namespace {

constexpr Range kUseSpan{Dimension::kDuration, 0, 86400};
constexpr int kMostUsers = 1'000'000;

void ReadEffect(const Value& value, v1::Interaction& effect) {
  Fields fields(value);
  if (const auto v = fields["intimacy"]) effect.set_intimacy(v->Number(kLevel));
  if (const auto v = fields["attitude"]) effect.set_attitude(v->Number(kLevel));
  ReadEmotions(fields, *effect.mutable_stirs());
}

bool CanBeOffered(const Verb& verb, bool by_place, bool words) {
  using enum Verb::Part;
  if (verb.place_rule == nullptr) return false;
  return by_place ? verb.Takes(kNone, words)
                  : verb.Takes(kObject, words) || verb.Takes(kTarget, words);
}

template <bool kByPlace>
bool CanBeOfferedSomehow(const Verb& verb) {
  return CanBeOffered(verb, kByPlace, true) || CanBeOffered(verb, kByPlace, false);
}

void VetAction(const v1::Opportunity& opportunity, bool by_place, const Definitions& all,
               const Value& where) {
  // The loops that talk supply the words.
  const bool words = !opportunity.words().empty() || opportunity.verb() == "tell";
  const Verb* verb = all.scripts.FindVerb(opportunity.verb());
  if (verb == nullptr && all.scripts.doubtful()) return;
  if (verb != nullptr && CanBeOffered(*verb, by_place, words)) return;
  const std::string what = fmt::format("the opportunity {}", Quote(opportunity.key()));
  if (verb != nullptr && CanBeOffered(*verb, by_place, !words)) {
    return where.Report(fmt::format("{} {} words", what, words ? "takes no" : "needs"),
                        words ? "Remove `words`." : "Add `words`.");
  }
  const Choices& verbs =
      all.scripts.VerbsThat(by_place ? CanBeOfferedSomehow<true> : CanBeOfferedSomehow<false>);
  where.Report(opportunity.verb().empty()
                   ? what + " has nothing to `do`"
                   : fmt::format("{} cannot be done {}", Quote(opportunity.verb()),
                                 by_place ? "with no object" : "to one thing"),
               verbs.Offer(opportunity.verb()));
}

void LayOver(const Value& value, const Definitions& all, v1::Opportunity& opportunity) {
  Fields fields(value);
  if (const auto v = fields["do"]) opportunity.set_verb(v->Name());
  if (const auto v = fields["words"]) opportunity.set_words(v->IsNone() ? "" : v->Name());
  if (const auto v = fields["intimacy"]) opportunity.set_intimacy(v->Number(kShare));
  if (const auto v = fields["when"]) *opportunity.mutable_condition() = ReadCondition(*v, all);
  if (const auto v = fields["lasts"]) opportunity.set_lasts_ms(v->Milliseconds(kUseSpan));
  if (const auto v = fields["effect"]) ReadEffect(*v, *opportunity.mutable_effect());
  if (const auto v = fields["users"])
    opportunity.set_users(v->node().text == "any" ? 0 : v->Count(1, kMostUsers));
}

v1::Opportunity& FindOrBegin(const std::string& key, const Definitions& all,
                             KeyedList<v1::Opportunity>& offers) {
  if (v1::Opportunity* found = offers.Find(key)) return *found;
  v1::Opportunity& opportunity = offers.FindOrAdd(key);
  opportunity.set_key(key);
  opportunity.set_users(1);
  const auto shared = all.opportunities.all().find(key);
  if (shared != all.opportunities.all().end()) LayOver(shared->second, all, opportunity);
  return opportunity;
}

void Merge(const Value& value, const Definitions& all, bool by_place,
           Repeated<v1::Opportunity>& list, Declined& declined) {
  KeyedList offers(list, &v1::Opportunity::key);
  for (const Value& item : value.Items()) {
    if (!item.IsMap()) {
      if (const std::string key = all.opportunities.Resolve(item); !key.empty())
        VetAction(FindOrBegin(key, all, offers), by_place, all, item);
      continue;
    }
    for (const Value& entry : item.Entries()) {
      if (entry.IsNone()) {
        offers.Erase(entry.key());
        declined.insert(entry.key());
      } else if (CheckKey(entry.key(), entry)) {
        v1::Opportunity& opportunity = FindOrBegin(entry.key(), all, offers);
        const size_t before = entry.problems().tally();
        LayOver(entry, all, opportunity);
        if (entry.problems().tally() == before) VetAction(opportunity, by_place, all, entry);
      }
    }
  }
}

}  // namespace

v1::Opportunity ReadOpportunity(const Value& definition, const Definitions& all) {
  Repeated<v1::Opportunity> list;
  KeyedList offers(list, &v1::Opportunity::key);
  return FindOrBegin(definition.key(), all, offers);
}

void MergeOffers(const Value& value, const Definitions& all, Repeated<v1::Opportunity>& offers,
                 Declined& declined) {
  Merge(value, all, false, offers, declined);
}

void ReadOffersOfPlace(const Value& value, const Definitions& all, v1::Place& place) {
  Declined declined;
  Merge(value, all, true, *place.mutable_offers(), declined);
}

void ImplyOffers(const Definitions& all, const Declined& declined, v1::Kind& kind) {
  KeyedList offers(*kind.mutable_offers(), &v1::Opportunity::key);
  const bool moves = kind.creature() && kind.speed() > 0;
  for (const auto& [key, follows] : {std::pair("eat", kind.edible()),
                                     {"sit", kind.bulk().role() == v1::Bulk::ROLE_SEAT},
                                     {"graze", kind.life().bite() > 0},
                                     {"attack", moves},
                                     {"mate", moves && kind.has_life()},
                                     {"talk", kind.creature() && !kind.senses().empty()}}) {
    if (!follows || declined.contains(key)) continue;
    const v1::Opportunity& implied = FindOrBegin(key, all, offers);
    const Value& definition = all.opportunities.all().at(key);
    if (definition.problems().tally() == 0) VetAction(implied, false, all, definition);
  }
}

v1::Interaction ReadInteraction(const Value& definition, const Definitions& all) {
  v1::Interaction interaction;
  interaction.set_verb(definition.key());
  const Choices& verbs =
      all.scripts.VerbsThat([](const Verb& verb) { return verb.target == Scope::kCreature; });
  if (!verbs.Contains(definition.key()) && !all.scripts.doubtful()) {
    definition.Report(fmt::format("{} is not done to a creature", Quote(definition.key())),
                      verbs.Offer(definition.key()));
  }
  ReadEffect(definition, interaction);
  return interaction;
}

}  // namespace umwelt::content

#include "services/content/mind/opportunities.h"

#include <fmt/format.h>

#include "actors/rules/core/verb.h"
#include "services/content/definitions/keyed_list.h"
#include "services/content/definitions/scripts.h"
#include "services/content/mind/conditions.h"
#include "services/content/mind/mentality.h"

namespace umwelt::content {
namespace {

constexpr NumberRange kUseSpan{Dimension::kDuration, 0, 86400};
constexpr int kMaxUsers = 1'000'000;

void ReadEffect(const YamlValue& value, v1::Interaction& effect) {
  FieldReader fields(value);
  if (const auto v = fields.Get("intimacy", "Added to what both share."))
    effect.set_intimacy(v->Number(kLevel));
  if (const auto v = fields.Get("attitude", "Added to the target's."))
    effect.set_attitude(v->Number(kLevel));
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

void ValidateAction(const v1::Opportunity& opportunity, bool by_place, const Definitions& all,
                    const YamlValue& where) {
  // The loops that talk supply the words.
  const bool words = !opportunity.words().empty() || opportunity.verb() == "tell";
  const Verb* verb = all.scripts.FindVerb(opportunity.verb());
  if (verb == nullptr && all.scripts.has_errors()) return;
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
               verbs.Suggest(opportunity.verb()));
}

void ApplyOpportunityKeys(const YamlValue& value, const Definitions& all,
                          v1::Opportunity& opportunity) {
  FieldReader fields(value);
  if (const auto v = fields.Get("do", "A verb, built in or scripted."))
    opportunity.set_verb(v->Name());
  if (const auto v = fields.Get("words", "For a verb that takes some."))
    opportunity.set_words(v->IsNone() ? "" : v->Name());
  if (const auto v = fields.Get("intimacy", "How close a relationship it suits, from 0 to 1."))
    opportunity.set_intimacy(v->Number(kShare));
  if (const auto v = fields.Get("when", "It is offered only while this holds."))
    *opportunity.mutable_condition() = ReadCondition(*v, all);
  if (const auto v = fields.Get("lasts", "How long the user stays with it."))
    opportunity.set_lasts_ms(v->Milliseconds(kUseSpan));
  if (const auto v = fields.Get("effect", "What it does to a relationship."))
    ReadEffect(*v, *opportunity.mutable_effect());
  if (const auto v = fields.Get("users", "How many can use the object at once, or `any`."))
    opportunity.set_users(v->node().text == "any" ? 0 : v->Count(1, kMaxUsers));
}

v1::Opportunity& FindOrAddOpportunity(const std::string& key, const Definitions& all,
                                      KeyedList<v1::Opportunity>& offers) {
  if (v1::Opportunity* found = offers.Find(key)) return *found;
  v1::Opportunity& opportunity = offers.FindOrAdd(key);
  opportunity.set_key(key);
  opportunity.set_users(1);
  const auto shared = all.opportunities.all().find(key);
  if (shared != all.opportunities.all().end())
    ApplyOpportunityKeys(shared->second, all, opportunity);
  return opportunity;
}

void Merge(const YamlValue& value, const Definitions& all, bool by_place,
           Repeated<v1::Opportunity>& list, Declined& declined) {
  KeyedList offers(list, &v1::Opportunity::key);
  for (const YamlValue& item : value.Items()) {
    if (!item.IsMap()) {
      if (const std::string key = all.opportunities.Resolve(item); !key.empty())
        ValidateAction(FindOrAddOpportunity(key, all, offers), by_place, all, item);
      continue;
    }
    for (const YamlValue& entry : item.Entries()) {
      if (entry.IsNone()) {
        offers.Erase(entry.key());
        declined.insert(entry.key());
      } else if (CheckKey(entry.key(), entry)) {
        v1::Opportunity& opportunity = FindOrAddOpportunity(entry.key(), all, offers);
        const size_t before = entry.problems().count();
        ApplyOpportunityKeys(entry, all, opportunity);
        if (entry.problems().count() == before) ValidateAction(opportunity, by_place, all, entry);
      }
    }
  }
}

}  // namespace

v1::Opportunity ReadOpportunity(const YamlValue& definition, const Definitions& all) {
  Repeated<v1::Opportunity> list;
  KeyedList offers(list, &v1::Opportunity::key);
  return FindOrAddOpportunity(definition.key(), all, offers);
}

void MergeOffers(const YamlValue& value, const Definitions& all, Repeated<v1::Opportunity>& offers,
                 Declined& declined) {
  Merge(value, all, false, offers, declined);
}

void ReadOffersOfPlace(const YamlValue& value, const Definitions& all, v1::Place& place) {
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
    const v1::Opportunity& implied = FindOrAddOpportunity(key, all, offers);
    const YamlValue& definition = all.opportunities.all().at(key);
    if (definition.problems().count() == 0) ValidateAction(implied, false, all, definition);
  }
}

v1::Interaction ReadInteraction(const YamlValue& definition, const Definitions& all) {
  v1::Interaction interaction;
  interaction.set_verb(definition.key());
  const Choices& verbs =
      all.scripts.VerbsThat([](const Verb& verb) { return verb.target == Scope::kCreature; });
  if (!verbs.Contains(definition.key()) && !all.scripts.has_errors()) {
    definition.Report(fmt::format("{} is not done to a creature", Quote(definition.key())),
                      verbs.Suggest(definition.key()));
  }
  ReadEffect(definition, interaction);
  return interaction;
}

}  // namespace umwelt::content

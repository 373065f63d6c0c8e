#include "actors/rules/mind/state/witness.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/core/find.h"
#include "actors/rules/mind/state/figures.h"
#include "actors/rules/mind/state/judgement.h"
#include "actors/rules/narration/noun_phrases.h"

namespace umwelt {
namespace {

// A death this soon after a blow is put down to it.
constexpr Millis kBlowToDeath = std::chrono::seconds(3);
constexpr size_t kMaxBlows = 8;
// A deed of less weight is not remembered.
constexpr double kLeastNoticed = 0.01;
constexpr double kTrustInOwnGuess = 0.7;
// How readily a creature guesses at a doer that it has seen, and at one that it has heard of.
constexpr double kWitnessReadiness = 1;
constexpr double kHearerReadiness = 0.5;

bool IsSameParty(const Thing& a, const Thing& b) {
  return (a.handle != Handle::kNone && a.handle == b.handle) ||
         (a.identity != EntityId::kNone && a.identity == b.identity);
}

const v1::Topic* DeedIn(const Event& event, const World& world) {
  const Thing* victim = event.target != nullptr ? event.target.get() : event.object.get();
  return victim != nullptr ? FindDeed(world, event.verb, event.words, victim->kind) : nullptr;
}

// Any wordless act on somebody may be a blow, unless it is known to be kind.
bool MayBeBlow(const Event& event, const World& world) {
  if (event.target == nullptr || !event.words.empty()) return false;
  const v1::Topic* deed = DeedIn(event, world);
  const auto* effect = FindBy(world.content().interactions(), event.verb, &v1::Interaction::verb);
  return deed != nullptr ? deed->harm() > 0 : effect == nullptr || effect->attitude() < 0;
}

void BelieveSeen(const v1::Topic& topic, const Event& event, bool felt, const Scene& scene,
                 MindState& mind) {
  v1::Deed deed;
  const Thing& victim = event.target != nullptr ? *event.target : *event.object;
  *deed.mutable_victim() = FigureOf(victim, scene);
  Identify(*deed.mutable_victim(), scene, mind);
  if (std::abs(topic.harm() * ConcernFor(deed.victim(), mind)) < kLeastNoticed) return;
  *deed.mutable_doer() = FigureOf(*event.subject, scene);
  Identify(*deed.mutable_doer(), scene, mind);
  if (IsOneself(deed.doer())) deed.clear_doer();
  if (event.target != nullptr && event.object != nullptr)
    deed.set_object(Indefinite(*event.object));
  if (!event.through) deed.set_place(WholeKeyOf(*scene.place));

  v1::Belief belief;
  std::string how = fmt::format("having perceived {} at a reception of {:.2g}",
                                PhraseOf(mind.world, deed.doer()), event.reception);
  // Each blow of one fight gives the same guess.
  const uint64_t seed = Mix(Raw(mind.handle), Raw(event.subject->handle));
  belief.set_guessed(topic.harm() > 0 && GuessDoer(deed, kWitnessReadiness, seed, scene, mind));
  belief.set_trust(belief.guessed() ? kTrustInOwnGuess : 1);
  belief.set_since_ms(mind.age.count());
  belief.set_rumour(Mix(event.stimulus, StableHash(topic.key())));
  for (const ThingPtr& thing : scene.things) {
    if (thing->creature() && !thing->self && !thing->remote) AddKnower(belief, thing->identity);
  }
  if (felt) AddSuspect(belief, event.subject->identity);
  *belief.mutable_information() = TaleOf(mind.world, topic, std::move(deed));
  BelieveDeed(std::move(belief), how, event.stimulus, scene, mind);
}

void WitnessDeath(const Event& death, const Scene& scene, MindState& mind) {
  const v1::Topic* killing = FindDeed(mind.world, kDeathVerb, "", death.subject->kind);
  const auto last = std::find_if(mind.blows.rbegin(), mind.blows.rend(), [&](const Blow& blow) {
    return IsSameParty(*blow.event->target, *death.subject);
  });
  if (killing == nullptr || last == mind.blows.rend() || last->event->own()) return;
  const Event& blow = *last->event;
  // The blow is no longer news of its own.
  if (const v1::Topic* lesser = DeedIn(blow, mind.world)) {
    const v1::Likeness victim = FigureOf(*blow.target, scene);
    mind.beliefs.DropIf([&](const v1::Belief& belief) {
      const v1::Likeness& struck = belief.information().deed().victim();
      return belief.information().name() == lesser->key() && belief.retellings() == 0 &&
             (AreAlike(mind.world, struck, victim) || Age(belief.learnt_ms()) == last->when);
    });
  }
  BelieveSeen(*killing, blow, false, scene, mind);
}

// Nobody dies twice, so a tale with another killer cannot be true as well.
bool ContradictsOwnEyes(const v1::Belief& told, const MindState& mind) {
  const v1::Deed& tale = told.information().deed();
  if (std::ranges::count(mind.beliefs.TopicOf(told).verbs(), kDeathVerb) == 0) return false;
  return std::ranges::any_of(mind.beliefs.all(), [&](const v1::Belief& held) {
    const v1::Deed& seen = held.information().deed();
    return held.information().name() == told.information().name() && held.retellings() == 0 &&
           !held.guessed() && seen.doer().identity() != 0 &&
           IsParticular(mind.world, tale.victim()) &&
           AreAlike(mind.world, seen.victim(), tale.victim()) &&
           !AreAlike(mind.world, seen.doer(), tale.doer());
  });
}

// Guilty or not, it has a denial to spread, and a grudge against the teller.
void TakeOffence(const v1::Belief& accusation, const Event& event, std::string_view how,
                 const Scene& scene, MindState& mind) {
  const v1::Topic& topic = mind.beliefs.TopicOf(accusation);
  v1::Deed deed = accusation.information().deed();
  deed.set_denied(true);
  deed.clear_place();
  v1::Belief denial;
  *denial.mutable_information() = TaleOf(mind.world, topic, std::move(deed));
  denial.set_trust(1);
  denial.set_since_ms(accusation.since_ms());
  denial.set_rumour(Mix(accusation.rumour()));
  if (mind.beliefs.Find(denial.information()) == nullptr) {
    mind.relations.Change(*event.subject, mind.age, Millis(0), [&](Stance& stance) {
      Feeling anger;
      anger[Emotion::kAngry] = topic.harm() / 2;
      stance.attitude -= topic.harm() / 2;
      stance.feeling = Sum(stance.feeling, anger);
    });
  }
  BelieveDeed(std::move(denial), fmt::format("on being accused, {}", how),
              event.dialog->provenance().entry(), scene, mind);
}

}  // namespace

void Witness(const EventPtr& perceived, bool felt, const Scene& scene, MindState& mind) {
  const Event& event = *perceived;
  if (event.subject == nullptr) return;
  std::erase_if(mind.blows, [&](const Blow& blow) { return mind.age - blow.when > kBlowToDeath; });
  if (event.verb == kDeathVerb) return WitnessDeath(event, scene, mind);
  if (MayBeBlow(event, mind.world)) {
    if (mind.blows.size() >= kMaxBlows) mind.blows.erase(mind.blows.begin());
    mind.blows.push_back({perceived, mind.age});
  }
  if (const v1::Topic* topic = event.own() ? nullptr : DeedIn(event, mind.world))
    BelieveSeen(*topic, event, felt, scene, mind);
}

void Interpret(v1::Deed& deed, const Event& event, const Scene& scene, const MindState& mind) {
  for (v1::Likeness* figure : {deed.mutable_doer(), deed.mutable_victim()}) {
    if (figure->role() == v1::Likeness::ROLE_SPEAKER) {
      *figure = FigureOf(*event.subject, scene);
    } else if (figure->role() == v1::Likeness::ROLE_LISTENER) {
      *figure = FigureOf(event.target != nullptr ? *event.target : *scene.self, scene);
    }
    Identify(*figure, scene, mind);
  }
}

void HearOfDeed(v1::Belief told, const Event& event, std::string_view how, const Scene& scene,
                MindState& mind) {
  const v1::Topic& topic = mind.beliefs.TopicOf(told);
  const uint64_t cause = event.dialog->provenance().entry();
  v1::Deed deed = told.information().deed();
  if (deed.denied()) {
    const double attitude = mind.relations.Toward(*event.subject, mind.age).attitude;
    return HeedDenial(told.information(), told.trust() * (1 + attitude), how, cause, mind);
  }
  if (IsOneself(deed.doer())) {
    if (topic.harm() > 0) TakeOffence(told, event, how, scene, mind);
    return;
  }
  // It knows best what has been done to it.
  if (IsOneself(deed.victim()) && std::ranges::count(topic.verbs(), kDeathVerb) > 0) return;

  const uint64_t seed = Mix(Raw(mind.handle), StableHash(told.information().text()));
  told.set_guessed(topic.harm() > 0 && GuessDoer(deed, kHearerReadiness, seed, scene, mind));
  const double liking = mind.relations.Toward(ThingOf(mind.world, deed.doer()), mind.age).attitude;
  *told.mutable_information() = TaleOf(mind.world, topic, std::move(deed));
  if (topic.harm() > 0 && liking >= kLoyalAttitude)
    told.set_trust(told.trust() * (1 - (liking / 2)));
  if (ContradictsOwnEyes(told, mind)) told.set_trust(told.trust() / 2);
  AddKnower(told, event.subject->identity);
  if (event.target != nullptr && !event.target->self) AddKnower(told, event.target->identity);
  const std::string source = fmt::format("{}{}", how, told.guessed() ? ", and guessing who" : "");
  BelieveDeed(std::move(told), source, cause, scene, mind);
}

}  // namespace umwelt

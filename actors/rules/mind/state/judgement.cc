#include "actors/rules/mind/state/judgement.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/find.h"
#include "actors/rules/mind/state/figures.h"

namespace umwelt {
namespace {

// The concern for a stranger of one's own sort, and a human's for any other creature or thing.
constexpr double kConcernForFellow = 0.5;
constexpr double kHumanConcern = 0.2;
// The change in attitude for each unit of a belief's weight.
constexpr double kAttitudePerWeight = 1.5;
// The same deed again within this time is the same occasion.
constexpr Millis kOneOccasion = std::chrono::minutes(2);
// In the chronicle, any belief about a deed has at least this weight.
constexpr double kLeastDeedWeight = 0.1;

Stance StanceToward(const v1::Likeness& figure, const MindState& mind) {
  return mind.relations.Toward(ThingOf(mind.world, figure), mind.age);
}

// Those it remembers, and those of whom it has always had an opinion.
std::vector<Thing> PeopleKnown(const MindState& mind) {
  std::vector<Thing> known = mind.relations.Acquaintances();
  for (const v1::Mentality::Prejudice& prejudice : mind.mentality().prejudices()) {
    const v1::Kind* kind = mind.world.FindKind(prejudice.kind());
    if (kind != nullptr && kind != &mind.kind && mind.world.IsUnique(*kind) &&
        std::ranges::count(known, kind, &Thing::kind) == 0) {
      known.push_back({.kind = kind, .name = kind->name()});
    }
  }
  return known;
}

// Whether a candidate could be a doer that was not made out, as far as its kind goes.
bool CouldBeDoer(const v1::Deed& deed, const Thing& candidate, const Scene& scene,
                 const MindState& mind) {
  if (!candidate.creature() || Fits(mind.world, deed.victim(), candidate, scene)) return false;
  if (!deed.doer().kind().empty()) return IsA(*candidate.kind, deed.doer().kind());
  return IsA(*candidate.kind, "human") == IsA(mind.kind, "human");
}

// Dislike makes a creature readier to suspect another, and liking less ready.
bool Suspects(const Thing& candidate, double readiness, uint64_t seed, const MindState& mind) {
  const double attitude = mind.relations.Toward(candidate, mind.age).attitude;
  return Random(seed).Chance(SuspicionOf(mind.mentality()) * (readiness - (2 * attitude)));
}

Feeling StirredBy(double weight, const MindState& mind) {
  using enum Emotion;
  Feeling stirred;
  stirred[kTender] = -weight;
  if (weight > 0) {
    stirred[kAngry] = 2 * weight * mind.Courage();
    stirred[kScared] = 2 * weight * (1 - mind.Courage());
  } else {
    stirred[kHappy] = -weight;
  }
  return stirred;
}

// With a `share` of -1, this takes the feeling back.
void Resent(const Thing& doer, double weight, double share, MindState& mind) {
  mind.relations.Change(doer, mind.age, Millis(0), [&](Stance& stance) {
    stance.attitude -= share * kAttitudePerWeight * weight;
    stance.feeling = Sum(stance.feeling, Blend({}, StirredBy(weight, mind), share));
  });
  mind.blame_changed |= weight > 0;
}

bool IsYetToJudge(const v1::Belief& belief, const Thing& thing) {
  return thing.identity != EntityId::kNone && !thing.self && belief.trust() >= kEvenTrust &&
         belief.weight() != 0 && belief.suspects_size() < Beliefs::kMaxSuspects &&
         std::ranges::count(belief.suspects(), Raw(thing.identity)) == 0;
}

void Judge(v1::Belief& belief, const Thing& doer, MindState& mind) {
  AddSuspect(belief, doer.identity);
  Resent(doer, belief.weight() * belief.trust(), 1, mind);
}

// A friend is partly forgiven.
double WeightOf(const v1::Belief& belief, const MindState& mind) {
  const v1::Deed& deed = belief.information().deed();
  if (deed.denied()) return 0;
  const double weight = mind.beliefs.TopicOf(belief).harm() * ConcernFor(deed.victim(), mind);
  return weight > 0 ? weight * (1 - (std::max(0.0, StanceToward(deed.doer(), mind).attitude) / 2))
                    : weight;
}

void StirMood(const v1::Belief& belief, MindState& mind) {
  if (belief.trust() < kEvenTrust) return;
  const double weight = belief.weight() * belief.trust();
  Feeling stirred = StirredBy(weight, mind);
  stirred[Emotion::kTender] = 0;
  stirred[Emotion::kSad] =
      2 * std::max(0.0, weight) * StanceToward(belief.information().deed().victim(), mind).intimacy;
  mind.SetMood(Sum(mind.Mood(), Blend({}, stirred, 0.5)));
}

bool IsSameDeed(const v1::Belief& a, const v1::Belief& b) {
  const uint64_t first = a.information().deed().doer().identity();
  const uint64_t second = b.information().deed().doer().identity();
  return Agree(a.information(), b.information()) && (first == second || first == 0 || second == 0);
}

// What the creature has from one more source adds nothing but trust, and those who know.
void Corroborate(const v1::Belief& fresh, MindState& mind) {
  mind.beliefs.EditDeeds([&](v1::Belief& held) {
    if (!IsSameDeed(held, fresh)) return;
    if (fresh.trust() > held.trust()) mind.company = 0;
    held.set_trust(std::max(held.trust(), fresh.trust()));
    for (const uint64_t knower : fresh.knowers()) AddKnower(held, EntityId{knower});
  });
}

void NameTheBlamed(const v1::Likeness& doer, MindState& mind) {
  if (doer.identity() == 0 && !IsParticular(mind.world, doer)) return;
  v1::ChronicleEntry& entry = mind.news.entries.back();
  entry.set_other(doer.identity());
  entry.set_other_name(PhraseOf(mind.world, doer));
}

// Takes somebody present for the doer, by a description or on mere suspicion.
void LookForDoer(v1::Belief& belief, const Scene& scene, MindState& mind) {
  constexpr double kReadinessOnMeeting = 0.5;
  const v1::Deed& deed = belief.information().deed();
  const bool distinctive = IsDistinctive(mind.world, deed.doer());
  if (!distinctive && (belief.weight() <= 0 || deed.doer().kind().empty())) return;
  for (const ThingPtr& thing : scene.things) {
    if (!thing->creature() || !IsYetToJudge(belief, *thing)) continue;
    const bool taken = distinctive
                           ? Fits(mind.world, deed.doer(), *thing, scene)
                           : belief.suspects().empty() && CouldBeDoer(deed, *thing, scene, mind) &&
                                 Raw(thing->identity) != belief.teller() &&
                                 Suspects(*thing, kReadinessOnMeeting,
                                          Mix(belief.entry(), Raw(thing->identity)), mind);
    if (!taken) continue;
    Judge(belief, *thing, mind);
    if (deed.doer().identity() != 0 || IsParticular(mind.world, deed.doer())) continue;
    const v1::Likeness suspect = FigureOf(*thing, scene);
    belief.set_entry(mind.Chronicle(
        v1::ChronicleEntry::TYPE_BELIEF,
        fmt::format("met {}, and took that for the doer, {}", PhraseOf(mind.world, suspect),
                    PhraseOf(mind.world, deed.doer())),
        std::max(kLeastDeedWeight, std::abs(belief.weight())), belief.entry()));
  }
}

}  // namespace

double ConcernFor(const v1::Likeness& victim, const MindState& mind) {
  if (IsOneself(victim)) return 1;
  const v1::Kind* kind = mind.world.FindKind(victim.kind());
  const bool human = IsA(mind.kind, "human");
  const bool fellow = kind == &mind.kind || (human && (kind == nullptr || IsA(*kind, "human")));
  const double usual = fellow ? kConcernForFellow : human ? kHumanConcern : 0;
  const Stance stance = StanceToward(victim, mind);
  return std::clamp(usual + stance.attitude + (stance.intimacy / 2), -1.0, 1.0);
}

void Identify(v1::Likeness& figure, const Scene& scene, const MindState& mind) {
  if (figure.identity() != 0 || !IsParticular(mind.world, figure)) return;
  Thing self = *scene.self;
  self.kind = &mind.kind;
  if (Fits(mind.world, figure, self, scene)) {
    figure = FigureOf(self, scene);
    return;
  }
  for (const Thing& known : mind.relations.Acquaintances()) {
    if (!Fits(mind.world, figure, known, scene)) continue;
    figure.set_identity(Raw(known.identity));
    if (figure.kind().empty() && known.kind != nullptr) figure.set_kind(known.kind->key());
    return;
  }
}

bool GuessDoer(v1::Deed& deed, double readiness, uint64_t seed, const Scene& scene,
               const MindState& mind) {
  if (IsOneself(deed.doer()) || IsDistinctive(mind.world, deed.doer())) return false;
  std::vector<Thing> candidates = PeopleKnown(mind);
  std::erase_if(candidates,
                [&](const Thing& each) { return !CouldBeDoer(deed, each, scene, mind); });
  if (candidates.empty()) return false;
  const Thing& least_liked = *std::ranges::min_element(candidates, {}, [&](const Thing& each) {
    return mind.relations.Toward(each, mind.age).attitude;
  });
  if (!Suspects(least_liked, deed.doer().kind().empty() ? readiness / 2 : readiness, seed, mind))
    return false;
  *deed.mutable_doer() = FigureOf(least_liked, scene);
  return true;
}

std::optional<v1::Likeness> ScapegoatOf(const MindState& mind, const Scene& scene,
                                        const Thing* listener) {
  std::optional<v1::Likeness> scapegoat;
  double lowest = 0;
  for (const Thing& known : PeopleKnown(mind)) {
    const double attitude = mind.relations.Toward(known, mind.age).attitude;
    if (attitude >= lowest || !known.creature()) continue;
    v1::Likeness figure = FigureOf(known, scene);
    if (listener != nullptr && Fits(mind.world, figure, *listener, scene)) continue;
    lowest = attitude;
    figure.clear_identity();
    scapegoat = std::move(figure);
  }
  return scapegoat;
}

void BelieveDeed(v1::Belief belief, std::string_view how, uint64_t cause, const Scene& scene,
                 MindState& mind) {
  const auto is_same = [&](const v1::Belief& held) { return IsSameDeed(held, belief); };
  if (const v1::Belief* held = FindIf(mind.beliefs.all(), is_same)) {
    const bool same_occasion = Millis(belief.since_ms() - held->since_ms()) < kOneOccasion;
    const bool sees_for_itself = belief.retellings() == 0 && held->retellings() > 0;
    if (same_occasion && !sees_for_itself) return Corroborate(belief, mind);
    if (same_occasion) belief.mutable_suspects()->MergeFrom(held->suspects());
    mind.beliefs.DropIf(is_same);
  }

  const v1::Likeness& doer = belief.information().deed().doer();
  belief.set_weight(WeightOf(belief, mind));
  belief.set_entry(mind.Chronicle(
      v1::ChronicleEntry::TYPE_BELIEF,
      fmt::format("{} that {}, {}", belief.trust() >= kEvenTrust ? "believed" : "doubted",
                  belief.information().text(), how),
      std::max(kLeastDeedWeight, std::abs(belief.weight())), cause));
  NameTheBlamed(doer, mind);
  if (belief.suspects().empty()) StirMood(belief, mind);
  if (const Thing known = ThingOf(mind.world, doer);
      !IsOneself(doer) && IsYetToJudge(belief, known)) {
    const ThingPtr* present = FindBy(scene.things, known.identity, &Thing::identity);
    Judge(belief, present != nullptr ? **present : known, mind);
  }
  mind.blame_changed |= belief.weight() > 0 && !belief.suspects().empty();
  mind.beliefs.AddDeed(std::move(belief), mind.age);
  mind.company = 0;
}

void HeedDenial(const v1::Information& denial, double credit, std::string_view how, uint64_t cause,
                MindState& mind) {
  const v1::Deed& denied = denial.deed();
  const bool any_victim = denied.victim().ByteSizeLong() == 0;
  mind.beliefs.EditDeeds([&](v1::Belief& belief) {
    const v1::Deed& deed = belief.information().deed();
    const bool contradicted =
        belief.information().name() == denial.name() && !deed.denied() &&
        (AreAlike(mind.world, deed.doer(), denied.doer()) ||
         std::ranges::count(belief.suspects(), denied.doer().identity()) > 0) &&
        (any_victim || AreAlike(mind.world, deed.victim(), denied.victim()));
    const bool certain = belief.retellings() == 0 && !belief.guessed();
    if (!contradicted || certain || belief.trust() < kEvenTrust || credit < belief.trust()) return;
    for (const Thing& known : mind.relations.Acquaintances()) {
      if (std::ranges::count(belief.suspects(), Raw(known.identity)) > 0)
        Resent(known, belief.weight() * belief.trust(), -1, mind);
    }
    belief.clear_suspects();
    belief.set_trust(std::min(belief.trust(), kEvenTrust) / 2);
    mind.blame_changed = true;
    mind.Chronicle(v1::ChronicleEntry::TYPE_BELIEF,
                   fmt::format("came to doubt that {}, {}", belief.information().text(), how),
                   kLeastDeedWeight, cause);
  });
}

void JudgeCompany(const Scene& scene, MindState& mind) {
  if (!mind.beliefs.has_deeds()) return;
  uint64_t company = 1;
  for (const ThingPtr& thing : scene.things)
    company += Mix(Raw(thing->identity) + Raw(thing->holder) + thing->holding);
  if (std::exchange(mind.company, company) == company) return;
  mind.beliefs.EditDeeds([&](v1::Belief& belief) { LookForDoer(belief, scene, mind); });
}

}  // namespace umwelt

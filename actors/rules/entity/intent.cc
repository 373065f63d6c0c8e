#include "actors/rules/entity/intent.h"

#include <algorithm>
#include <limits>

#include "actors/rules/entity/naming.h"
#include "actors/rules/entity/parser.h"
#include "actors/rules/language/phrases.h"

namespace umwelt {
namespace {

constexpr size_t kMaxQuotedNameBytes = 80;

// A phrasing that has been looked for in the scene.
struct Attempt {
  Intent intent;
  int doubt = 0;
};

Answer NotFound(const v1::Reference& reference, const Search& search) {
  const std::string name = Sanitize(reference.name().substr(0, kMaxQuotedNameBytes));
  const std::string where = search.within != nullptr ? "in " + Definite(*search.within) : "here";
  const std::vector<std::string> words = SplitWords(Lowercase(name));
  constexpr v1::Outcome kOutcome = v1::OUTCOME_NOT_PERCEIVED;
  if (search.within != nullptr && search.within->Seems("state", "closed")) {
    return Refuse(v1::OUTCOME_CLOSED, "{} is closed.", Definite(*search.within));
  }
  if (words.empty()) return Refuse(kOutcome, "You find no such thing {}.", where);
  if (words.front() == "all" && !search.many) {
    return Refuse(v1::OUTCOME_BAD_SYNTAX, "One thing at a time.");
  }
  const bool carried = search.scope == Scope::kCarried;
  if (words.size() == 1 && words.front() == "all") {
    return carried ? Refuse(kOutcome, "You are carrying nothing{}.",
                            search.except != nullptr && search.except->borne ? " else" : "")
                   : Refuse(kOutcome, "You find nothing to take {}.", where);
  }
  return Refuse(kOutcome, R"(You find no "{}" {}.)", name, where);
}

// Reach is decided by containment and distance alone, however well a thing is perceived.
std::optional<Answer> CheckReach(const Scene& scene, const Verb& verb, const Thing& thing) {
  bool barred = thing.remote;
  if (verb.range == Range::kReach) {
    barred = barred || thing.through.has_value();
    for (ThingPtr outer = scene.Find(thing.holder); outer != nullptr;
         outer = scene.Find(outer->holder)) {
      barred = barred || (outer->creature() && !outer->self);
    }
  }
  if (!barred || verb.rule == nullptr) return std::nullopt;
  return Refuse(v1::OUTCOME_OUT_OF_REACH, "You cannot get at {}.", Definite(thing, "that"));
}

Attempt Resolve(const Phrasing& phrasing, const Scene& scene, Handle it) {
  Attempt attempt{{.verb = phrasing.verb, .words = phrasing.words, .position = phrasing.position}};
  Intent& intent = attempt.intent;
  const auto find = [&](const v1::Reference& reference, const Search& search) {
    Found found = FindThings(scene, reference, search);
    attempt.doubt += found.doubt;
    if (found.things.empty()) intent.refusal = NotFound(reference, search);
    return std::move(found.things);
  };

  if (phrasing.target) {
    const auto targets = find(*phrasing.target, {.scope = phrasing.verb->target, .it = it});
    if (intent.refusal) return attempt;
    intent.target = targets.front();
  }
  ThingPtr within = phrasing.within ? intent.target : nullptr;
  if (phrasing.source) {
    const auto sources = find(*phrasing.source, {.except = intent.target.get(), .it = it});
    if (intent.refusal) return attempt;
    within = sources.front();
  }
  if (phrasing.object) {
    intent.objects = find(*phrasing.object, {.scope = phrasing.verb->object,
                                             .many = phrasing.many,
                                             .within = within.get(),
                                             .except = intent.target.get(),
                                             .it = it});
  }
  if (phrasing.detail) {
    intent.detail = FindDetail(scene, phrasing.words);
    v1::Reference named;
    named.set_name(phrasing.words);
    if (intent.detail == nullptr) intent.refusal = NotFound(named, {});
  }
  return attempt;
}

}  // namespace

Intent Understand(const World& world, const v1::Command& command, const Scene& scene, Handle it,
                  bool by_brain) {
  const Parse parse = ParseCommand(world, command, scene, by_brain);
  if (parse.phrasings.empty()) return {.verb = parse.verb, .refusal = parse.refusal};

  // The least doubtful phrasing that makes sense, or else the first form's refusal. Where a name
  // runs on into free words, that quotes the shortest name.
  std::optional<Attempt> best;
  for (const Phrasing& phrasing : parse.phrasings) {
    Attempt attempt = Resolve(phrasing, scene, it);
    if (attempt.intent.refusal) attempt.doubt = std::numeric_limits<int>::max();
    const bool briefer = best && best->intent.refusal &&
                         phrasing.form == parse.phrasings.front().form &&
                         phrasing.words.size() > best->intent.words.size();
    if (!best || attempt.doubt < best->doubt || briefer) best = std::move(attempt);
    if (best->doubt == 0) break;
  }
  Intent intent = std::move(best->intent);
  if (intent.refusal) return intent;
  // Of several objects, those out of reach are passed over.
  std::optional<Answer> refusal;
  std::erase_if(intent.objects, [&](const ThingPtr& object) {
    const std::optional<Answer> barred = CheckReach(scene, *intent.verb, *object);
    if (barred) refusal = barred;
    return barred.has_value();
  });
  if (intent.objects.empty()) intent.refusal = refusal;
  if (!intent.refusal && intent.target != nullptr)
    intent.refusal = CheckReach(scene, *intent.verb, *intent.target);
  return intent;
}

}  // namespace umwelt

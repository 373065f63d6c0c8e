#include "actors/rules/entity/command_interpreter.h"

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "actors/rules/commands/selector.h"
#include "actors/rules/entity/command_parser.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/verbs/verb_table.h"

namespace umwelt {
namespace {

constexpr size_t kMaxQuotedNameBytes = 80;
// A parse whose names all match something, but which is refused, loses to one that works.
constexpr int kPenaltyRefused = 1;
constexpr int kPenaltyAbsent = std::numeric_limits<int>::max();

// A parse whose names have been looked up in the scene.
struct Candidate {
  CommandIntent intent;
  int penalty = 0;
};

Answer NotFound(std::string_view typed, const NameQuery& query) {
  const std::string name = Sanitize(TrimPunctuation(typed).substr(0, kMaxQuotedNameBytes));
  const std::string where = query.within != nullptr ? "in " + Definite(*query.within) : "here";
  const std::vector<NameWord> words = SplitName(name);
  constexpr v1::Outcome kOutcome = v1::OUTCOME_NOT_PERCEIVED;
  if (query.within != nullptr && query.within->Seems("state", "closed")) {
    return Refuse(v1::OUTCOME_CLOSED, "{} is closed.", Definite(*query.within));
  }
  if (words.empty()) return Refuse(kOutcome, "You find no such thing {}.", where);
  const Selector selector = ReadSelector(words);
  const bool all = selector.amount == Selector::Amount::kAll;
  if (all && !query.many) {
    return Refuse(v1::OUTCOME_BAD_SYNTAX, "One thing at a time.");
  }
  const bool carried = query.scope == Scope::kCarried;
  if (all && selector.words.empty()) {
    return carried ? Refuse(kOutcome, "You are carrying nothing{}.",
                            query.except != nullptr && query.except->carried ? " else" : "")
                   : Refuse(kOutcome, "You find nothing to take {}.", where);
  }
  return Refuse(kOutcome, R"(You find no "{}" {}.)", name, where);
}

// Reach is decided by containment and distance alone, however well a thing is perceived.
std::optional<Answer> CheckReach(const Scene& scene, const Verb& verb, const Thing& thing) {
  bool blocked = thing.remote;
  if (verb.range == Range::kReach) {
    blocked = blocked || thing.through.has_value();
    for (ThingPtr outer = scene.Find(thing.holder); outer != nullptr;
         outer = scene.Find(outer->holder)) {
      blocked = blocked || (outer->creature() && !outer->self);
    }
  }
  if (!blocked || verb.place_rule == nullptr) return std::nullopt;
  return Refuse(v1::OUTCOME_OUT_OF_REACH, "You cannot get at {}.", Definite(thing, "that"));
}

// Whether a name that matched nothing begins with something like an amount: "half the water".
bool BeginsWithAmount(const std::string& name, NameIndex& index) {
  using enum Selector::Amount;
  constexpr auto kRoughAmounts = std::to_array<std::string_view>(
      {"bit", "drop", "gulp", "little", "lot", "mouthful", "quarter", "sip", "splash", "third"});
  const std::vector<NameWord> all = SplitName(Sanitize(name));
  const NameWords words = WithoutArticles(all);
  if (words.empty()) return false;
  const Selector::Amount amount = ReadSelector(words).amount;
  const std::string& first = words.front().plain;
  if (amount == kNumber || amount == kVague || amount == kImpossible || first == "half")
    return true;
  return std::ranges::count(kRoughAmounts, first) > 0 &&
         (words.size() == 1 || !index.Find(WithoutArticles(words.subspan(1))).empty());
}

// A better refusal, if the verb takes an amount and the player seems to have meant one.
std::optional<Answer> ExplainAmount(const ParsedForm& parsed, const Answer& refusal,
                                    NameIndex& index) {
  const auto has_amount = [](std::string_view form) {
    return form.find("<amount>") != std::string_view::npos;
  };
  if (refusal.outcome == v1::OUTCOME_CLOSED || !parsed.object ||
      std::ranges::none_of(parsed.verb->forms, has_amount) ||
      !BeginsWithAmount(parsed.object->name(), index)) {
    return std::nullopt;
  }
  return Refuse(v1::OUTCOME_BAD_SYNTAX,
                R"(Write an amount as a number, a unit and "of": "250 ml of water", or "0.5 l", )"
                R"("1/4 l" or "a pint".)");
}

Candidate Resolve(const ParsedForm& parsed, NameIndex& index, const PronounTargets& pronouns) {
  Candidate candidate{{.verb = parsed.verb, .words = parsed.words, .position = parsed.position}};
  CommandIntent& intent = candidate.intent;
  const auto find = [&](const std::optional<v1::Reference>& reference, const NameQuery& query) {
    if (!reference || candidate.penalty == kPenaltyAbsent) return NameResult();
    NameResult found = FindThings(index, pronouns, *reference, query);
    if (found.absent()) {
      intent.refusal = NotFound(found.missing.empty() ? reference->name() : found.missing, query);
      candidate.penalty = kPenaltyAbsent;
    } else {
      candidate.penalty += found.penalty + (found.refusal ? kPenaltyRefused : 0);
      if (!intent.refusal) intent.refusal = found.refusal;
    }
    return found;
  };
  const auto first = [](const NameResult& found) {
    return found.things.empty() ? nullptr : found.things.front();
  };

  intent.target =
      first(find(parsed.target, {.scope = parsed.verb->target, .numbered = !parsed.many}));
  const ThingPtr source = first(find(parsed.source, {.except = intent.target.get()}));
  const bool others_found = !intent.refusal;
  NameResult objects =
      find(parsed.object, {.scope = parsed.verb->object,
                           .many = parsed.many,
                           .within = (parsed.within ? intent.target : source).get(),
                           .except = intent.target.get()});
  if (others_found && intent.refusal)
    intent.refusal = ExplainAmount(parsed, *intent.refusal, index).value_or(*intent.refusal);
  if (parsed.lacks_target && !intent.refusal) {
    intent.refusal =
        Refuse(v1::OUTCOME_BAD_SYNTAX, R"(To whom? Try "{}".)", Usage(parsed.verb->forms.front()));
    candidate.penalty += kPenaltyRefused;
  }
  if (parsed.detail) {
    intent.detail = FindDetail(index.scene(), parsed.words);
    if (intent.detail == nullptr) {
      intent.refusal = NotFound(parsed.words, {});
      candidate.penalty = kPenaltyAbsent;
    }
  }
  if (!intent.refusal) intent.objects = std::move(objects.things);
  intent.plural = objects.plural;
  intent.portions = std::move(objects.portions);
  return candidate;
}

// The parse with the lowest penalty, or else the first form's refusal. Where free words follow a
// name, the refusal quotes the shortest name.
CommandIntent ResolveBest(const std::vector<ParsedForm>& parses, NameIndex& index,
                          const PronounTargets& pronouns) {
  std::optional<Candidate> best;
  for (const ParsedForm& parsed : parses) {
    Candidate candidate = Resolve(parsed, index, pronouns);
    const bool briefer = best && best->penalty == kPenaltyAbsent &&
                         parsed.form == parses.front().form &&
                         parsed.words.size() > best->intent.words.size();
    if (!best || candidate.penalty < best->penalty || briefer) best = std::move(candidate);
    if (best->penalty == 0) break;
  }
  return std::move(best->intent);
}

// What to call a hidden door, using only the words that were typed: "the trapdoor", or "the way
// down". Nothing unless they are whole words of the door's name.
std::optional<std::string> HiddenDoorPhrase(const std::string& typed, const ThingPtr& door,
                                            NameIndex& index) {
  std::vector<NameWord> all = SplitName(Sanitize(typed));
  std::erase_if(all, IsListSeparator);
  const auto fits = [&](NameWords words) {
    return !words.empty() && std::ranges::count(index.Find(words), door, &NameMatch::thing) > 0;
  };
  const NameWords words =
      fits(WithoutArticles(all)) ? WithoutArticles(all) : ReadSelector(all).words;
  if (!fits(words)) return std::nullopt;
  if (words.size() == 1 && CompassDirection(words.front().plain) == door->direction)
    return "the way " + door->direction;
  std::string phrase = "the";
  for (const NameWord& word : words) phrase += ' ' + word.accented;
  return phrase;
}

// The door of a hidden exit is not perceived, but a player who names it can operate it or walk to
// it.
std::optional<CommandIntent> ResolveHiddenDoor(std::vector<ParsedForm> parses, const Scene& scene,
                                               const v1::Disposition& disposition) {
  std::erase_if(parses, [](const ParsedForm& parsed) {
    return !parsed.object || !parsed.object->has_name() || !parsed.verb->finds_hidden_doors;
  });
  if (parses.empty()) return std::nullopt;
  Scene wider = scene;
  wider.things.insert(wider.things.end(), scene.hidden_doors.begin(), scene.hidden_doors.end());
  NameIndex index(wider, disposition);
  for (const ParsedForm& parsed : parses) {
    CommandIntent intent = Resolve(parsed, index, {}).intent;
    if (intent.refusal) continue;
    ThingPtr& door = intent.objects.front();
    if (scene.Find(door->handle) != nullptr) continue;
    std::optional<std::string> phrase = HiddenDoorPhrase(parsed.object->name(), door, index);
    if (!phrase) continue;
    door = std::make_shared<const Thing>(Thing{.handle = door->handle, .name = *std::move(phrase)});
    return intent;
  }
  return std::nullopt;
}

// The `count` in an order's data. Null if it has none.
const v1::Data* CountIn(const v1::Order& order) {
  for (const v1::Data::Record::Field& field : order.data().record().fields()) {
    if (field.name() == "count") return &field.value();
  }
  return nullptr;
}

// Settles how much of a lone object is meant, where its name has not said.
void SettlePortion(const v1::Order& order, bool by_brain, CommandIntent& intent) {
  const Verb& verb = *intent.verb;
  // Looking at a coin, or walking to one, splits nothing.
  if (verb.place_rule == nullptr || (verb.range == Range::kAny && IsBuiltIn(verb)))
    return intent.portions.clear();
  if (intent.objects.size() != 1) return;
  ThingPtr& object = intent.objects.front();
  if (const v1::Data* count = object->count > 0 ? CountIn(order) : nullptr) {
    if (count->integer() < 1) {
      intent.refusal = Refuse(v1::OUTCOME_BAD_SYNTAX, "A count is an integer from 1.");
      return;
    }
    intent.portions = {{{object->handle}, static_cast<uint64_t>(count->integer())}};
  }
  // What is eaten may be a stack without seeming so.
  const bool one =
      (by_brain && (object->count > 0 || object->kind == nullptr)) || verb.name == "eat";
  if (one && intent.portions.empty() && !intent.plural) intent.portions = {{{object->handle}, 1}};
  // A refusal is then about "the coin", and not about the heap.
  if (object->count > 1 && intent.portions.size() == 1 && intent.portions[0].count == 1 &&
      !intent.portions[0].spared) {
    Thing single = *object;
    single.count = 1;
    single.estimated = false;
    object = std::make_shared<const Thing>(std::move(single));
  }
}

}  // namespace

CommandIntent InterpretCommand(const World& world, const v1::Command& command, const Scene& scene,
                               const v1::Disposition& disposition, const PronounTargets& pronouns,
                               bool by_brain) {
  const ParseResult parse = ParseCommand(world, command, scene, by_brain);
  if (parse.parses.empty()) return {.verb = parse.verb, .refusal = parse.refusal};

  NameIndex index(scene, disposition);
  CommandIntent intent = ResolveBest(parse.parses, index, pronouns);
  if (intent.refusal && intent.refusal->outcome == v1::OUTCOME_NOT_PERCEIVED && !by_brain &&
      !scene.hidden_doors.empty())
    intent = ResolveHiddenDoor(parse.parses, scene, disposition).value_or(intent);
  if (intent.refusal) return intent;
  // Of several objects, those out of reach are passed over.
  std::optional<Answer> refusal;
  std::erase_if(intent.objects, [&](const ThingPtr& object) {
    const std::optional<Answer> blocked = CheckReach(scene, *intent.verb, *object);
    if (blocked) refusal = blocked;
    return blocked.has_value();
  });
  if (intent.objects.empty()) intent.refusal = refusal;
  if (!intent.refusal && intent.target != nullptr)
    intent.refusal = CheckReach(scene, *intent.verb, *intent.target);
  if (!intent.refusal) SettlePortion(command.order(), by_brain, intent);
  return intent;
}

}  // namespace umwelt

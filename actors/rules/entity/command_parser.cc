#include "actors/rules/entity/command_parser.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>
#include <utility>

#include "actors/rules/bulk/units.h"
#include "actors/rules/commands/name_list.h"
#include "actors/rules/commands/selector.h"
#include "actors/rules/language/name_words.h"
#include "actors/rules/verbs/verb_table.h"

namespace umwelt {
namespace {

constexpr size_t kMaxNameWords = 10;
// For a slot that takes a list.
constexpr size_t kMaxListedWords = 40;
// How much of a mistyped word is quoted back.
constexpr size_t kMaxQuotedBytes = 40;

using Words = std::span<const std::string>;

std::string Joined(Words words) { return fmt::to_string(fmt::join(words, " ")); }

// Takes the first part off a form: a slot, or a choice of words.
std::string_view TakePart(std::string_view& form) {
  const std::string_view part = form.substr(0, form.find(' '));
  form.remove_prefix(std::min(form.size(), part.size() + 1));
  return part;
}

bool IsSlot(std::string_view part) { return part.starts_with('<'); }

// The form in which a typed word is compared with a form's own: "look" for "Look!".
std::string KeywordOf(std::string_view word) { return Fold(TrimPunctuation(word)); }

bool IsOneOf(std::string_view choices, std::string_view keyword) {
  while (true) {
    const size_t bar = choices.find('|');
    const std::string_view choice = choices.substr(0, bar);
    // A script's verb may have accents, or punctuation of its own.
    const bool plain = !choice.empty() && choice.back() >= 'a' && IsAscii(choice);
    if (plain ? choice == keyword : KeywordOf(choice) == keyword) return true;
    if (bar == std::string_view::npos) return false;
    choices.remove_prefix(bar + 1);
  }
}

std::optional<Vec> ParsePosition(Words words) {
  std::string text = KeywordOf(Joined(words));
  std::ranges::replace(text, ',', ' ');
  std::vector<double> numbers;
  for (const std::string& word : SplitWords(text)) {
    const char* last = word.data() + word.size();
    const auto [end, error] = std::from_chars(word.data(), last, numbers.emplace_back());
    if (error != std::errc() || end != last || !std::isfinite(numbers.back())) return std::nullopt;
  }
  // "1,5 2" could be a decimal comma as well as three numbers.
  if (numbers.size() < 2 || numbers.size() > 3 || (words.size() == 2 && numbers.size() == 3)) {
    return std::nullopt;
  }
  numbers.resize(3);
  return Vec{numbers[0], numbers[1], numbers[2]};
}

void NoteSlot(std::string_view slot, ParsedForm& parsed) {
  parsed.many |= slot == "<things>";
  parsed.within |= slot == "<holder>";
  parsed.detail |= slot == "<detail>";
}

// The direction as the exit spells it. Empty if the words are not a direction.
std::string DirectionOf(const std::string& words, const Scene& scene) {
  std::string lower = Lowercase(words);
  if (CompassDirection(lower) || scene.FindWay(lower) != nullptr) return lower;
  std::string keyword = KeywordOf(words);
  if (CompassDirection(keyword)) return keyword;
  for (const Way& way : scene.ways) {
    if (KeywordOf(way.exit->direction()) == keyword) return way.exit->direction();
  }
  return "";
}

// A built-in verb that is not speech ignores a final full stop, as in "help take.".
bool KeepsPunctuation(const Verb& verb) {
  return verb.speech != Speech::kNever || verb.brain_only || !IsBuiltIn(verb);
}

bool FillSlot(std::string_view slot, Words words, const Scene& scene, ParsedForm& parsed) {
  NoteSlot(slot, parsed);
  if (slot == "<position>") {
    parsed.position = ParsePosition(words);
    if (parsed.position) parsed.position = *parsed.position * DistanceUnitOf(scene.units).si;
    return parsed.position.has_value();
  }
  if (slot == "<thing>" || slot == "<things>") {
    parsed.object.emplace().set_name(Joined(words));
  } else if (slot == "<target>" || slot == "<holder>") {
    parsed.target.emplace().set_name(Joined(words));
  } else if (slot == "<sense>") {
    parsed.words = Lowercase(TrimPunctuation(Joined(words)));
    return scene.FindSense(parsed.words) != nullptr;
  } else if (slot == "<source>") {
    parsed.source.emplace().set_name(Joined(words));
  } else if (slot == "<amount>") {
    parsed.words = KeywordOf(Joined(words));
    return ParseVolume(parsed.words).has_value();
  } else if (slot == "<direction>") {
    parsed.words = DirectionOf(Joined(words), scene);
    return !parsed.words.empty();
  } else {
    const std::string text = Joined(words);
    parsed.words = KeepsPunctuation(*parsed.verb) ? text : TrimPunctuation(text);
  }
  return true;
}

// Adds every way to match the words to the form, longer names first.
void MatchForm(std::string_view form, Words words, const Scene& scene, const ParsedForm& so_far,
               std::vector<ParsedForm>& out) {
  if (form.empty() || words.empty()) {
    if (form.empty() && words.empty()) out.push_back(so_far);
    return;
  }
  const std::string_view part = TakePart(form);
  if (!IsSlot(part)) {
    if (IsOneOf(part, KeywordOf(words.front())))
      MatchForm(form, words.subspan(1), scene, so_far, out);
    return;
  }
  // Whatever follows free words is short, so they need not be tried at every length.
  const bool free = part == "<words>";
  const size_t most =
      free ? words.size()
           : std::min(words.size(), part == "<things>" ? kMaxListedWords : kMaxNameWords);
  const size_t spare = form.empty() ? 0 : free ? kMaxNameWords + 1 : words.size();
  for (size_t length = most; length > 0 && words.size() - length <= spare; --length) {
    // In "whisper Bob ... well", the dots are part of the speech.
    if (form == "<words>" && length > 1 && !HasLetterOrDigit(words[length - 1])) continue;
    ParsedForm next = so_far;
    if (FillSlot(part, words.first(length), scene, next)) {
      MatchForm(form, words.subspan(length), scene, next, out);
    }
  }
}

// "put all in bag except hat" is "put all except hat in bag".
std::optional<ParsedForm> WithExceptionMoved(ParsedForm parsed) {
  if (!parsed.many || !parsed.object || !parsed.target) return std::nullopt;
  const std::vector<std::string> words = SplitWords(parsed.target->name());
  const auto but = std::ranges::find_if(words, BeginsException, KeywordOf);
  if (but == words.begin() || but == words.end()) return std::nullopt;
  parsed.target->set_name(Joined({words.begin(), but}));
  *parsed.object->mutable_name() += ' ' + Joined({but, words.end()});
  return parsed;
}

// Without "to", a number or "please" is never a target, even if somebody has that name. Otherwise a
// player called Two would get all the coins for "give two coins".
void DropFalseTarget(ParsedForm& parsed) {
  if (!parsed.object || !parsed.target) return;
  const std::string& target = parsed.target->name();
  if (parsed.form.find("<target> <things>") != std::string_view::npos) {
    const std::string both = target + ' ' + parsed.object->name();
    const std::vector<NameWord> words = SplitName(both);
    if (ReadSelector(words).words.size() > SplitName(parsed.object->name()).size()) return;
    parsed.object->set_name(both);
  } else if (parsed.form.ends_with("<things> <target>") &&
             parsed.verb->target == Scope::kCreature) {
    const std::vector<NameWord> words = SplitName(target);
    const Selector selector = ReadSelector(words);
    const bool count = selector.amount == Selector::Amount::kNumber && selector.words.empty();
    if (!count && KeywordOf(target) != "please") return;
  } else {
    return;
  }
  parsed.target.reset();
  parsed.lacks_target = true;
}

// Without a final "please", or a "!" that stands by itself and is not what something is called.
Words WithoutEnding(Words words, const Scene& scene) {
  const auto is_ending = [&](const std::string& word) {
    if (KeywordOf(word) == "please") return true;
    return TrimPunctuation("x" + word) == "x" &&
           std::ranges::none_of(scene.things, [&](const ThingPtr& thing) {
             return thing->name == word || (thing->kind != nullptr && thing->kind->noun() == word);
           });
  };
  // As in "look, please !". The bound keeps a long line of them cheap.
  constexpr int kMaxEndingWords = 3;
  for (int i = 0; i < kMaxEndingWords && words.size() > 1 && is_ending(words.back()); ++i)
    words = words.first(words.size() - 1);
  return words;
}

// Whether the end of the line may be the player's own words, which are kept as they were typed.
bool TakesOwnWords(const Verb& verb) {
  return (KeepsPunctuation(verb) || verb.keeps_ending) &&
         std::ranges::any_of(verb.forms,
                             [](std::string_view form) { return form.ends_with("<words>"); });
}

bool IsTyped(const Verb& verb) { return !verb.forms.empty() && !verb.brain_only; }

ParseResult Unknown(const std::string& word) {
  const std::string quoted = Sanitize(word.substr(0, kMaxQuotedBytes));
  return {.refusal =
              Refuse(v1::OUTCOME_UNKNOWN_VERB, R"("{}" is not a verb. Try "help".)", quoted)};
}

ParseResult Malformed(const Verb& verb) {
  return {.verb = &verb,
          .refusal = Refuse(v1::OUTCOME_BAD_SYNTAX, R"(Try "{}", or "help {}".)",
                            Usage(verb.forms.front()), verb.name)};
}

ParseResult ParseLine(const World& world, const std::string& text, const Scene& scene) {
  std::string line = Sanitize(text);
  for (const std::string_view mark : {"'", ":", "‘", "’"}) {
    if (line.starts_with(mark)) line.insert(mark.size(), " ");
  }
  const std::vector<std::string> words = SplitWords(line);
  if (words.empty()) return {.refusal = Refuse(v1::OUTCOME_BAD_SYNTAX, R"(Try "help".)")};

  const std::string first = KeywordOf(words.front());
  const Words bare = WithoutEnding(words, scene);
  ParseResult parse;
  std::vector<ParsedForm> as_typed;
  const Verb* meant = world.FindVerb(first);
  if (meant != nullptr && (!IsTyped(*meant) || meant->secret)) meant = nullptr;
  for (const Verb& verb : world.verbs()) {
    if (!IsTyped(verb)) continue;
    for (const std::string_view form : verb.forms) {
      const bool opens = IsOneOf(form.substr(0, form.find(' ')), first);
      if (opens && meant == nullptr && !verb.secret) meant = &verb;
      if (!opens && !IsSlot(form)) continue;
      if (bare.size() < words.size() && !TakesOwnWords(verb))
        MatchForm(form, bare, scene, {.verb = &verb, .form = form}, parse.parses);
      MatchForm(form, words, scene, {.verb = &verb, .form = form}, as_typed);
    }
  }
  parse.parses.insert(parse.parses.end(), as_typed.begin(), as_typed.end());
  std::ranges::for_each(parse.parses, DropFalseTarget);
  for (size_t i = 0; i < parse.parses.size(); ++i) {
    std::optional<ParsedForm> moved = WithExceptionMoved(parse.parses[i]);
    if (moved)
      parse.parses.insert(parse.parses.begin() + static_cast<ptrdiff_t>(i++), *std::move(moved));
  }
  if (!parse.parses.empty()) return parse;
  return meant != nullptr ? Malformed(*meant) : Unknown(words.front());
}

std::optional<ParsedForm> MatchOrder(const Verb& verb, std::string_view form,
                                     const v1::Order& order, const Scene& scene) {
  ParsedForm parsed{.verb = &verb};
  bool words = false;
  while (!form.empty()) {
    const std::string_view part = TakePart(form);
    NoteSlot(part, parsed);
    if (part == "<thing>" || part == "<things>") {
      parsed.object = order.object();
    } else if (part == "<target>" || part == "<holder>") {
      parsed.target = order.target();
    } else if (part == "<position>") {
      parsed.position = FromProto(order.position());
    } else if (part == "<source>") {
      return std::nullopt;
    } else if (IsSlot(part)) {
      words = true;
      const std::vector<std::string> given = SplitWords(Sanitize(order.words()));
      if (given.empty() || !FillSlot(part, given, scene, parsed)) return std::nullopt;
    }
  }
  const bool same_parts = parsed.object.has_value() == order.has_object() &&
                          parsed.target.has_value() == order.has_target() &&
                          parsed.position.has_value() == order.has_position() &&
                          words == !order.words().empty();
  const bool finite = std::isfinite(Distance(parsed.position.value_or(Vec()), Vec()));
  return same_parts && finite ? std::optional(parsed) : std::nullopt;
}

ParseResult ParseOrder(const World& world, const v1::Order& order, const Scene& scene,
                       bool by_brain) {
  const Verb* verb = world.FindVerb(Lowercase(order.verb()));
  if (verb == nullptr || !(IsTyped(*verb) || (by_brain && verb->brain_only)))
    return Unknown(order.verb());
  for (const Verb& row : world.verbs()) {
    if (row.name != verb->name) continue;
    for (const std::string_view form : row.forms) {
      if (auto parsed = MatchOrder(row, form, order, scene)) return {{std::move(*parsed)}};
    }
  }
  return verb->secret && !by_brain ? Unknown(order.verb()) : Malformed(*verb);
}

}  // namespace

ParseResult ParseCommand(const World& world, const v1::Command& command, const Scene& scene,
                         bool by_brain) {
  return command.has_order() ? ParseOrder(world, command.order(), scene, by_brain)
                             : ParseLine(world, command.text(), scene);
}

std::string Usage(std::string_view form) {
  std::vector<std::string_view> parts;
  while (!form.empty()) {
    const std::string_view part = TakePart(form);
    parts.push_back(part.substr(0, part.find('|')));
  }
  return fmt::to_string(fmt::join(parts, " "));
}

}  // namespace umwelt

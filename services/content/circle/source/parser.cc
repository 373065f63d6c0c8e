#include "services/content/circle/source/parser.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt::circle {
namespace {

using content::Quote;
using Words = Scanner::Words;

constexpr size_t kTbaFlagFields = 4;
constexpr int kRoomsInOldZone = 100;
constexpr size_t kTbaZoneFields = 10;
// DikuMUD ends a file with a record of this number, which has nothing in it.
constexpr int kLastRecord = 99'999;

// The `index`th set of flags of a line, whose first begins at word `first`.
Flags FlagsAt(Scanner& in, const Words& words, size_t first, size_t index, bool tba) {
  const size_t width = tba ? kTbaFlagFields : 1;
  return in.ToFlags(std::span(words).subspan(first + index * width, width));
}

void FailUnexpected(Scanner& in, std::string_view line, std::string_view expected) {
  in.Fail(fmt::format("expected {}, but found {}", expected, Quote(line)),
          "Correct this line, or look above it for a text that lacks its ~.");
}

// For numbers that the import has no use for. A bad one still shows that the record is broken.
void CheckNumbers(Scanner& in, std::span<const std::string> words) {
  for (const std::string& word : words) in.ToNumber(word);
}

// "2d6+3". A part that is missing or is no number counts as zero.
double MeanOfDice(const std::string& dice) {
  const std::vector<std::string> parts = absl::StrSplit(dice, absl::ByAnyChar("dD+"));
  const auto part = [&](size_t i) {
    int number = 0;
    return i < parts.size() && absl::SimpleAtoi(parts[i], &number) ? number : 0.0;
  };
  return (part(0) * (part(1) + 1) / 2) + part(2);
}

Extra ParseExtra(Scanner& in) { return {in.source(), in.TakeString(), in.TakeString()}; }

void ParseTriggers(Scanner& in, Record& record) {
  while (FirstWord(in.Peek()) == "T") {
    record.triggers.push_back(in.ToNumber(in.TakeWords({2}, "T trigger")[1]));
  }
}

void ParseExit(Scanner& in, bool tba, Room& room, Warnings& warnings) {
  const std::string_view line = FirstWord(in.Peek()) == "D" ? in.TakeLine() : in.TakeMark();
  const int direction = in.ToNumber(Trim(line.substr(1)));
  if (direction < 0 || direction >= std::ssize(kDirections)) {
    in.Fail(fmt::format("{} is no direction", Quote(line)), "Use D0 to D9.");
  }
  Exit exit{in.source(), in.TakeString(), in.TakeString()};
  const Words words = in.TakeWords({3}, "door key to_room");
  exit.door = in.ToNumber(words[0]);
  exit.key = in.ToNumber(words[1]);
  exit.to = in.ToNumber(words[2]);
  // To tbaMUD, room 0 is nowhere.
  if (tba && exit.to == 0) exit.to = -1;
  if (in.failed()) return;
  if (room.exits.contains(direction)) {
    warnings.Add(room.exits[direction].source,
                 fmt::format("room {} has a second exit {}, which replaces this one", room.number,
                             kDirections[direction]));
  }
  room.exits[direction] = std::move(exit);
}

void ParseBody(Scanner& in, Room& room, Records& records, Warnings& warnings) {
  room.name = in.TakeString();
  room.description = in.TakeString();
  const Words words = in.TakeWords({3, 6}, "zone flags sector");
  const bool tba = words.size() > 3;
  records.tba |= tba;
  CheckNumbers(in, std::span(words).first(1));
  room.flags = FlagsAt(in, words, 1, 0, tba);
  room.sector = in.ToNumber(words.back());
  while (!in.failed()) {
    const std::string_view line = in.Peek();
    if (line.starts_with('D')) {
      ParseExit(in, tba, room, warnings);
      continue;
    }
    const std::string_view mark = in.TakeMark();
    if (mark == "S") break;
    if (mark == "E") {
      room.extras.push_back(ParseExtra(in));
    } else {
      FailUnexpected(in, line, "D0 to D9, E or S");
    }
  }
  ParseTriggers(in, room);
}

void ParseNames(Scanner& in, Prototype& prototype) {
  prototype.keywords = in.TakeString();
  prototype.short_name = in.TakeString();
  prototype.line = in.TakeString();
}

void ParseAbilities(Scanner& in, Mob& mob) {
  while (!in.failed()) {
    if (FirstWord(in.Peek()) == "T") {
      mob.triggers.push_back(in.ToNumber(in.TakeWords({2}, "T trigger")[1]));
      in.Warn("mobs' triggers stand before their closing E");
      continue;
    }
    const std::string_view line = in.TakeLine();
    if (line == "E") return;
    if (line.starts_with('#')) FailUnexpected(in, line, "`Key: value` or E");
    if (line.find(':') == std::string_view::npos) in.Warn("mobs' abilities are not `Key: value`");
    mob.abilities.emplace_back(line);
  }
}

void ParseBody(Scanner& in, Mob& mob, Records& records, Warnings& /*warnings*/) {
  ParseNames(in, mob);
  mob.description = in.TakeString();
  const Words flags = in.TakeWords({4, 10}, "actions affects alignment S|E");
  const bool tba = flags.size() > 4;
  records.tba |= tba;
  mob.actions = FlagsAt(in, flags, 0, 0, tba);
  mob.affects = FlagsAt(in, flags, 0, 1, tba) >> (tba ? 1 : 0);
  mob.alignment = in.ToNumber(flags[flags.size() - 2]);
  const std::string form = Lowercase(flags.back()).substr(0, 1);
  if (form != "s" && form != "e") FailUnexpected(in, flags.back(), "S or E");

  Words words = in.TakeWords({5}, "level to_hit armour hit_dice damage_dice");
  CheckNumbers(in, std::span(words).first(3));
  mob.health = MeanOfDice(words[3]);
  mob.damage = MeanOfDice(words[4]);
  words = in.TakeWords({2}, "gold experience");
  mob.gold = in.ToNumber(words[0]);
  CheckNumbers(in, std::span(words).last(1));
  words = in.TakeWords({3}, "position usual_position sex");
  mob.position = in.ToNumber(words[0]);
  mob.usual_position = in.ToNumber(words[1]);
  mob.sex = in.ToNumber(words[2]);

  if (form == "e") ParseAbilities(in, mob);
  ParseTriggers(in, mob);
}

void ParseBody(Scanner& in, Object& object, Records& records, Warnings& /*warnings*/) {
  ParseNames(in, object);
  object.action_text = in.TakeString();
  Words words = in.TakeWords({3, 4, 13}, "type extras wear");
  const bool tba = words.size() > 4;
  records.tba |= tba;
  object.type = in.ToNumber(words[0]);
  object.effects = FlagsAt(in, words, 1, 0, tba);
  object.wear = FlagsAt(in, words, 1, 1, tba);
  if (words.size() > 3) object.affects = FlagsAt(in, words, 1, 2, tba) >> (tba ? 1 : 0);

  words = in.TakeWords({4}, "value value value value");
  for (size_t i = 0; i < object.values.size(); ++i) object.values[i] = in.ToNumber(words[i]);
  words = in.TakeWords({3, 4, 5}, "weight cost rent");
  words.resize(5, "0");
  object.weight_pounds = in.ToNumber(words[0]);
  object.cost = in.ToNumber(words[1]);
  object.rent = in.ToNumber(words[2]);
  object.level = in.ToNumber(words[3]);
  object.timer = in.ToNumber(words[4]);

  const auto goes_on = [&] { return FirstWord(in.Peek()) == "E" || FirstWord(in.Peek()) == "A"; };
  for (ParseTriggers(in, object); goes_on(); ParseTriggers(in, object)) {
    if (in.TakeMark() == "E") {
      object.extras.push_back(ParseExtra(in));
    } else {
      CheckNumbers(in, in.TakeWords({2}, "location modifier"));
      object.has_bonuses = true;
    }
  }
}

Reset ParseReset(Scanner& in, std::string_view line) {
  Reset reset{.source = in.source(), .command = line[0]};
  if (std::string_view("MOGEPDRTV").find(reset.command) == std::string_view::npos) {
    FailUnexpected(in, line, "one of the commands M, O, G, E, P, D, R, T and V, or S");
    return reset;
  }
  // The comment may follow the last number with no blank between.
  std::string numbers(line.substr(1));
  numbers.insert(std::min(numbers.find_first_of("(*;"), numbers.size()), " ");
  const Words words = SplitWords(numbers);
  const int count = reset.command == 'G' || reset.command == 'R' ? 2 : 3;
  if (std::ssize(words) <= count) {
    FailUnexpected(in, line, fmt::format("{} numbers after {}", count + 1, reset.command));
    return reset;
  }
  reset.conditional = in.ToNumber(words[0]) != 0;
  for (int i = 0; i < count; ++i) reset.arguments[i] = in.ToNumber(words[i + 1]);
  return reset;
}

// Whether the line is a zone's name, which may lack its ~, rather than numbers.
bool IsZoneName(std::string_view line) {
  return line.find('~') != std::string_view::npos ||
         FirstWord(line).find_first_not_of("#0123456789") != std::string_view::npos;
}

void ParseZoneHeader(Scanner& in, Zone& zone) {
  Words words = in.TakeWords({4, 3, 5, 6, 7, 8, 9, kTbaZoneFields}, "bottom top lifespan mode");
  // Before version 3.1, a zone's number gave its bottom. Forks of those have further fields too.
  const bool old = words.size() == 3 || in.ToNumber(words[0]) > in.ToNumber(words[1]);
  if (old) words.insert(words.begin(), std::to_string(int64_t{zone.number} * kRoomsInOldZone));
  zone.bottom = in.ToNumber(words[0]);
  zone.top = in.ToNumber(words[1]);
  zone.lifespan_minutes = in.ToNumber(words[2]);
  zone.mode = in.ToNumber(words[3]);
  if (!old && words.size() == kTbaZoneFields) {
    zone.options.assign(words.begin() + 4, words.end());
  } else if (words.size() > 4) {
    in.Warn("further fields after `bottom top lifespan mode` are left out");
  }
}

void ParseBody(Scanner& in, Zone& zone, Records& records, Warnings& /*warnings*/) {
  zone.name = in.TakeName();
  if (IsZoneName(in.Peek())) zone.builders = std::exchange(zone.name, in.TakeName());
  ParseZoneHeader(in, zone);
  records.tba |= !zone.options.empty() || !zone.builders.empty();

  while (!in.failed() && FirstWord(in.Peek()) != "S" && !in.Peek().starts_with('$')) {
    const std::string_view line = in.TakeLine();
    if (!in.failed()) zone.resets.push_back(ParseReset(in, line));
  }
  if (in.Peek().starts_with('$')) {
    in.Warn("zones end at their $, with no S");
  } else {
    in.TakeMark();
  }
  zone.comments = in.TakeComments();
}

// Returns whether the file ends here, and takes its closing $.
bool TakeEnd(Scanner& in, bool after_zone) {
  if (in.Peek().starts_with('$')) return !in.TakeLine().empty();
  // A zone's S shows that none of it is missing, and tbaMUD reads no further.
  if (!after_zone || BeginsRecord(in.Peek())) return false;
  if (in.Peek().empty()) in.Warn("zone files lack their final $");
  return true;
}

template <typename T>
void ParseFile(Scanner& in, std::map<int, T>& all, Records& records, Warnings& warnings) {
  bool after_zone = false;
  while (!in.failed() || in.Recover()) {
    if (TakeEnd(in, after_zone)) break;
    if (!BeginsRecord(in.Peek())) {
      FailUnexpected(in, in.TakeLine(), "#number or $");
      continue;
    }
    T record;
    record.number = in.ToNumber(in.TakeMark().substr(1));
    record.source = in.source();
    if (record.number == kLastRecord && (in.Peek().empty() || TakeEnd(in, false))) break;
    after_zone = std::is_same_v<T, Zone>;
    ParseBody(in, record, records, warnings);
    if (const auto first = all.find(record.number); first != all.end()) {
      warnings.Add(record.source,
                   fmt::format("#{} is left out, because {} has that number too", record.number,
                               content::FormatLocation(first->second.source)),
                   "Renumber one of them, and import again.");
    } else {
      all[record.number] = std::move(record);
    }
  }
  if (!in.Peek().empty()) {
    in.TakeLine();
    warnings.Count(in.source(), "what follows the end of the records is left out");
  }
  for (const Extra& comment : in.TakeComments()) {
    warnings.Count(comment.source, "comments are not carried over");
  }
}

}  // namespace

void ParseRooms(Scanner& in, Records& records, Warnings& warnings) {
  ParseFile(in, records.rooms, records, warnings);
}

void ParseMobs(Scanner& in, Records& records, Warnings& warnings) {
  ParseFile(in, records.mobs, records, warnings);
}

void ParseObjects(Scanner& in, Records& records, Warnings& warnings) {
  ParseFile(in, records.objects, records, warnings);
}

void ParseZones(Scanner& in, Records& records, Warnings& warnings) {
  ParseFile(in, records.zones, records, warnings);
}

}  // namespace umwelt::circle

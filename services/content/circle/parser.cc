#include "services/content/circle/parser.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt::circle {
namespace {

using content::Quote;
using Words = Scanner::Words;

constexpr size_t kTbaFlagFields = 4;
constexpr int kRoomsInOldZone = 100;

// The `index`th set of flags of a line, whose first begins at word `first`.
Flags FlagsAt(Scanner& in, const Words& words, size_t first, size_t index, bool tba) {
  const size_t width = tba ? kTbaFlagFields : 1;
  return in.ToFlags(std::span(words).subspan(first + index * width, width));
}

void FailUnexpected(Scanner& in, std::string_view line, std::string_view expected) {
  in.Fail(fmt::format("expected {}, but found {}", expected, Quote(line)),
          "Correct this line, or look above it for a text that lacks its ~.");
}

Extra ParseExtra(Scanner& in) { return {in.source(), in.TakeString(), in.TakeString()}; }

void ParseTriggers(Scanner& in, Record& record) {
  while (in.Peek().starts_with("T ")) {
    record.triggers.push_back(in.ToNumber(in.TakeWords({2}, "T trigger")[1]));
  }
}

void ParseExit(Scanner& in, std::string_view line, Room& room, Warnings& warnings) {
  const int direction = in.ToNumber(Trim(line.substr(1)));
  if (direction < 0 || direction >= std::ssize(kDirections)) {
    in.Fail(fmt::format("{} is no direction", Quote(line)), "Use D0 to D9.");
  }
  Exit exit{in.source(), in.TakeString(), in.TakeString()};
  const Words words = in.TakeWords({3}, "door key to_room");
  exit.door = in.ToNumber(words[0]);
  exit.key = in.ToNumber(words[1]);
  exit.to = in.ToNumber(words[2]);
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
  room.zone = in.ToNumber(words[0]);
  room.flags = FlagsAt(in, words, 1, 0, tba);
  room.sector = in.ToNumber(words.back());
  for (auto line = in.TakeLine(); line != "S" && !in.failed(); line = in.TakeLine()) {
    if (line == "E") {
      room.extras.push_back(ParseExtra(in));
    } else if (line.starts_with('D')) {
      ParseExit(in, line, room, warnings);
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

void ParseBody(Scanner& in, Mob& mob, Records& records, Warnings& /*warnings*/) {
  ParseNames(in, mob);
  mob.description = in.TakeString();
  const Words flags = in.TakeWords({4, 10}, "actions affects alignment S|E");
  const bool tba = flags.size() > 4;
  records.tba |= tba;
  mob.actions = FlagsAt(in, flags, 0, 0, tba);
  mob.affects = FlagsAt(in, flags, 0, 1, tba) >> (tba ? 1 : 0);
  mob.alignment = in.ToNumber(flags[flags.size() - 2]);
  const std::string form = Lowercase(flags.back());
  if (form != "s" && form != "e") FailUnexpected(in, flags.back(), "S or E");

  Words words = in.TakeWords({5}, "level to_hit armour hit_dice damage_dice");
  mob.level = in.ToNumber(words[0]);
  mob.to_hit = in.ToNumber(words[1]);
  mob.armour = in.ToNumber(words[2]);
  mob.hit_points = words[3];
  mob.damage = words[4];
  words = in.TakeWords({2}, "gold experience");
  mob.gold = in.ToNumber(words[0]);
  mob.experience = in.ToNumber(words[1]);
  words = in.TakeWords({3}, "position usual_position sex");
  mob.position = in.ToNumber(words[0]);
  mob.usual_position = in.ToNumber(words[1]);
  mob.sex = in.ToNumber(words[2]);

  while (form == "e" && !in.failed()) {
    const std::string_view line = in.TakeLine();
    if (line == "E") break;
    if (line.find(':') == std::string_view::npos) FailUnexpected(in, line, "`Key: value` or E");
    mob.abilities.emplace_back(line);
  }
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

  for (ParseTriggers(in, object); in.Peek() == "E" || in.Peek() == "A"; ParseTriggers(in, object)) {
    if (in.TakeLine() == "E") {
      object.extras.push_back(ParseExtra(in));
    } else {
      words = in.TakeWords({2}, "location modifier");
      object.applies.push_back({in.ToNumber(words[0]), in.ToNumber(words[1])});
    }
  }
}

Reset ParseReset(Scanner& in, std::string_view line) {
  Reset reset{.source = in.source(), .letter = line[0]};
  if (std::string_view("MOGEPDRTV").find(reset.letter) == std::string_view::npos) {
    FailUnexpected(in, line, "one of the commands M, O, G, E, P, D, R, T and V, or S");
    return reset;
  }
  const Words words = SplitWords(line.substr(1));
  const int count = reset.letter == 'G' || reset.letter == 'R' ? 2 : 3;
  if (std::ssize(words) <= count) {
    FailUnexpected(in, line, fmt::format("{} numbers after {}", count + 1, reset.letter));
    return reset;
  }
  reset.conditional = in.ToNumber(words[0]) != 0;
  for (int i = 0; i < count; ++i) reset.arguments[i] = in.ToNumber(words[i + 1]);
  reset.rest = fmt::format("{}", fmt::join(words.begin() + count + 1, words.end(), " "));
  return reset;
}

void ParseBody(Scanner& in, Zone& zone, Records& records, Warnings& /*warnings*/) {
  zone.name = in.TakeString();
  if (in.Peek().ends_with('~')) zone.builders = std::exchange(zone.name, in.TakeString());

  Words words = in.TakeWords({4, 3, 5, 6, 7, 8, 9, 10}, "bottom top lifespan mode");
  // Before version 3.1, a zone's number gave its bottom.
  if (words.size() == 3)
    words.insert(words.begin(), std::to_string(int64_t{zone.number} * kRoomsInOldZone));
  zone.bottom = in.ToNumber(words[0]);
  zone.top = in.ToNumber(words[1]);
  zone.lifespan_minutes = in.ToNumber(words[2]);
  zone.mode = in.ToNumber(words[3]);
  zone.options.assign(words.begin() + 4, words.end());
  records.tba |= !zone.options.empty() || !zone.builders.empty();

  for (auto line = in.TakeLine(); line != "S" && !in.failed(); line = in.TakeLine()) {
    zone.resets.push_back(ParseReset(in, line));
  }
  zone.comments = in.TakeComments();
}

template <typename T>
void ParseFile(Scanner& in, std::map<int, T>& all, Records& records, Warnings& warnings) {
  while (!in.failed() || in.Recover()) {
    const std::string_view line = in.TakeLine();
    if (line.starts_with('$')) break;
    if (!BeginsRecord(line)) {
      FailUnexpected(in, line, "#number or $");
      continue;
    }
    T record;
    record.source = in.source();
    record.number = in.ToNumber(line.substr(1));
    ParseBody(in, record, records, warnings);
    if (const auto first = all.find(record.number); first != all.end()) {
      warnings.Add(record.source,
                   fmt::format("#{} is left out, because {} has that number too", record.number,
                               content::Cite(first->second.source)),
                   "Renumber one of them, and import again.");
    } else {
      all[record.number] = std::move(record);
    }
  }
  if (!in.Peek().empty()) {
    in.TakeLine();
    warnings.Add(in.source(), "what follows the closing $ is left out");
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

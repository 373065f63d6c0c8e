#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/percepts/ground_writer.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

char SymbolOf(const v1::Terrain& terrain) {
  const double light = Passes(terrain, kLight);
  if (terrain.speed() > 0) return light < 1 ? '"' : terrain.speed() < 1 ? ',' : '.';
  if (light == 0) return '#';
  return Passes(terrain, kTouch) == 0 ? '=' : '~';
}

// The cells around the character, a character each, and what those stand for.
class TextMap {
 public:
  // To each side of the character, so that the map fits a terminal of 80 by 24.
  static constexpr int kColumns = 30;
  static constexpr int kRows = 8;

  explicit TextMap(Cell centre)
      : box_{{centre.column - kColumns, centre.row - kRows},
             {centre.column + kColumns, centre.row + kRows}},
        rows_((2 * kRows) + 1, std::string((2 * kColumns) + 1, ' ')) {}

  const CellBox& box() const { return box_; }
  bool empty() const { return legend_.empty(); }

  // Covers whatever was drawn there.
  void Draw(Cell cell, char symbol, const std::string& meaning) {
    if (!box_.Contains(cell)) return;
    rows_[cell.row - box_.first.row][cell.column - box_.first.column] = symbol;
    legend_[symbol].insert(meaning);
  }

  // Without its blank margins.
  std::string Text() const {
    size_t indent = std::string::npos;
    for (const std::string& row : rows_) indent = std::min(indent, row.find_first_not_of(' '));
    std::string drawing;
    for (const std::string& row : rows_) {
      const size_t last = row.find_last_not_of(' ');
      if (last != std::string::npos) drawing += row.substr(indent, last + 1 - indent);
      if (!drawing.empty()) drawing += '\n';
    }
    drawing.erase(drawing.find_last_not_of('\n') + 1);

    std::vector<std::string> entries;
    for (const auto& [symbol, meanings] : legend_) {
      if (drawing.find(symbol) != std::string::npos)
        entries.push_back(fmt::format("{} {}", symbol, fmt::join(meanings, " or ")));
    }
    return fmt::format("{}\n{}", drawing, fmt::join(entries, "; "));
  }

 private:
  const CellBox box_;
  std::vector<std::string> rows_;
  std::map<char, std::set<std::string>> legend_;
};

void DrawKnownCells(const GroundWriter& known, TextMap& map) {
  const auto [first, last] = map.box();
  for (Cell cell = first; cell.row <= last.row; ++cell.row) {
    for (cell.column = first.column; cell.column <= last.column; ++cell.column) {
      if (const v1::Terrain* terrain = known.Recall(cell))
        map.Draw(cell, SymbolOf(*terrain), terrain->key());
    }
  }
}

// A door is a plus sign, a creature a capital, and any other thing a small letter.
char SymbolOf(const Thing& thing) {
  if (!thing.direction.empty()) return '+';
  const std::string word = thing.kind != nullptr ? Lowercase(thing.kind->noun()) : "";
  if (word.empty() || word.front() < 'a' || word.front() > 'z') return '?';
  return thing.creature() ? static_cast<char>(word.front() - 'a' + 'A') : word.front();
}

void DrawThings(const Scene& scene, Time now, TextMap& map) {
  for (const Way& way : scene.ways) {
    if (!way.located) continue;
    map.Draw(scene.ground->CellAt(PositionOf(*scene.place, *way.exit)), '>',
             "exit " + way.exit->direction());
  }
  for (const bool creatures : {false, true}) {
    for (const ThingPtr& thing : scene.things) {
      if (thing->creature() != creatures || thing->self || thing->holder != Handle::kNone ||
          thing->remote || thing->IsUnseenDoor()) {
        continue;
      }
      map.Draw(scene.ground->CellAt(thing->motion.At(now)), SymbolOf(*thing), Indefinite(*thing));
    }
  }
}

}  // namespace

Answer Map(const CommandIntent& /*intent*/, const EntityContext& self) {
  // The same words with ground and without, since the dark hides which it is.
  Answer nothing = Refuse(v1::OUTCOME_NOT_PERCEIVED, "You have seen no ground here to map.");
  const GroundWriter* known =
      self.percept_writer != nullptr ? self.percept_writer->ground() : nullptr;
  if (known == nullptr) return nothing;

  const Scene& scene = self.scene();
  const Vec here = scene.self->motion.At(self.now);
  TextMap map(scene.ground->CellAt(here));
  DrawKnownCells(*known, map);
  if (map.empty()) return nothing;
  DrawThings(scene, self.now, map);
  map.Draw(scene.ground->CellAt(here), '@', "you");
  const std::string text =
      fmt::format("You are at {:.1f} {:.1f}. North is up, and a cell is {:g} m.\n{}", here.x,
                  here.y, scene.ground->cell_size(), map.Text());
  self.Tell({.text = text, .prose = text});
  return {};
}

}  // namespace umwelt::verbs

// Reads what a map is made of besides its layers: labels, objects, templates and tilesets.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "services/content/tiled/source/document.h"
#include "services/content/tiled/source/tiled_map.h"

namespace umwelt::tiled {

// What the element says replaces what is inherited.
Label ReadLabel(const Element& element, Label inherited = {});

// Each file is read once. Templates cannot have templates, nor tilesets tilesets, and the tile that
// a shape on a tile may show is ignored, so files never lead round in a circle.
class MapParts {
 public:
  explicit MapParts(const std::set<std::filesystem::path>* allowed) : allowed_(allowed) {}

  // A file's name, for as long as locations may point into it.
  std::string_view Keep(const std::filesystem::path& file) {
    return *file_names_.insert(file).first;
  }

  // Those that a map or a template lists.
  Tilesets ReadTilesets(const Element& owner, StepBudget& budget);
  // Its position is within its layer.
  DrawnObject ReadObject(const Element& element, const Tilesets& tilesets, StepBudget& budget);

 private:
  struct Template {
    explicit Template(std::string_view file) : document(file, "template") {}

    Document document;
    // Read when an object first needs them.
    std::optional<Tilesets> tilesets;
  };

  // The canonical path of the file that an attribute names. Throws MapError if there is none.
  std::filesystem::path Find(const Element& element, const char* attribute, const char* what) const;
  // Null if the object has none.
  Template* TemplateOf(const Element& object, StepBudget& budget);
  const Tileset& TilesetOf(const Element& entry, StepBudget& budget);
  Tileset ReadTileset(const Element& element, StepBudget& budget);
  void ReadTile(const Element& element, TileDefinition& tile, StepBudget& budget);

  const std::set<std::filesystem::path>* allowed_;
  std::set<std::string> file_names_;
  std::map<std::filesystem::path, Template> templates_;
  std::deque<Tileset> tilesets_;
  std::map<std::filesystem::path, const Tileset*> tilesets_by_file_;
};

}  // namespace umwelt::tiled

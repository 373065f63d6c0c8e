// One of Tiled's files, as the elements of its XML form, whichever form it was saved in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/tiled/source/limits.h"

namespace umwelt::tiled {

// All that can fail here throws MapError.
class Document {
 public:
  // `root` is what it must be: "map", "tileset" or "template". Locations point into `file`.
  Document(std::string_view file, const char* root);

  std::string_view file() const { return file_; }
  size_t bytes() const { return bytes_; }
  pugi::xml_node root() const { return tree_.document_element(); }
  SourceLocation Locate(pugi::xml_node node) const;
  SourceLocation Locate(ptrdiff_t offset) const;

 private:
  std::string_view file_;
  size_t bytes_ = 0;
  // The offset of each line after the first.
  std::vector<uint32_t> line_starts_;
  pugi::xml_document tree_;
};

// Reads the attributes of a node. One that does not exist has none.
class Element {
 public:
  Element(const Document& document, pugi::xml_node node) : document_(&document), node_(node) {}

  const Document& document() const { return *document_; }
  pugi::xml_node node() const { return node_; }
  SourceLocation source() const { return document_->Locate(node_); }
  bool exists() const { return !node_.empty(); }
  Element Child(const char* name) const { return {*document_, node_.child(name)}; }

  bool Has(const char* name) const { return !node_.attribute(name).empty(); }
  std::string_view Text(const char* name) const { return node_.attribute(name).value(); }
  // Within kMaxCoordinate of zero.
  double Number(const char* name, double fallback = 0) const;
  // It must be there.
  int64_t Whole(const char* name, int64_t min, int64_t max) const;
  // The file that the attribute names, which is relative to this one.
  std::filesystem::path Path(const char* name) const;

  [[noreturn]] void Refuse(const std::string& message,
                           const std::string& remedy = "Save the file again from Tiled.") const;

 private:
  const Document* document_;
  pugi::xml_node node_;
};

}  // namespace umwelt::tiled
